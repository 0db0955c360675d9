"""The file in which a model keeps the translations of its training sentences."""

import mmap
import struct
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import batched, compress
from pathlib import Path

from xxhash import xxh3_64_intdigest

from smtnmt.corpus.parallel import Pair
from smtnmt.text.normalise import normalise

MEMORY = "memory.bin"

_HEADER = struct.Struct("<QQ")  # The numbers of sentences and of blocks.
_BLOCK = 128  # Translations that are compressed together.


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


def write_memory(read: Callable[[], Iterable[Pair]], unwanted: Iterable[str], out: Path) -> None:
    """Writes the file of a `TrainingMemory`. `read` gives the pairs, and is called twice.

    Sources among `unwanted` are left out, whatever their case. Of equally common translations, the last wins.
    """
    import numpy as np

    forbidden = {"", *(normalise(line).casefold() for line in unwanted)}
    usable, digests = bytearray(), array("Q")
    for source, target in read():
        key, translation = memory_key(source), normalise(target)
        usable.append(bool(translation) and key.replace("\t", " ").casefold() not in forbidden)
        digests.extend((_digest(key), _digest(translation)))
    rows = np.flatnonzero(usable)[::-1]  # Backwards, so that `unique` finds the last of each pair.
    pairs, first, counts = np.unique(np.frombuffer(digests, "u8,u8")[rows], return_index=True, return_counts=True)
    best_first = np.lexsort((first, -counts))
    sources, best = np.unique(pairs["f0"][best_first], return_index=True)
    winners = rows[first[best_first[best]]]
    chosen = np.zeros(len(usable), bool)
    chosen[winners] = True
    translations = (memory_text(target) for _, target in compress(read(), chosen.tobytes()))
    blocks = [zlib.compress("\n".join(batch).encode()) for batch in batched(translations, _BLOCK)]
    with out.open("wb") as file:
        file.write(_HEADER.pack(len(sources), len(blocks)))
        file.write(sources.astype("<u8").tobytes())
        file.write(np.cumsum([0, *map(len, blocks)], dtype="<u8").tobytes())
        file.write((np.cumsum(chosen) - 1)[winners].astype("<u4").tobytes())
        file.writelines(blocks)
