"""A file of terms and their translations."""

import csv
import re
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines
from smtnmt.corpus.formats.header import named_columns
from smtnmt.text.normalise import normalise

MOST_TERMS, _LONGEST_TERM = 1_000_000, 1000
_COMMENT = re.compile(r"#(?:\s|#|[^\t,;]*$)")


def read_glossary(path: Path, source: str, target: str) -> list[tuple[str, str]]:
    """Cells have tabs, semicolons or commas between them. Without a header, the first two count."""
    lines = list(read_lines(path))
    if len(lines) > MOST_TERMS:
        raise CorpusError(f"{path} has {len(lines):,} lines, and the limit for a glossary is {MOST_TERMS:,}. Split it.")
    content = {number: line for number, line in enumerate(lines, 1) if line.strip(" \t,;") and not _COMMENT.match(line)}
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in content.values()))
    rows = {number: _cells(line, delimiter) for number, line in content.items()}
    header = named_columns(next(iter(rows.values()), []), (source, target))
    body = list(rows.items())[bool(header) :]
    if not header and _is_numbered([cells for _, cells in body[1:]]):
        header, body = [1, 2], body[not body[0][1][0].isdecimal() :]  # A first row without a number is a header.
    entries = []
    for number, cells in body:
        term, translation = (cells[at] if at < len(cells) else "" for at in header or (0, 1))
        if not (term and translation) or max(len(term), len(translation)) > _LONGEST_TERM:
            raise CorpusError(f"{path}, line {number}: expected a term, a tab, and its translation.")
        entries.append((term, translation))
    if not entries:
        raise CorpusError(f"{path} has no terms. Write one a line, with a tab and its translation.")
    if [term for term, _ in entries[:4] if term.isdecimal()][:3] == ["1", "2", "3"]:
        raise CorpusError(f"{path}: its terms are row numbers. Give it a header that names {source} and {target}.")
    return entries


def _is_numbered(rows: list[list[str]]) -> bool:
    return len(rows) > 1 and all(len(cells) > 2 and cells[0].isdecimal() and cells[0] not in cells[1] for cells in rows)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # Its quotation marks are text.
        cells = line.split(delimiter)
    return [normalise(cell).strip() for cell in cells]
