"""Recognising a document's format by its first element or message, after comments of any length."""

import re
from collections.abc import Iterable
from typing import Literal

import webencodings

from smtnmt.base.files import decode_piece

type Recognised = Literal["text", "sgm", "wmt-xml", "tmx", "xml", "train-tags", "po", "mo"]

DESCRIPTIONS: dict[str, str] = {
    "sgm": "an SGM document",
    "wmt-xml": "a WMT XML document",
    "tmx": "a TMX translation memory",
    "xml": "XML of an unknown kind",
    "train-tags": "IWSLT's training text, with lines of metadata",
    "po": "a .po catalog",
    "mo": "a compiled .mo catalog",
}

_STARTS: dict[Recognised, str] = {
    "po": r'(?:#~\s*)?msg(?:id|ctxt)\s*(?:"|$)|domain\s*"[^"]*"\s*$',
    "train-tags": r"<url>http\S*</url>\s*$",
    "sgm": r"ROOT(?:mteval|srcset|refset|tstset)END|<seg\s+id\s*=|<doc\s[^<>]*\bdocid\s*=",
    "wmt-xml": "ROOTdatasetEND",
    "tmx": "ROOTtmxEND",
    "text": "ROOThtmlEND",  # Models keep its tags.
    "xml": r"ROOT(?:xliff|resources)END|<TS\s+version|<!DOCTYPE\b",
}
_FIRST_LINES = {
    form: re.compile(start.replace("ROOT", r"<(?:!DOCTYPE\s+|\w+:)?").replace("END", r"(?![^\s>\[])"), re.IGNORECASE)
    for form, start in _STARTS.items()
}
_COMMENT_ENDS = {"#": "\n", "<!--": "-->", "<?": "?>"}
_SPACE = re.compile(r"[\s\ufeff]*")
_MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
_LOOKAHEAD = 500  # Characters of a line that are enough to tell what it starts.


class Recogniser:
    """Reads a document's start in pieces of any size, in linear time, until its format is certain."""

    def __init__(self, encoding: str | None) -> None:
        self.declared_xml = False
        # Faulty bytes and unknown encodings are for the format's own reader to report.
        self._decoder = webencodings.IncrementalDecoder(webencodings.lookup(encoding or "") or webencodings.UTF8)
        self._magic = b""
        self._unread = ""
        self._comment_end = ""

    def feed(self, piece: bytes) -> Recognised | None:
        """The format, or None if it depends on what follows."""
        self._magic += piece[: 4 - len(self._magic)]
        return "mo" if self._magic in _MO_MAGIC else self._scan(self._unread + decode_piece(self._decoder, piece))

    def close(self) -> Recognised:
        """The format, now that nothing follows."""
        return self._scan(self._unread + "\n") or self._default

    @property
    def _default(self) -> Recognised:
        return "xml" if self.declared_xml else "text"

    def _scan(self, text: str) -> Recognised | None:
        at = 0
        while (end := text.find(self._comment_end, at)) >= 0:
            at = _SPACE.match(text, end + len(self._comment_end)).end()  # type: ignore[union-attr]
            self._comment_end = ""
            line, line_feed, _ = text[at : at + _LOOKAHEAD].partition("\n")
            if not line_feed and len(line) < _LOOKAHEAD:
                self._unread = line
                return None
            if found := next((form for form, start in _FIRST_LINES.items() if start.match(line)), None):
                return found
            if not (opener := next(filter(line.startswith, _COMMENT_ENDS), None)):
                return self._default
            self.declared_xml |= line.startswith("<?xml")
            self._comment_end = _COMMENT_ENDS[opener]
        self._unread = text[max(at, len(text) - len(self._comment_end)) :]  # The comment's end may be cut in two.
        return None


def recognise(pieces: Iterable[bytes], encoding: str | None) -> Recognised:
    """The format of a document. It reads only as many pieces as that takes."""
    recogniser = Recogniser(encoding)
    return next(filter(None, map(recogniser.feed, pieces)), None) or recogniser.close()
