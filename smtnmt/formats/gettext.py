"""gettext catalogs, as source (.po) or compiled (.mo)."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polib

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import declared_encoding, decode_blocks, read_bytes
from smtnmt.formats.po_syntax import Message, PoFile, parse_po
from smtnmt.formats.xml import within_limit
from smtnmt.text.normalise import normalise

# A menu label such as "Save _As", whose underscore marks the keyboard shortcut.
_MENU_LABEL = re.compile(r"(?:[A-Z][A-Za-z ]{0,30})?_[A-Za-z][^_%{]{0,30}")
_IDENTIFIER = re.compile(r"[a-z]{2,}_[a-z]{2,}")


@dataclass(frozen=True)
class Catalog:
    language: str  # As its header gives it, if it does.
    translations: dict[tuple[str, str], str]  # By context and original.
    unfinished: int  # Entries that are fuzzy, obsolete, untranslated or left in the original language.

    @classmethod
    def of(cls, messages: Sequence[Message], metadata: dict[str, str], obsolete: int = 0) -> Catalog:
        translations = {}
        for message in messages:
            # Languages differ in their plural forms, but the first is the singular in nearly all.
            text = normalise(message.translations.get(0) or message.translations.get(None, ""))
            left_as_it_was = " " in text and text == normalise(message.msgid)
            if text and not left_as_it_was and "fuzzy" not in message.flags:
                plain = text.replace("_", "") if _has_shortcut(message.msgid, text) else text
                translations[message.msgctxt or "", message.msgid] = plain
        return cls(metadata.get("Language", ""), translations, len(messages) + obsolete - len(translations))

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
        compiled = polib.mofile(content)  # type: ignore[call-overload]
    except (OSError, ValueError, LookupError, struct.error) as cause:
        raise CorpusError(f"{name} is not a sound .mo file: {cause}. Compile it again, or name the .po file.") from None
    messages = [
        Message(entry.msgctxt, entry.msgid, translations={None: entry.msgstr, **entry.msgstr_plural})
        for entry in compiled
    ]
    return Catalog.of(messages, compiled.metadata)


def load_po(name: object, pieces: Iterable[bytes], encoding: str | None) -> PoFile:
    """A .po file. Its header's charset holds, if it has no byte-order mark and no encoding is given."""
    content = b"".join(within_limit(name, pieces))
    charset = polib.detect_encoding(content)
    return parse_po(name, "".join(decode_blocks(name, [content], encoding or declared_encoding(name, charset))))


def read_po(path: Path, encoding: str | None = None) -> PoFile:
    return load_po(path, read_bytes(path), encoding)
