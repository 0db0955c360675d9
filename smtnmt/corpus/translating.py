"""Translating standard input into the format that it came in."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from smtnmt.base.files import decode_blocks, split_block
from smtnmt.corpus.documents import markup_format
from smtnmt.corpus.versions import parse_versions

_NAME = "standard input"
_SYSTEM = "smtnmt"
_PROLOGUES = (b"<?xml ", b"<!DOCTYPE ")


def recognise(pieces: Iterator[bytes], form: str | None) -> tuple[str, Iterator[bytes]]:
    start = next(pieces, b"")
    if form is None and start.startswith(_PROLOGUES) and not markup_format(start):
        start += next(pieces, b"")
    form = form or markup_format(start)
    return form if form in ("sgm", "wmt-xml", "po") else "text", chain([start], pieces)


def source_lines(pieces: Iterator[bytes], form: str, encoding: str | None) -> Iterator[list[str]]:
    """Batches of plain lines as they arrive, or all the segments of a document."""
    if form == "text":
        yield from map(split_block, decode_blocks(_NAME, pieces, encoding or "utf-8"))
    else:
        yield list(parse_versions(_NAME, list(pieces), form, "src", encoding)[0].lines)


def translate_stream(
    pieces: Iterator[bytes],
    translate: Callable[[list[str]], list[str]],
    language: str,
    form: str,
    encoding: str | None,
) -> Iterator[list[str]]:
    """Batches of output lines. Plain text is answered as it arrives."""
    if form == "text":
        yield from map(translate, source_lines(pieces, form, encoding))
    elif form == "sgm":
        from smtnmt.corpus.formats.sgm import first_versions, parse_sgm, write_sgm

        segments = first_versions(parse_sgm(_NAME, decode_blocks(_NAME, pieces, encoding or "utf-8")))
        yield list(write_sgm(segments, translate([segment.text for segment in segments]), language, _SYSTEM))
    else:
        from smtnmt.corpus.formats.wmt_xml import parse_wmt_xml, translate_wmt_xml

        yield [translate_wmt_xml(parse_wmt_xml(_NAME, pieces, encoding), translate, language, _SYSTEM)]


def translate_catalog(
    pieces: Iterator[bytes],
    translate: Callable[[list[str]], list[str]],
    languages: tuple[str, str],
    source_catalog: Path | None,
    encoding: str | None,
) -> tuple[list[str], list[str]]:
    """The lines of the whole .po file, and what to tell the user about it."""
    from smtnmt.corpus.filling import Originals, fill_catalog
    from smtnmt.corpus.formats.gettext import decode_po

    originals = Originals(source_catalog, languages[0])
    return fill_catalog(_NAME, decode_po(_NAME, pieces, encoding), originals, translate, languages[1])
