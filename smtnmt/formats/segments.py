"""Segments, the sentences of a document: grouping them by author, and lining up two files by their ids."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import require_equal_lines

type Place = tuple[str, str]
"""A document's id and a segment's. Either is empty if the file gives none."""

type SegmentKey = tuple[Place, int]
"""A place, and how often it has occurred so far."""

type Texts = dict[SegmentKey, str]
type Authored = tuple[str, Place, str]
"""A segment's author, its ids and its text."""

type Role = Literal["src", "ref", "hyp"]
"""What a text is in a test set: the source, a reference or a system's output."""


@dataclass(frozen=True)
class Version:
    """One author's text in a test set: the source, a reference or a system's output."""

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


def by_author(name: str, segments: list[Authored], role: Role, language: str) -> list[Version]:
    """The segments as versions: one for each system, or one of all documents' first translators, and so on."""
    authors: dict[str, dict[str, int]] = defaultdict(dict)
    for author, (document, _), _ in segments:
        authors[document].setdefault(author, len(authors[document]))
    named = role == "hyp" and max(map(len, authors.values())) > 1
    groups: dict[object, list[tuple[Place, str]]] = defaultdict(list)
    for author, place, text in segments:
        groups[author if named else authors[place[0]][author]].append((place, text))
    return [
        Version(f"{name}:{group}" if named else name, [*texts.values()], [*texts], str(group), language)
        for group, texts in zip(groups, map(numbered, groups.values()), strict=True)
    ]


def join_by_id(sides: Iterable[Iterable[tuple[Place, str]]], skipped: Counter[str]) -> Iterator[tuple[str, str]]:
    """The pairs of two sides' segments with the same ids. The others are counted in `skipped`."""
    sources, targets = map(numbered, sides)
    skipped["unpaired"] += len(sources.keys() ^ targets.keys())
    return ((text, targets[key]) for key, text in sources.items() if key in targets)


def numbered(texts: Iterable[tuple[Place, str]]) -> Texts:
    """The texts by key. Ids may be absent or used again, so each key also says how often its place has occurred."""
    seen: Counter[Place] = Counter()
    found: Texts = {}
    for place, text in texts:
        seen[place] += 1
        found[place, seen[place]] = text
    return found


def line_up(
    name: str, texts: Texts, pattern_name: str, pattern: Sequence[SegmentKey], spare: Iterable[SegmentKey] = ()
) -> list[str]:
    """The text for each key of `pattern`. Raises CorpusError if one is missing, or is extra and not `spare`."""
    if _same_order([*texts], pattern):
        return [*texts.values()]
    allowed = {*pattern, *spare}
    faults = {
        "lacks": [key for key in pattern if key not in texts],
        "adds": [key for key in texts if key not in allowed],
    }
    for verb, odd in faults.items():
        if odd:
            (document, segment), _ = odd[0]
            raise CorpusError(
                f"{name} has {len(texts):,} segments and {pattern_name} has {len(pattern):,}. It {verb} {len(odd):,}, "
                f"first segment {segment or '(no id)'} of the document {document or '(no id)'}. Make their ids agree."
            )
    return [texts[key] for key in pattern]


def _same_order(first: Sequence[SegmentKey], second: Sequence[SegmentKey]) -> bool:
    """Whether they are equally long, and agree in order on each kind of id that both give."""
    for kind in 0, 1:
        ours, theirs = ([place[kind] for place, _ in keys] for keys in (first, second))
        if any(ours) and any(theirs) and ours != theirs:
            return False
    return len(first) == len(second)
