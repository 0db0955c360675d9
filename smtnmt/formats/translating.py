"""Translating standard input into the format that it came in."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import decode_blocks, split_block
from smtnmt.corpus.test_sets import parse_versions
from smtnmt.formats.recognition import DESCRIPTIONS, Recogniser

_NAME = "standard input"
_SYSTEM = "smtnmt"
_FORMATS = ("text", "sgm", "wmt-xml", "po")
_MOST_HELD_BYTES = 64 << 20


def recognise_stream(
    pieces: Iterator[bytes], encoding: str | None, pauses: Callable[[], bool]
) -> tuple[str, Iterator[bytes]]:
    """The input's format, and all its pieces.

    Empty lines and comments may start a document or plain text, so they are held back. If the input then `pauses`,
    its writer may be waiting for an answer: they pass as text, and a document after them is refused.
    """
    recogniser, held = Recogniser(encoding), bytearray()
    has_line = False
    for piece in pieces:
        held += piece
        has_line = has_line or b"\n" in piece
        if form := recogniser.feed(piece):
            break
        if len(held) > _MOST_HELD_BYTES or (has_line and not recogniser.declared_xml and pauses()):
            return "text", chain([bytes(held)], _only_text(pieces, recogniser))
    else:
        form = recogniser.close()
    _require_translatable(form)
    return form, chain([bytes(held)], pieces)


def _require_translatable(form: str) -> None:
    if form not in _FORMATS:
        raise CorpusError(
            f"{_NAME} is {DESCRIPTIONS[form]}, which translating line by line would ruin. "
            "Give plain text, SGM, WMT XML or a .po file, or insist with --input-format text."
        )


def _only_text(pieces: Iterator[bytes], recogniser: Recogniser) -> Iterator[bytes]:
    """The remaining pieces, unless they show that the input is a document after all."""
    piece = b""
    for piece in pieces:
        if form := recogniser.feed(piece):
            break
        yield piece
    else:
        form, piece = recogniser.close(), b""
    _require_translatable(form)
    if form != "text":
        raise CorpusError(
            f"{_NAME} turns out to be {DESCRIPTIONS[form]}, but its start was already answered as plain text. "
            f"Discard the output, and give --input-format {form}."
        )
    yield from chain([piece], pieces)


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
        from smtnmt.formats.sgm import first_versions, parse_sgm, write_sgm

        segments = first_versions(parse_sgm(_NAME, pieces, encoding))
        yield list(write_sgm(segments, translate([segment.text for segment in segments]), language, _SYSTEM))
    else:
        from smtnmt.formats.wmt_xml import parse_wmt_xml, translate_wmt_xml

        yield [translate_wmt_xml(parse_wmt_xml(_NAME, pieces, encoding), translate, language, _SYSTEM)]


def translate_catalog(
    pieces: Iterator[bytes],
    translate: Callable[[list[str]], list[str]],
    languages: tuple[str, str],
    source_catalog: Path | None,
    encoding: str | None,
) -> tuple[list[str], list[str]]:
    """The lines of the whole .po file, and what to tell the user about it."""
    from smtnmt.formats.gettext import load_po
    from smtnmt.formats.po_translate import Originals, fill_catalog

    originals = Originals(source_catalog, languages[0])
    return fill_catalog(_NAME, load_po(_NAME, pieces, encoding), originals, translate, languages[1])
