"""`smtnmt tokenize`: passes text through a model's text pipeline."""

from pathlib import Path

import click

from smtnmt.cli.shared import PATH, encoding_option, write_out


@click.command("tokenize")
@click.argument("folder", type=PATH, metavar="MODEL_DIR")
@click.option("--target", is_flag=True, help="The text is in the target language, not the source language.")
@click.option("--undo", is_flag=True, help="Turn tokens back into text.")
@encoding_option
def command(folder: Path, target: bool, undo: bool, encoding: str) -> None:
    """Pass standard input through a model's text pipeline."""
    from smtnmt.api import load_tokeniser
    from smtnmt.base.files import STDIN, read_batches
    from smtnmt.base.overwriting import STDOUT, protect_inputs

    tokenise = load_tokeniser(folder, target, undo)
    protect_inputs([STDIN, folder], [STDOUT])
    for lines in read_batches(STDIN, encoding):
        write_out(tokenise(lines))
