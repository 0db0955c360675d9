"""`smtnmt align`: links the words of two tokenised files."""

import sys
from pathlib import Path
from typing import Any

import click

from smtnmt.cli.shared import PATH, encoding_option, resource_options, settings_from


@click.command("align")
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.option(
    "--direction",
    "directions",
    type=click.Choice(["both", "forward", "reverse"]),
    default="both",
    show_default=True,
    help="Forward gives each target word at most one link, reverse each source word.",
)
@click.option(
    "--heuristic",
    metavar="NAME",
    help="intersection, union, grow, grow-diag, grow-diag-final, or by default grow-diag-final-and.",
)
@click.option("--hmm", is_flag=True, help="Align stems with two HMMs that agree: slower, and better on little data.")
@click.option("--iterations", type=int, metavar="N", help="Updates of the model.  [default: 4]")
@click.option("--save-model", "save", type=PATH, metavar="FILE", help="Keep the trained model.")
@click.option("--model", type=PATH, metavar="FILE", help="Align with a saved model, without training.")
@encoding_option
@resource_options
def command(source: Path, target: Path, hmm: bool, heuristic: str | None, iterations: int | None, **rest: Any) -> None:
    """Link the words of two tokenised files, and print `0-0 1-2` lines."""
    from smtnmt.base.overwriting import STDOUT, protect_inputs
    from smtnmt.smt.align.aligner import align
    from smtnmt.smt.options import AlignOptions

    if hmm and (rest["model"] or rest["save"]):
        raise click.UsageError("The HMMs are not saved. Leave out --hmm, or --model and --save-model.")
    protect_inputs([source, target, rest["model"]], [rest["save"], STDOUT])
    options = settings_from(AlignOptions, model="hmm" if hmm else None, heuristic=heuristic, iterations=iterations)
    sys.stdout.buffer.writelines(align(source, target, options, **rest))
    sys.stdout.buffer.flush()
