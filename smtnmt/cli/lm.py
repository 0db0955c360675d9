"""`smtnmt lm`: an n-gram language model from tokenised text."""

from pathlib import Path
from typing import Any

import click

from smtnmt.base.machine import Resources
from smtnmt.cli.shared import PATH, encoding_option, resource_options, settings_from


@click.command("lm")
@click.argument("texts", nargs=-1, required=True, type=PATH, metavar="TEXT...")
@click.option(
    "--out",
    type=PATH,
    required=True,
    metavar="FILE",
    help="ARPA text if it ends in .arpa or .arpa.gz, and otherwise a KenLM binary file.",
)
@click.option("--order", type=int, metavar="N", help="Longest n-gram.  [default: 5]")
@click.option("--tune", type=PATH, metavar="TEXT", help="The text on which several corpora are weighed.")
@click.option("--combine", metavar="HOW", help="concatenate, or by default interpolate.")
@encoding_option
@resource_options
def command(
    texts: tuple[Path, ...], out: Path, tune: Path | None, encoding: str, resources: Resources, **flags: Any
) -> None:
    """Train an n-gram language model on tokenised text."""
    from smtnmt.base.overwriting import protect_inputs
    from smtnmt.smt.lm.kenlm import train
    from smtnmt.smt.options import LanguageModelOptions

    protect_inputs([*texts, tune], [out])
    train(texts, tune, out, settings_from(LanguageModelOptions, **flags), resources, encoding)
