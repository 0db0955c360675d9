from pathlib import Path

import click

from smtnmt.cli.shared import PATH, encoding_option, threads_option, write_out


@click.command("translate")
@click.argument("folder", type=PATH, metavar="MODEL_DIR")
@threads_option
@encoding_option
def command(folder: Path, threads: int | None, encoding: str) -> None:
    """Translate raw text from standard input, line for line."""
    from smtnmt.base.files import STDIN, read_batches
    from smtnmt.systems.model import load

    model = load(folder, threads)
    for lines in read_batches(STDIN, encoding):
        write_out(model.translate(lines))
