"""The stems and bare letters of a text's words, with no knowledge of its language."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from smtnmt.smt.arrays import Rows, starts_of
from smtnmt.smt.bitext import EncodedText
from smtnmt.text.normalise import fold


def _letters(words: list[str]) -> Rows:
    folded = list(map(fold, words))
    values = np.frombuffer("".join(folded).encode("utf-32-le"), "<u4")
    return Rows(values, starts_of(np.array(list(map(len, folded)), np.int64)))


@dataclass(frozen=True)
class WordForms:
    """The stem and the letters of each word of a text.

    A stem is a word's first letters in lower case. Numbers, codes and addresses stay whole.
    """

    stems: NDArray[np.uint32]  # By word.
    letters: Rows  # By word.
    stem_letters: Rows

    @classmethod
    def of(cls, text: EncodedText, stem_length: int) -> WordForms:
        words = text.word_list()
        ids: dict[str, int] = {}
        stems = [ids.setdefault(word.lower()[:stem_length] if word.isalpha() else word, len(ids)) for word in words]
        return cls(np.array(stems, np.uint32), _letters(words), _letters(list(ids)))
