"""`smtnmt decode`: translating with a `moses.ini`, in place of `moses`."""

import sys
import time
from contextlib import nullcontext
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smtnmt.base.machine import Resources
from smtnmt.cli.moses_flags import MosesCommand, model_files, model_options, moses_option
from smtnmt.cli.shared import PATH, encoding_option, write_out

if TYPE_CHECKING:
    from smtnmt.smt.moses.ini import Ini

_LISTED_AT_ONCE = 100_000


@click.command("decode", cls=MosesCommand)
@moses_option("i", "input-file", type=PATH, default="-", metavar="FILE", help="[default: standard input]")
@moses_option(
    "n-best-list",
    type=(PATH, click.IntRange(1, 1_000_000)),
    metavar="FILE N",
    help="Also write up to N distinct translations of each line. With -, they replace the usual output.",
)
@moses_option("v", "verbose", type=int, default=1, metavar="N", help="0 prints no timings.")
@encoding_option
@model_options
def command(
    ini: Ini, resources: Resources, input_file: Path, n_best_list: tuple[Path, int] | None, verbose: int, encoding: str
) -> None:
    """Translate tokenised text with a phrase-based moses.ini."""
    from xopen import xopen

    from smtnmt.base.files import STDIN
    from smtnmt.base.overwriting import STDOUT, protect_inputs
    from smtnmt.corpus.tokenised import read_tokenised_batches
    from smtnmt.smt.decoder import Decoder
    from smtnmt.smt.moses.load import load_model
    from smtnmt.smt.moses.nbest import nbest_lines

    path, size = n_best_list or (STDIN, 0)
    protect_inputs([input_file, *model_files(ini)], [path, STDOUT])
    started = time.perf_counter()
    decoder = Decoder(load_model(ini, resources), resources.threads)
    loaded, done = time.perf_counter(), 0
    with nullcontext(sys.stdout.buffer) if path == STDIN else xopen(path, "wb", threads=0) as lists:
        for batch in read_tokenised_batches(input_file, encoding):
            step = max(resources.threads, _LISTED_AT_ONCE // max(size, 1))
            for lines in batched(batch, step):
                nbest = decoder.nbest(lines, size)
                if size:
                    lists.write("".join(nbest_lines(nbest.lists(), done, decoder.model.features)).encode())
                    lists.flush()
                if not size or path != STDIN:
                    write_out(nbest.best_texts())
                done += len(lines)
    if verbose:
        seconds = time.perf_counter() - loaded
        click.echo(f"Loaded in {loaded - started:.2f} s; translated {done:,} lines in {seconds:.3f} s.", err=True)
