"""What the readers of well-formed XML share."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from smtnmt.base.errors import CorpusError

Element = etree._Element

# For documents that are held whole. The largest WMT test set is under a tenth of this.
MAX_DOCUMENT_BYTES = 256 << 20


def within_limit[Text: (bytes, str)](name: object, pieces: Iterable[Text]) -> Iterator[Text]:
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > MAX_DOCUMENT_BYTES:
            raise CorpusError(
                f"{name} is larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MiB. Split it into parts."
            )
        yield piece


def elements(name: Path | str, pieces: Iterator[bytes], tag: str, encoding: str | None) -> Iterator[Element]:
    """Each element of that name once it is whole. The document's declaration settles its encoding, if none is given."""
    try:
        parser = etree.XMLPullParser(
            events=("end",), tag=f"{{*}}{tag}", encoding=encoding, resolve_entities="internal", no_network=True
        )
        for piece in pieces:
            parser.feed(piece)
            yield from (element for _, element in parser.read_events())
        parser.close()
        yield from (element for _, element in parser.read_events())
    except LookupError:
        raise CorpusError(f"{name}: the encoding {encoding!r} is unknown. Use a name such as windows-1250.") from None
    except etree.XMLSyntaxError as cause:
        reason = " ".join(cause.msg.split())
        raise CorpusError(
            f"{name}, line {cause.lineno}: this is not sound XML: {reason}. Mend it, or check its `encoding`."
        ) from None
