"""Keeping the negation of a word such as `neukládej`, whose other forms and spellings would easily lose it.

A prefix counts as one if the target language may write it as a word of its own, as in `nie zapisuj`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from smtnmt.smt.oov.inflection import Inflector

_SHORTEST_REST, _SHORTEST_STEM = 4, 5
_ENDING_LENGTHS = (3, 2, 1)


class Negation:
    """Recognises negated source words, and keeps only translations that are negated too."""

    def __init__(self, inflector: Inflector, is_target_word: Callable[[str], bool]) -> None:
        self._inflector, self._is_target_word = inflector, is_target_word
        self._particles = {
            prefix: new.strip() for prefix, each in inflector.prefixes.items() for new in each if new.endswith(" ")
        }
        # By a word's ending, how many more known words have the particle apart than joined.
        self._apart = Counter[str]()
        for prefix, particle in self._particles.items():
            for word, translations in inflector.lexicon.translations.items():
                if word.startswith(prefix) and (best := next(iter(translations))).startswith(particle):
                    for length in _ENDING_LENGTHS:
                        self._apart[word[-length:]] += 1 if best.startswith(f"{particle} ") else -1

    def particle(self, word: str) -> str | None:
        """The target language's negating particle, if the word is the negation of one whose stem is known."""
        for prefix, particle in self._particles.items():
            if word.startswith(prefix) and len(rest := word.removeprefix(prefix)) >= _SHORTEST_REST:
                stems = (stem for _, stem, _ in self._inflector.siblings(rest))
                if rest in self._inflector.lexicon.translations or next(stems, 0) >= _SHORTEST_STEM:
                    return particle
        return None

    def kept(self, word: str, chances: Mapping[str, float]) -> Mapping[str, float]:
        """The translations that have the word's negation, if it has one. A new form is spaced as like words are."""
        if not (particle := self.particle(word)):
            return chances
        apart = next(filter(None, (self._apart[word[-length:]] for length in _ENDING_LENGTHS)), 0) > 0
        kept: dict[str, float] = defaultdict(float)
        for text, chance in chances.items():
            if text.startswith(particle) and (rest := text.removeprefix(particle).strip()):
                kept[f"{particle} {rest}" if apart and not self._is_target_word(text) else text] += chance
        return kept
