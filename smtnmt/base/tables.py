"""The one reader of tables with tabs, semicolons or commas between their cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import MAX_LINE_CHARACTERS

_SAMPLE_LINES = 1000
_QUOTED = re.compile(r'"[^"]*"')


class TableRow(NamedTuple):
    """The cells of one row of a table."""

    line: int  # Where it starts, from 1.
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many cells are not blank. A title has one."""
        return sum(map(bool, map(str.strip, self.cells)))


def read_table(name: object, lines: Iterable[str], marks: str = "\t;,", prose: bool = False) -> Iterator[TableRow]:
    """The rows of a table. Its delimiter is the one of `marks` that most lines have, or the earlier of two.

    `lines` are read several times, since the whole table settles whether quotation marks enclose cells, as in CSV.
    In `prose` they are text, unless something shows that a spreadsheet wrote them.
    """
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    sample = [_QUOTED.sub("", line) for line in islice(filter(None, lines), _SAMPLE_LINES)]
    delimiter = max(marks, key=lambda mark: sum(mark in line for line in sample))
    if not any('"' in line for line in lines):
        return (TableRow(number, line.split(delimiter)) for number, line in enumerate(lines, 1))
    if _is_quoted(name, lines, delimiter, prose):
        return (row for row, _ in _records(lines, delimiter, prose))
    return _line_rows(name, lines, delimiter, prose)


def _records(lines: Iterable[str], delimiter: str, prose: bool) -> Iterator[tuple[TableRow, list[str]]]:
    """The rows as CSV has them, each with its lines. Raises csv.Error."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line := line.replace("\r", " "))
            yield line + "\n"

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=not prose, strict=True)
    for cells in reader:
        yield TableRow(reader.line_num - len(taken) + 1, cells), taken.copy()
        taken.clear()


def _is_quoted(name: object, lines: Iterable[str], delimiter: str, prose: bool) -> bool:
    """Whether the table is CSV, whose quotation marks enclose cells. One that reads well both ways is refused."""
    widths: Counter[int] = Counter()
    changed: dict[tuple[int, bool], int] = {}  # Where CSV joins cells or lines: (width, swallows a row) -> line.
    escaped = bare = enclosed = 0
    try:
        for row, own in _records(lines, delimiter, prose):
            widths[len(row.cells)] += bool(row.cells)
            if '"' not in own[0]:
                continue
            text = "\n".join(own)
            inner = sum(cell.count('"') for cell in row.cells)
            # A mark in a cell without enclosing ones is single in the file, and in an enclosed cell it is doubled.
            escaped += bool(inner and text.count('"') >= 2 * inner + 2 and '""' in text)
            bare += bool(inner and text.count('"') < 2 * inner + 2)
            enclosed += text.count('"') >= 4
            if own[1:] or text.count(delimiter) >= len(row.cells):
                swallows = any("\n" in cell and "\t" in cell for cell in row.cells)
                changed.setdefault((len(row.cells), swallows), row.line)
    except csv.Error:
        return False
    if not bare and (escaped or enclosed > widths.total() / 2):
        return True
    if delimiter != "\t" or not changed:
        return not prose
    if all(width < 2 for width, _ in changed) and prose:
        return False
    usual = max(widths, key=widths.__getitem__)
    for line in (line for (width, swallows), line in changed.items() if swallows or (prose and width != usual)):
        raise CorpusError(
            f"{name}, line {line}: a quotation mark may be text, or may open a cell that holds a tab or a line break. "
            "Remove the mark, or else the tabs and line breaks in that cell."
        )
    return True


def _line_rows(name: object, lines: Iterable[str], delimiter: str, prose: bool) -> Iterator[TableRow]:
    """A row for each line. A quoted cell that this would cut in two is refused."""
    widths = Counter(line.count(delimiter) + 1 for line in islice(filter(None, lines), _SAMPLE_LINES))
    usual, opened = max(widths, key=widths.__getitem__), 0
    for number, line in enumerate(lines, 1):
        cells = line.split(delimiter)
        if '"' in line and not prose:
            with suppress(csv.Error):
                cells = next(_records([line], delimiter, prose))[0].cells
        for cell in (cell for cell in cells if '"' in cell) if '"' in line else ():
            is_half = cell.count('"') % 2
            if opened and is_half and cell.endswith('"') and len(cells) != usual:
                raise CorpusError(
                    f"{name}, line {opened}: a quoted cell holds a delimiter or a line break, but other quotation "
                    "marks in the file are not as a spreadsheet writes them. Mend that cell."
                )
            opened = number if is_half and cell.startswith('"') else 0
        yield TableRow(number, cells)
