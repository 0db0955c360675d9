"""Filling the empty messages of a gettext catalog."""

import gettext
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import polib

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import split_block
from smtnmt.corpus.audit import is_english
from smtnmt.corpus.formats.gettext import parse_po, read_po
from smtnmt.corpus.formats.po_editing import EntryText, Form, split_entries
from smtnmt.text.messages import MessageTranslator, Translate
from smtnmt.text.transform import primary_language

_RULE = re.compile(r"nplurals\s*=\s*(\d+)\s*;\s*plural\s*=\s*([^;]+)")
_NUMBERS = (*range(1, 201), 0, 1_000_000)
_MOST_FORMS = 10
_PRINTF_FLAGS = frozenset(["c-format", "python-format", "php-format", "perl-format", "objc-format"])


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
        except UnknownLocaleError, ValueError:
            raise CorpusError(
                f"{name} has plurals, but no Plural-Forms in its header. Add that of {language}."
            ) from None
    try:
        if (rule := _RULE.search(header)) and 0 < int(rule[1]) <= _MOST_FORMS:
            form = gettext.c2py(rule[2])
            if all(0 <= form(number) < int(rule[1]) for number in _NUMBERS):
                return Plurals(int(rule[1]), form, header)
    except ValueError, ArithmeticError:
        pass
    raise CorpusError(f"{name}: the header's Plural-Forms is faulty. Write it as in `nplurals=2; plural=(n != 1);`.")


def _require_language(name: object, catalog: polib.POFile, language: str, advice: str) -> None:
    declared = catalog.metadata.get("Language", "")
    if declared and primary_language(declared.partition("@")[0]) != primary_language(language):
        raise CorpusError(f"{name} is a catalog of {declared}, but the model needs one of {language}. {advice}")


class Originals:
    """What to translate for each message: its own id, or its translation in a catalog of the source language."""

    def __init__(self, path: Path | None, language: str) -> None:
        self._language = language
        self._entries: dict[tuple[str | None, str], Any] | None = None
        self._form: Callable[[int], int] = lambda number: int(number != 1)
        if path:
            if path.suffix == ".mo":
                raise CorpusError(f"{path} is compiled. Give its .po file, which `msgunfmt` can make.")
            catalog = read_po(path)
            _require_language(path, catalog, language, "Give another with --source-catalog.")
            self._entries = {(entry.msgctxt, entry.msgid): entry for entry in catalog if entry.translated()}
            if any(entry.msgid_plural for entry in self._entries.values()):
                self._form = plurals_of(path, catalog, language).form

    def text(self, entry: Any, number: int | None) -> str:
        """`number` chooses among plural forms. Empty if there is nothing."""
        if self._entries is None:
            return str(entry.msgid_plural if number is not None and self._form(number) else entry.msgid)
        other = self._entries.get((entry.msgctxt, entry.msgid))
        if other is None or other.msgid_plural != entry.msgid_plural:
            return ""
        return str(other.msgstr if number is None else other.msgstr_plural.get(self._form(number), ""))

    def warnings(self, entries: list[Any]) -> list[str]:
        if self._entries is not None or not is_english(" ".join(each.msgid for each in entries[:1000]), self._language):
            return []
        return [
            f"Warning: the message ids look English, but the model reads {self._language}. "
            f"Name a catalog of {self._language} with --source-catalog."
        ]


def fill_catalog(
    name: object, text: str, originals: Originals, translate: Translate, language: str
) -> tuple[list[str], list[str]]:
    """The catalog's lines, with what was filled marked as fuzzy, and what to tell the user."""
    catalog, blocks = parse_po(name, text), split_entries(split_block(text))
    advice = "Name the one to translate from with --source-catalog, and pass the one to fill, or a template."
    _require_language(name, catalog, language, advice)
    entries, messages = (
        [entry for entry in catalog if not entry.obsolete],
        [b for b in blocks if b.ids and not b.is_header],
    )
    if len(entries) != len(messages):
        raise CorpusError(f"{name}: a message has no msgstr, or there are two headers. `msgfmt` names the line.")
    header = {"Language": catalog.metadata.get("Language") or language, "Content-Type": "text/plain; charset=UTF-8"}
    examples: list[int] = []
    if any(entry.msgid_plural for entry in entries):
        plurals = plurals_of(name, catalog, language)
        header["Plural-Forms"] = plurals.header
        examples = [next((n for n in _NUMBERS if plurals.form(n) == form), 2) for form in range(plurals.count)]
    gaps = [_gaps(entry, examples, originals) for entry in entries]
    fillable = [
        row for row in zip(entries, messages, gaps, strict=True) if row[2] and all(row[2].values()) and row[1].is_plain
    ]
    for printf in False, True:
        rows = [row for row in fillable if printf == bool(_PRINTF_FLAGS.intersection(row[0].flags))]
        done = iter(MessageTranslator(translate, printf)([source for *_, gap in rows for source in gap.values()]))
        for entry, block, gap in rows:
            spare = (form for form, old in entry.msgstr_plural.items() if not old and form >= len(examples))
            block.set(dict.fromkeys(spare, "") | {form: next(done) for form in gap})
            if not entry.fuzzy:
                block.mark_fuzzy()
    _update_header(blocks, catalog.metadata, header)
    note = f"Filled {len(fillable):,} of {sum(map(bool, gaps)):,} empty messages, and marked them fuzzy."
    return [line for block in blocks for line in block.lines()], [note, *originals.warnings(entries)]


def _gaps(entry: Any, examples: list[int], originals: Originals) -> dict[Form, str]:
    """What to translate for each of an entry's empty forms. `examples` has a number for each plural form."""
    if not entry.msgid_plural:
        return {} if entry.msgstr else {None: originals.text(entry, None)}
    return {form: originals.text(entry, n) for form, n in enumerate(examples) if not entry.msgstr_plural.get(form)}


def _update_header(blocks: list[EntryText], old: dict[str, str], wanted: dict[str, str]) -> None:
    if any(old.get(key, "").lower() != value.lower() for key, value in wanted.items()):
        if not (header := next((block for block in blocks if block.is_header), None)):
            blocks[0].comments.insert(0, "")
            blocks.insert(0, header := EntryText(ids=['msgid ""']))
        header.set({None: "".join(f"{key}: {value}\n" for key, value in (old | wanted).items())})
