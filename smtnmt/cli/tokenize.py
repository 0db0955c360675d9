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
    from smtnmt.base.files import STDIN, read_batches
    from smtnmt.base.overwriting import STDOUT, protect_inputs
    from smtnmt.model.manifest import SOURCE_PIPELINE, TARGET_PIPELINE, read_manifest
    from smtnmt.text.pipeline import Pipeline

    read_manifest(folder)
    protect_inputs([STDIN, folder], [STDOUT])
    pipeline = Pipeline.load(folder / (TARGET_PIPELINE if target else SOURCE_PIPELINE))
    for lines in read_batches(STDIN, encoding):
        write_out(pipeline.backward(lines) if undo else pipeline.forward(lines))
