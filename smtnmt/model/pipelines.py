"""A translator of tokens between two text pipelines: raw text in, raw text out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from smtnmt.text.hypothesis import Hypothesis, best_joined, distinct
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.quotes import match_quotes
from smtnmt.text.sentence_split import split_line

_LONGEST_PIECE = 200  # Tokens.

type Lister = Callable[[Sequence[str], int], list[list[Hypothesis]]]


@dataclass(frozen=True)
class Pipelines:
    """The text pipelines of both languages. The decoders that its methods take get a sentence at a time."""

    source: Pipeline
    target: Pipeline

    def translate(self, lines: list[str], decode: Callable[[list[str]], list[str]]) -> list[str]:
        return self._restore([" ".join(pieces) for pieces in self._by_pieces(lines, decode)], lines)

    def nbest(self, lines: list[str], hypotheses: Lister, size: int) -> list[list[Hypothesis]]:
        lists = []
        decoded = self._by_pieces(lines, lambda pieces: hypotheses(pieces, size))
        for line, pieces in zip(lines, decoded, strict=True):
            found = best_joined(pieces, size)
            texts = self._restore([each.text for each in found], [line] * len(found))
            lists.append(distinct(replace(each.in_words(), text=text) for each, text in zip(found, texts, strict=True)))
        return lists

    def score(
        self, scorer: Callable[[list[str], list[str]], list[float]], sources: Sequence[str], targets: Sequence[str]
    ) -> list[float]:
        distinct_sources = list(dict.fromkeys(sources))
        prepared = dict(zip(distinct_sources, self.source.forward(distinct_sources), strict=True))
        return scorer([prepared[source] for source in sources], self.target.forward(list(targets)))

    def _by_pieces[Result](self, lines: list[str], decode: Callable[[list[str]], list[Result]]) -> list[list[Result]]:
        pieces = [split_line(line, _LONGEST_PIECE) for line in self.source.forward(lines)]
        decoded = iter(decode([piece for line in pieces for piece in line]))
        return [list(islice(decoded, len(line))) for line in pieces]

    def _restore(self, decoded: list[str], lines: list[str]) -> list[str]:
        pairs = zip(self.target.backward(decoded, lines), lines, strict=True)
        return [match_quotes(translation, line, self.target.language) for translation, line in pairs]
