"""Translating standard input into the format that it came in."""

from collections.abc import Callable, Iterator
from itertools import chain

from smtnmt.base.files import decode_blocks, split_block
from smtnmt.corpus.documents import markup_format

_NAME = "standard input"
_SYSTEM = "smtnmt"
_PROLOGUES = (b"<?xml ", b"<!DOCTYPE ")


def translate_stream(
    pieces: Iterator[bytes],
    translate: Callable[[list[str]], list[str]],
    language: str,
    form: str | None,
    encoding: str | None,
) -> Iterator[list[str]]:
    """Batches of output lines. Plain text is answered as it arrives."""
    start = next(pieces, b"")
    if form is None and start.startswith(_PROLOGUES) and not markup_format(start):
        start += next(pieces, b"")
    form, pieces = form or markup_format(start), chain([start], pieces)
    if form not in ("sgm", "wmt-xml"):
        yield from (translate(split_block(block)) for block in decode_blocks(_NAME, pieces, encoding or "utf-8"))
    elif form == "sgm":
        from smtnmt.corpus.formats.sgm import parse_sgm, write_sgm

        segments = parse_sgm(_NAME, decode_blocks(_NAME, pieces, encoding or "utf-8"))
        yield list(write_sgm(segments, translate([segment.text for segment in segments]), language, _SYSTEM))
    else:
        from smtnmt.corpus.formats.wmt_xml import parse_wmt_xml, translate_wmt_xml

        yield [translate_wmt_xml(parse_wmt_xml(_NAME, pieces, encoding), translate, language, _SYSTEM)]
