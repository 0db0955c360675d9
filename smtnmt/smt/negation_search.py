"""A decoder whose translations have as many negations as their sources."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.smt.decoder import Decoder, PhraseModel
from smtnmt.smt.native import core_errors
from smtnmt.smt.negation import Negation, words_of
from smtnmt.text.glossary import Glossary, parts_of
from smtnmt.text.hypothesis import Hypothesis

_ALTERNATIVES = 300
_BEYOND_DOUBT = 0.65  # The least chance of a word for which a particle is put in.


class _Found(NamedTuple):
    """A line as it was searched, with each term of the glossary as one word, and its n-best list."""

    line: str
    translations: list[_core.Translation]


class NegationKeepingDecoder(Decoder):
    """A decoder in whose lists a translation that loses or adds a negation gives way to the best that does not.

    It looks for that in a longer list. If all of those lose the negation too, it is said again in the source, by a
    particle of its own, which the search then puts where the language models want it.
    """

    def __init__(self, model: PhraseModel, threads: int, glossary: Glossary | None, negation: Negation) -> None:
        super().__init__(model, threads, glossary)
        self._negation = negation
        self._surplus = lru_cache(1 << 14)(negation.surplus)

    def translate(self, lines: Sequence[str]) -> list[str]:
        return [found[0].text for found in self.hypotheses(lines, 1, False)]

    def hypotheses(self, lines: Sequence[str], size: int, explain: bool) -> list[list[Hypothesis]]:
        lists = self._lists(lines, size)
        faulty = [at for at, (line, found) in enumerate(lists) if self._net(line, found[0])]
        longer = dict(zip(faulty, self._lists([lines[at] for at in faulty], max(size, _ALTERNATIVES)), strict=True))
        return [
            self._mended(longer[at], size, explain)
            if at in longer
            else [
                self._hypothesis(line, each, explain) for each in found if each is found[0] or not self._net(line, each)
            ]
            for at, (line, found) in enumerate(lists)
        ]

    def _mended(self, found: _Found, size: int, explain: bool) -> list[Hypothesis]:
        """The list of a line whose best translation is faulty."""
        line, translations = found
        # Among so many, some get the sum right by a second fault, or by a word that only may stand for a negation.
        faults = [(abs(self._net(line, each)), self._misplaced(line, each)) for each in translations]
        if any(least := min(faults)) and (restated := self._restated(found)):
            return [self._hypothesis(restated.line, each, explain) for each in restated.translations[:size]]
        kept = [each for each, fault in zip(translations, faults, strict=True) if fault == least]
        return [self._hypothesis(line, each, explain) for each in kept[:size]]

    def _restated(self, found: _Found) -> _Found | None:
        """The translations that are negated once a particle stands before the word whose negation was lost."""
        (source, target), tokens, best = self._negation, found.line.split(), found.translations[0]
        lost = (
            at
            for span, words, translation in _phrases(found.line, best)
            if self._surplus(words, translation) < 0
            for at in span
            if tokens[at] not in translation.split() and source.chance(*words_of(tokens[at])) >= _BEYOND_DOUBT
        )
        if (at := next(lost, None)) is None:
            return None
        tokens.insert(at, source.particles[0])
        [(line, translations)] = self._lists([" ".join(chain.from_iterable(map(parts_of, tokens)))], _ALTERNATIVES)
        wanted = target.count(words_of(best.text)).certain + 1
        kept = [each for each in translations if target.count(words_of(each.text)).certain == wanted]
        return _Found(line, kept) if kept else None

    def _net(self, line: str, found: _core.Translation) -> int:
        """The negations added, less those lost. A word that may stand for one counts only in its own phrase."""
        return sum(self._surplus(words, translation) for _, words, translation in _phrases(line, found))

    def _misplaced(self, line: str, found: _core.Translation) -> int:
        """The negations that phrases add, and those that they do not plainly keep."""
        return sum(abs(self._surplus(words, translation, True)) for _, words, translation in _phrases(line, found))

    def _lists(self, lines: Sequence[str], size: int) -> list[_Found]:
        searched, nbest = self._search(lines, size, True)
        with core_errors(self.model.origin, ModelError):
            return list(map(_Found, searched, nbest.lists(), strict=True))

    def _hypothesis(self, line: str, found: _core.Translation, explain: bool) -> Hypothesis:
        return (
            self._explain(line, found) if explain else Hypothesis(found.text, found.score, self._named(found.features))
        )


def _phrases(line: str, found: _core.Translation) -> Iterator[tuple[range, str, str]]:
    """The source positions and the two sides of each phrase, but for the glossary's terms, which are settled."""
    source, target, done = line.split(), found.text.split(), 0
    for used in found.phrases:
        words, start, done = source[used.begin : used.end], done, done + used.length
        if parts_of(words[0]) == words[:1]:
            yield range(used.begin, used.end), " ".join(words), " ".join(target[start:done])
