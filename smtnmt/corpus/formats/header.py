"""Finding each language's column by what a table's first row calls it."""

import re
from collections.abc import Sequence

from smtnmt.text.transform import primary_language

ROLES = ({"source", "src", "term"}, {"target", "tgt", "trg", "translation"})
_VARIETY = re.compile(r"[a-z]{2,3}[-_][a-z\d]{2,4}")


def named_columns(
    cells: Sequence[str], languages: Sequence[str], roles: Sequence[set[str]] = ROLES, given: Sequence[str] = ()
) -> list[int] | None:
    """By the names that are `given`, or else by the languages' codes, their names, or their roles."""
    names = [cell.strip().casefold() for cell in cells]
    calls = [{name, primary_language(name) if _VARIETY.fullmatch(name) else name} for name in names]
    exact = ([{word.casefold()} for word in words] for words in (given, languages))
    for wanted in *exact, map(_names_of, languages), roles:
        places = [next((at for at, call in enumerate(calls) if call & choices), -1) for choices in wanted]
        if len(set(places) - {-1}) == len(languages):
            return places
    return None


def _names_of(language: str) -> set[str]:
    """Its code, and its name in itself and in English."""
    from babel import Locale, UnknownLocaleError

    code = primary_language(language)
    try:
        return {code, *(str(Locale.parse(code).get_language_name(spoken)).casefold() for spoken in (code, "en"))}
    except (UnknownLocaleError, ValueError):
        return {code}
