"""`smtnmt curves`: the analysis of learning curves alone, from a table of scores or areas."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import AnyPath, write_lines
from smtnmt.base.machine import Resources
from smtnmt.base.overwriting import protect_inputs
from smtnmt.engine import publish
from smtnmt.experiment.curves.analysis import analyse, areas_of
from smtnmt.formats.pair_table import read_pair_table, read_values
from smtnmt.recipe.shipped import SHIPPED

_TABLES = [SHIPPED / "data" / "romance" / f"{name}.csv" for name in ("written", "spoken")]


def curves(
    scores: AnyPath,
    *,
    intelligibility: Sequence[AnyPath] = (),
    without_source: str | None = "ro",
    out: AnyPath | None = None,
) -> dict[str, Any]:
    """Does what `smtnmt curves` does, and returns what `--format json` prints."""
    paths = list(map(Path, intelligibility)) or _TABLES
    unique = len({path.stem for path in paths}) == len(paths)
    tables = {path.stem if unique else str(path): read_values(path) for path in paths}
    analysis = analyse(read_pair_table(Path(scores)), tables, without_source)
    if not areas_of(analysis["curves"]):
        raise CorpusError(f"{scores}: {next(iter(analysis['problems']), 'it has no values.')}")
    if out:
        from smtnmt.evaluation.report import Report
        from smtnmt.experiment.curves.figures import figures, save_figures

        drawn = figures(analysis, tables)
        with Resources.resolve().workspace() as folder:
            save_figures(drawn, folder / "figures")
            write_lines(folder / "report.html", [Report(Path(scores).name, analysis, figures={"": drawn}).html()])
            written = (Path(out, file.relative_to(folder)) for file in folder.rglob("*.*"))
            protect_inputs([Path(scores), *paths], written)
            for name in "report.html", "figures":  # A page of the user's is refused before anything is written.
                publish(folder / name, Path(out, name))
    return analysis
