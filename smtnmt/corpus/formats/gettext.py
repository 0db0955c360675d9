"""gettext catalogs, as source (.po) or compiled (.mo)."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import polib

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import decode_blocks, read_bytes
from smtnmt.text.normalise import normalise

# A menu label such as "Save _As", whose underscore marks the keyboard shortcut.
_MENU_LABEL = re.compile(r"(?:[A-Z][A-Za-z ]{0,30})?_[A-Za-z][^_%{]{0,30}")
_IDENTIFIER = re.compile(r"[a-z]{2,}_[a-z]{2,}")
_CHARSET = re.compile(rb'^"Content-Type:.*charset=(?!CHARSET)([\w:.-]+)', re.MULTILINE)


@dataclass(frozen=True)
class Catalog:
    language: str  # As its header gives it, if it does.
    translations: dict[tuple[str, str], str]  # By context and original.
    unfinished: int  # Entries that are fuzzy, obsolete, untranslated or left in the original language.

    @classmethod
    def of(cls, entries: Any) -> Catalog:
        translations = {}
        for entry in entries:
            # Languages differ in their plural forms, but the first is the singular in nearly all.
            text = normalise(entry.msgstr_plural.get(0, entry.msgstr))
            left_as_it_was = " " in text and text == normalise(entry.msgid)
            if text and not left_as_it_was and not entry.obsolete and "fuzzy" not in getattr(entry, "flags", ()):
                plain = text.replace("_", "") if _has_shortcut(entry.msgid, text) else text
                translations[entry.msgctxt or "", entry.msgid] = plain
        return cls(entries.metadata.get("Language", ""), translations, len(entries) - len(translations))

    def pairs(self) -> Iterator[tuple[str, str]]:
        for (_, original), text in self.translations.items():
            yield original.replace("_", "") if _has_shortcut(original, text) else original, text


def _has_shortcut(original: str, translation: str) -> bool:
    """An identifier such as `user_id` looks the same, but stays in the translation."""
    if not _MENU_LABEL.fullmatch(original):
        return False
    identifier = _IDENTIFIER.search(original)
    return not identifier or identifier[0] not in translation


def parse_mo(name: object, content: bytes) -> Catalog:
    try:
        # polib takes a catalog's bytes in place of a path, though its type stubs do not say so.
        return Catalog.of(polib.mofile(content))  # type: ignore[call-overload]
    except (OSError, ValueError, struct.error) as cause:
        raise CorpusError(f"{name} is not a sound .mo file: {cause}. Compile it again, or name the .po file.") from None


def decode_po(name: object, pieces: Iterator[bytes], encoding: str | None) -> str:
    """The catalog's header settles its encoding, if none is given."""
    declared = _CHARSET.search(start := next(pieces, b""))
    blocks = decode_blocks(name, chain([start], pieces), encoding or (declared[1].decode() if declared else "utf-8"))
    return "".join(blocks).replace("\r", " ")


def parse_po(name: object, text: str, tmp: Path | None = None) -> polib.POFile:
    # Given a string, polib would also break lines at U+2028 and the like.
    with NamedTemporaryFile(dir=tmp) as plain:
        plain.write(text.encode())
        plain.flush()
        try:
            return polib.pofile(plain.name, encoding="utf-8")
        except (OSError, ValueError) as cause:
            raise CorpusError(f"{str(cause).replace(plain.name, str(name))}. Mend the catalog.") from None


def read_po(path: Path, encoding: str | None = None, tmp: Path | None = None) -> polib.POFile:
    return parse_po(path, decode_po(path, read_bytes(path), encoding), tmp)
