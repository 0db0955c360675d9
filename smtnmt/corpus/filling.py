"""Filling the empty messages of a gettext catalog."""

import gettext
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import polib

from smtnmt.base.errors import CorpusError
from smtnmt.text.messages import Translate, translate_messages
from smtnmt.text.transform import primary_language

_RULE = re.compile(r"nplurals\s*=\s*(\d+)\s*;\s*plural\s*=\s*([^;]+)")
_NUMBERS = (*range(1, 201), 0, 1_000_000)
_MOST_FORMS = 10


class Plurals(NamedTuple):
    count: int  # type: ignore[assignment]
    form: Callable[[int], int]
    header: str


def plurals_of(name: object, catalog: polib.POFile, language: str) -> Plurals:
    """By the catalog's header or, in a template, by the language."""
    header = catalog.metadata.get("Plural-Forms", "")
    if not header or "INTEGER" in header:
        from babel import UnknownLocaleError
        from babel.messages.plurals import get_plural

        try:
            header = get_plural(primary_language(language)).plural_forms
        except (UnknownLocaleError, ValueError):
            raise CorpusError(
                f"{name} has plurals, but no Plural-Forms in its header. Add that of {language}."
            ) from None
    try:
        if (rule := _RULE.search(header)) and 0 < int(rule[1]) <= _MOST_FORMS:
            form = gettext.c2py(rule[2])
            if all(0 <= form(number) < int(rule[1]) for number in _NUMBERS):
                return Plurals(int(rule[1]), form, header)
    except (ValueError, ArithmeticError):
        pass
    raise CorpusError(f"{name}: the header's Plural-Forms is faulty. Write it as in `nplurals=2; plural=(n != 1);`.")


class Originals:
    """What to translate for each message: its own id, or its translation in a catalog of the source language."""

    def __init__(self, name: object, catalog: polib.POFile | None, language: str) -> None:
        usable = [entry for entry in catalog or () if entry.translated()]
        self._entries = None if catalog is None else {(entry.msgctxt, entry.msgid): entry for entry in usable}
        self._form: Callable[[int], int] = lambda number: int(number != 1)
        if catalog is not None and any(entry.msgid_plural for entry in usable):
            self._form = plurals_of(name, catalog, language).form

    def text(self, entry: Any, number: int | None) -> str:
        """`number` chooses among plural forms. Empty if there is nothing."""
        if self._entries is None:
            return str(entry.msgid_plural if number is not None and self._form(number) else entry.msgid)
        other = self._entries.get((entry.msgctxt, entry.msgid))
        if other is None or other.msgid_plural != entry.msgid_plural:
            return ""
        return other.msgstr if number is None else other.msgstr_plural.get(self._form(number), "")


def fill_catalog(name: object, catalog: polib.POFile, originals: Originals, translate: Translate, language: str) -> str:
    """Marks what it fills as fuzzy, and says in words what it did. Text that is there stays as it is."""
    declared = catalog.metadata.get("Language", "")
    if declared and primary_language(declared.partition("@")[0]) != primary_language(language):
        raise CorpusError(
            f"{name} is a catalog of {declared}, but the model writes {language}. Give a catalog of {language} or a "
            "template, and name one in the model's source language with --source-catalog."
        )
    entries = [entry for entry in catalog if not entry.obsolete]
    examples: list[int] = []
    if any(entry.msgid_plural for entry in entries):
        plurals = plurals_of(name, catalog, language)
        catalog.metadata["Plural-Forms"] = plurals.header
        examples = [next((n for n in _NUMBERS if plurals.form(n) == form), 2) for form in range(plurals.count)]
    gaps: list[tuple[Any, int | None, str]] = []
    empty = 0
    for entry in entries:
        slots: dict[int | None, int | None] = {} if entry.msgstr else {None: None}
        if entry.msgid_plural:
            slots = {form: number for form, number in enumerate(examples) if not entry.msgstr_plural.get(form)}
        texts = [(entry, form, originals.text(entry, number)) for form, number in slots.items()]
        empty += bool(slots)
        gaps += texts if all(text for *_, text in texts) else []
    for (entry, form, _), text in zip(gaps, translate_messages([text for *_, text in gaps], translate), strict=True):
        if form is None:
            entry.msgstr = text
        else:
            kept = {slot: old for slot, old in entry.msgstr_plural.items() if old or slot < len(examples)}
            entry.msgstr_plural = kept | {form: text}
        if not entry.fuzzy:
            entry.flags.insert(0, "fuzzy")
    catalog.metadata |= {"Language": declared or language, "Content-Type": "text/plain; charset=UTF-8"}
    return f"Filled {len({id(entry) for entry, *_ in gaps}):,} of {empty:,} empty messages, and marked them fuzzy."
