"""Changing some entries of a .po file, with all its other lines left as they are. polib would rewrite them all."""

import re
from collections.abc import Mapping

from smtnmt.base.files import split_block
from smtnmt.formats.po_syntax import Form, Message, PoFile, quote

_LINE = re.compile(r"[^\n]+\n?|\n")


def _translation(form: Form, text: str) -> str:
    parts = _LINE.findall(text)
    if len(parts) > 1:
        parts.insert(0, "")
    return ("msgstr " if form is None else f"msgstr[{form}] ") + "\n".join(map(quote, parts))


class PoEditor:
    """Collects changes to a catalog's entries, and applies them to its text."""

    def __init__(self, catalog: PoFile) -> None:
        self._catalog = catalog
        self._edits: list[tuple[int, int, str]] = []  # A span of the file, and the text to put there.

    def set(self, message: Message, texts: Mapping[Form, str]) -> None:
        """Gives a message these translations, beside its others. An empty text removes its form."""
        forms = {form: self._catalog.text[start:end] for form, (start, end) in message.spans.items()}
        forms |= {form: text and _translation(form, text) for form, text in texts.items()}
        ordered = (forms[form] for form in sorted(forms, key=lambda form: form or 0))
        spans = sorted(message.spans.values())
        self._edits.append((spans[0][0], spans[-1][1], "\n".join(filter(None, ordered))))

    def add_comment(self, message: Message, text: str) -> None:
        """Puts a translator's comment of one line above the message's others."""
        self._edits.append((message.first or 0, message.first or 0, f"# {text}\n"))

    def mark_fuzzy(self, message: Message) -> None:
        if "fuzzy" not in message.flags:
            at = message.flags_at or message.start or 0
            self._edits.append((at, at, " fuzzy," if message.flags_at else "#, fuzzy\n"))

    def update_header(self, wanted: dict[str, str]) -> None:
        """Sets these fields of the header, and adds a header if there is none."""
        old = self._catalog.metadata
        if all(old.get(key, "").lower() == value.lower() for key, value in wanted.items()):
            return
        text = "".join(f"{key}: {value}\n" for key, value in (old | wanted).items())
        if header := self._catalog.header:
            self.set(header, {None: text})
        else:
            self._edits.insert(0, (0, 0, f'msgid ""\n{_translation(None, text)}\n\n'))

    def lines(self) -> list[str]:
        """The catalog's lines, with all the changes."""
        parts, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[0]):
            parts += [self._catalog.text[done:start], text]
            done = end
        return split_block("".join([*parts, self._catalog.text[done:]]))
