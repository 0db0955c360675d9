"""The SGM files of WMT and NIST, and IWSLT's XML, which has the same elements. Neither is always sound XML."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import declared_encoding, decode_blocks
from smtnmt.formats.xml import within_limit

_TAG = re.compile(r"<(/?)(seg|doc|srcset|refset|tstset)(?=[\s/>])([^<>]*)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""")
_COMMENT_OR_CDATA = re.compile(r"<!--(?:(?!<!--|-->).)*+-->|<!\[CDATA\[((?:(?!<!\[CDATA\[|\]\]>).)*+)\]\]>", re.DOTALL)
# Only XML's own: a bare `&copy=1` in an address is text.
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


class Segment(NamedTuple):
    collection: dict[str, str]  # The attributes of the set,
    document: dict[str, str]  # and of the document.
    number: str
    text: str

    @property
    def place(self) -> tuple[str, str]:
        return self.document.get("docid", ""), self.number

    @property
    def author(self) -> str:
        system = self.document.get("sysid") or self.collection.get("sysid")
        return "/".join(filter(None, [self.collection.get("refid"), system]))


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _as_text(section: re.Match[str]) -> str:
    """A CDATA section's text, or only a comment's line breaks, so that line numbers hold."""
    return "\n" * section[0].count("\n") if section[1] is None else escape(section[1])


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(text)}


def _charset(content: bytes) -> str:
    """That of the XML declaration, or else UTF-8. The rest of the file may not be sound, so lxml gets only that."""
    try:
        declaration = b"".join(content[:200].partition(b"?>")[:2])
        return etree.fromstring(declaration + b"<a/>").getroottree().docinfo.encoding or "utf-8"
    except etree.XMLSyntaxError:
        return "utf-8"


def parse_sgm(name: object, pieces: Iterable[bytes], encoding: str | None) -> list[Segment]:
    content = b"".join(within_limit(name, pieces))
    text = "".join(decode_blocks(name, [content], encoding or declared_encoding(name, _charset(content))))
    text = _COMMENT_OR_CDATA.sub(_as_text, text)

    def fault(at: int, cause: str) -> CorpusError:
        return CorpusError(f"{name}, line {text.count(chr(10), 0, at) + 1}: {cause}. Mend the file.")

    segments: list[Segment] = []
    collection: dict[str, str] = {}
    document: dict[str, str] = {}
    opened = None
    for tag in _TAG.finditer(text):
        closes, kind = tag[1], tag[2].lower()
        if opened and kind == "seg" and closes:
            body = " ".join(_unescape(text[opened.end() : tag.start()]).split("\n")).strip()
            segments.append(Segment(collection, document, _attributes(opened[3]).get("id", ""), body))
            opened = None
        elif opened and kind == "seg":
            break
        elif opened:
            continue  # Text, such as a `<doc>` that was not escaped.
        elif kind == "seg" and closes:
            raise fault(tag.start(), "</seg> closes nothing")
        elif kind == "seg" and tag[3].endswith("/"):
            segments.append(Segment(collection, document, _attributes(tag[3]).get("id", ""), ""))
        elif kind == "seg":
            opened = tag
        elif kind == "doc" and not closes:
            document = _attributes(tag[3])
        elif not closes:
            collection = _attributes(tag[3])
    if opened:
        raise fault(opened.start(), "this <seg> is never closed")
    if not segments:
        raise CorpusError(f"{name} has no <seg> element. Check that it is an SGM file, or name its `format`.")
    return segments


def first_versions(segments: Iterable[Segment]) -> list[Segment]:
    """Where a document has several references or outputs, only the first."""
    authors: dict[str, str] = {}
    return [segment for segment in segments if authors.setdefault(segment.place[0], segment.author) == segment.author]


def write_sgm(sources: Sequence[Segment], translations: Sequence[str], language: str, system: str) -> Iterator[str]:
    """The lines of a `tstset`. It is built afresh, so that none of the source's text can stay in it."""

    def tag(kind: str, attributes: dict[str, str]) -> str:
        return f"<{' '.join([kind, *(f'{name}={quoteattr(value)}' for name, value in attributes.items())])}>"

    yield tag("tstset", sources[0].collection | {"trglang": language, "sysid": system})
    document = None
    for source, translation in zip(sources, translations, strict=True):
        if source.document is not document:
            yield from ["</doc>"] * (document is not None)
            yield tag("doc", (document := source.document) | {"sysid": system})
        yield f"{tag('seg', {'id': source.number})}{escape(translation)}</seg>"
    yield from ("</doc>", "</tstset>")
