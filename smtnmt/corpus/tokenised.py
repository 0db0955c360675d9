"""Reads text that is already tokenised, so that every stage sees the same words."""

from collections.abc import Iterator
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_blocks, split_block


def read_tokenised_blocks(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Blocks of whole lines with spaces between the words. As in Moses, only an ASCII space or a tab parts two."""
    return (block.replace("\t", " ") for block in read_blocks(path, encoding))


def read_tokenised_batches(path: Path, encoding: str = "utf-8") -> Iterator[list[str]]:
    """The lines, as many at a time as have arrived."""
    return map(split_block, read_tokenised_blocks(path, encoding))


def read_tokenised(path: Path, encoding: str = "utf-8") -> list[str]:
    return [line for batch in read_tokenised_batches(path, encoding) for line in batch]


def reserved_word_error(path: Path, line: int, word: str) -> CorpusError:
    """The error for a word such as `<s>` or `|||` in tokenised text."""
    return CorpusError(
        f"{path}, line {line}: the word {word} has a meaning of its own in the model's files. "
        "Escape it as &lt;, &gt; or &#124;, as the tokenisers of Moses and of `smtnmt run` do."
    )
