"""Words as the analyses count them: runs of letters, in any case."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"[^\W\d_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def count_words(blocks: Iterable[str]) -> Counter[str]:
    chunks: Counter[str] = Counter()
    for block in blocks:
        chunks.update(block.split())
    counts: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for word in words(chunk):
            counts[word] += count
    return counts


def copy_rate(output: Iterable[str], source: Iterable[str]) -> float:
    """The share of the output's words that stand in their own source sentence."""
    copied = total = 0
    for line, original in zip(output, source, strict=True):
        found = words(line)
        copied += sum(map(set(words(original)).__contains__, found))
        total += len(found)
    return copied / max(total, 1)
