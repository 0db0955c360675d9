"""Translating a form by analogy: if `soubor` is `plik`, and `-` → `-em` goes with `-k` → `-kiem`, so is `souborem`.

Prefixes go likewise: if `ne-` goes with `nie ` before the translation, `neukládej` follows from `ukládej`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from smtnmt.smt.oov.lexicon import Lexicon

_SHORTEST_STEM, _LONGEST_ENDING = 3, 4
_LONGEST_TARGET_ENDING = 6
_MOST_SIBLINGS = 24
_MOST_TEACHERS = 60_000
_LEAST_EVIDENCE, _LEAST_PROBABILITY = 0.9, 0.01
_UNCHANGED = 0.03  # What a sibling's own translation is worth where no rule says more.
_PREFIXES = "prefixes"
_PREFIX_LENGTHS, _LONGEST_TARGET_PREFIX = (2, 3), 5
_LEAST_PREFIX_EVIDENCE = 3

type Rules = Mapping[str, Mapping[str, Mapping[str, float]]]
"""Rules of analogy, as `rules[change][old ending][new ending] = chance`.

A change is a sibling's ending and the word's, as `b a`. The old and the new ending are those of their translations.

Under `_PREFIXES` are, by a word's prefix, its translation's prefixes with their chances.
"""


def _cuts(word: str) -> range:
    """The places where a word may be cut into a stem and an ending, longest stem first."""
    return range(len(word), max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING) - 1, -1)


@dataclass(frozen=True)
class Inflector:
    """Translates a word by analogy with its siblings: the known words that have its stem."""

    lexicon: Lexicon
    rules: Rules

    def translations(self, word: str) -> dict[str, float]:
        """The word's translations by analogy, with rough probabilities."""
        found = self._by_endings(word)
        for prefix, rest in _splits(word):
            if prefixes := self.prefixes.get(prefix):
                bare = self._by_endings(rest) | self.lexicon.translations.get(rest, {})
                for (new, fit), (translation, chance) in product(prefixes.items(), bare.items()):
                    found[new + translation] = found.get(new + translation, 0) + fit * chance
        return found

    @property
    def prefixes(self) -> Mapping[str, Mapping[str, float]]:
        """For each source prefix, the target prefixes that go with it, with their chances."""
        return self.rules.get(_PREFIXES, {})

    def _by_endings(self, word: str) -> dict[str, float]:
        found: dict[str, float] = defaultdict(float)
        evidence = 0.5
        for sibling, stem, change in self.siblings(word):
            rules = self.rules.get(change, {})
            trust = min(1, (stem - 2) / 4) * (1 if rules else 0.3)
            evidence += trust
            for translation, chance in self.lexicon.translations[sibling].items():
                found[translation] += trust * chance * _UNCHANGED
                for cut in _target_cuts(translation) if rules else ():
                    for ending, fit in rules.get(translation[cut:], {}).items():
                        found[translation[:cut] + ending] += trust * chance * fit
        least = _LEAST_PROBABILITY * evidence
        return {translation: weight / evidence for translation, weight in found.items() if weight >= least}

    def siblings(self, word: str) -> Iterator[tuple[str, int, str]]:
        """Other words that differ only in their endings, with the length of the stem and the key of the rules."""
        seen = {word}
        for cut in _cuts(word):
            for sibling in self._by_stem.get(word[:cut], ()):
                if sibling not in seen:
                    seen.add(sibling)
                    yield sibling, cut, f"{sibling[cut:]} {word[cut:]}"
                    if len(seen) > _MOST_SIBLINGS:
                        return

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        """The known words of each stem, the commonest first."""
        index = defaultdict(list)
        for word in filter(self.lexicon.translations.__contains__, self.lexicon.counts):
            for cut in _cuts(word):
                index[word[:cut]].append(word)
        return index


def _splits(word: str) -> list[tuple[str, str]]:
    return [(word[:cut], word[cut:]) for cut in _PREFIX_LENGTHS if len(word) - cut > _SHORTEST_STEM]


def _target_cuts(word: str) -> range:
    return range(max(2, len(word) - _LONGEST_TARGET_ENDING), len(word) + 1)


def _shared_start(one: str, other: str) -> int:
    """The length of the longest prefix of both."""
    for at, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return at
    return min(len(one), len(other))


def learn_inflection(lexicon: Lexicon) -> Rules:
    """Learns rules from how the translations of known siblings differ.

    Each change counts alone, and with the letter before it.
    """
    known, blank = lexicon.translations, Inflector(lexicon, {})
    changes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    tried: dict[str, Counter[str]] = defaultdict(Counter)
    for word in [word for word in lexicon.counts if word in known][:_MOST_TEACHERS]:
        for sibling, _, key in blank.siblings(word):
            for old, old_chance in known[sibling].items():
                tried[key][old] += old_chance * sum(known[word].values())  # type: ignore[assignment]
                for new, new_chance in known[word].items():
                    if old[:_SHORTEST_STEM] == new[:_SHORTEST_STEM]:
                        shared = _shared_start(old, new)
                        for cut in shared - 1, shared:
                            if cut in _target_cuts(old) and cut in _target_cuts(new):
                                changes[key][old[cut:], new[cut:]] += old_chance * new_chance  # type: ignore[assignment]
    rules: dict[str, dict[str, dict[str, float]]] = {}
    for key, counts in changes.items():
        if not (common := {change: count for change, count in counts.items() if count >= _LEAST_EVIDENCE}):
            continue
        totals = Counter[str]()
        for old, weight in tried[key].items():
            for cut in _target_cuts(old):
                totals[old[cut:]] += weight
        for (old, new), count in common.items():
            if (chance := count / (totals[old] + 1) / 2) >= _LEAST_PROBABILITY / 2:
                rules.setdefault(key, {}).setdefault(old, {})[new] = round(chance, 4)
    return rules | {_PREFIXES: _learn_prefixes(known)}


def _learn_prefixes(known: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
    """Learns which prefixes go together, from the words that are known both with a prefix and without."""
    added: dict[tuple[str, str], float] = defaultdict(float)
    tried: dict[str, float] = defaultdict(float)
    for word, translations in known.items():
        for prefix, rest in _splits(word):
            for (new, new_chance), (old, old_chance) in product(translations.items(), known.get(rest, {}).items()):
                tried[prefix] += new_chance * old_chance
                if new.endswith(old) and 0 < len(new) - len(old) <= _LONGEST_TARGET_PREFIX:
                    added[prefix, new.removesuffix(old)] += new_chance * old_chance
    rules: dict[str, dict[str, float]] = {}
    for (prefix, new), count in added.items():
        if count >= _LEAST_PREFIX_EVIDENCE:
            rules.setdefault(prefix, {})[new] = round(count / tried[prefix], 4)
    return rules
