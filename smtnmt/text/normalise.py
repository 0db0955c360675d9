"""Normalising Unicode and white space, so that text which looks the same is the same."""

import re
import unicodedata

from smtnmt.text.languages import standard_letters
from smtnmt.text.transform import Transform
from smtnmt.text.whitespace import SPACES

_INVISIBLE = str.maketrans(SPACES, " " * len(SPACES), "\N{SOFT HYPHEN}\N{BYTE ORDER MARK}")
_LONG = 1000
_STRETCH = re.compile(rf"\S{{1,{_LONG}}}")


def normalise(line: str) -> str:
    """The line in NFC, with single ASCII spaces between words, and no soft hyphen or byte-order mark."""
    if not line.isprintable():
        line = line.translate(_INVISIBLE)
    if "  " in line:
        line = " ".join(line.split())
    if len(line) > _LONG:  # Composing takes quadratic time in a run of combining marks.
        return _STRETCH.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), line.strip())
    return unicodedata.normalize("NFC", line.strip())


class Normaliser(Transform):
    """Applies `normalise`, and replaces look-alikes of the language's letters. Nothing is undone."""

    kind = "normalise"

    def __init__(self, language: str) -> None:
        self.language = language
        self._letters = standard_letters(language)

    def forward(self, lines: list[str]) -> list[str]:
        if self._letters:
            return [normalise(line).translate(self._letters) for line in lines]
        return list(map(normalise, lines))


def fold(word: str) -> str:
    """The word in lower case and without accents."""
    if word.isascii():
        return word.lower()
    return "".join(letter for letter in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(letter))
