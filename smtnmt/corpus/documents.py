"""From files in any format to rows of text, one cell for each language."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_bytes, read_lines
from smtnmt.corpus.archives import Located, is_archive, unpack
from smtnmt.corpus.parallel import side_by_side
from smtnmt.formats.recognition import DESCRIPTIONS, recognise
from smtnmt.formats.segment_ids import Place, line_up, numbered
from smtnmt.text.languages import same_language

if TYPE_CHECKING:
    from smtnmt.formats.gettext import Catalog

Format = Literal["text", "tsv", "tmx", "sgm", "wmt-xml", "train-tags", "po", "mo"]
type Row = tuple[str, ...]
type _Keyed = Iterable[tuple[Place, str]]

_BY_SUFFIX: dict[str, Format] = {"tsv": "tsv", "tmx": "tmx", "sgm": "sgm", "sgml": "sgm", "po": "po", "mo": "mo"}
_OFFICE_FILES = ("xlsx", "xls", "ods", "docx", "odt")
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


def _format_of(file: Located, reading: Reading) -> Format:
    name = re.sub(r"\.(gz|bz2|xz|zst)$", "", Path(file.name).name.lower())
    suffix = name.rpartition(".")[2]
    if suffix in _OFFICE_FILES and not reading.format:
        raise CorpusError(f"{file.name} is a spreadsheet or a word processor's file. Save it as tab-separated text.")
    if named := reading.format or ("train-tags" if name.startswith("train.tags.") else _BY_SUFFIX.get(suffix)):
        return named
    with _naming(file):
        found = recognise(read_bytes(file.path), reading.encoding)
    if suffix == "xml" and found in ("xml", "text"):
        return "sgm"
    if found == "xml":
        raise CorpusError(f"{file.name} is {DESCRIPTIONS[found]}. Convert it to TMX or text, or name its `format`.")
    return "tsv" if found == "text" and reading.columns else found


@contextmanager
def _naming(file: Located) -> Iterator[None]:
    """Messages name a download or an archive's member, and not the place of its copy."""
    try:
        yield
    except CorpusError as error:
        raise CorpusError(str(error).replace(str(file.path), file.name)) from None


@dataclass(frozen=True)
class RowReader:
    languages: Sequence[str]  # The source and the target, or the target alone.
    tmp: Path
    skipped: Counter[str] = field(default_factory=Counter)  # What gave no row, by reason.

    def read(self, files: Sequence[tuple[Located, Reading]]) -> Iterator[Row]:
        """`files` are one for each language, or one that holds them all. A cell may hold line breaks."""
        opened = []
        for (file, reading), language in zip(files, self.languages, strict=False):
            wanted = self.languages if len(files) == 1 else [language]
            packed = is_archive(file.name) or reading.members
            opened += [
                (part, reading) for part in (unpack(file, reading.members, wanted, self.tmp) if packed else [file])
            ]
        if len(opened) > len(self.languages):
            raise CorpusError(f"{files[0][0].name}: `member` names {len(opened)} files, more than there are languages.")
        names, formats = [file.name for file, _ in opened], {_format_of(*side) for side in opened}
        if len(opened) < len(self.languages):
            yield from self._both(*opened[0])
        elif len(opened) == 2 and formats <= {"sgm", "wmt-xml", "po", "mo"}:
            yield from self._join(names, [self._keyed(*opened[side], side) for side in (0, 1)], whole="sgm" in formats)
        else:
            yield from side_by_side(names, [self._lines(*document, side) for side, document in enumerate(opened)])

    def _join(self, names: list[str], sides: Sequence[_Keyed], whole: bool) -> Iterator[Row]:
        """By document and segment, or by message. What only one side has is left out, or refused if `whole`."""
        sources, targets = map(numbered, sides)
        if whole:
            yield from zip(sources.values(), line_up(names[1], targets, names[0], [*sources]), strict=True)
            return
        self.skipped["unpaired"] += len(sources.keys() ^ targets.keys())
        yield from ((text, targets[key]) for key, text in sources.items() if key in targets)

    def _catalog(self, file: Located, reading: Reading) -> Catalog:
        from smtnmt.formats.gettext import Catalog, parse_mo, read_po

        if _format_of(file, reading) == "po":
            po = read_po(file.path, reading.encoding)
            catalog = Catalog.of(po.messages, po.metadata, po.obsolete)
        else:
            catalog = parse_mo(file.name, b"".join(read_bytes(file.path)))
        self.skipped["unfinished"] += catalog.unfinished
        return catalog

    def _keyed(self, file: Located, reading: Reading, side: int) -> _Keyed:
        from smtnmt.formats import sgm, wmt_xml

        with _naming(file):
            match _format_of(file, reading):
                case "sgm":
                    segments = sgm.parse_sgm(file.name, read_bytes(file.path), reading.encoding)
                    yield from ((segment.place, segment.text) for segment in sgm.first_versions(segments))
                case "wmt-xml":
                    dataset = wmt_xml.parse_wmt_xml(file.name, read_bytes(file.path), reading.encoding)
                    yield from wmt_xml.wmt_segments(file.name, dataset, self.languages[side], self.languages)
                case _:
                    yield from self._catalog(file, reading).translations.items()

    def _lines(self, file: Located, reading: Reading, side: int) -> Iterator[str]:
        with _naming(file):
            match _format_of(file, reading):
                case "text":
                    yield from read_lines(file.path, reading.encoding or "utf-8")
                case "train-tags":
                    lines = read_lines(file.path, reading.encoding or "utf-8")
                    yield from (line for line in lines if not _TALK_METADATA.match(line))
                case "tsv" | "tmx":
                    yield from (text for (text,) in self._table(file, reading, [side]))
                case _:
                    yield from (text for _, text in self._keyed(file, reading, side))

    def _table(self, file: Located, reading: Reading, sides: Sequence[int]) -> Iterator[Row]:
        from smtnmt.formats import header, tmx, tsv

        wanted = [self.languages[side] for side in sides]
        if _format_of(file, reading) == "tmx":
            return tmx.read_tmx(file.path, reading.encoding, wanted, self.languages)
        roles = [header.ROLES[side - len(self.languages)] for side in sides]
        return tsv.read_tsv(file.path, reading.encoding or "utf-8", wanted, roles, reading.columns, reading.header)

    def _both(self, file: Located, reading: Reading) -> Iterator[Row]:
        with _naming(file):
            match _format_of(file, reading):
                case "text" | "tsv" | "tmx":
                    yield from self._table(file, reading, [0, 1])
                case "wmt-xml":
                    yield from self._join([file.name] * 2, [self._keyed(file, reading, side) for side in (0, 1)], False)
                case "po" | "mo":
                    catalog = self._catalog(file, reading)
                    is_source, is_target = (same_language(catalog.language, code) for code in self.languages)
                    backwards = is_source and not is_target
                    yield from (pair[::-1] if backwards else pair for pair in catalog.pairs())
                case other:
                    raise CorpusError(
                        f"{file.name} is {other}, and holds one language. Name a `source` and a `target`."
                    )
