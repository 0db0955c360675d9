"""Translating standard input into the format that it came in."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from smtnmt.base.files import decode_blocks, read_bytes, split_block
from smtnmt.corpus.documents import markup_format
from smtnmt.corpus.versions import parse_versions

_NAME = "standard input"
_SYSTEM = "smtnmt"
_PO_START = re.compile(rb'(?:\xef\xbb\xbf)?(?:#[^\n]*\n|[ \t\r]*\n)*msg(?:id|ctxt)[ \t]+"')
_PROLOGUES = (b"<?xml ", b"<!DOCTYPE ")


def recognise(pieces: Iterator[bytes], form: str | None) -> tuple[str, Iterator[bytes]]:
    start = next(pieces, b"")
    if form is None and start.startswith(_PROLOGUES) and not markup_format(start):
        start += next(pieces, b"")
    form = form or ("po" if _PO_START.match(start) else markup_format(start))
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
) -> tuple[str, list[str]]:
    """The whole .po file, and what to tell the user about it."""
    from smtnmt.corpus.audit import is_english
    from smtnmt.corpus.filling import Originals, fill_catalog
    from smtnmt.corpus.formats.gettext import parse_po

    catalog = parse_po(_NAME, pieces, encoding)
    other = parse_po(source_catalog, read_bytes(source_catalog), None) if source_catalog else None
    notes = [fill_catalog(_NAME, catalog, Originals(source_catalog, other, languages[0]), translate, languages[1])]
    if other is None and is_english(" ".join(entry.msgid for entry in catalog[:1000]), languages[0]):
        notes.append(
            f"Warning: the message ids look English, but the model reads {languages[0]}. "
            f"Name a catalog of {languages[0]} with --source-catalog."
        )
    return str(catalog).removesuffix("\n"), notes
