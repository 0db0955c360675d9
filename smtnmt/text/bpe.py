"""Cutting words into frequent pieces by byte pair encoding (Sennrich, Haddow and Birch 2016), through subword-nmt."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import redirect_stderr
from pathlib import Path

from smtnmt.text.replace import is_plain_word
from smtnmt.text.tokenise import LETTER
from smtnmt.text.transform import TokenCache, Transform

CONTINUES = "@@"
"""Ends each piece but a word's last. The tokeniser parts `@` from words, so the user's own never looks like it."""

_HEADER = "#version: 0.2\n"
_LONGEST_WORD = 100  # Encoding takes quadratic time in a word's length.
_PIECE = rf"(?:{LETTER}|-)+"
# A decoder may leave a piece before punctuation, or last. It then only loses its mark.
_CONTINUED = re.compile(rf"(?<!\S)({_PIECE}){CONTINUES}(?: (?=(?!- |-$){_PIECE}(?:{CONTINUES})?(?!\S))|(?!\S))")


def _is_cut(token: str) -> bool:
    return len(token) <= _LONGEST_WORD and is_plain_word(token)


class Segmenter(Transform):
    """Cuts the plain words of tokenised text into subwords. It is saved as a codes file of subword-nmt."""

    kind = "bpe"

    def __init__(self, codes: str) -> None:
        from subword_nmt.apply_bpe import BPE

        if not codes.startswith(_HEADER) or any(line.count(" ") != 1 for line in codes.split("\n")[1:-1]):
            raise ValueError("expected a version line, and then two pieces a line")
        self._codes = codes
        # subword-nmt refuses an empty list of merges, so it gets one that never applies.
        self._encoder = BPE(io.StringIO(codes + "\0 \0\n"), separator=CONTINUES)
        self._tokens = TokenCache(self._cut)

    @classmethod
    def learn(cls, batches: Iterable[list[str]], merges: int) -> Segmenter:
        """Learns up to `merges` merges from tokenised lines."""
        from subword_nmt.learn_bpe import learn_bpe

        counts: Counter[str] = Counter()
        for batch in batches:
            counts.update(" ".join(batch).split())
        words = [f"{word} {count}\n" for word, count in counts.items() if len(word) > 1 and _is_cut(word)]
        codes = io.StringIO()
        # It stops by itself where no pair is left that occurs twice, unless no pair is left at all.
        with redirect_stderr(io.StringIO()):
            learn_bpe(io.StringIO("".join(words) + "\0\0 1\n"), codes, merges, is_dict=True)
        return cls(codes.getvalue())

    def forward(self, lines: list[str]) -> list[str]:
        return self._tokens.map_lines(lines)

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return [_CONTINUED.sub(r"\1", line) for line in lines]

    def save(self, path: Path) -> None:
        path.write_bytes(self._codes.encode())

    @classmethod
    def load(cls, path: Path) -> Segmenter:
        return cls(path.read_bytes().decode())

    def _cut(self, token: str) -> str:
        self._encoder.cache.clear()  # It would grow without end.
        return " ".join(self._encoder.segment_tokens([token])) if _is_cut(token) else token
