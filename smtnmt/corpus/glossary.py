"""A file of terms and their translations."""

import csv
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines
from smtnmt.text.normalise import normalise
from smtnmt.text.transform import primary_language

MOST_TERMS, _LONGEST_TERM = 1_000_000, 1000
_HEADERS = {("source", "target"), ("src", "tgt"), ("term", "translation"), ("source", "translation")}


def read_glossary(path: Path, source: str, target: str) -> list[tuple[str, str]]:
    """Each line has a term and a translation, between tabs, semicolons or commas. Further cells are notes."""
    lines = list(read_lines(path))
    if len(lines) > MOST_TERMS:
        raise CorpusError(f"{path} has {len(lines):,} lines, and the limit for a glossary is {MOST_TERMS:,}. Split it.")
    content = [line for line in lines if line.strip() and not line.startswith("#")]
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in content))
    entries = []
    for number, line in enumerate(lines, 1):
        if line.startswith("#") or not line.strip(f"{delimiter} \t"):
            continue
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:  # Its quotation marks are text.
            cells = line.split(delimiter)
        term, translation, *_ = (normalise(cell).strip() for cell in [*cells, ""])
        if not (term and translation) or max(len(term), len(translation)) > _LONGEST_TERM:
            raise CorpusError(f"{path}, line {number}: expected a term, a tab, and its translation.")
        entries.append((term, translation))
    if entries:
        header, languages = tuple(map(primary_language, entries[0])), tuple(map(primary_language, (source, target)))
        if header == languages[::-1] != languages:
            entries = [(second, first) for first, second in entries[1:]]
        elif header == languages or header in _HEADERS:
            entries = entries[1:]
    if not entries:
        raise CorpusError(f"{path} has no terms. Write one a line, with a tab and its translation.")
    return entries
