"""Moses' tokeniser and truecaser, through sacremoses, which is slow to import and so is imported where it is used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import batched, chain
from typing import Any, Self

from smtnmt.text.languages import detokeniser_language, primary_language
from smtnmt.text.transform import Transform

_UPPER_QUOTE = re.compile("[“”]")
_TOKENS_AT_ONCE = 1000  # sacremoses truecases a line in quadratic time.


class MosesTokeniser(Transform):
    """The tokens and escapes of Moses' `tokenizer.perl`. They do not record spaces, so `backward` guesses those."""

    kind = "moses-tokenise"

    def __init__(self, language: str) -> None:
        import sacremoses

        self.language = language
        self._tokeniser = sacremoses.MosesTokenizer(primary_language(language))
        self._detokeniser = sacremoses.MosesDetokenizer(detokeniser_language(language))

    def forward(self, lines: list[str]) -> list[str]:
        return [" ".join(self._tokeniser.tokenize(line)) for line in lines]

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return list(map(self._detokenise, lines))

    def _detokenise(self, line: str) -> str:
        # sacremoses does not know ” as a quotation mark, so it is shown “ instead.
        marks = iter(_UPPER_QUOTE.findall(line))
        text = self._detokeniser.detokenize(line.replace("”", "“").split())
        return _UPPER_QUOTE.sub(lambda _: next(marks), text)


class MosesTruecaser(Transform):
    """Moses' `truecase.perl`. `backward` capitalises every sentence, whatever its source looks like."""

    kind = "moses-truecase"

    def __init__(self, best: Iterable[str], known: Iterable[str]) -> None:
        """`best` has each word in its commonest case, and `known` the other forms that were seen."""
        import sacremoses

        self._best, self._known = sorted(best), sorted(known)
        self._truecaser = sacremoses.MosesTruecaser()
        self._truecaser.model = {"best": {word.lower(): word for word in self._best}, "known": set(self._known)}
        self._detruecaser = sacremoses.MosesDetruecaser()

    @classmethod
    def learn(cls, batches: Iterable[list[str]]) -> Self:
        """Counts the forms of words in tokenised lines. sacremoses' own `train` would hold all tokens in memory."""
        import sacremoses

        weigh = sacremoses.MosesTruecaser().learn_truecase_weights
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for line in chain.from_iterable(batches):
            for lower, form, weight in weigh(line.split()):
                counts[lower][form] += weight
        ranked = [[form for form, _ in forms.most_common()] for forms in counts.values()]
        return cls((forms[0] for forms in ranked), (form for forms in ranked for form in forms[1:]))

    def forward(self, lines: list[str]) -> list[str]:
        return list(map(self._truecase, lines))

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return [" ".join(self._detruecaser.detruecase(line)) for line in lines]

    def settings(self) -> dict[str, Any]:
        return {"best": self._best, "known": self._known}

    def _truecase(self, line: str) -> str:
        stretches = map(" ".join, batched(line.split(), _TOKENS_AT_ONCE))
        return " ".join(self._truecaser.truecase(each, return_str=True, use_known=True) for each in stretches)
