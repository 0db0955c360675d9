"""Writes a trained model in the form that Moses reads."""

import shutil
from pathlib import Path

from smtnmt.base.errors import ModelError
from smtnmt.base.files import read_lines, replacing, write_lines
from smtnmt.smt.decoder.features import FeatureSet, Kind
from smtnmt.smt.decoder.model import TRAINED_REORDERING, PhraseModel
from smtnmt.smt.model_files import LANGUAGE_MODEL
from smtnmt.smt.moses.ini import weight_line
from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE, write_tables
from smtnmt.smt.native import core_errors
from smtnmt.smt.options import SearchOptions


def export_model(model: PhraseModel, language_model: Path, order: int, folder: Path, threads: int) -> None:
    """Writes `moses.ini`, the text tables and the language model into `folder`.

    The ini names its files relative to `folder`, so the folder can be moved; run Moses from inside it.
    """
    ini, lines = folder / "moses.ini", ini_lines(model.features, model.search, order)
    if ini.exists() and list(read_lines(ini)) != lines:
        raise ModelError(f"{ini} belongs to another model, or was edited. Move it, or export to another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with core_errors(model.origin, ModelError):
        write_tables(model.table, folder, threads)
    with language_model.open("rb") as original, replacing(folder / LANGUAGE_MODEL) as copy:
        shutil.copyfileobj(original, copy)
    write_lines(ini, lines)


def ini_lines(features: FeatureSet, search: SearchOptions, order: int) -> list[str]:
    """The `moses.ini` of a model with the features of `default_features`, and a language model of this order."""
    [table], [reordering], [lm] = features[Kind.TABLE], features[Kind.REORDERING], features[Kind.LANGUAGE_MODEL]
    factors = "input-factor=0 output-factor=0"
    declared: list[str] = [Kind.UNKNOWN_WORD_PENALTY, Kind.WORD_PENALTY, Kind.PHRASE_PENALTY]
    declared.append(
        f"{Kind.TABLE} name={table.name} num-features={len(table.weights)} path={PHRASE_TABLE} "
        f"{factors} table-limit={search.table_limit}"
    )
    if reordering.weights:
        declared.append(
            f"{Kind.REORDERING} name={reordering.name} num-features={len(reordering.weights)} "
            f"type=wbe-{TRAINED_REORDERING}-allff {factors} path={REORDERING_TABLE}"
        )
    declared += [Kind.DISTORTION, f"{Kind.LANGUAGE_MODEL} name={lm.name} factor=0 path={LANGUAGE_MODEL} order={order}"]
    sections = {
        "input-factors": ["0"],
        "mapping": ["0 T 0"],
        "distortion-limit": [str(search.distortion_limit)],
        "feature": declared,
        "weight": [weight_line(feature) for feature in features if feature.weights],
    }
    return [line for name, lines in sections.items() for line in (f"[{name}]", *lines, "")]
