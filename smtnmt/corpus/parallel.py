"""Pairs of files in which line N of one translates line N of the other."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from smtnmt.base.files import read_blocks, read_lines, replacing, require_equal_lines

Pair = tuple[str, str]
FilePair = tuple[Path, Path]
"""The source file and the target file."""


def count_lines(path: Path, encoding: str = "utf-8") -> int:
    return sum(block.count("\n") for block in read_blocks(path, encoding))


def read_pairs(source: Path, target: Path, encoding: str = "utf-8") -> Iterator[Pair]:
    """Raises CorpusError at the end of the shorter file if the counts differ."""
    pairs = zip_longest(read_lines(source, encoding), read_lines(target, encoding))
    for shorter, pair in enumerate(pairs):
        if None in pair:
            longer = shorter + 1 + sum(1 for _ in pairs)
            source_count, target_count = (shorter, longer) if pair[0] is None else (longer, shorter)
            require_equal_lines(source, source_count, target, target_count)
        yield pair


def write_pairs(source: Path, target: Path, pairs: Iterable[Pair]) -> int:
    """Returns the number of pairs. Writes neither file if `pairs` raises."""
    count = 0
    with replacing(source) as source_file, replacing(target) as target_file:
        for source_line, target_line in pairs:
            source_file.write(f"{source_line}\n".encode())
            target_file.write(f"{target_line}\n".encode())
            count += 1
    return count
