"""From files in any format to rows of text, one cell for each language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_blocks, read_bytes, read_lines, require_equal_lines
from smtnmt.corpus.archives import Located, is_archive, unpack
from smtnmt.corpus.parallel import side_by_side

Format = Literal["text", "tsv", "tmx", "sgm", "wmt-xml", "train-tags", "po", "mo"]
Row = tuple[str, ...]
_Key = tuple[str, str]

_BY_SUFFIX: dict[str, Format] = {"tsv": "tsv", "tmx": "tmx", "sgm": "sgm", "sgml": "sgm", "po": "po", "mo": "mo"}
_BY_ROOT: dict[str, Format] = {"tmx": "tmx", "dataset": "wmt-xml"}
_XML_ROOT = re.compile(r"\s*(?:<\?[^<>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^<>]*>\s*){0,20}<(\w+)[\s>]", re.DOTALL)
_TALK_METADATA = re.compile(
    r"\s*</?(url|talkid|title|description|keywords|speaker|reviewer|translator|doc|transcript)\b"
)


@dataclass(frozen=True)
class Reading:
    """How to read a file. What is left open follows from its name and content."""

    format: Format | None = None
    encoding: str | None = None
    members: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    header: bool | None = None


def xml_root(start: bytes) -> str | None:
    """The name of the root element, if these are the first bytes of an XML or SGM document."""
    # Markup is ASCII in every encoding, once UTF-16's mark and zero bytes are gone.
    found = _XML_ROOT.match(start[:4000].replace(b"\0", b"").decode("ascii", "ignore"))
    return found[1].lower() if found else None


def _format_of(file: Located, reading: Reading) -> Format:
    name = re.sub(r"\.(gz|bz2|xz|zst)$", "", Path(file.name).name.lower())
    suffix = name.rpartition(".")[2]
    if reading.format:
        return reading.format
    if name.startswith("train.tags."):
        return "train-tags"
    if suffix == "xml":
        return _BY_ROOT.get(xml_root(next(read_bytes(file.path), b"")) or "", "sgm")
    return _BY_SUFFIX.get(suffix, "tsv" if reading.columns else "text")


@contextmanager
def _naming(file: Located) -> Iterator[None]:
    """Messages name a download or an archive's member, and not the place of its copy."""
    try:
        yield
    except CorpusError as error:
        raise CorpusError(str(error).replace(str(file.path), file.name)) from None


def read_rows(files: Sequence[tuple[Located, Reading]], languages: Sequence[str], tmp: Path) -> Iterator[Row]:
    """`files` are one for each language, or one that holds them all. A cell may hold line breaks."""
    opened = []
    for (file, reading), language in zip(files, languages, strict=False):
        wanted = languages if len(files) == 1 else [language]
        members = unpack(file, reading.members, wanted, tmp) if is_archive(file.name) else [file]
        opened += [(member, reading) for member in members]
    if len(opened) > len(languages):
        raise CorpusError(f"{files[0][0].name}: `member` names {len(opened)} files for {len(languages)} languages.")
    if len(opened) < len(languages):
        with _naming(opened[0][0]):
            yield from _read_both(*opened[0], languages, tmp)
        return
    formats = [_format_of(*side) for side in opened]
    names = [file.name for file, _ in opened]
    if len(opened) == 2 and set(formats) <= {"sgm", "wmt-xml", "po", "mo"}:
        sides = [list(_keyed(*side, language, tmp)) for side, language in zip(opened, languages, strict=True)]
        yield from _join(names, sides, whole="sgm" in formats)
    else:
        yield from side_by_side(names, [_lines(*side, code, tmp) for side, code in zip(opened, languages, strict=True)])


def _join(names: list[str], sides: list[list[tuple[_Key, str]]], whole: bool) -> Iterator[Row]:
    """By document and segment, or by message. Unless the sides must be `whole`, what only one has is left out."""
    counts = [Counter(key for key, _ in side) for side in sides]
    if whole and (counts[0] != counts[1] or max(counts[0].values()) > 1):
        require_equal_lines(names[0], len(sides[0]), names[1], len(sides[1]))
        yield from side_by_side(names, [[text for _, text in side] for side in sides])
        return
    targets = dict(sides[1])
    yield from ((text, targets[key]) for key, text in sides[0] if key in targets)


def _keyed(file: Located, reading: Reading, language: str, tmp: Path) -> Iterator[tuple[_Key, str]]:
    from smtnmt.corpus.formats import gettext, sgm, wmt_xml

    with _naming(file):
        match _format_of(file, reading):
            case "sgm":
                segments = sgm.parse_sgm(file.name, read_blocks(file.path, reading.encoding or "utf-8"))
                yield from (((seg.document.get("docid", ""), seg.number), seg.text) for seg in segments)
            case "wmt-xml":
                dataset = wmt_xml.parse_wmt_xml(file.name, read_bytes(file.path), reading.encoding)
                yield from wmt_xml.wmt_segments(file.path, dataset, language)
            case "po":
                yield from gettext.read_po(file.path, reading.encoding, tmp)
            case _:
                yield from gettext.parse_mo(file.name, b"".join(read_bytes(file.path)))


def _lines(file: Located, reading: Reading, language: str, tmp: Path) -> Iterator[str]:
    with _naming(file):
        match _format_of(file, reading):
            case "text":
                yield from read_lines(file.path, reading.encoding or "utf-8")
            case "train-tags":
                lines = read_lines(file.path, reading.encoding or "utf-8")
                yield from (line for line in lines if not _TALK_METADATA.match(line))
            case "tsv" | "tmx":
                yield from (text for (text,) in _read_both(file, reading, [language], tmp))
            case _:
                yield from (text for _, text in _keyed(file, reading, language, tmp))


def _read_both(file: Located, reading: Reading, languages: Sequence[str], tmp: Path) -> Iterator[Row]:
    match _format_of(file, reading):
        case "text" | "tsv":
            from smtnmt.corpus.formats.tsv import read_tsv

            return read_tsv(file.path, reading.encoding or "utf-8", languages, reading.columns, reading.header)
        case "tmx":
            from smtnmt.corpus.formats.tmx import read_tmx

            return read_tmx(file.path, reading.encoding, languages)
        case "wmt-xml":
            return _join([file.name] * 2, [list(_keyed(file, reading, code, tmp)) for code in languages], whole=False)
        case "po" | "mo":
            return ((original, text) for (_, original), text in _keyed(file, reading, languages[1], tmp))
        case other:
            raise CorpusError(f"{file.name} is a {other} file, and holds one language. Name a `source` and a `target`.")
