from itertools import count
from pathlib import Path
from typing import Any

import click

from smtnmt.cli.shared import PATH, marian_option, threads_option, write_out

_PAUSE_SECONDS = 2


@click.command("translate")
@click.argument("folder", type=PATH, metavar="MODEL_DIR")
@click.argument("file", required=False, metavar="< FILE")
@click.option(
    "--input-format",
    type=click.Choice(["text", "sgm", "wmt-xml", "po"]),
    help="The output has the same.  [default: text, unless the input starts as one of the others does]",
)
@click.option("--glossary", type=PATH, metavar="FILE", help="Terms, each with a tab and the translation it must get.")
@click.option(
    "--source-catalog", type=PATH, metavar="FILE.po", help="For a .po file: translate this one's messages, not the ids."
)
@click.option("--nbest", type=click.IntRange(1, 10_000), metavar="N", help="List up to N translations of each line.")
@click.option("--explain", is_flag=True, help="Show the phrases of each translation, with their scores.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="json writes one object for each line, with scores, phrases and word links.",
)
@click.option(
    "--encoding", help="Of input and a glossary without a byte-order mark.  [default: utf-8, or the declared one]"
)
@click.option("--device", default="auto", show_default=True, help="For neural models: auto, cpu, cuda or cuda:N.")
@click.option("--precision", type=click.Choice(["float32", "int8"]), help="For neural models.  [default: the recipe's]")
@marian_option
@threads_option
def command(
    folder: Path,
    file: str | None,
    input_format: str | None,
    source_catalog: Path | None,
    nbest: int | None,
    explain: bool,
    form: str,
    encoding: str | None,
    **loading: Any,
) -> None:
    """Translate standard input: raw text line for line, a whole SGM or WMT XML document, or a .po file's gaps."""
    from smtnmt.base.files import STDIN, input_pauses, read_bytes
    from smtnmt.base.overwriting import STDOUT, protect_inputs
    from smtnmt.formats.translating import recognise_stream, source_lines, translate_catalog, translate_stream
    from smtnmt.model.model import load

    if file not in (None, "-"):
        raise click.UsageError(f"The text comes on standard input. Write `< {file}`.")
    protect_inputs([STDIN, folder, loading["glossary"], source_catalog], [STDOUT])
    model = load(folder, encoding=encoding or "utf-8", **loading)
    pieces = read_bytes(STDIN)
    input_format = input_format or ("po" if source_catalog else None)
    if not input_format:
        input_format, pieces = recognise_stream(pieces, encoding, lambda: input_pauses(_PAUSE_SECONDS))
    listing = nbest or explain or form == "json"
    if input_format == "po":
        if listing:
            raise click.UsageError(
                "A .po file holds one translation of a message: drop --nbest, --explain and --format."
            )
        languages = model.manifest.source, model.manifest.target
        catalog, notes = translate_catalog(pieces, model.translate, languages, source_catalog, encoding)
        write_out(catalog)
        click.echo("\n".join(notes), err=True)
        return
    if not listing:
        for lines in translate_stream(pieces, model.translate, model.manifest.target, input_format, encoding):
            write_out(lines)
        return
    from smtnmt.cli.nbest_output import json_line, text_lines

    explained, numbers = explain or form == "json", count()
    for lines in source_lines(pieces, input_format, encoding):
        lists = model.nbest_as_found(lines, nbest or 1, explained)
        for line, found, number in zip(lines, lists, numbers, strict=False):
            write_out(
                [json_line(number, line, found)] if form == "json" else text_lines(number, found, bool(nbest), explain)
            )
