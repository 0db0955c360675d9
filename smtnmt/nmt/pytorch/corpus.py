"""Sentence pairs as arrays of token ids."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

END, UNKNOWN = 0, 1  # Token ids. The end of a sentence also starts the decoder.
NO_LINK = -1

type Ids = Sequence[int]
type Links = Iterable[tuple[int, int]]
"""A source position and a target position each."""


@dataclass(frozen=True)
class Corpus:
    """Sentence pairs in the order in which a network reads them. Each sentence closes with `END`."""

    source: NDArray[np.int32]  # All sentences, one after the other.
    target: NDArray[np.int32]
    links: NDArray[np.int32]  # For each target token, a position in its source sentence, or `NO_LINK`.
    source_starts: NDArray[np.int64]  # Of each sentence, and then the total.
    target_starts: NDArray[np.int64]

    @classmethod
    def of(cls, pairs: Iterable[tuple[Ids, Ids, Links]], right_to_left: bool) -> Corpus:
        """Collects pairs that are in natural word order. As in Marian, `right_to_left` reverses both sides."""
        sources, targets, links = array("i"), array("i"), array("i")
        source_starts, target_starts = array("q", [0]), array("q", [0])
        step = -1 if right_to_left else 1
        for source, target, linked in pairs:
            positions, partners = range(len(source))[::step], [NO_LINK] * len(target)
            for source_position, target_position in linked:
                partners[target_position] = positions[source_position]
            sources.extend([*source[::step], END])
            targets.extend([*target[::step], END])
            links.extend([*partners[::step], len(source)])
            source_starts.append(len(sources))
            target_starts.append(len(targets))
        return cls(*map(np.asarray, (sources, targets, links, source_starts, target_starts)))

    @classmethod
    def load(cls, path: Path) -> Corpus:
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    def __len__(self) -> int:
        return len(self.source_starts) - 1
