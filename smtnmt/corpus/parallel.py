"""Pairs of files in which line N of one translates line N of the other."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import batched, zip_longest
from pathlib import Path
from typing import Any

from smtnmt.base.files import read_blocks, read_lines, replacing, require_equal_lines

_ROWS_AT_ONCE = 2000

type Pair = tuple[str, str]
type FilePair = tuple[Path, Path]
"""The source file and the target file."""


def count_lines(path: Path) -> int:
    return sum(block.count("\n") for block in read_blocks(path))


def side_by_side(names: Sequence[object], sides: Sequence[Iterable[str]]) -> Iterator[Any]:
    """Tuples of one line from each side. Raises CorpusError at the end of the shorter one if the counts differ."""
    rows = zip_longest(*sides)
    for shorter, row in enumerate(rows):
        if None in row:
            longer = shorter + 1 + sum(1 for _ in rows)
            first, second = (shorter, longer) if row[0] is None else (longer, shorter)
            require_equal_lines(names[0], first, names[1], second)
        yield row


def read_pairs(*sides: Path) -> Iterator[Any]:
    """Tuples of one line from each file: pairs, for a source and a target. Raises CorpusError if the counts differ."""
    return side_by_side(sides, list(map(read_lines, sides)))


def write_rows(paths: Sequence[Path], rows: Iterable[Sequence[str]]) -> int:
    """Writes a file for each column, with line breaks inside a cell as spaces. Returns the number of rows.

    Writes no file if `rows` raises.
    """
    count = 0
    with ExitStack() as stack:
        files = [stack.enter_context(replacing(path)) for path in paths]
        for batch in batched(rows, _ROWS_AT_ONCE):
            for file, cells in zip(files, zip(*batch, strict=True), strict=True):
                file.write("".join([cell.replace("\n", " ") + "\n" for cell in cells]).encode())
            count += len(batch)
    return count
