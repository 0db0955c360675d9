"""Splitting punctuation and protected spans from words, so that the text can be put back exactly."""

import re
import unicodedata
from itertools import pairwise

from smtnmt.text.languages import elides
from smtnmt.text.protected_spans import Kind, kind_of, split_spans
from smtnmt.text.quotes import DOUBLE_QUOTES
from smtnmt.text.tokens import CAPITALS_END, CAPITALS_START, Token, default_spacing, read_token, write_token
from smtnmt.text.transform import TokenCache, Transform

STRUCTURE = frozenset("()[]{}<>|*`")
"""The single characters that a translation must neither lose nor add."""

# \w leaves out combining marks, and the zero-width joiners that Persian and Indic words hold.
_MARKS = "".join(char for char in map(chr, range(0x300, 0x2100)) if unicodedata.category(char)[0] == "M")
LETTER = rf"(?:[^\W\d_]|[{_MARKS}\u200c\u200d])"
_LETTERS = rf"[^\W_]+(?:[{_MARKS}\u200c\u200d]+[^\W_]*)*"
_WORD = rf"(?:(?<![^(])[-+−](?=\d))?{_LETTERS}(?:(?:[-.]|(?<=\d)[,:](?=\d)|(?<=[a-z])_(?=[A-Z])){_LETTERS})*"
_NUMBER = re.compile(r"[-+−]?\d[\d.,:]*")
_ELIDED = r"[^\W\d_]+['’](?=[^\W\d_])"  # l' eau
_ENDING = r"(?<=[^\W_])['’][^\W\d_]+"  # Kennedy 'ego


# Where two tokens touch and neither joins by default, the readier one takes the mark.
_WORD_READINESS, _BOUND_READINESS, _SYMBOL_READINESS, _MARKUP_READINESS = range(4)


class Tokeniser(Transform):
    """A reversible tokeniser, which makes one token of each protected span.

    Words and numbers stay bare. `smtnmt.text.tokens` describes the marks on the rest.
    """

    kind = "tokenise"

    def __init__(self, language: str) -> None:
        self.language = language
        clitic = _ELIDED if elides(language) else _ENDING
        self._token = re.compile(rf"({clitic})|({_WORD})|([.!?…]+|.)")
        self._chunks = TokenCache(self._tokenise_chunk)

    def forward(self, lines: list[str]) -> list[str]:
        look_up = self._chunks.__getitem__
        return [
            self._around_spans(parts) if len(parts) > 1 else " ".join(map(look_up, parts[0].split()))
            for parts in map(split_spans, lines)
        ]

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return list(map(_detokenise, lines))

    def _tokenise_chunk(self, chunk: str) -> str:
        """The tokens of a stretch of text without white space or spans."""
        if chunk.isalnum():
            return chunk
        if chunk[-1] in ".,:)" and chunk[:-1].isalnum():
            return f"{chunk[:-1]} {chunk[-1]}"
        return _write_touching(self._split(chunk))

    def _around_spans(self, parts: list[str]) -> str:
        chunks: list[list[tuple[str, int]]] = [[]]
        for number, part in enumerate(parts):
            if number % 2:
                chunks[-1].append((part, _MARKUP_READINESS if kind_of(part) is Kind.MARKUP else _BOUND_READINESS))
            else:
                first, *others = map(self._split, re.split(r"\s+", part))
                chunks[-1] += first
                chunks += others
        return " ".join(_write_touching(chunk) for chunk in chunks if chunk)

    def _split(self, chunk: str) -> list[tuple[str, int]]:
        """The texts of a chunk's tokens, each with its readiness."""
        return [
            (word, _WORD_READINESS) if word else (bound, _BOUND_READINESS) if bound else (symbol, _SYMBOL_READINESS)
            for bound, word, symbol in self._token.findall(chunk)
        ]


def _write_touching(tokens: list[tuple[str, int]]) -> str:
    """Tokens with no space between them. Of two symbols the outer one takes the mark, so `"(` marks the quote."""
    texts, left, right = map(list, zip(*(default_spacing(text) for text, _ in tokens), strict=True))
    left[0] = right[-1] = False
    leading = True
    for i, ((_, before), (_, after)) in enumerate(pairwise(tokens), 1):
        leading = leading and before >= _SYMBOL_READINESS
        if (before, after) == (_MARKUP_READINESS, _BOUND_READINESS):  # Moved, `.odt` must not touch another word.
            left[i] = False
        if right[i - 1] or left[i]:
            continue
        if before > after or (leading and before == after):
            right[i - 1] = True
        else:
            left[i] = True
    return " ".join(map(write_token, map(Token, texts, left, right, strict=True)))


def _kind(token: str) -> str:
    if token in (CAPITALS_START, CAPITALS_END):
        return Kind.MARKUP
    is_subword = token[:1] == "-" and token[1:2].isalpha()
    return "" if is_subword else kind_of(read_token(token).text) or ""


_KINDS = TokenCache(_kind)


def token_kind(token: str) -> str:
    """The `Kind` of protected span that a token is. Empty if it is none."""
    return "" if token.isalpha() else _KINDS[token]


def invariant(token: str) -> str | None:
    """What a token stands for, if a translation must keep it: see the setting `text.keep_invariants`."""
    if token.isalpha():
        return None
    text, kind = read_token(token).text, token_kind(token)
    if kind == Kind.QUANTITY or _NUMBER.fullmatch(text):
        return "".join(text.split()).replace("−", "-")  # Languages space `10 %` and `20 000` differently.
    if len(text) == 1 and text in DOUBLE_QUOTES:
        return '"'
    return text if kind or text in STRUCTURE else None


def holds_its_place(token: str) -> bool:
    """Whether no word may be moved across a token. So elements, quotations and dates in words stay whole."""
    return invariant(token) is not None and token_kind(token) not in (Kind.PLACEHOLDER, Kind.LITERAL)


def _detokenise(line: str) -> str:
    parts, joined = [], True
    for text, joins_left, joins_right in map(read_token, line.split()):
        if text:
            parts.append(text if joined or joins_left else " " + text)
            joined = joins_right
    return "".join(parts)
