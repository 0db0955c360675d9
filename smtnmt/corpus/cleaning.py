"""Dropping the tokenised pairs that cannot be aligned."""

from collections.abc import Iterator
from typing import TypedDict

from smtnmt.corpus.parallel import FilePair, Pair, read_pairs, write_pairs

_EXAMPLES = 5


class Dropped(TypedDict):
    count: int
    first_lines: list[int]


class CleaningReport(TypedDict):
    kept: int
    dropped: dict[str, Dropped]
    """By reason, `empty` or `too_long`. A reason that never applied is absent."""


def clean(corpus: FilePair, out: FilePair, max_tokens: int = 100) -> CleaningReport:
    """Copies the pairs whose sides both have from 1 to `max_tokens` tokens. Line numbers start at 1."""
    dropped: dict[str, Dropped] = {}

    def usable_pairs() -> Iterator[Pair]:
        for number, (source, target) in enumerate(read_pairs(*corpus), 1):
            if not (source.strip() and target.strip()):
                reason = "empty"
            elif _too_long(source, max_tokens) or _too_long(target, max_tokens):
                reason = "too_long"
            else:
                yield source, target
                continue
            tally = dropped.setdefault(reason, {"count": 0, "first_lines": []})
            tally["count"] += 1
            if tally["count"] <= _EXAMPLES:
                tally["first_lines"].append(number)

    return {"kept": write_pairs(*out, usable_pairs()), "dropped": dropped}


def _too_long(line: str, max_tokens: int) -> bool:
    return len(line) > 2 * max_tokens and len(line.split(maxsplit=max_tokens)) > max_tokens
