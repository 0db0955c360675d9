from pathlib import Path

import click

from smtnmt.cli.shared import PATH, threads_option, write_out


@click.command("translate")
@click.argument("folder", type=PATH, metavar="MODEL_DIR")
@click.option(
    "--input-format",
    type=click.Choice(["text", "sgm", "wmt-xml"]),
    help="The output has the same.  [default: text, unless the input starts as SGM or WMT XML does]",
)
@click.option("--encoding", help="Of input without a byte-order mark.  [default: utf-8, or what XML declares]")
@threads_option
def command(folder: Path, input_format: str | None, encoding: str | None, threads: int | None) -> None:
    """Translate standard input: raw text line for line, or a whole SGM or WMT XML document."""
    from smtnmt.base.files import STDIN, read_bytes
    from smtnmt.corpus.translating import translate_stream
    from smtnmt.systems.model import load

    model = load(folder, threads)
    for lines in translate_stream(read_bytes(STDIN), model.translate, model.manifest.target, input_format, encoding):
        write_out(lines)
