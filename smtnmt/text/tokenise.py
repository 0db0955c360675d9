"""Splitting punctuation from words, so that the text can be put back exactly."""

import re
import unicodedata

from smtnmt.text.languages import elides
from smtnmt.text.placeholders import ONE_TOKEN
from smtnmt.text.quotes import DOUBLE_QUOTES
from smtnmt.text.tokens import Token, default_spacing, read_token, write_token
from smtnmt.text.transform import TokenCache, Transform

# No pattern may scan one stretch of text from many starting points: time must stay linear in a line's length.
_URL = r"""(?:\b[A-Za-z]{2,16}://|\bwww\.)(?:[^\s<>"„“”‚‘’«»()\[\]]|\(\w*\))+(?<![.,:;!?…'])"""
_EMAIL = r"(?<![\w.+-])\w[\w.+-]*@\w[\w-]*(?:\.\w[\w-]*)+"
VERBATIM = re.compile(f"{_URL}|{_EMAIL}|{ONE_TOKEN}")
"""Addresses and placeholders: one token each, and never recased."""

# \w leaves out combining marks, and the zero-width joiners that Persian and Indic words hold.
_MARKS = "".join(char for char in map(chr, range(0x300, 0x2100)) if unicodedata.category(char)[0] == "M")
LETTER = rf"(?:[^\W\d_]|[{_MARKS}\u200c\u200d])"
_LETTERS = rf"[^\W_]+(?:[{_MARKS}\u200c\u200d]+[^\W_]*)*"
_WORD = rf"(?:(?<![^(])[-+−](?=\d))?{_LETTERS}(?:(?:[-.]|(?<=\d)[,:](?=\d)){_LETTERS})*"
_NUMBER = re.compile(r"[-+−]?\d[\d.,:]*")
_ELIDED = r"[^\W\d_]+['’](?=[^\W\d_])"  # l' eau
_ENDING = r"(?<=[^\W_])['’][^\W\d_]+"  # Kennedy 'ego


class Tokeniser(Transform):
    """A reversible tokeniser. Words and numbers stay bare; `smtnmt.text.tokens` describes the marks on the rest."""

    kind = "tokenise"

    def __init__(self, language: str) -> None:
        self.language = language
        clitic = _ELIDED if elides(language) else _ENDING
        self._token = re.compile(rf"({VERBATIM.pattern}|{clitic})|({_WORD})|([.!?…]+|.)")
        self._chunks = TokenCache(self._tokenise_chunk)

    def forward(self, lines: list[str]) -> list[str]:
        return self._chunks.map_lines(lines)

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return list(map(_detokenise, lines))

    def _tokenise_chunk(self, chunk: str) -> str:
        """The tokens of a stretch of text without white space."""
        if chunk.isalnum():
            return chunk
        if chunk[-1] in ".,:)" and chunk[:-1].isalnum():
            return f"{chunk[:-1]} {chunk[-1]}"
        found = self._token.findall(chunk)
        texts, left, right = map(list, zip(*(default_spacing("".join(groups)) for groups in found), strict=True))
        left[0] = right[-1] = False
        # Where neither neighbour joins by default, punctuation takes the mark before a placeholder or clitic, and a
        # word never does. Of two punctuation tokens the outer one takes it, so `"(` and `)"` mark the quote.
        readiness = [2 if symbol else 1 if bound else 0 for bound, _, symbol in found]
        leading = True
        for i in range(1, len(found)):
            leading = leading and readiness[i - 1] == 2
            if right[i - 1] or left[i]:
                continue
            if leading or readiness[i - 1] > readiness[i]:
                right[i - 1] = True
            else:
                left[i] = True
        return " ".join(map(write_token, map(Token, texts, left, right, strict=True)))


def invariant(token: str) -> str | None:
    """What a token stands for, if a translation must keep it: see the setting `text.keep_invariants`."""
    if token.isalpha():
        return None
    text = read_token(token).text
    if _NUMBER.fullmatch(text):
        return text.replace("−", "-")
    if len(text) == 1 and text in DOUBLE_QUOTES:
        return '"'
    return text if text in ("|", "[", "]") or VERBATIM.fullmatch(text) else None


def _detokenise(line: str) -> str:
    parts, joined = [], True
    for text, joins_left, joins_right in map(read_token, line.split()):
        if text:
            parts.append(text if joined or joins_left else " " + text)
            joined = joins_right
    return "".join(parts)
