"""Lining up the segments of two files by their document and segment ids."""

from collections import Counter
from collections.abc import Iterable, Sequence

from smtnmt.base.errors import CorpusError

type Place = tuple[str, str]
"""A document's id and a segment's. Either is empty if the file gives none."""

type SegmentKey = tuple[Place, int]


def numbered(texts: Iterable[tuple[Place, str]]) -> dict[SegmentKey, str]:
    """The texts by key. Ids may be absent or used again, so each key also says how often its place has occurred."""
    seen: Counter[Place] = Counter()
    found: dict[SegmentKey, str] = {}
    for place, text in texts:
        seen[place] += 1
        found[place, seen[place]] = text
    return found


def line_up(
    name: str,
    texts: dict[SegmentKey, str],
    pattern_name: str,
    pattern: Sequence[SegmentKey],
    spare: Iterable[SegmentKey] = (),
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
