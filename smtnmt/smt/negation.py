"""Counting the negations in a sentence and in its translation.

`languages.py` lists what may mark a negation. The corpus shows which words with the prefix really are negations
(`nemůže`, but not `nebo` or `nejlepší`), and which other words may stand for one (`chybný` for `nieprawidłowy`).
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from smtnmt.smt.options import STEM_LENGTH
from smtnmt.text.bpe import CONTINUES
from smtnmt.text.languages import negators
from smtnmt.text.tokens import read_token

NEGATION = "negation.json"

_SHORTEST_REST = 4
# A word's chance is that of its being matched by a negation in the other language.
_POSSIBLE, _CERTAIN = 0.25, 0.5
_PRIOR_WITH_STEM, _PRIOR_WITHOUT_STEM, _PRIOR_WEIGHT = 0.9, 0.3, 2
_ROUNDS = 2
_LEAST_SIGHTINGS = 2


class Count(NamedTuple):
    """How many negations a text has: at least `certain`, and at most `possible`."""

    certain: int
    possible: int


def words_of(line: str) -> list[str]:
    """A tokenised line's words in lower case, with subwords joined."""
    tokens = line.replace(f"{CONTINUES} ", "").lower().split()
    return [token if token.isalpha() else read_token(token).text for token in tokens]


@dataclass(frozen=True)
class NegationCounter:
    """Counts the negations in one language's words, which are in lower case."""

    particles: Sequence[str] = ()
    prefixes: tuple[str, ...] = ()
    stems: frozenset[str] = frozenset()  # Of the known words.
    chances: dict[str, float] = field(default_factory=dict)  # Of the words about which the corpus says something.

    def prior(self, word: str) -> float:
        """The word's chance by its spelling: high if it is the prefix and a known stem."""
        if word in self.particles:
            return 1
        if not word.startswith(self.prefixes) or not word.isalpha():
            return 0
        rest = word.removeprefix(next(filter(word.startswith, self.prefixes)))
        has_stem = len(rest) >= _SHORTEST_REST and rest[:STEM_LENGTH] in self.stems
        return _PRIOR_WITH_STEM if has_stem else _PRIOR_WITHOUT_STEM

    def chance(self, word: str) -> float:
        return self.chances[word] if word in self.chances else self.prior(word)

    def negates(self, word: str) -> bool:
        return self.chance(word) >= _CERTAIN

    def count(self, words: Iterable[str]) -> Count:
        chances = [chance for chance in map(self.chance, words) if chance >= _POSSIBLE]
        return Count(sum(chance >= _CERTAIN for chance in chances), len(chances))


class Negation(NamedTuple):
    """The counters of a pair of languages."""

    source: NegationCounter
    target: NegationCounter

    @classmethod
    def untrained(cls, languages: Sequence[str], vocabularies: Sequence[Iterable[str]]) -> Negation:
        """Counters that go by spelling alone. Unless both languages' negators are known, they count nothing."""
        counters = [
            NegationCounter(
                *marks, frozenset(word[:STEM_LENGTH] for word in words if marks.prefixes and word.isalpha())
            )
            for marks, words in zip(map(negators, languages), vocabularies, strict=True)
            if marks
        ]
        return cls(*counters) if len(counters) == 2 else cls(NegationCounter(), NegationCounter())

    def mismatch(self, source: str, translation: str) -> int:
        """How many negations the translation certainly loses or adds. Both lines are tokenised."""
        wanted, found = self.source.count(words_of(source)), self.target.count(words_of(translation))
        return max(0, wanted.certain - found.possible, found.certain - wanted.possible)

    def save(self, path: Path) -> None:
        content = [vars(counter) | {"stems": sorted(counter.stems)} for counter in self]
        path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Negation:
        return cls(
            *(
                NegationCounter(each["particles"], tuple(each["prefixes"]), frozenset(each["stems"]), each["chances"])
                for each in json.loads(path.read_bytes())
            )
        )


type _Text = Sequence[Sequence[str]]


def learn_negation(pairs: Iterable[tuple[str, str]], languages: tuple[str, str]) -> Negation:
    """Learns from tokenised pairs which words negate."""
    texts: tuple[list[list[str]], list[list[str]]] = [], []
    for pair in pairs:
        for text, line in zip(texts, pair, strict=True):
            text.append(list(map(sys.intern, words_of(line))))
    counters = list(Negation.untrained(languages, [{word for words in text for word in words} for text in texts]))
    for learn in *[_prefixed_words] * _ROUNDS, _stand_ins:
        counts = [list(map(counter.count, text)) for counter, text in zip(counters, texts, strict=True)]
        counters = [
            replace(counter, chances=counter.chances | learn(counter, text, own, other))
            for counter, text, own, other in zip(counters, texts, counts, counts[::-1], strict=True)
        ]
    return Negation(*counters)


def _prefixed_words(counter: NegationCounter, text: _Text, own: list[Count], other: list[Count]) -> dict[str, float]:
    """For each word with the prefix, how often the translation has a negation that no other word accounts for."""
    seen, matched = Counter[str](), Counter[str]()
    for words, here, there in zip(text, own, other, strict=True):
        for word in words:
            if word.startswith(counter.prefixes) and 0 < counter.prior(word) < 1:
                seen[word] += 1
                matched[word] += there.possible > here.certain - counter.negates(word)
    return {
        word: round((matched[word] + _PRIOR_WEIGHT * counter.prior(word)) / (count + _PRIOR_WEIGHT), 3)
        for word, count in seen.items()
    }


def _stand_ins(counter: NegationCounter, text: _Text, own: list[Count], other: list[Count]) -> dict[str, float]:
    """The unmarked words that may stand for a negation. Each one that a sentence lacks is put down to one word."""
    seen = Counter(word for words in text for word in dict.fromkeys(words))
    lacking = [
        [word for word in dict.fromkeys(words) if word.isalpha() and not counter.prior(word)]
        for words, here, there in zip(text, own, other, strict=True)
        if there.certain > here.possible
    ]
    suspected = Counter(word for words in lacking for word in words)
    blamed = Counter(max(words, key=lambda word: suspected[word] / (seen[word] + 1)) for words in lacking if words)
    return {word: _POSSIBLE for word, count in blamed.items() if count >= max(_LEAST_SIGHTINGS, _POSSIBLE * seen[word])}
