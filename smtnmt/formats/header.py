"""Finding a table's header, and each language's column by what the header calls it."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from smtnmt.base.errors import CorpusError
from smtnmt.base.tables import TableRow
from smtnmt.text.languages import BEFORE_NAME, best_code, code_of, home_region, names_of, parse_code
from smtnmt.text.normalise import fold, normalise

ROLES = (("source", "src", "term"), ("target", "tgt", "trg", "translation"))
_NO_TEXT = re.compile(r".*[-_ ](?:id|lang|language|locale|score|url)")
_FILLER = re.compile(r"^(?:text|sentence|segment)[-_ ]|[-_ ](?:text|sentence|segment|term)$")
_TOP_ROWS, _MOST_COLUMNS, _LONGEST_LABEL = 10, 1000, 100
_LEAST_LIKENESS = 0.7  # That of `česky` to `czeski`.


class Header(NamedTuple):
    """The row that names a table's columns."""

    row: TableRow
    places: list[int]  # Each language's column, from 0.


def find_header(
    rows: Sequence[TableRow],
    languages: Sequence[str],
    roles: Sequence[Sequence[str]] = ROLES,
    given: Sequence[str] = (),
) -> Header | None:
    """The row near the top that names each language's column, or has the `given` names. A title may precede it."""
    # One cell that names a language may be chance, so only the first row can do with that.
    for row, labels in islice(_labelled(rows), _TOP_ROWS if len(languages) > 1 else 1):
        if places := _named_columns(labels, given or languages, () if given else roles):
            return Header(row, places)
    return None


def refuse_unclear_header(name: object, rows: Sequence[TableRow], languages: Sequence[str]) -> None:
    """For a table without a header: refuses a first row that names other languages, or ours in an unknown way."""
    for row, cells in islice(_labelled(rows), 1):
        labels = [label for label in map(_label, cells) if label not in ("", "id")]
        tags = {parse_code(code)[:2] for label in labels if (code := code_of(label, languages))}
        ours = {parse_code(language).language for language in languages}
        words = [fold(label).removeprefix(BEFORE_NAME) for label in labels]
        alike = [
            {word for word in words if get_close_matches(word, names, 1, _LEAST_LIKENESS)}
            for names in (list(map(fold, names_of(language, languages))) for language in languages)
        ]
        names_one = len(languages) > 1 and any(language.casefold() in labels for language in languages)
        names_others = len(tags) > 1 and any(language in ours for language, _ in tags)
        if names_one or names_others or (all(alike) and len(set().union(*alike)) > 1):
            raise CorpusError(
                f"{name}, line {row.line}: this seems to be a header ({', '.join(labels[:6])}), but it does not name "
                f"{' and '.join(languages)}. Head their columns with those codes."
            )


def _labelled(rows: Sequence[TableRow]) -> Iterator[tuple[TableRow, list[str]]]:
    """The rows of several cells, less any cell that a neighbour repeats, as in a column of language codes."""
    top = [row for row in rows if row.filled > 1]
    for at, row in enumerate(top):
        others = [other.cells for other in top[max(0, at - 1) : at + 2] if other.cells != row.cells]
        cells = enumerate(row.cells[:_MOST_COLUMNS])
        yield (
            row,
            ["" if any(other[place : place + 1] == [cell] for other in others) else cell for place, cell in cells],
        )


def _label(cell: str) -> str:
    """A cell as the name of a column of text. Empty if it cannot be one."""
    label = normalise(cell).casefold().strip("#:* ") if len(cell) <= _LONGEST_LABEL else ""
    return "" if _NO_TEXT.fullmatch(label) else _FILLER.sub("", label)


def _named_columns(cells: Sequence[str], languages: Sequence[str], roles: Sequence[Sequence[str]]) -> list[int] | None:
    """Each language's column, if the cells give the languages' codes or names, their countries, or their roles."""

    def places_of(labels: Sequence[str], wanted: Sequence[Sequence[str]]) -> list[int] | None:
        found = [next((labels.index(name) for name in names if name in labels), -1) for names in wanted]
        return found if len(set(found) - {-1}) == len(languages) else None

    whole, labels = [normalise(cell).casefold() for cell in cells], list(map(_label, cells))
    if places := places_of(whole, [[normalise(name).casefold()] for name in languages]):
        return places
    codes = [(label and code_of(label, languages)) or label for label in labels]
    named = [[best_code(codes, code, languages) or "?", home_region(code).lower() or "?"] for code in languages]
    return places_of(codes, named) or places_of([re.split(r"[-_]| \(", label)[0] for label in labels], roles)
