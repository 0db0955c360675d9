"""The file in which a model keeps the translations of its training sentences."""

import mmap
import struct
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, compress
from pathlib import Path

from xxhash import xxh3_64_intdigest

from smtnmt.corpus.parallel import Pair
from smtnmt.text.normalise import normalise
from smtnmt.text.sentence_split import split_sentences

MEMORY = "memory.bin"

_HEADER = struct.Struct("<QQ")  # The numbers of sentences and of blocks.
_BLOCK = 128  # Translations that are compressed together.
_GREATEST_SKEW = 1.5  # Between the shares that a sentence and its translation have of their lines.


def memory_key(sentence: str) -> str:
    """The form in which sentences are compared: normalised, but with the tabs between their words."""
    return "\t".join(map(normalise, sentence.strip().split("\t")))


def memory_text(translation: str) -> str:
    """A translation as it was written, but on one line and without white space at its ends."""
    return " ".join(translation.strip().splitlines())


def _digest(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


class TrainingMemory:
    """The commonest translation of each training sentence, in a file that is mapped into memory and never parsed.

    After the header come the sorted 64-bit digests of the sentences, the bounds of the blocks, for each digest the
    number of its translation, and the blocks: translations in the order of the corpus, one a line, compressed by zlib.
    """

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        sentences, blocks = _HEADER.unpack_from(content)
        bounds_at = _HEADER.size + 8 * sentences
        numbers_at = bounds_at + 8 * (blocks + 1)
        self._digests = content[_HEADER.size : bounds_at].cast("Q")
        self._bounds = content[bounds_at:numbers_at].cast("Q")
        self._numbers = content[numbers_at : numbers_at + 4 * sentences].cast("I")
        self._blocks = content[numbers_at + 4 * sentences :]

    def get(self, key: str) -> str | None:
        """The translation of the sentence that has this `memory_key`."""
        at = bisect_left(self._digests, digest := _digest(key))
        if at == len(self._digests) or self._digests[at] != digest:
            return None
        block, line = divmod(self._numbers[at], _BLOCK)
        return zlib.decompress(self._blocks[self._bounds[block] : self._bounds[block + 1]]).split(b"\n")[line].decode()


def _sentence_pairs(source: str, target: str) -> list[Pair]:
    """The pairs of sentences in a pair of lines, if both have several that agree in number and in length."""
    sources = split_sentences(source)[::2]
    if len(sources) == 1 or len(targets := split_sentences(target)[::2]) != len(sources):
        return []
    pairs = list(zip(sources, targets, strict=True))
    skews = (len(left) * len(target) / (len(right) * len(source)) for left, right in pairs)
    return pairs if all(1 / _GREATEST_SKEW < skew < _GREATEST_SKEW for skew in skews) else []


def _entries(pairs: Iterable[Pair], held_out: Sequence[set[str]]) -> Iterator[tuple[str, str, bool]]:
    """The key and the translation of each usable line and of its sentences, and whether they are a whole line's."""

    def is_usable(pair: Pair) -> bool:
        return not any(_identity(text) in unwanted for text, unwanted in zip(pair, held_out, strict=True))

    for pair in filter(is_usable, pairs):
        yield memory_key(pair[0]), pair[1], True
        yield from ((memory_key(source), target, False) for source, target in filter(is_usable, _sentence_pairs(*pair)))


def _identity(text: str) -> str:
    return normalise(text).casefold()


def write_memory(read: Callable[[], Iterable[Pair]], held_out: Sequence[Pair], out: Path) -> None:
    """Writes the file of a `TrainingMemory`. `read` gives the pairs, and is called twice.

    A pair is left out if it shares a side with one that is `held_out`, whatever the case. A sentence that is a line of
    its own gets none of its translations from longer lines. Of equally common translations, the last wins.
    """
    import numpy as np

    unwanted = [{"", *(_identity(pair[side]) for pair in held_out)} for side in (0, 1)]
    wholes, digests = bytearray(), array("Q")
    for key, translation, is_whole in _entries(read(), unwanted):
        wholes.append(is_whole)
        digests.extend((_digest(key), _digest(normalise(translation))))
    entries, usable = np.frombuffer(digests, "u8,u8"), np.array(wholes, bool)
    usable |= ~np.isin(entries["f0"], entries["f0"][usable])
    rows = np.flatnonzero(usable)[::-1]  # Backwards, so that `unique` finds the last of each pair.
    pairs, first, counts = np.unique(entries[rows], return_index=True, return_counts=True)
    best_first = np.lexsort((first, -counts))
    sources, best = np.unique(pairs["f0"][best_first], return_index=True)
    winners = rows[first[best_first[best]]]
    chosen = np.zeros(len(usable), bool)
    chosen[winners] = True
    translations = (memory_text(target) for _, target, _ in compress(_entries(read(), unwanted), chosen.tobytes()))
    blocks = [zlib.compress("\n".join(batch).encode()) for batch in batched(translations, _BLOCK)]
    with out.open("wb") as file:
        file.write(_HEADER.pack(len(sources), len(blocks)))
        file.write(sources.astype("<u8").tobytes())
        file.write(np.cumsum([0, *map(len, blocks)], dtype="<u8").tobytes())
        file.write((np.cumsum(chosen) - 1)[winners].astype("<u4").tobytes())
        file.writelines(blocks)
