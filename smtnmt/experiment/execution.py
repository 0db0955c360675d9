"""Where a run's steps are built, and what it shows meanwhile."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.errors import RecipeError
from smtnmt.base.gpus import VISIBLE, visible_gpus
from smtnmt.base.machine import Resources
from smtnmt.base.progress import tell
from smtnmt.engine import Output, Reporter, Results, Step, Store, run_steps, stderr_reporter
from smtnmt.engine.site import Site
from smtnmt.recipe.loading import load_settings


def load_site(executor: str, site: Path | None) -> Site | None:
    """The settings of the cluster to run on, or None for this machine."""
    if executor not in ("local", "slurm"):
        raise RecipeError(f"There is no executor {executor}. Choose local or slurm.")
    if executor == "local":
        if site:
            raise RecipeError("A site file is for a cluster. Add --executor slurm, or leave --site out.")
        return None
    return load_settings(site, Site) if site else Site()


@dataclass(frozen=True)
class Execution:
    """Builds steps into a store, on this machine or on a cluster's `site`, and reports on stderr."""

    store: Store
    resources: Resources
    site: Site | None = None
    quiet: bool = False

    def __post_init__(self) -> None:
        if (wanted := self.resources.gpus_per_training) == 1:
            return
        if self.site:
            raise RecipeError("On a cluster, a training gets the site file's `gpus`. Leave --gpus-per-training out.")
        if wanted > len(visible_gpus()):
            raise RecipeError(
                f"Each training is to get {wanted} GPUs, but {len(visible_gpus())} are visible. "
                f"Lower --gpus-per-training, or check {VISIBLE}."
            )

    def here(self, targets: Iterable[Step | Output]) -> Results:
        """Builds the targets on this machine and in silence, so that a faulty file gives one message."""
        return run_steps(targets, self.store, self.resources)

    def build(self, targets: Iterable[Step | Output], keep_going: bool = False) -> Results:
        """Builds the targets and shows the progress. With `keep_going` a failure stops only what depends on it."""
        reporter = Reporter if self.quiet else stderr_reporter
        if self.site is None:
            return run_steps(targets, self.store, self.resources, reporter(), keep_going)
        from smtnmt.engine.cluster import run_on_cluster

        return run_on_cluster(targets, self.store, self.resources, self.site, reporter, keep_going)

    def tell(self, *lines: str) -> None:
        if lines and not self.quiet:
            tell("\n".join(lines))
