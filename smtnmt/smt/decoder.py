"""A loaded phrase-based model, and the search over it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import mul
from os import fsencode
from pathlib import Path

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.smt.lm import open_binary
from smtnmt.smt.native import blaming
from smtnmt.smt.options import SearchOptions
from smtnmt.text.hypothesis import Features, Hypothesis, Phrase

# For each kind of reordering model, the score that a monotone step, a swap, a jump left and a jump right take.
_ORIENTATION_SCORES = {"msd": (0, 1, 2, 2), "mslr": (0, 1, 2, 3), "monotonicity": (0, 1, 1, 1)}
TRAINED_REORDERING = "msd-bidirectional-fe"
REORDERING_TYPES = [
    f"{orientations}-{direction}-fe"
    for orientations in _ORIENTATION_SCORES
    for direction in ("bidirectional", "backward", "forward")
]


@dataclass(frozen=True)
class Feature:
    name: str
    weights: tuple[float, ...]
    tuned: bool = True


def default_features(reordering: bool) -> tuple[Feature, ...]:
    """The features of a model that smtnmt trains, with Moses' names and starting weights."""
    return (
        Feature("TranslationModel0", (0.2,) * 4),
        Feature("LexicalReordering0", (0.3,) * 6 * reordering),
        Feature("Distortion0", (0.3,)),
        Feature("LM0", (0.5,)),
        Feature("WordPenalty0", (-1.0,)),
        Feature("PhrasePenalty0", (0.2,)),
        Feature("UnknownWordPenalty0", (1.0,), tuned=False),
    )


def reordering_columns(reordering: str | None) -> tuple[list[int], list[int]]:
    """Which reordering score each orientation takes, looking backward and looking forward; -1 for none."""
    if reordering is None:
        return [-1] * 4, [-1] * 4
    orientations, direction, _ = reordering.split("-")
    first = list(_ORIENTATION_SCORES[orientations])
    if direction == "bidirectional":
        return first, [column + max(first) + 1 for column in first]
    return (first, [-1] * 4) if direction == "backward" else ([-1] * 4, first)


@dataclass(frozen=True)
class PhraseModel:
    """The features are in the order of `default_features`, with one for each language model."""

    origin: Path  # For messages.
    table: _core.PhraseTable
    language_models: tuple[_core.LanguageModel, ...]
    reordering: str | None
    features: tuple[Feature, ...]
    search: SearchOptions

    @property
    def weights(self) -> list[float]:
        return [weight for feature in self.features for weight in feature.weights]

    def by_feature(self, values: Sequence[float]) -> list[tuple[Feature, tuple[float, ...]]]:
        """Cuts a vector of weights or scores into each feature's share."""
        rest = iter(values)
        return [(feature, tuple(islice(rest, len(feature.weights)))) for feature in self.features]

    def with_weights(self, weights: Sequence[float]) -> "PhraseModel":
        return replace(self, features=tuple(replace(f, weights=share) for f, share in self.by_feature(weights)))


def open_table(path: Path) -> _core.PhraseTable:
    with blaming(path, ModelError, "Train or copy the model again."):
        return _core.PhraseTable(fsencode(path))


def trained_model(table_path: Path, language_model: Path, search: SearchOptions) -> PhraseModel:
    """Opens the files that smtnmt's own training wrote, with the starting weights."""
    table = open_table(table_path)
    reordering = TRAINED_REORDERING if table.reordering_scores else None
    features = default_features(reordering is not None)
    return PhraseModel(table_path, table, (open_binary(language_model),), reordering, features, search)


def _beam_width(model: PhraseModel) -> float:
    """Where one translation is far ahead, this spares filling the stack with hypotheses that cannot catch up."""
    weights = [abs(weight) for weight in model.weights[:-1]]
    language = sum(weights[-2 - len(model.language_models) : -2])
    return max(language, sum(weights) / len(weights)) * (10 + math.log(model.search.stack_size))


class Decoder:
    """Translates tokenised lines. It keeps the options of recent phrases, so make one and keep it."""

    def __init__(self, model: PhraseModel, threads: int) -> None:
        self.model = model
        self._threads = threads
        self._weights = model.weights
        with blaming(model.origin, ModelError):
            self._decoder = _core.Decoder(
                model.table,
                model.language_models,
                *reordering_columns(model.reordering),
                model.weights,
                stack_size=model.search.stack_size,
                beam_width=model.search.beam_width or _beam_width(model),
                list_beam_width=model.search.beam_width or math.inf,
                distortion_limit=min(model.search.distortion_limit, _core.MAX_PHRASE_LENGTH),
                table_limit=model.search.table_limit,
                # The search expects context to raise a phrase's language model score by at most this many nats.
                # Larger gains are rare, so only larger searches pay to look for them.
                context_gain=2 + math.log(model.search.stack_size),
            )

    def translate(self, lines: Sequence[str]) -> list[str]:
        with blaming(self.model.origin, ModelError):
            return self._decoder.translate(lines, 0, False, self._threads).best_texts()

    def nbest(self, lines: Sequence[str], size: int) -> _core.NBestLists:
        """Up to `size` distinct translations of each line, with their scores and features; for 0, just the best."""
        with blaming(self.model.origin, ModelError):
            return self._decoder.translate(lines, size, False, self._threads)

    def hypotheses(self, lines: Sequence[str], size: int) -> list[list[Hypothesis]]:
        """The same lists, with each translation's phrases and links."""
        with blaming(self.model.origin, ModelError):
            lists = self._decoder.translate(lines, size, True, self._threads).lists()
        return [[self._hypothesis(line, found) for found in each] for line, each in zip(lines, lists, strict=True)]

    def _hypothesis(self, line: str, found: _core.Translation) -> Hypothesis:
        source, target = tuple(line.split()), tuple(found.text.split())
        phrases, links, done = [], [], 0
        for used in found.phrases:
            features = used.features
            texts = " ".join(source[used.begin : used.end]), " ".join(target[done : done + used.length])
            score = sum(map(mul, features, self._weights))
            phrases.append(Phrase(*texts, score, self._named(features), unknown=bool(features[-1])))
            links += [(used.begin + left, done + right) for left, right in used.links]
            done += used.length
        return Hypothesis(
            found.text, found.score, self._named(found.features), source, target, tuple(links), tuple(phrases)
        )

    def _named(self, values: Sequence[float]) -> Features:
        return {feature.name: share for feature, share in self.model.by_feature(values) if share}
