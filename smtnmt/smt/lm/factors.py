"""Factors: what further language models see in place of the target words, such as their classes.

A view is the factor of the target word, alone or paired with that of its linked source word.
"""

from collections.abc import Mapping
from itertools import batched, repeat
from pathlib import Path
from typing import NamedTuple

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.base.files import read_lines, write_lines
from smtnmt.base.machine import Resources
from smtnmt.smt.native import core_errors

_LINES_AT_ONCE = 10_000
_CLASS_PASSES = 8


class ViewKind(NamedTuple):
    """How a view is made, and the order of its language model."""

    order: int
    ending: int  # The letters that are kept of a word without a class. 0 keeps all.
    classes: int = 0
    bilingual: bool = False


VIEWS: Mapping[str, ViewKind] = {
    "classes": ViewKind(order=6, ending=2, classes=200),
    "pairs": ViewKind(order=5, ending=0, bilingual=True),  # The transliterator's, whose words are letters.
    "ending-pairs": ViewKind(order=4, ending=2, bilingual=True),
}


def open_view(name: str, classes: Path | None) -> _core.View:
    """Makes the view of this name. `classes` is the file from `learn_classes`, if the view has classes."""
    kind = VIEWS[name]
    with core_errors(classes or Path(name), ModelError, "Train or copy the model again."):
        target = _core.Factor(classes.read_bytes() if classes else b"", kind.ending)
    return _core.View(target, _core.Factor(b"", kind.ending) if kind.bilingual else None)


def write_viewed(view: _core.View, target: Path, out: Path, aligned: tuple[Path, Path] | None = None) -> None:
    """Writes the target text as the view sees it. A bilingual view needs `aligned`: the source text and links."""
    sources, links = map(read_lines, aligned) if aligned else (repeat(""), repeat(""))
    rows = zip(sources, read_lines(target), links, strict=False)
    with out.open("wb") as file:
        file.writelines(map(view.lines, batched(rows, _LINES_AT_ONCE)))


def learn_classes(text: Path, out: Path, count: int, resources: Resources) -> None:
    """Clusters a text's words into `count` classes, and writes `word class` lines.

    Words that occur once are clustered as their endings, which unseen ones share.
    """
    import numpy as np

    from smtnmt.smt.arrays import Scratch, renumber
    from smtnmt.smt.bitext import encode

    encoded = encode(text, Scratch(resources, resources.memory // 2), "utf-8", longest=None)
    words = encoded.word_list()
    counts = np.bincount(encoded.sentences.values, minlength=len(words))
    ids: dict[str, int] = {}
    ending = VIEWS["classes"].ending
    units = [ids.setdefault(word if n > 1 else word[-ending:], len(ids)) for word, n in zip(words, counts, strict=True)]
    renumber(encoded.sentences.values, np.array(units, np.uint32))
    classes = _core.word_classes(encoded.sentences, len(ids), count, _CLASS_PASSES)
    write_lines(out, (f"{unit} {classes[number]}" for unit, number in ids.items()))
