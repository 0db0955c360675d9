"""A network's tokens as numbers, which no vocabulary file can garble.

A protected span, or a token that training rarely saw, takes a numbered slot in the source. The network learns to carry
slots over, and the token is put back (Luong et al. 2015). So tags, addresses and unknown numbers pass through.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from smtnmt.base.errors import TrainingError
from smtnmt.base.files import read_lines
from smtnmt.corpus.parallel import FilePair
from smtnmt.text.tokenise import invariant, token_kind

SLOTS = 8
UNKNOWN = "<unk>"
_FIRST_SLOT = 2  # After the end of a sentence and the unknown token.
_SLOT_NAMES = [f"n{number}" for number in range(_FIRST_SLOT, _FIRST_SLOT + SLOTS)]


class Encoded(NamedTuple):
    """A source sentence as a network sees it."""

    names: list[str]
    slots: dict[str, str]  # Each rare token's. Those beyond the last slot are unknown.

    @property
    def overflows(self) -> bool:
        return len(self.slots) > SLOTS


class Vocabulary:
    """The tokens that a network knows, each under a name such as `n42`."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self._names = {token: f"n{number}" for number, token in enumerate(tokens, _FIRST_SLOT + SLOTS)}
        self._tokens = {name: token for token, name in self._names.items()}

    @classmethod
    def learn(cls, blocks: Iterable[str], min_count: int) -> Vocabulary:
        counts: Counter[str] = Counter()
        for block in blocks:
            counts.update(block.split())
        return cls([token for token, count in counts.most_common() if count >= min_count and not token_kind(token)])

    @classmethod
    def load(cls, path: Path) -> Vocabulary:
        return cls(json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(list(self._names), ensure_ascii=False, indent=0), encoding="utf-8")

    def names(self) -> list[str]:
        """All names, in the order of a network's embeddings."""
        return ["</s>", UNKNOWN, *_SLOT_NAMES, *self._tokens]

    def ids(self) -> dict[str, int]:
        """Each name's row in a network's embeddings."""
        return {name: number for number, name in enumerate(self.names())}

    def encode(self, source: str) -> Encoded:
        tokens = source.split()
        slots: dict[str, str] = {}
        for token in tokens:
            if token not in self._names and token not in slots:
                # The first slot varies with the line, so that all are trained alike.
                slots[token] = _SLOT_NAMES[(len(tokens) + len(slots)) % SLOTS] if len(slots) < SLOTS else UNKNOWN
        return Encoded([self._names.get(token) or slots[token] for token in tokens], slots)

    def encode_target(self, target: str, source: Encoded) -> list[str]:
        """The names of a translation's tokens. A span takes the source's slot however the two are spaced."""
        slots = {invariant(token) or token: name for token, name in source.slots.items()}
        return [
            self._names.get(token) or source.slots.get(token) or slots.get(invariant(token) or token, UNKNOWN)
            for token in target.split()
        ]

    def decode(self, names: Iterable[str], source: Encoded) -> list[str]:
        """The tokens of a translation. Slots that the source does not fill are left out."""
        filled = {name: token for token, name in source.slots.items() if name != UNKNOWN}
        return [token for name in names if (token := self._tokens.get(name) or filled.get(name))]


def encode_corpora(vocabulary: Vocabulary, corpora: Sequence[FilePair], out: FilePair) -> tuple[int, int]:
    """Writes the pairs that have both sides as names. Returns each side's tokens, with sentence ends."""
    source_tokens = target_tokens = 0
    with out[0].open("w") as sources, out[1].open("w") as targets:
        for corpus in corpora:
            for source, target in zip(*map(read_lines, corpus), strict=True):
                if source and target:
                    encoded = vocabulary.encode(source)
                    names = vocabulary.encode_target(target, encoded)
                    sources.write(" ".join(encoded.names) + "\n")
                    targets.write(" ".join(names) + "\n")
                    source_tokens += len(encoded.names) + 1
                    target_tokens += len(names) + 1
    if not target_tokens:
        raise TrainingError("The training or tuning set has no pair with text on both sides. Give it some sentences.")
    return source_tokens, target_tokens
