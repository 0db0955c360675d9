"""`smtnmt curves`: analyses learning curves from a table of scores."""

from pathlib import Path
from typing import Any

import click

from smtnmt.cli.shared import PATH, write_out


@click.command("curves")
@click.argument("scores", type=PATH, metavar="SCORES.csv")
@click.option(
    "--intelligibility",
    multiple=True,
    type=PATH,
    metavar="FILE",
    help="A table to correlate with.  [default: the Romance ones]",
)
@click.option("--without-source", default="ro", show_default=True, metavar="CODE", help="Also correlate without it.")
@click.option("--out", type=PATH, metavar="DIR", help="Folder for the figures and a report.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(scores: Path, form: str, **options: Any) -> None:
    """Find the areas under learning curves, and correlate them with intelligibility.

    SCORES.csv has the columns source, target, percent and bleu; or source, target and auc; or is a matrix of areas.
    """
    from smtnmt.api import curves
    from smtnmt.evaluation.results import as_json
    from smtnmt.experiment.curves.tables import format_curves

    analysis = curves(scores, **options)
    write_out([as_json(analysis) if form == "json" else format_curves(analysis)])
