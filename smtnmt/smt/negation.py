"""Counting the negations in a sentence and in its translation.

`languages.py` lists what may mark a negation. The corpus shows which words with the prefix really are negations
(`nemůže`, but not `nebo` or `nejlepší`), and which other words may stand for one (`chybný` for `nieprawidłowy`).
"""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, permutations
from operator import sub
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
# The prior chances of a word with the prefix, by what follows that: a known word, a known stem, or neither.
_BEFORE_WORD, _BEFORE_STEM, _BEFORE_OTHER = 0.9, 0.6, 0.3
_PRIOR_WEIGHT = 4  # In sightings.
_ROUNDS = 2
# How often an unmarked word must stand for a negation to count as a possible one: in the source, and in the target,
# where it would excuse the loss of one.
_STAND_IN_SHARES = 0.3, 0.6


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
    # Of the words about which the corpus says something, and of the other words' beginnings, such as `nej-`.
    chances: dict[str, float] = field(default_factory=dict)

    def chance(self, word: str) -> float:
        word = _head(word)
        return self.chances[word] if word in self.chances else self.prior(word)

    def prior(self, word: str, vocabulary: Container[str] = ()) -> float:
        """The word's chance by its spelling alone."""
        if word in self.particles:
            return 1
        if not (rest := self.rest(word)):
            return 0
        if len(rest) >= _SHORTEST_REST and rest[:STEM_LENGTH] in self.stems:
            return _BEFORE_WORD if rest in vocabulary else max(_BEFORE_STEM, self.chances.get(self.beginning(word), 0))
        usual = self.chances.get(self.beginning(word), _BEFORE_OTHER)
        # Few words are so short, so one that negates would be followed by a known one.
        return min(usual, _BEFORE_OTHER) if len(rest) < _SHORTEST_REST and rest not in self.stems else usual

    def rest(self, word: str) -> str:
        """What follows the negating prefix, if the word has that and is no particle."""
        if not word.startswith(self.prefixes) or not word.isalpha() or word in self.particles:
            return ""
        return word.removeprefix(next(filter(word.startswith, self.prefixes)))

    def beginning(self, word: str) -> str:
        """The prefix and the next letter."""
        return f"{word[: len(word) - len(self.rest(word)) + 1]}-"

    def negates(self, word: str) -> bool:
        return self.chance(word) >= _CERTAIN

    def count(self, words: Iterable[str]) -> Count:
        chances = [chance for chance in map(self.chance, words) if chance >= _POSSIBLE]
        return Count(sum(chance >= _CERTAIN for chance in chances), len(chances))


def _head(word: str) -> str:
    """The word without any clitic after a hyphen, as in `není-li`."""
    return word.partition("-")[0]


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

    def surplus(self, source: str, translation: str, strict: bool = False) -> int:
        """How many negations a translation certainly adds, or if negative, loses. Both texts are tokenised.

        If `strict`, no word that only may stand for a negation keeps one. A word with a capital that is copied is a
        name, whatever it starts with.
        """
        names = {word for word in source.split() if word.istitle()}.intersection(translation.split())
        wanted, found = (
            counter.count(words_of(" ".join(word for word in text.split() if word not in names)))
            for counter, text in zip(self, (source, translation), strict=True)
        )
        kept = found.certain if strict else found.possible
        return max(0, found.certain - wanted.possible) - max(0, wanted.certain - kept)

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


class _Evidence(NamedTuple):
    """One side of a corpus, as its counter sees it so far."""

    counter: NegationCounter
    text: _Text
    seen: Counter[str]
    surpluses: list[int]  # How many more negations each sentence's translation has than the sentence.


def learn_negation(pairs: Iterable[tuple[str, str]], languages: tuple[str, str]) -> Negation:
    """Learns from tokenised pairs which words negate."""
    texts: tuple[list[list[str]], list[list[str]]] = [], []
    heads = cache(lambda token: _head("".join(words_of(token))))
    for pair in pairs:
        for text, line in zip(texts, pair, strict=True):
            text.append(list(map(heads, line.replace(f"{CONTINUES} ", "").split())))
    sightings = [Counter(chain.from_iterable(text)) for text in texts]
    counters = list(Negation.untrained(languages, sightings))

    def evidence() -> list[_Evidence]:
        counts = []
        for counter, text, seen in zip(counters, texts, sightings, strict=True):
            negations = set(filter(counter.negates, seen))
            counts.append([sum(map(negations.__contains__, words)) for words in text])
        surpluses = (list(map(sub, other, own, strict=True)) for own, other in permutations(counts))
        return list(map(_Evidence, counters, texts, sightings, surpluses, strict=True))

    for _ in range(_ROUNDS):
        counters = [replace(side.counter, chances=_prefixed_words(*side)) for side in evidence()]
    for side, least in zip(evidence(), _STAND_IN_SHARES, strict=True):
        side.counter.chances.update(_stand_ins(*side, least))
    return Negation(*counters)


def _prefixed_words(
    counter: NegationCounter, text: _Text, seen: Counter[str], surpluses: list[int]
) -> dict[str, float]:
    """For each word with the prefix, how often the translation has a negation that no other word accounts for."""
    is_counted = {word: counter.negates(word) for word in seen if counter.rest(word)}
    matched = Counter(
        word
        for words, surplus in zip(text, surpluses, strict=True)
        for word in words
        if word in is_counted and surplus + is_counted[word] > 0
    )
    shares = defaultdict(list)
    for word in is_counted:
        shares[counter.beginning(word)].append(matched[word] / seen[word])
    return {key: _smoothed(sum(found), len(found), _BEFORE_OTHER) for key, found in shares.items()} | {
        word: _smoothed(matched[word], seen[word], counter.prior(word, seen)) for word in is_counted
    }


def _smoothed(successes: float, trials: int, prior: float) -> float:
    return round((successes + _PRIOR_WEIGHT * prior) / (trials + _PRIOR_WEIGHT), 3)


def _stand_ins(
    counter: NegationCounter, text: _Text, seen: Counter[str], surpluses: list[int], least: float
) -> dict[str, float]:
    """The unmarked words that may stand for a negation. Each one that a sentence lacks is put down to one word."""
    lacking = [
        [word for word in dict.fromkeys(words) if word.isalpha() and counter.chance(word) < _POSSIBLE]
        for words, surplus in zip(text, surpluses, strict=True)
        if surplus > 0
    ]
    suspected = Counter(chain.from_iterable(lacking))
    blamed = Counter(
        max(words, key=lambda word: _smoothed(suspected[word], seen[word], 0)) for words in lacking if words
    )
    return {word: _POSSIBLE for word, count in blamed.items() if _smoothed(count, seen[word], 0) >= least}
