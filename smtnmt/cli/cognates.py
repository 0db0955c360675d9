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
            write_out(
                "\t".join(
                    [" ".join(word.split()), *(f"{spelling}\t{chance:.3f}" for spelling, chance in found.items())]
                )
                for word, found in zip(batch, learned.respell(batch, nbest), strict=True)
            )
        return
    if show != "pairs":
        write_out(["# rule\tcognates\tshare"] * (show == "both"))
        write_out(f"{old}→{new}\t{count}\t{share:.2f}" for old, new, count, share in learned.rules())
    if show != "rules":
        write_out(["", "# word\tcognate"] * (show == "both"))
        write_out(map("\t".join, learned.pairs()))
