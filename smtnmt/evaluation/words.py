"""Words as the analyses count them: runs of letters, in any case. A Han or kana character is a word of its own."""

import re
from collections import Counter
from collections.abc import Iterable

HAN_AND_KANA = "\u3041-\u3096\u30a1-\u30fa\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = re.compile(rf"[^\W\d_{HAN_AND_KANA}]+|[{HAN_AND_KANA}]")
_TOKEN = re.compile(rf"[^\s{HAN_AND_KANA}]+|[{HAN_AND_KANA}]")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def sentence_length(line: str) -> int:
    """The number of stretches between spaces, and of Han and kana characters."""
    return len(_TOKEN.findall(line))


def count_words(blocks: Iterable[str]) -> Counter[str]:
    """How often each word occurs in blocks of text."""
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
