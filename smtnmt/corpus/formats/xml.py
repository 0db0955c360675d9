"""What the readers of well-formed XML share."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from smtnmt.base.errors import CorpusError
from smtnmt.text.transform import primary_language

Element = etree._Element

# For documents that are held whole. The largest WMT test set is under a tenth of this.
MAX_DOCUMENT_BYTES = 256 << 20


def too_large(name: object) -> CorpusError:
    return CorpusError(f"{name} is larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MiB. Split it into parts.")


def elements(name: Path | str, pieces: Iterator[bytes], tag: str, encoding: str | None) -> Iterator[Element]:
    """Each element of that name once it is whole. The document's declaration settles its encoding, if none is given."""
    parser = etree.XMLPullParser(
        events=("end",), tag=f"{{*}}{tag}", encoding=encoding, resolve_entities="internal", no_network=True
    )
    try:
        for piece in pieces:
            parser.feed(piece)
            yield from (element for _, element in parser.read_events())
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as cause:
        raise CorpusError(
            f"{name}, line {cause.lineno}: this is not sound XML: {cause.msg}. Mend it, or check its `encoding`."
        ) from None


def closeness(found: str | None, wanted: str) -> int:
    """2 for the same language code, 1 for another variety of the language, and otherwise 0."""
    found = (found or "").casefold().replace("_", "-")
    return (found == wanted.casefold().replace("_", "-")) + (primary_language(found) == primary_language(wanted))
