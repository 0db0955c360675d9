from pathlib import Path
from shlex import quote

import click

from smtnmt.cli.shared import PATH, write_out


@click.command("init")
@click.argument("corpus", nargs=-1, type=PATH, metavar="[SOURCE_FILE TARGET_FILE | FILE]")
@click.option("--source", metavar="CODE", help="The language to translate from.  [default: the first file's ending]")
@click.option("--target", metavar="CODE", help="The language to translate into.  [default: the second file's ending]")
@click.option("--dev", nargs=2, type=PATH, metavar="SOURCE TARGET", help="For tuning.  [default: held out]")
@click.option("--test", nargs=2, type=PATH, metavar="SOURCE TARGET", help="For scoring.  [default: held out]")
@click.option("--mono", type=PATH, metavar="FILE", help="More text in the target language.")
@click.option("--out", type=PATH, default=".", metavar="DIR", help="Folder for the two files.  [default: this one]")
def command(
    corpus: tuple[Path, ...],
    source: str | None,
    target: str | None,
    dev: tuple[Path, ...] | None,
    test: tuple[Path, ...] | None,
    mono: Path | None,
    out: Path,
) -> None:
    """Write a data file for your corpus, and a recipe that trains the best system on it.

    The corpus is two files, line for line, or one TSV, TMX or .po file.
    """
    from smtnmt.recipe.starting import DATA, RECIPE, start_project

    if len(corpus) > 2:
        raise click.UsageError(f"Give one corpus here, and add the others to {DATA} afterwards.")
    start_project(out, corpus, (source, target), dev or (), test or (), mono)
    first = "Next" if corpus else f"Name your corpus in {DATA}, and then"
    write_out([f"Wrote {out / DATA} and {out / RECIPE}. {first}:", f"  smtnmt run {quote(str(out / RECIPE))}"])
