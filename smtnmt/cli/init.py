"""`smtnmt init`: writes a data file and a recipe for the user's corpus."""

from pathlib import Path
from shlex import quote

import click

from smtnmt.cli.shared import PATH, write_out


class _InitCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Lets --dev and --test take one file or two. click has no such option, so a single file is repeated."""
        filled = []
        for before, word, after in zip(["", *args], args, [*args[1:], "-"], strict=False):
            filled.append(word)
            if before in ("--dev", "--test") and after.startswith("-"):
                filled.append(word)
        return super().parse_args(ctx, filled)


@click.command("init", cls=_InitCommand)
@click.argument("corpus", nargs=-1, type=PATH, metavar="[SOURCE_FILE TARGET_FILE | FILE]")
@click.option("--source", metavar="CODE", help="The language to translate from.  [default: the first file's ending]")
@click.option("--target", metavar="CODE", help="The language to translate into.  [default: the second file's ending]")
@click.option("--dev", nargs=2, type=PATH, metavar="FILE [FILE]", help="For tuning.  [default: held out]")
@click.option("--test", nargs=2, type=PATH, metavar="FILE [FILE]", help="For scoring.  [default: held out]")
@click.option("--mono", multiple=True, type=PATH, metavar="FILE", help="More target-language text; may be repeated.")
@click.option("--encoding", help="Of files without a byte-order mark.  [default: utf-8]")
@click.option("--out", type=PATH, default=".", metavar="DIR", help="Folder for the two files.  [default: this one]")
def command(
    corpus: tuple[Path, ...],
    source: str | None,
    target: str | None,
    dev: tuple[Path, ...] | None,
    test: tuple[Path, ...] | None,
    mono: tuple[Path, ...],
    encoding: str | None,
    out: Path,
) -> None:
    """Write a data file for your corpus, and a recipe that trains the best system on it.

    The corpus, like each other set, is two files, line for line, or one TSV, TMX or .po file.
    """
    from smtnmt.experiment.init import start_project
    from smtnmt.recipe.names import DATA, RECIPE

    if len(corpus) > 2:
        raise click.UsageError(f"Give one corpus here, and add the others to {DATA} afterwards.")
    dev, test = (tuple(dict.fromkeys(files or ())) for files in (dev, test))
    start_project(out, corpus, (source, target), dev, test, mono, encoding)
    first = "Next" if corpus else f"Name your corpus in {DATA}, and then"
    write_out([f"Wrote {out / DATA} and {out / RECIPE}. {first}:", f"  smtnmt run {quote(str(out / RECIPE))}"])
