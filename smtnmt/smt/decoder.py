"""A loaded phrase-based model, and the search over it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice
from operator import mul
from os import fsencode
from pathlib import Path
from typing import Protocol

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.smt.native import core_errors
from smtnmt.smt.options import SearchOptions
from smtnmt.text.glossary import Glossary, parts_of
from smtnmt.text.hypothesis import Features, Hypothesis, Phrase
from smtnmt.text.protected_spans import is_layout

# For each kind of reordering model, the score that a monotone step, a swap, a jump left and a jump right take.
_ORIENTATION_SCORES = {"msd": (0, 1, 2, 2), "mslr": (0, 1, 2, 3), "monotonicity": (0, 1, 1, 1)}
TRAINED_REORDERING = "msd-bidirectional-fe"
_USUAL_REORDERING = [math.log(share) for share in (0.7, 0.1, 0.2)] * 2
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


class ExtraOptionSource(Protocol):
    """Translates words that the table lacks."""

    @property
    def scores(self) -> int: ...

    def names(self, line: str) -> list[int]: ...

    def offers(self, words: Iterable[str], threads: int) -> dict[str, _core.ExtraOptions]: ...


@dataclass(frozen=True)
class PhraseModel:
    """The features are in the order of `default_features`, with one for each language model.

    Any of the table's extra scores, and then the guesser's, follow the first.
    """

    origin: Path  # For messages.
    table: _core.PhraseTable
    language_models: tuple[_core.LanguageModel, ...]
    reordering: str | None
    features: tuple[Feature, ...]
    search: SearchOptions
    views: tuple[_core.View, ...] = ()  # Of the last language models.
    guesser: ExtraOptionSource | None = None

    @property
    def weights(self) -> list[float]:
        return [weight for feature in self.features for weight in feature.weights]

    def by_feature(self, values: Sequence[float]) -> list[tuple[Feature, tuple[float, ...]]]:
        """Cuts a vector of weights or scores into each feature's share."""
        rest = iter(values)
        return [(feature, tuple(islice(rest, len(feature.weights)))) for feature in self.features]

    def with_weights(self, weights: Sequence[float]) -> PhraseModel:
        return replace(self, features=tuple(replace(f, weights=share) for f, share in self.by_feature(weights)))


def open_table(path: Path) -> _core.PhraseTable:
    with core_errors(path, ModelError, "Train or copy the model again."):
        return _core.PhraseTable(fsencode(path))


def offer(text: str, table: _core.PhraseTable, scores: Sequence[float]) -> tuple[str, list[float]]:
    """A translation from outside the table, with the guesser's scores. It reorders as an ordinary word does."""
    own = [0.0] * table.scores
    if table.scores > _core.EXTRA_SCORES:  # The last of those is its length.
        own[-1] = len(text.replace(" ", "")) / _core.LETTERS_IN_A_WORD
    return text, [*own, *scores, *_USUAL_REORDERING[: table.reordering_scores]]


def _beam_width(model: PhraseModel) -> float:
    """Where one translation is far ahead, this spares filling the stack with hypotheses that cannot catch up."""
    weights = [abs(weight) for weight in model.weights[:-1]]
    language = sum(weights[-2 - len(model.language_models) : -2])
    return max(language, sum(weights) / len(weights)) * (10 + math.log(model.search.stack_size))


class Decoder:
    """Translates tokenised lines. It keeps the options of recent phrases, so make one and keep it."""

    def __init__(self, model: PhraseModel, threads: int, glossary: Glossary | None = None) -> None:
        self.model = model
        # Even without terms it keeps codes whole, whose parts would otherwise be guessed at.
        self._glossary = glossary or (Glossary() if model.guesser else None)
        self._threads = threads
        self._weights = model.weights
        places = model.by_feature(range(len(self._weights)))
        self._parts = {feature.name: slice(int(at[0]), int(at[-1]) + 1) for feature, at in places if at}
        with core_errors(model.origin, ModelError):
            self._decoder = _core.Decoder(
                model.table,
                model.language_models,
                [*[None] * (len(model.language_models) - len(model.views)), *model.views],
                *reordering_columns(model.reordering),
                model.guesser.scores if model.guesser else 0,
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
        with core_errors(self.model.origin, ModelError):
            return self._search(lines, 0, False)[1].best_texts()

    def nbest(self, lines: Sequence[str], size: int) -> _core.NBestLists:
        """Up to `size` distinct translations of each line, with their scores and features; for 0, just the best."""
        return self._search(lines, size, False)[1]

    def scored_texts(self, lines: Sequence[str], size: int) -> list[list[Hypothesis]]:
        """The same lists, with the features by name."""
        with core_errors(self.model.origin, ModelError):
            lists = self.nbest(lines, size).lists()
            return [[Hypothesis(one.text, one.score, self._named(one.features)) for one in each] for each in lists]

    def hypotheses(self, lines: Sequence[str], size: int) -> list[list[Hypothesis]]:
        """The same lists, with each translation's phrases and links."""
        searched, found = self._search(lines, size, True)
        with core_errors(self.model.origin, ModelError):
            lists = zip(searched, found.lists(), strict=True)
            return [[self._hypothesis(line, one) for one in each] for line, each in lists]

    def _search(self, lines: Sequence[str], size: int, phrases: bool) -> tuple[Sequence[str], _core.NBestLists]:
        """The lines come back too, with each term of the glossary as one word."""
        table, guesser, offers = self.model.table, self.model.guesser, {}
        if self._glossary:
            joined = [self._glossary.join_terms(line, guesser.names(line) if guesser else ()) for line in lines]
            blank = [0.0] * (guesser.scores if guesser else 0)
            lines = [line for line, _ in joined]
            for term, texts in {term: texts for _, terms in joined for term, texts in terms.items()}.items():
                offers[term] = _core.ExtraOptions([offer(text, table, blank) for text in texts])
        words = {word for line in lines for word in line.split()} if guesser or self.model.search.walls else set()
        walls = {word for word in words if is_layout(parts_of(word))} if self.model.search.walls else set()
        with core_errors(self.model.origin, ModelError):
            if guesser:
                offers |= guesser.offers(words, self._threads)
            return lines, self._decoder.translate(lines, offers, walls, size, phrases, self._threads)

    def _hypothesis(self, line: str, found: _core.Translation) -> Hypothesis:
        words = [parts_of(word) if self._glossary else [word] for word in line.split()]
        starts = [0, *accumulate(map(len, words))]
        source, target = tuple(chain.from_iterable(words)), tuple(found.text.split())
        phrases, links, done = [], [], 0
        for used in found.phrases:
            features = used.features
            texts = " ".join(source[starts[used.begin] : starts[used.end]]), " ".join(target[done : done + used.length])
            score = sum(map(mul, features, self._weights, strict=False))
            phrases.append(Phrase(*texts, score, self._named(features), unknown=bool(features[-1])))
            for left, right in used.links:
                links += [(at, done + right) for at in range(*starts[used.begin + left : used.begin + left + 2])]
            done += used.length
        return Hypothesis(
            found.text, found.score, self._named(found.features), source, target, tuple(links), tuple(phrases)
        )

    def _named(self, values: Sequence[float]) -> Features:
        row = tuple(values)
        return {name: row[part] for name, part in self._parts.items()}
