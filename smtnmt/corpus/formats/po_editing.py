"""Changing some entries of a .po file, with all its other lines left as they are. polib would rewrite them all."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import polib

_KEYWORD = re.compile(r"\s*(msgctxt|msgid_plural|msgid|msgstr)\s*(?:\[(\d+)\])?")
_KNOWN_ESCAPES = re.compile(r'(?:[^\\]|\\[\\"ntr])*')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")

type Form = int | None
"""A plural form's number, or None for a message without plurals."""


@dataclass
class EntryText:
    comments: list[str] = field(default_factory=list)  # With any empty lines and obsolete entries before it.
    ids: list[str] = field(default_factory=list)
    translations: dict[Form, list[str]] = field(default_factory=dict)

    @property
    def is_plain(self) -> bool:
        """False if it has escapes that polib misreads, such as `\\033`."""
        lines = [*self.ids, *(line for each in self.translations.values() for line in each)]
        return all(map(_KNOWN_ESCAPES.fullmatch, lines))

    @property
    def is_header(self) -> bool:
        return "".join("".join(self.ids).replace('"', "").split()) == "msgid"

    def set(self, texts: Mapping[Form, str]) -> None:
        """An empty text removes its form."""
        for form, text in texts.items():
            keyword, parts = "msgstr" if form is None else f"msgstr[{form}]", _LINE.findall(text)
            quoted = [f'"{polib.escape(part)}"' for part in [*[""] * (len(parts) > 1), *parts]]
            self.translations[form] = [f"{keyword} {quoted[0]}", *quoted[1:]] if quoted else []

    def mark_fuzzy(self) -> None:
        own = max((at + 1 for at, line in enumerate(self.comments) if line.startswith("#~")), default=0)
        for at, line in enumerate(self.comments[own:], own):
            if line.startswith("#,"):
                self.comments[at] = f"#, fuzzy,{line[2:]}"
                return
        previous = (at for at, line in enumerate(self.comments[own:], own) if line.startswith("#|"))
        self.comments.insert(next(previous, len(self.comments)), "#, fuzzy")

    def lines(self) -> list[str]:
        forms = sorted(self.translations, key=lambda form: form or 0)
        return [*self.comments, *self.ids, *(line for form in forms for line in self.translations[form])]


def split_entries(lines: list[str]) -> list[EntryText]:
    """For a file that polib has accepted. The last one holds only what follows the last message."""
    entries = [EntryText()]
    current = entries[-1].comments
    for line in lines:
        keyword = _KEYWORD.match(line)
        if keyword and keyword[1] == "msgstr":
            current = entries[-1].translations.setdefault(int(keyword[2]) if keyword[2] else None, [])
        elif keyword or line.lstrip().startswith("#"):
            if entries[-1].translations:
                blank = [current.pop() for _ in range(len(current)) if not current[-1].strip()]
                entries.append(EntryText(blank))
            current = entries[-1].ids if keyword or entries[-1].ids else entries[-1].comments
        current.append(line)
    return entries if not entries[-1].ids else [*entries, EntryText()]
