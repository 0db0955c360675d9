"""Tab-separated pairs, with or without a header, further columns or a spreadsheet's quoting."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import MAX_LINE_CHARACTERS, read_lines
from smtnmt.corpus.formats.header import named_columns

_SAMPLE = 1000
_STRAY_SHARE = 0.02  # A third cell that is rarer than this is no column, but a tab inside a text.
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_NOT_TEXT = re.compile(r"[\W\d_]*|\S*(?:\d|://)\S*")  # Scores, ids, addresses.


def read_tsv(
    path: Path,
    encoding: str,
    languages: Sequence[str],
    roles: Sequence[Sequence[str]],
    columns: Sequence[str],
    header: bool | None,
) -> Iterator[tuple[str, ...]]:
    """A cell for each language. `columns` are numbers from 1, or names in the header. A short row gives empty cells."""
    lines = read_lines(path, encoding)
    start = list(islice(lines, _SAMPLE))
    rows = _rows(path, chain(start, lines), start)
    sample = list(islice(rows, _SAMPLE))
    first = next((number for number, row in enumerate(sample) if sum(map(bool, map(str.strip, row))) > 1), None)
    if first is None:
        raise CorpusError(
            f"{path}: no line has two cells with a tab between them. "
            "Save it as tab-separated text, or name two files as `source` and `target`."
        )
    named = named_columns(sample[first], languages, roles, columns)
    # Cells that the next row repeats are no header, but columns of language codes.
    for row in sample[first + 1 : first + 2] if named else ():
        if named and all(row[place : place + 1] == [sample[first][place]] for place in named):
            named = None
    if header is None:
        header = named is not None
    body = sample[first + 1 :] if header else sample
    if columns and not all(column.isdecimal() for column in columns):
        if named is None:
            raise CorpusError(f"{path}, line {first + 1}: the header lacks {' or '.join(columns)}. Check `columns`.")
        places = named
    elif columns:
        places = [int(column) - 1 for column in columns]
        if not all(0 <= place < max(map(len, sample)) for place in places):
            raise CorpusError(f"{path} has {max(map(len, sample))} columns, numbered from 1. Check `columns`.")
    else:
        places = named or _text_columns(path, body, len(languages))
    last = max(places)
    only_pairs = not columns and sorted(places) == [0, 1] and sum(map(_has_more, sample)) <= len(sample) * _STRAY_SHARE
    for number, row in enumerate(chain(body, rows), 1 + len(sample) - len(body)):
        if only_pairs and _has_more(row) and len(row := [cell for cell in row if cell.strip()]) > 2:
            raise CorpusError(
                f"{path}, line {number}: {len(row)} cells, where the other lines have 2. Remove the tab from its "
                f"text, or ignore further cells with `columns: {[place + 1 for place in places]}`."
            )
        cells = row if last < len(row) else row + [""] * (last + 1 - len(row))
        yield tuple(map(cells.__getitem__, places))


def _has_more(row: list[str]) -> bool:
    return len(row) > 2 and any(map(str.strip, row[2:]))


def _rows(path: Path, lines: Iterator[str], sample: list[str]) -> Iterator[list[str]]:
    """Quotation marks are text, unless the whole sample uses them as a spreadsheet does."""
    cells = [cell for line in sample for cell in line.split("\t") if cell]
    with_quotes = [cell for cell in cells if '"' in cell]
    wrapped = [cell for cell in with_quotes if _QUOTED.fullmatch(cell)]
    # A cell with a line break inside spans lines, and leaves two halves that do not match.
    halves = sum(cell.startswith('"') != cell.endswith('"') and cell.count('"') % 2 for cell in with_quotes)
    escapes = any('""' in cell[1:-1] for cell in wrapped) or len(wrapped) > len(cells) / 2
    escapes |= halves > 1 and any(line[:1] == '"' and line.count('"') == 1 and "\t" not in line for line in sample)
    if not escapes or len(wrapped) + halves < len(with_quotes):
        yield from (line.split("\t") for line in lines)
        return
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    reader = csv.reader((re.sub("[\r\0]", " ", line) + "\n" for line in lines), dialect="excel-tab", strict=True)
    try:
        yield from reader
    except csv.Error as cause:
        raise CorpusError(
            f"{path}, line {reader.line_num}: cells are quoted, but here {cause}. Mend the line."
        ) from None


def _text_columns(path: Path, rows: list[list[str]], wanted: int) -> list[int]:
    columns: dict[int, list[str]] = {}
    for row in rows:
        for place, cell in enumerate(row):
            if cell.strip():
                columns.setdefault(place, []).append(cell.strip())
    if len(columns) > wanted:
        variety = max(len(set(cells)) for cells in columns.values())
        columns = {
            place: cells
            for place, cells in columns.items()
            if sum(not _NOT_TEXT.fullmatch(cell[:200]) for cell in cells) > len(cells) / 2
            and len(set(cells)) > variety / 5
        }
    if len(columns) != wanted:
        raise CorpusError(
            f"{path}: {len(columns)} columns hold text, and {wanted} are needed. "
            f"Say which, from 1, as in `columns: {list(range(1, wanted + 1))}`."
        )
    return sorted(columns)
