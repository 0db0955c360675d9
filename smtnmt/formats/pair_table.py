"""CSV files of numbers for language pairs: a row for each pair, or sources down and targets across."""

import math
import re
import unicodedata
from itertools import filterfalse
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines
from smtnmt.base.tables import read_table

type LanguagePair = tuple[str, str]
type PairTable = dict[LanguagePair, dict[float | None, float]]
"""Each pair's values by percent. A table without that column has None for it."""

_ABSENT = ("", "-", "–", "—", "na", "n/a")
_SUMMARIES = {"total", "sum", "mean", "average", "avg"}
_LANGUAGE = re.compile(r"\w[\w ()@-]*")  # A code or a name.
_VALUE_COLUMNS = ("auc", "area", "intelligibility", "score", "value")
_SYNONYMS = {"src": "source", "tgt": "target", "trg": "target", "%": "percent", "percentage": "percent"}


def read_pair_table(path: Path) -> PairTable:
    """Reads a table in either layout."""
    lines = ["" if line.startswith("#") else line for line in read_lines(path)]
    rows = [
        (line, [unicodedata.normalize("NFKC", cell).strip() for cell in cells])
        for line, cells in read_table(path, lines)
    ]
    # A title or a comment fills one cell at most.
    rows = [(line, row) for line, row in rows if sum(map(bool, row)) > 1 and not row[0].startswith("#")]
    if len(rows) < 2:
        raise CorpusError(f"{path} has no table. Write a header and rows, as in `source,target,percent,bleu`.")
    (first, header), *body = rows
    names = [_SYNONYMS.get(cell.lower(), cell.lower()) for cell in header]
    table: PairTable = {}

    def number(text: str, line: int) -> float:
        try:
            value = float(text.removesuffix("%").replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or value < 0:
            raise CorpusError(f"{path}, line {line}: {text!r} is not a number of 0 or more. Mend it.")
        return value

    def add(pair: LanguagePair, percent: float | None, text: str, line: int) -> None:
        if text.lower() not in _ABSENT and pair[0] != pair[1] and _SUMMARIES.isdisjoint(pair):
            for label in filterfalse(_LANGUAGE.fullmatch, pair):
                raise CorpusError(f"{path}, line {line}: {label!r} is no language. Write its code.")
            if percent in table.setdefault(pair, {}):
                raise CorpusError(f"{path}, line {line}: {'-'.join(pair)} was already given. Keep one value.")
            table[pair][percent] = number(text, line)

    by_rows = "pair" in names or {"source", "target"} <= set(names)
    values = [name for name in (("bleu", "score", "value") if "percent" in names else _VALUE_COLUMNS) if name in names]
    if not (values if by_rows else {row[0].lower() for _, row in body} & set(names)):
        raise CorpusError(
            f"{path}, line {first}: the header should be `source,target,percent,bleu` or `source,target,auc`, or name "
            "the target languages of a matrix."
        )
    for line, row in body:
        if any(row[len(names) :]):
            raise CorpusError(
                f"{path}, line {line}: the header has only {len(names)} cells. Write decimals with a point."
            )
        cells = dict(zip(names, row + [""] * len(names), strict=False))
        if not by_rows:
            for target in filter(None, names[1:]):
                add((row[0].lower(), target), None, cells[target], line)
            continue
        languages = (
            [cells["source"], cells["target"]] if "source" in cells and "target" in cells else cells["pair"].split("-")
        )
        if len(languages) != 2 or not all(languages):
            raise CorpusError(f"{path}, line {line}: the pair is unclear. Give columns `source` and `target`.")
        percent = number(cells["percent"], line) if "percent" in cells else None
        add((languages[0].lower(), languages[1].lower()), percent, cells[values[0]], line)
    return table


def read_values(path: Path) -> dict[LanguagePair, float]:
    """One number for each pair, such as its intelligibility."""
    table = read_pair_table(path)
    if any(None not in values for values in table.values()):
        raise CorpusError(f"{path} has a column `percent`, but should have one number for each pair. Remove it.")
    return {pair: values[None] for pair, values in table.items()}
