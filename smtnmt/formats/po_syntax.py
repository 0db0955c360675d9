"""The syntax of .po files, as `msgfmt` takes it. polib and Babel want one token a line, and keep no positions."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import declared_encoding, decode_blocks
from smtnmt.formats.protocol import InputFile

type Form = int | None
"""A plural form's number, or None for a message without plurals."""

_STRING = re.compile(r'"((?:[^"\\\n]++|\\[\s\S])*+)"')
_GAP = r"(?:\s|\\\n)*+"
_TOKEN = re.compile(
    rf"{_GAP}(?P<token>(?P<comment>#.*)|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr|domain)"
    rf"(?:(?<=msgstr)\s*+\[\s*+(?P<form>[0-9]{{1,3}})\s*+\])?(?P<strings>(?:{_GAP}{_STRING.pattern})++)|\S|\Z)"
)
# What may follow each kind of token. `msgstr[]` stands for a plural form, and the empty string for the end.
_BETWEEN_MESSAGES = ("msgid", "msgctxt", "domain", "#", "")
_FOLLOWERS = {
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[]",),
    "msgstr[]": (*_BETWEEN_MESSAGES, "msgstr[]"),
}
_OBSOLETE = re.compile(r"#~\s*msgid\b")
_FLAG = re.compile(r"[^\s,]+")

_NAMED = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))
_BYTE = re.compile(r"\\([0-7]{1,3})|\\x([0-9a-fA-F]+)")
_ESCAPE = re.compile(rf"(?:{_BYTE.pattern})++|\\[\s\S]")
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), 127)} | {ord(c): f"\\{name}" for name, c in _NAMED.items()}


@dataclass
class Message:
    """An entry that is not obsolete. Positions count characters from the start of the file."""

    msgctxt: str | None = None
    msgid: str = ""
    msgid_plural: str | None = None
    translations: dict[Form, str] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    spans: dict[Form, tuple[int, int]] = field(default_factory=dict)  # Of each translation, with its keyword.
    first: int | None = None  # Of its first comment or keyword.
    flags_at: int | None = None  # Just after its last `#,`.
    start: int | None = None  # Where a line of flags belongs: after all comments but the previous ids.

    @property
    def is_header(self) -> bool:
        return self.msgctxt is None and not self.msgid


@dataclass
class PoFile:
    """A parsed .po file, with the text that its entries' positions refer to."""

    text: str
    entries: list[Message] = field(default_factory=list)
    obsolete: int = 0  # How many such entries it has.

    @property
    def header(self) -> Message | None:
        return next((entry for entry in self.entries if entry.is_header), None)

    @cached_property
    def messages(self) -> list[Message]:
        return [entry for entry in self.entries if not entry.is_header]

    @cached_property
    def metadata(self) -> dict[str, str]:
        lines = self.header.translations.get(None, "").split("\n") if self.header else []
        return {key.strip(): value.strip() for key, colon, value in (line.partition(":") for line in lines) if colon}


def quote(text: str) -> str:
    """The text as a string of a .po file."""
    return f'"{text.translate(_ESCAPES)}"'


def _unescape(escape: re.Match[str]) -> str:
    """Escaped bytes are read as UTF-8, and become U+FFFD if they are not."""
    if numbers := _BYTE.findall(escape[0]):
        content = bytes((int(octal, 8) if octal else int(digits, 16)) % 256 for octal, digits in numbers)
        return content.decode(errors="replace")
    return "" if escape[0] == "\\\n" else _NAMED.get(escape[0][1], escape[0])


def read_po(file: InputFile) -> PoFile:
    """Parses a .po file. Its header's charset holds, if it has no byte-order mark and no encoding is given."""
    from polib import detect_encoding

    name, content = file.name, b"".join(file.read_whole())
    text = "".join(decode_blocks(name, [content], file.encoding or declared_encoding(name, detect_encoding(content))))
    catalog, message, previous = PoFile(text), Message(), "#"
    for token in _TOKEN.finditer(text):
        at, comment = token.start("token"), token["comment"]
        kind = "#" if comment else "msgstr[]" if token["form"] else token["keyword"] or token["token"]
        expected = _FOLLOWERS.get(previous, _BETWEEN_MESSAGES)
        if kind not in expected:
            raise CorpusError(
                f"{name}, line {text.count('\n', 0, min(at, len(text) - 1)) + 1}: expected {expected[0]} and a quoted "
                f"string, but found {repr(text[at : at + 40].partition('\n')[0]) if kind else 'the end'}. "
                "Mend the catalog."
            )
        previous = kind
        if message.translations and kind != "msgstr[]":
            catalog.entries.append(message)
            message = Message()
        if message.first is None and kind != "domain":
            message.first = at
        if comment and comment.startswith("#~"):
            catalog.obsolete += bool(_OBSOLETE.match(comment))
            message = Message()  # The comments so far were the obsolete entry's.
        elif comment and comment.startswith(("#,", "#=")):
            message.flags.update(_FLAG.findall(comment, 2))
            message.flags_at = at + 2 if comment[1] == "," else message.flags_at
        elif message.start is None and token["token"].startswith(("#|", "msg")):
            message.start = at
        if kind.startswith("msg"):
            value = "".join(_ESCAPE.sub(_unescape, part) for part in _STRING.findall(token["strings"]))
            if kind.startswith("msgstr"):
                form = int(token["form"]) if token["form"] else None
                message.translations[form], message.spans[form] = value, token.span("token")
            else:
                setattr(message, kind, value)
    return catalog
