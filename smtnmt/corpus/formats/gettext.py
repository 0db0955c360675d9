"""gettext catalogs, as source (.po) or compiled (.mo)."""

import re
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import polib

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_blocks, read_bytes
from smtnmt.text.normalise import normalise

# A menu label such as "Save _As", whose underscore marks the keyboard shortcut.
_MENU_LABEL = re.compile(r"(?:[A-Z][A-Za-z ]{0,30})?_[A-Za-z][^_%{]{0,30}")
_CHARSET = re.compile(rb'^"Content-Type:.*charset=(?!CHARSET)([\w:.-]+)', re.MULTILINE)

Message = tuple[str, str]
"""A context and an original."""


def translations(entries: Iterable[Any]) -> Iterator[tuple[Message, str]]:
    """Leaves out what is fuzzy, obsolete, untranslated or left in the original language."""
    for entry in entries:
        # Languages differ in their plural forms, but the first is the singular in nearly all.
        text = normalise(entry.msgstr_plural.get(0, entry.msgstr))
        if _MENU_LABEL.fullmatch(entry.msgid):
            text = text.replace("_", "")
        left_as_it_was = " " in text and text == normalise(entry.msgid)
        if text and not left_as_it_was and not entry.obsolete and "fuzzy" not in getattr(entry, "flags", ()):
            yield (entry.msgctxt or "", entry.msgid), text


def parse_mo(name: object, content: bytes) -> Iterator[tuple[Message, str]]:
    try:
        # polib takes a catalog's bytes in place of a path, though its type stubs do not say so.
        return translations(polib.mofile(content))  # type: ignore[call-overload]
    except (OSError, ValueError, struct.error) as cause:
        raise CorpusError(f"{name} is not a sound .mo file: {cause}. Compile it again, or name the .po file.") from None


def read_po(path: Path, encoding: str | None, tmp: Path) -> Iterator[tuple[Message, str]]:
    """The catalog's header settles its encoding, if none is given."""
    declared = _CHARSET.search(next(read_bytes(path), b""))
    with NamedTemporaryFile(dir=tmp) as plain:
        blocks = read_blocks(path, encoding or (declared[1].decode() if declared else "utf-8"))
        plain.writelines(block.replace("\r", " ").encode() for block in blocks)
        plain.flush()
        try:
            return translations(polib.pofile(plain.name, encoding="utf-8"))
        except (OSError, ValueError) as cause:
            raise CorpusError(f"{str(cause).replace(plain.name, str(path))}. Mend the catalog.") from None
