"""`smtnmt export`: a trained model in the form that Moses reads."""

from pathlib import Path

import click

from smtnmt.base.machine import Resources
from smtnmt.cli.shared import PATH, threads_option


@click.command("export")
@click.argument("folder", type=PATH, metavar="MODEL_DIR")
@click.option("--moses", "out", type=PATH, required=True, metavar="DIR", help="Folder for moses.ini and its files.")
@threads_option
def command(folder: Path, out: Path, threads: int | None) -> None:
    """Write a trained system as a moses.ini with text tables.

    The tables hold tokenised text: `smtnmt tokenize` prepares input for them and restores their output.
    """
    from smtnmt.base.overwriting import protect_inputs
    from smtnmt.model.model import load
    from smtnmt.model.phrase_based import PhraseBasedTranslator, beyond_moses
    from smtnmt.smt.model_files import LANGUAGE_MODEL
    from smtnmt.smt.moses.export import export_model
    from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE

    model = load(folder)
    if not isinstance(model.translator, PhraseBasedTranslator):
        raise click.UsageError(f"{folder} is a neural model. Only a phrase-based one can become a moses.ini.")
    if own := beyond_moses(model.manifest.recipe):
        raise click.UsageError(f"{folder} has what Moses lacks: {', '.join(own)}. Export a model of cs-pl-pbsmt.")
    protect_inputs([folder], [out / name for name in (LANGUAGE_MODEL, PHRASE_TABLE, REORDERING_TABLE)])
    order, threads = model.manifest.recipe.lm.order, Resources.resolve(threads).threads
    export_model(model.translator.model, folder / LANGUAGE_MODEL, order, out, threads)
