"""A test set's source, references and outputs, from plain text, SGM or WMT XML, lined up with each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import STDIN, decode_blocks, read_bytes, require_equal_lines, split_block
from smtnmt.formats.recognition import DESCRIPTIONS, recognise
from smtnmt.formats.segment_ids import SegmentKey, line_up, numbered

Role = Literal["src", "ref", "hyp"]
type _Authored = tuple[str, tuple[str, str], str]  # The author, the document's and the segment's id, and the text.


@dataclass(frozen=True)
class Version:
    """One author's text."""

    name: str
    lines: Sequence[str]
    keys: Sequence[SegmentKey] | None = None  # If the format has ids.
    author: str = ""
    language: str = ""
    source_keys: Sequence[SegmentKey] = ()  # WMT XML may have references for only some of its documents.

    def lined_up(self, pattern: Version) -> Sequence[str]:
        """A line for each of `pattern`'s: by their ids if both have ids, and else in order."""
        keys = self.keys or (pattern.source_keys if len(pattern.source_keys) == len(self.lines) else ())
        if not (keys and pattern.keys):
            require_equal_lines(self.name, len(self.lines), pattern.name, len(pattern.lines))
            return self.lines
        lines = dict(zip(keys, self.lines, strict=True))
        return line_up(self.name, lines, pattern.name, pattern.keys, pattern.source_keys)


def read_versions(given: str, role: Role, encoding: str | None = None, language: str | None = None) -> list[Version]:
    """The versions that a file holds: at least one."""
    from smtnmt.formats.xml import within_limit

    name = "standard input" if Path(given) == STDIN else given
    pieces = list(within_limit(name, read_bytes(Path(given))))
    form = recognise(pieces, encoding)
    if form in ("text", "xml") and ".sgm" in Path(given).suffixes:
        form = "sgm"
    if form not in ("text", "sgm", "wmt-xml"):
        raise CorpusError(f"{name} is {DESCRIPTIONS[form]}. Give plain text, SGM or WMT XML.")
    return parse_versions(name, pieces, form, role, encoding, language)


def parse_versions(
    name: str, pieces: list[bytes], form: str, role: Role, encoding: str | None, language: str | None = None
) -> list[Version]:
    if form == "wmt-xml":
        from smtnmt.formats.wmt_xml import authored_segments, chosen_language, parse_wmt_xml

        dataset = parse_wmt_xml(name, iter(pieces), encoding)
        code = chosen_language(name, dataset, role, language)
        found = _by_author(name, authored_segments(name, dataset, role, code), named=role == "hyp")
        versions = [replace(version, language=code) for version in found]
        if role == "ref" and dataset.find(".//src//seg") is not None:
            sources = numbered((place, text) for _, place, text in authored_segments(name, dataset, "src", ""))
            versions[0] = replace(versions[0], source_keys=[*sources])
        return versions
    if form == "sgm":
        from smtnmt.formats.sgm import parse_sgm

        segments = parse_sgm(name, pieces, encoding)
        code = segments[0].collection.get("trglang", "").replace("any", "") if role == "ref" else ""
        found = _by_author(name, ((each.author, each.place, each.text) for each in segments), named=role == "hyp")
        return [replace(version, language=code) for version in found]
    blocks = decode_blocks(name, pieces, encoding or "utf-8")
    return [Version(name, [line for block in blocks for line in split_block(block)])]


def _by_author(name: str, segments: Iterable[_Authored], named: bool) -> list[Version]:
    """Unless they are `named` systems, the first authors of all documents make one version, and so on."""
    segments = list(segments)
    authors: dict[str, dict[str, int]] = defaultdict(dict)
    for author, (document, _), _ in segments:
        authors[document].setdefault(author, len(authors[document]))
    named = named and max(map(len, authors.values())) > 1
    groups: dict[object, list[tuple[tuple[str, str], str]]] = defaultdict(list)
    for author, place, text in segments:
        groups[author if named else authors[place[0]][author]].append((place, text))
    texts = {group: numbered(members) for group, members in groups.items()}
    return [
        Version(f"{name}:{group}" if named else name, [*text.values()], [*text], str(group))
        for group, text in texts.items()
    ]


def line_up_references(files: Sequence[Sequence[Version]]) -> list[Sequence[str | None]]:
    """In the order of the very first. A file's further translators may leave documents out."""
    pattern = files[0][0]
    texts: list[Sequence[str | None]] = []
    for first, *further in files:
        texts.append(first.lined_up(pattern))
        for version in further:
            assert first.keys and version.keys
            lines = dict(zip(version.keys, version.lines, strict=True))
            padded = Version(first.name, [lines.get(key) for key in first.keys], first.keys)  # type: ignore[misc]
            texts.append(padded.lined_up(pattern))
    return texts
