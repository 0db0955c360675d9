"""Finding each language's column by what a table's first row calls it."""

import re
from collections.abc import Sequence
from itertools import product

from smtnmt.text.transform import primary_language

ROLES = (("source", "src", "term"), ("target", "tgt", "trg", "translation"))
_NO_TEXT = re.compile(r".*[-_](?:id|lang|language|locale|score|url)")


def named_columns(
    cells: Sequence[str], languages: Sequence[str], roles: Sequence[Sequence[str]] = ROLES, given: Sequence[str] = ()
) -> list[int] | None:
    """By the names that are `given`, or else by the languages' codes, their names, or their roles."""
    whole = [cell.strip().casefold() for cell in cells]
    starts = ["" if _NO_TEXT.fullmatch(name) else primary_language(name) for name in whole]  # As in cs-CZ or src_text.
    exact = ([[word.casefold()] for word in words] for words in (given, languages))
    for names, wanted in product([whole, starts], [*exact, list(map(_names_of, languages)), roles]):
        places = [next((names.index(name) for name in choices if name in names), -1) for choices in wanted]
        if len(set(places) - {-1}) == len(languages):
            return places
    return None


def _names_of(language: str) -> list[str]:
    """Its code, and its name in itself and in English."""
    from babel import Locale, UnknownLocaleError

    code = primary_language(language)
    try:
        return [code, *(str(Locale.parse(code).get_language_name(spoken)).casefold() for spoken in (code, "en"))]
    except UnknownLocaleError, ValueError:
        return [code]
