"""A file of terms and their translations."""

import re
from functools import partial
from itertools import chain, islice
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_bytes
from smtnmt.base.tables import TableRow, read_table
from smtnmt.formats.header import find_header, refuse_unclear_header
from smtnmt.formats.protocol import InputFile
from smtnmt.text.normalise import normalise

MOST_TERMS, MOST_BYTES = 1_000_000, 128 << 20
_LONGEST_TERM, _SAMPLE = 1000, 1000
_COMMENT = re.compile(r"#(?:\s|#|[^\t,;]*$)")
_NUMBERED = re.compile(r"(\D*)\d+\.?")  # 7, T007
_KEY = re.compile(r"(?=\S*(?:[\d_]|\w\.\w))\S+")  # menu.open, 9f3a


def read_glossary(path: Path, source: str, target: str, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """The terms and their translations."""
    lines = ["" if _COMMENT.match(line) else line for line in _read_lines(path, encoding)]
    rows = (row for row in read_table(path, lines) if row.filled and not row.cells[0].startswith("# "))
    sample = list(islice(rows, _SAMPLE))
    if header := find_header(sample, (source, target)):
        places = header.places
        body = [row for row in sample if row.line > header.row.line]
    else:
        places, body = _unnamed_columns(path, sample, source, target)
    entries = []
    for line, cells in chain(body, rows):
        if header and cells == header.row.cells:  # Files that were joined repeat it.
            continue
        term, translation = (normalise(cells[at]) if at < len(cells) else "" for at in places)
        if not (term and translation):
            raise CorpusError(
                f"{path}, line {line}: expected a term, a tab, and its translation. Start any other line with `# `."
            )
        if max(len(term), len(translation)) > _LONGEST_TERM:
            raise CorpusError(f"{path}, line {line}: a term may have {_LONGEST_TERM:,} characters. Shorten it.")
        entries.append((term, translation))
    if not entries:
        raise CorpusError(f"{path} has no terms. Write one a line, with a tab and its translation.")
    if [term for term, _ in entries[:4] if term.isdecimal()][:3] == ["1", "2", "3"]:
        raise CorpusError(f"{path}: its terms are row numbers. Give it a header that names {source} and {target}.")
    if not header:
        refuse_unclear_header(path, sample, (source, target))
    return entries


def _read_lines(path: Path, encoding: str) -> list[str]:
    pieces = InputFile(str(path), partial(read_bytes, path)).read_whole(MOST_BYTES)
    lines = list(islice(InputFile(str(path), lambda: pieces, encoding), MOST_TERMS + 1))
    if len(lines) > MOST_TERMS:
        raise CorpusError(f"{path} has more lines than the limit for a glossary, {MOST_TERMS:,}. Split it.")
    return lines


def _unnamed_columns(path: Path, rows: list[TableRow], source: str, target: str) -> tuple[list[int], list[TableRow]]:
    """The first two columns after any that is blank or numbers the rows, and the rows that hold terms."""
    start = min((next(at for at, cell in enumerate(row.cells) if cell.strip()) for row in rows), default=0)
    # Above a column of ids, a first row without one is a header.
    for body in (rows, rows[1:]) if rows[2:] else (rows,):
        if not body or any(row.filled < 3 for row in body):
            continue
        keys = [row.cells[start].strip() for row in body]
        if any(key in row.cells[start + 1] for key, row in zip(keys, body, strict=True)):
            continue  # A term such as MP3, which its translation repeats.
        prefixes = {found and found[1] for found in map(_NUMBERED.fullmatch, keys)}
        if prefixes == {""} or (len(prefixes) == 1 and None not in prefixes and len(keys) > 1):
            return [start + 1, start + 2], body
        if all(map(_KEY.fullmatch, keys)):
            raise CorpusError(
                f"{path}, line {body[0].line}: {keys[0]} may be a term or an id. "
                f"Give the file a header that names the columns of {source} and {target}."
            )
    return [start, start + 1], rows
