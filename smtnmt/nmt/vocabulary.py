"""A network's tokens as numbers, which no vocabulary file can garble.

A token that training rarely saw takes a numbered slot in the source. The network learns to carry slots over, and the
token is put back (Luong et al. 2015). So unknown numbers, addresses and letters pass through.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

SLOTS = 8
UNKNOWN = "<unk>"
_FIRST_SLOT = 2  # After the end of a sentence and the unknown token.
_SLOT_NAMES = [f"n{number}" for number in range(_FIRST_SLOT, _FIRST_SLOT + SLOTS)]


class Encoded(NamedTuple):
    names: list[str]
    slots: dict[str, str]  # Each rare token's. Those beyond the last slot are unknown.

    @property
    def overflows(self) -> bool:
        return len(self.slots) > SLOTS


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        self._names = {token: f"n{number}" for number, token in enumerate(tokens, _FIRST_SLOT + SLOTS)}
        self._tokens = {name: token for token, name in self._names.items()}

    @classmethod
    def learn(cls, blocks: Iterable[str], min_count: int) -> Vocabulary:
        counts: Counter[str] = Counter()
        for block in blocks:
            counts.update(block.split())
        return cls([token for token, count in counts.most_common() if count >= min_count])

    @classmethod
    def load(cls, path: Path) -> Vocabulary:
        return cls(json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(list(self._names), ensure_ascii=False, indent=0), encoding="utf-8")

    def write_for_marian(self, path: Path) -> Path:
        names = ["</s>", UNKNOWN, *_SLOT_NAMES, *self._tokens]
        path.write_text("".join(f"{name}: {number}\n" for number, name in enumerate(names)))
        return path

    def encode(self, source: str) -> Encoded:
        tokens = source.split()
        slots: dict[str, str] = {}
        for token in tokens:
            if token not in self._names and token not in slots:
                # The first slot varies with the line, so that all are trained alike.
                slots[token] = _SLOT_NAMES[(len(tokens) + len(slots)) % SLOTS] if len(slots) < SLOTS else UNKNOWN
        return Encoded([self._names.get(token) or slots[token] for token in tokens], slots)

    def encode_target(self, target: str, source: Encoded) -> list[str]:
        return [self._names.get(token) or source.slots.get(token, UNKNOWN) for token in target.split()]

    def decode(self, names: Iterable[str], source: Encoded) -> list[str]:
        """Slots that the source does not fill are left out."""
        filled = {name: token for token, name in source.slots.items() if name != UNKNOWN}
        return [token for name in names if (token := self._tokens.get(name) or filled.get(name))]
