"""The files of a phrase-based model that smtnmt has trained, and its features with their starting weights."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from smtnmt.smt.decoder import TRAINED_REORDERING, Feature, PhraseModel, default_features, open_table
from smtnmt.smt.lm.factors import VIEWS, open_view
from smtnmt.smt.lm.kenlm import open_binary
from smtnmt.smt.options import SearchOptions

PHRASE_TABLE, LANGUAGE_MODEL = "phrases.bin", "lm.kenlm"

_EXTRA_SCORES = Feature("PhraseEvidence0", (0.1, 0.1, -0.2, 0, 0, 0, 0, 0.2, 0, 0))
_VIEW_WEIGHT = 0.1


def view_model(view: str) -> str:
    return f"lm-{view}.kenlm"


def view_classes(view: str) -> str:
    return f"{view}.txt"


def trained_model(files: Mapping[str, Path], search: SearchOptions, views: Sequence[str] = ()) -> PhraseModel:
    """`files` are by their names in a model folder."""
    table = open_table(files[PHRASE_TABLE])
    reordering = TRAINED_REORDERING if table.reordering_scores else None
    scores, *others, language, words, phrases, unknown = default_features(reordering is not None)
    extra = [_EXTRA_SCORES] * (table.scores > len(scores.weights))
    viewed = [Feature(f"LM{number}", (_VIEW_WEIGHT,)) for number, _ in enumerate(views, 1)]
    return PhraseModel(
        files[PHRASE_TABLE],
        table,
        tuple(open_binary(files[name]) for name in (LANGUAGE_MODEL, *map(view_model, views))),
        reordering,
        (scores, *extra, *others, language, *viewed, words, phrases, unknown),
        search,
        tuple(open_view(view, files[view_classes(view)] if VIEWS[view].classes else None) for view in views),
    )
