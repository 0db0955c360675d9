"""`smtnmt doctor`: what this machine has, and what a recipe still needs."""

import platform
import shutil
from pathlib import Path

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.extras import EXTRAS
from smtnmt.base.gpus import cublas_warning, visible_gpus
from smtnmt.base.machine import Resources
from smtnmt.engine import Store, plan
from smtnmt.engine.keys import library_version
from smtnmt.engine.step import in_order
from smtnmt.experiment.curves.group import given_group
from smtnmt.experiment.graph.parts import Tools, missing, unmet
from smtnmt.experiment.graph.sources import given_data
from smtnmt.experiment.job import check_files
from smtnmt.nmt.backend import find_trainer
from smtnmt.nmt.options import TRAINERS
from smtnmt.recipe.data_file import DataFile
from smtnmt.recipe.group_file import GroupFile
from smtnmt.recipe.loading import load_settings
from smtnmt.recipe.schema import load_recipe
from smtnmt.recipe.shipped import find_recipe
from smtnmt.smt.lm.kenlm import KENLM_VERSION
from smtnmt.smt.native import require_programs


def inventory(tools: Tools, store: Store, resources: Resources) -> dict[str, str]:
    """What is installed on this machine, by name."""
    trainers = {name: find_trainer(name) for name in TRAINERS}
    return {
        "smtnmt": library_version("smtnmt"),
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "Machine": f"{resources.threads} cores, {resources.memory >> 30} GiB to use, {len(visible_gpus())} GPUs",
        **({"cuBLAS": cublas_warning() or "12"} if visible_gpus() else {}),
        "Cache": str(store.root),
        "KenLM": next(unmet([require_programs]), KENLM_VERSION),
        **{f"{name} (extra {extra})": library_version(name) for name, (_, extra) in EXTRAS.items()},
        **{name.title(): next(unmet([trainer.require]), trainer.status()) for name, trainer in trainers.items()},
        **({"Your own build": str(tools.own_build.path)} if tools.own_build else {}),
        "Slurm": shutil.which("sbatch") or "no sbatch on PATH",
    }


def needs_of(recipe: Path, tools: Tools, store: Store, resources: Resources) -> tuple[list[str], bool]:
    """What a recipe lacks, and whether its own data has yet to be downloaded."""
    settings, variants = load_recipe(find_recipe(recipe), own_marian=bool(tools.own_build))
    spoken: set[str] = set()
    needs = [] if settings.data else ["It names no data file: give one with --data."]
    steps = []
    if settings.data:
        try:
            if settings.curves:
                steps = in_order(given_group(load_settings(settings.data, GroupFile)).train.values())
            else:
                given = given_data(load_settings(settings.data, DataFile))
                spoken = {given.source, given.target} - given.lexicons.keys()
                steps = in_order([*given.skipped.values(), *(pair.source for pair in given.train.values())])
            check_files(steps, store, resources)
        except SmtnmtError as error:
            needs = [str(error)]
    needs += dict.fromkeys(
        need for each in variants.values() for need in missing(each.options, tools, resources.tmp, spoken)
    )
    return needs, not all(step.cached for step in plan([step for step in steps if step.online], store))
