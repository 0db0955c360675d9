from pathlib import Path

import click

from smtnmt.cli.shared import PATH, threads_option


@click.command("export")
@click.argument("folder", type=PATH, metavar="MODEL_DIR")
@click.option("--moses", "out", type=PATH, required=True, metavar="DIR", help="Folder for moses.ini and its files.")
@threads_option
def command(folder: Path, out: Path, threads: int | None) -> None:
    """Write a trained system as a moses.ini with text tables.

    The tables hold tokenised text: `smtnmt tokenize` prepares input for them and restores their output.
    """
    from smtnmt.base.machine import Resources
    from smtnmt.base.overwriting import protect_inputs
    from smtnmt.smt.decoder import Decoder, default_features
    from smtnmt.smt.moses.export import export_model
    from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE
    from smtnmt.smt.trained import LANGUAGE_MODEL
    from smtnmt.systems.model import load

    model = load(folder)
    if not isinstance(model.translator, Decoder):
        raise click.UsageError(f"{folder} is a neural model. Only a phrase-based one can become a moses.ini.")
    if len(model.manifest.features) > len(default_features(reordering=True)) or model.manifest.recipe.search.walls:
        raise click.UsageError(
            f"{folder} has what Moses lacks: extra scores, views, guessing or walls. Export a model of cs-pl-pbsmt."
        )
    protect_inputs([folder], [out / name for name in (LANGUAGE_MODEL, PHRASE_TABLE, REORDERING_TABLE)])
    order = model.manifest.recipe.lm.order
    export_model(model.translator.model, folder / LANGUAGE_MODEL, order, out, Resources.resolve(threads).threads)
