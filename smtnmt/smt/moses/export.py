"""Writes a trained model in the form that Moses reads."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from smtnmt.base.errors import ModelError
from smtnmt.base.files import read_lines, replacing, write_lines
from smtnmt.smt.decoder import TRAINED_REORDERING, Feature, PhraseModel
from smtnmt.smt.moses.ini import weight_line
from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE, write_tables
from smtnmt.smt.native import core_errors
from smtnmt.smt.options import SearchOptions

LANGUAGE_MODEL = "lm.kenlm"


def export_model(model: PhraseModel, language_model: Path, order: int, folder: Path, threads: int) -> None:
    """`moses.ini` names its files relative to `folder`, so the folder can be moved; run Moses from inside it."""
    ini, lines = folder / "moses.ini", ini_lines(model.features, model.search, order)
    if ini.exists() and list(read_lines(ini)) != lines:
        raise ModelError(f"{ini} belongs to another model, or was edited. Move it, or export to another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with core_errors(model.origin, ModelError):
        write_tables(model.table, folder, threads)
    with language_model.open("rb") as original, replacing(folder / LANGUAGE_MODEL) as copy:
        shutil.copyfileobj(original, copy)
    write_lines(ini, lines)


def ini_lines(features: Sequence[Feature], search: SearchOptions, order: int) -> list[str]:
    """For a model with the features of `default_features`."""
    scores, reordering_scores = (len(feature.weights) for feature in features[:2])
    factors = "input-factor=0 output-factor=0"
    reordering = (
        f"LexicalReordering name=LexicalReordering0 num-features={reordering_scores} "
        f"type=wbe-{TRAINED_REORDERING}-allff {factors} path={REORDERING_TABLE}"
    )
    sections = {
        "input-factors": ["0"],
        "mapping": ["0 T 0"],
        "distortion-limit": [str(search.distortion_limit)],
        "feature": [
            "UnknownWordPenalty",
            "WordPenalty",
            "PhrasePenalty",
            f"PhraseDictionaryMemory name=TranslationModel0 num-features={scores} path={PHRASE_TABLE} "
            f"{factors} table-limit={search.table_limit}",
            *([reordering] if reordering_scores else []),
            "Distortion",
            f"KENLM name=LM0 factor=0 path={LANGUAGE_MODEL} order={order}",
        ],
        "weight": [weight_line(feature) for feature in features if feature.weights],
    }
    return [line for name, lines in sections.items() for line in (f"[{name}]", *lines, "")]
