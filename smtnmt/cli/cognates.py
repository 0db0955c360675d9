"""`smtnmt cognates`: the spelling rules and cognates that a model has learned."""

from pathlib import Path

import click

from smtnmt.cli.shared import PATH, threads_option, write_out


@click.command("cognates")
@click.argument("folder", type=PATH, metavar="MODEL_DIR")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--show", type=click.Choice(["both", "rules", "pairs"]), default="both", show_default=True)
@click.option("--nbest", type=click.IntRange(1, 1000), default=3, show_default=True, help="Spellings of each word.")
@threads_option
def command(folder: Path, words: tuple[str, ...], show: str, nbest: int, threads: int | None) -> None:
    """Print the spelling rules and cognates that a model has learned, or respell WORDs.

    The WORD - reads one a line from standard input. Columns have tabs between them.
    """
    from smtnmt.base.files import STDIN, read_batches
    from smtnmt.base.overwriting import STDOUT, protect_inputs
    from smtnmt.model.cognates import Cognates

    learned = Cognates(folder, threads)
    protect_inputs([STDIN if words == ("-",) else None, folder], [STDOUT])
    if words:
        for batch in read_batches(STDIN) if words == ("-",) else [list(words)]:
            write_out(map(_spellings_line, batch, learned.respell(batch, nbest), strict=True))
        return
    if show == "both":
        write_out(["# rule\tcognates\tshare"])
    if show != "pairs":
        write_out(f"{old}→{new}\t{count}\t{share:.2f}" for old, new, count, share in learned.rules())
    if show == "both":
        write_out(["", "# word\tcognate"])
    if show != "rules":
        write_out(map("\t".join, learned.pairs()))


def _spellings_line(word: str, spellings: dict[str, float]) -> str:
    return "\t".join([" ".join(word.split()), *(f"{text}\t{chance:.3f}" for text, chance in spellings.items())])
