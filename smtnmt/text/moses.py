"""Moses' tokeniser and truecaser, through sacremoses, which is slow to import and so is imported where it is used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import batched, chain
from typing import Any, Self

from smtnmt.text.languages import detokeniser_language, primary_language
from smtnmt.text.protected_spans import split_spans
from smtnmt.text.tokenise import token_kind
from smtnmt.text.tokens import JOINED, SPACED, Token, read_token, write_token
from smtnmt.text.transform import Transform

_UPPER_QUOTE = re.compile("[“”]")
_STAND_IN = "xPROTECTEDx"  # What sacremoses sees of a span.
_TOKENS_AT_ONCE = 1000  # sacremoses truecases a line in quadratic time.


class MosesTokeniser(Transform):
    """The tokens and escapes of Moses' `tokenizer.perl`, with one token for each protected span.

    Only those record the spaces around them, so `backward` guesses the others.
    """

    kind = "moses-tokenise"

    def __init__(self, language: str) -> None:
        import sacremoses

        self.language = language
        self._tokeniser = sacremoses.MosesTokenizer(primary_language(language))
        self._detokeniser = sacremoses.MosesDetokenizer(detokeniser_language(language))

    def forward(self, lines: list[str]) -> list[str]:
        return list(map(self._tokenise, lines))

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return list(map(self._detokenise, lines))

    def _tokenise(self, line: str) -> str:
        parts = split_spans(line)
        written = [" ".join(self._tokeniser.tokenize(part)) for part in parts[::2]]
        tokens = written[:1]
        for at, following in zip(range(1, len(parts), 2), written[1:], strict=True):
            joins_left = bool(parts[at - 1][-1:].strip()) or (not parts[at - 1] and at > 1)
            tokens += write_token(Token(parts[at], joins_left, parts[at + 1][:1].isalnum())), following
        return " ".join(filter(None, tokens))

    def _detokenise(self, line: str) -> str:
        tokens = line.replace(_STAND_IN, _STAND_IN.lower()).split()
        spans = iter([read_token(token) for token in tokens if token_kind(token)])
        text = " ".join(_STAND_IN if token_kind(token) else token.strip(JOINED + SPACED) or token for token in tokens)
        # sacremoses does not know ” as a quotation mark, so it is shown “ instead.
        marks = iter(_UPPER_QUOTE.findall(text))
        text = _UPPER_QUOTE.sub(lambda _: next(marks), self._detokeniser.detokenize(text.replace("”", "“").split()))
        first, *rest = text.split(_STAND_IN)
        parts = [first]
        for span, following in zip(spans, rest, strict=True):
            if span.joins_left:
                parts[-1] = parts[-1].rstrip()
            parts += span.text, following.lstrip() if span.joins_right else following
        return "".join(parts)


def _keeping_spans(line: str, recased: Iterable[str]) -> str:
    """The line's recased tokens, but its protected spans as they were."""
    return " ".join(old if token_kind(old) else new for old, new in zip(line.split(), recased, strict=True))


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
        return [_keeping_spans(line, self._detruecaser.detruecase(line)) for line in lines]

    def settings(self) -> dict[str, Any]:
        return {"best": self._best, "known": self._known}

    def knows(self, word: str) -> bool:
        """Whether training had the word, in any case."""
        return word.lower() in self._truecaser.model["best"]

    def _truecase(self, line: str) -> str:
        stretches = map(" ".join, batched(line.split(), _TOKENS_AT_ONCE))
        recased = " ".join(self._truecaser.truecase(each, return_str=True, use_known=True) for each in stretches)
        return _keeping_spans(line, recased.split())
