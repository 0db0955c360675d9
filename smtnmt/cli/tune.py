"""`smtnmt tune`: tuning the weights of a `moses.ini`, in place of `mert-moses.pl`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smtnmt.base.machine import Resources
from smtnmt.cli.moses_flags import MosesCommand, model_files, model_options
from smtnmt.cli.shared import PATH, encoding_option, settings_from

if TYPE_CHECKING:
    from smtnmt.smt.moses.ini import Ini


def _print_round(done: float, note: str) -> None:
    click.echo(note, err=True)


@click.command("tune", cls=MosesCommand)
@click.argument("source", type=PATH)
@click.argument("reference", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The moses.ini to write, with the new weights.")
@click.option("--rounds", type=int, metavar="N", help="Most rounds of decoding and optimising.  [default: 10]")
@click.option("--nbest", type=int, metavar="N", help="Translations of each sentence in a round.  [default: 100]")
@click.option("--restarts", type=int, metavar="N", help="Random starting points in a round.  [default: 20]")
@click.option("--seed", type=int, default=1, show_default=True, metavar="N", help="For the starting points.")
@click.option("--joiner", default="", metavar="MARK", help="Score whole words of subword text, as with @@.")
@encoding_option
@model_options
def command(
    ini: Ini,
    resources: Resources,
    source: Path,
    reference: Path,
    out: Path,
    seed: int,
    joiner: str,
    encoding: str,
    **settings: Any,
) -> None:
    """Tune the weights of a moses.ini for BLEU on tokenised text, by MERT."""
    from smtnmt.base.files import replacing, require_equal_lines
    from smtnmt.base.overwriting import protect_inputs
    from smtnmt.corpus.tokenised import read_tokenised
    from smtnmt.smt.moses.load import load_model
    from smtnmt.smt.options import TuningOptions
    from smtnmt.smt.tuning.tuner import tune

    protect_inputs([source, reference, *model_files(ini)], [out])
    options = settings_from(TuningOptions, **settings)
    sources, references = read_tokenised(source, encoding), read_tokenised(reference, encoding)
    require_equal_lines(source, len(sources), reference, len(references))
    with replacing(out) as file:
        ini = ini.moved_to(out.parent)
        model = load_model(ini, resources)
        tuned = tune(model, sources, references, options, seed, resources.threads, _print_round, joiner)
        file.write(ini.with_weights(tuned.model.features).encode())
