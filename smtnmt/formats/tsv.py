"""Tab-separated pairs, with or without a header or further columns, and CSV with a header."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from smtnmt.base.errors import CorpusError
from smtnmt.base.tables import TableRow, read_table
from smtnmt.formats.header import ROLES, find_header, refuse_unclear_header
from smtnmt.formats.protocol import CorpusFormat, InputFile, Row

_SAMPLE = 1000
_NOT_TEXT = re.compile(r"[\W\d_]*|\S*(?:\d|://)\S*")  # Scores, ids, addresses.


class Tsv(CorpusFormat):
    """A table with a column for each language."""

    name = "tsv"
    description = "a table"
    endings: tuple[str, ...] = ("tsv",)

    def read_rows(self, file: InputFile) -> Iterator[Row]:
        """The cells of the wanted languages' columns. A short row gives empty cells."""
        name, columns, languages = file.name, file.columns, [file.languages[side] for side in file.sides]
        if len(columns) not in (0, len(languages)):
            raise CorpusError(
                f"{name}: `columns` lists {len(columns)}. Give one for {' and one for '.join(languages)}."
            )
        roles = [ROLES[side - len(file.languages)] for side in file.sides]
        # A header that commas part settles it: then a tab further down is inside a cell.
        first_line = next(filter(str.strip, file), "")
        top = TableRow(1, [cell.strip('"') for cell in re.split("[;,]", first_line)])
        is_csv = "\t" not in first_line and top.filled > 1 and find_header([top], languages, roles)
        has_tabs = not is_csv and any("\t" in line for line in islice(file, _SAMPLE))
        rows = read_table(name, file, "\t" if has_tabs else ";,", prose=has_tabs)
        sample = list(islice(rows, _SAMPLE))
        numbered = all(column.isdecimal() for column in columns)
        named = find_header(sample, languages, roles, () if numbered else columns)
        first = named.row if named else next((row for row in sample if row.filled > 1), None)
        # Any text has commas, so only a header or `columns` shows that they part cells.
        if first is None or not (has_tabs or named or columns):
            raise CorpusError(
                f"{name}: no line has two cells with a tab between them. Save it as tab-separated text, "
                f"give it a header that names {' and '.join(languages)}, or name two files as `source` and `target`."
            )
        if file.header is None and not (named or columns):
            refuse_unclear_header(name, sample, languages)
        header = named is not None if file.header is None else file.header
        body = [row for row in sample if not header or row.line > first.line]
        if columns and numbered:
            places, widest = [int(column) - 1 for column in columns], max(len(row.cells) for row in sample)
            if not all(0 <= place < widest for place in places):
                raise CorpusError(f"{name} has {widest} columns, numbered from 1. Check `columns`.")
        elif columns and not named:
            raise CorpusError(f"{name}, line {first.line}: the header lacks {' or '.join(columns)}. Check `columns`.")
        else:
            places = named.places if named else _text_columns(name, body, len(languages))
        last = max(places)
        width = max(last + 1, _width(first) if header else _usual_width(body))
        advice = f"Remove the tab from its text, or ignore further cells with `columns: {[at + 1 for at in places]}`."
        if not has_tabs:
            advice = "Put quotation marks around a text that holds the delimiter."
        for row in chain(body, rows):
            cells = row.cells
            if header and cells == first.cells:  # Files that were joined repeat it.
                continue
            if len(cells) > width and not (columns and has_tabs) and _width(row) > width:
                cells = [cell for cell in cells if cell.strip()]  # Several tabs may line the columns up.
                if len(cells) != width:
                    raise CorpusError(
                        f"{name}, line {row.line}: {_width(row)} cells, where the other lines have {width}. {advice}"
                    )
            if len(cells) <= last:
                cells = cells + [""] * (last + 1 - len(cells))
            yield tuple(map(cells.__getitem__, places))


def _width(row: TableRow) -> int:
    """The number of cells, less blank ones at the end."""
    return max((place for place, cell in enumerate(row.cells, 1) if cell.strip()), default=0)


def _usual_width(rows: list[TableRow]) -> int:
    widths = Counter(_width(row) for row in rows if row.filled > 1)
    return max(sorted(widths), key=widths.__getitem__, default=0)


def _text_columns(name: str, rows: list[TableRow], wanted: int) -> list[int]:
    """The columns that hold neither ids, scores and addresses nor a few labels."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for place, cell in enumerate(row.cells):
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
            f"{name}: {len(columns)} columns hold text, and {wanted} are needed. "
            f"Say which, from 1, as in `columns: {list(range(1, wanted + 1))}`."
        )
    return sorted(columns)
