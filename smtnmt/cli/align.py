import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smtnmt.cli.shared import PATH, encoding_option, resource_options, settings_from

if TYPE_CHECKING:
    from smtnmt.base.machine import Resources
    from smtnmt.smt.align.aligner import Directions


@click.command("align")
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.option(
    "--direction",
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
@click.option("--save-model", type=PATH, metavar="FILE", help="Keep the trained model.")
@click.option("--model", type=PATH, metavar="FILE", help="Align with a saved model, without training.")
@encoding_option
@resource_options
def command(
    source: Path,
    target: Path,
    direction: Directions,
    save_model: Path | None,
    model: Path | None,
    hmm: bool,
    encoding: str,
    resources: Resources,
    **flags: Any,
) -> None:
    """Link the words of two tokenised files, and print `0-0 1-2` lines."""
    from smtnmt.base.overwriting import STDOUT, protect_inputs
    from smtnmt.smt.align.aligner import align
    from smtnmt.smt.options import AlignOptions

    if hmm and (model or save_model):
        raise click.UsageError("The HMMs are not saved. Leave out --hmm, or --model and --save-model.")
    protect_inputs([source, target, model], [save_model, STDOUT])
    options = settings_from(AlignOptions, model="hmm" if hmm else None, **flags)
    sys.stdout.buffer.writelines(
        align(source, target, options, resources, directions=direction, model=model, save=save_model, encoding=encoding)
    )
    sys.stdout.buffer.flush()
