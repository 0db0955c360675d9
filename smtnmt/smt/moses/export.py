"""Writes a trained model in the form that Moses reads."""

import shutil
from pathlib import Path

from smtnmt.base.errors import ModelError
from smtnmt.base.files import replacing, write_lines
from smtnmt.smt.decoder import PhraseModel
from smtnmt.smt.moses.ini import weight_line
from smtnmt.smt.moses.tables import PHRASE_TABLE, REORDERING_TABLE, write_tables
from smtnmt.smt.native import blaming

LANGUAGE_MODEL = "lm.kenlm"


def export_model(model: PhraseModel, language_model: Path, order: int, folder: Path, threads: int) -> None:
    """`moses.ini` names its files relative to `folder`, so the folder can be moved; run Moses from inside it."""
    folder.mkdir(parents=True, exist_ok=True)
    with blaming(model.origin, ModelError):
        write_tables(model.table, folder, threads)
    with language_model.open("rb") as original, replacing(folder / LANGUAGE_MODEL) as copy:
        shutil.copyfileobj(original, copy)
    write_lines(folder / "moses.ini", ini_lines(model, order))


def ini_lines(model: PhraseModel, order: int) -> list[str]:
    factors = "input-factor=0 output-factor=0"
    reordering = (
        f"LexicalReordering name=LexicalReordering0 num-features={model.table.reordering_scores} "
        f"type=wbe-{model.reordering}-allff {factors} path={REORDERING_TABLE}"
    )
    sections = {
        "input-factors": ["0"],
        "mapping": ["0 T 0"],
        "distortion-limit": [str(model.search.distortion_limit)],
        "feature": [
            "UnknownWordPenalty",
            "WordPenalty",
            "PhrasePenalty",
            f"PhraseDictionaryMemory name=TranslationModel0 num-features={model.table.scores} path={PHRASE_TABLE} "
            f"{factors} table-limit={model.search.table_limit}",
            *([reordering] if model.reordering else []),
            "Distortion",
            f"KENLM name=LM0 factor=0 path={LANGUAGE_MODEL} order={order}",
        ],
        "weight": [weight_line(feature) for feature in model.features if feature.weights],
    }
    return [line for name, lines in sections.items() for line in (f"[{name}]", *lines, "")]
