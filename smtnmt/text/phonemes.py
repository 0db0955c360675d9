"""Writing words in the International Phonetic Alphabet."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines
from smtnmt.base.tables import read_table
from smtnmt.text.normalise import normalise
from smtnmt.text.replace import is_plain_word
from smtnmt.text.tokenise import LETTER
from smtnmt.text.transform import TokenCache, Transform

_LONGEST_WORD = 100
_PHONE_LETTER = re.compile(LETTER)


def _bare(transcription: str) -> str:
    """Letters alone, so that a transcription is one plain word whatever spaces, slashes or dots it had."""
    return "".join(_PHONE_LETTER.findall(transcription)).replace("ˈ", "").replace("ˌ", "")


def read_lexicon(path: Path) -> dict[str, str]:
    """Reads pronunciations: each line has a word, a tab and its phones. A word's first one counts."""
    lexicon: dict[str, str] = {}
    lines = ["" if line.startswith("# ") else line for line in read_lines(path)]
    for row in read_table(path, lines):
        word, phones, *_ = (cell.strip().strip('"') for cell in [*row.cells, "", ""])
        first = re.split("[,;~]", normalise(phones))[0].replace(":", "ː")
        if not (phones := _bare(first)) and row.filled:
            raise CorpusError(f"{path}, line {row.line}: expected a word, a tab, and its phones.")
        if phones:
            lexicon.setdefault(normalise(word).strip().lower(), phones)
    if not lexicon:
        raise CorpusError(f"{path} has no words. Write one a line, with a tab and its phones.")
    return lexicon


class Transcriber(Transform):
    """Writes the plain words of tokenised text in IPA. Nothing is undone."""

    kind = "ipa"

    def __init__(self, lexicon: Mapping[str, str], voice: str | None) -> None:
        """A word that the lexicon lacks goes to espeak-ng's `voice`, or without one keeps its spelling."""
        self._lexicon = dict(lexicon)
        self._voice = voice
        self._tokens = TokenCache(lambda token: self._lexicon.get(token.lower()) or token)

    @classmethod
    def learn(cls, batches: Iterable[list[str]], voice: str) -> Transcriber:
        """Builds a lexicon by asking espeak-ng once for each word type."""
        empty, tokens = cls({}, voice), set()
        for batch in batches:
            tokens.update(" ".join(batch).split())
        return cls(empty._spoken(tokens), voice)

    def forward(self, lines: list[str]) -> list[str]:
        new = self._spoken(set(" ".join(lines).split()))
        look_up = self._tokens.__getitem__
        return [" ".join([new.get(token.lower()) or look_up(token) for token in line.split()]) for line in lines]

    def settings(self) -> dict[str, Any]:
        return {"lexicon": self._lexicon, "voice": self._voice}

    def _spoken(self, tokens: set[str]) -> dict[str, str]:
        from smtnmt.text.espeak import transcribe  # With ctypes, which other models can do without.

        plain = {token.lower() for token in tokens if len(token) <= _LONGEST_WORD and is_plain_word(token)}
        words = sorted(word for word in plain if word not in self._lexicon)
        if not (words and self._voice):
            return {}
        return {word: _bare(phones) or word for word, phones in zip(words, transcribe(words, self._voice), strict=True)}
