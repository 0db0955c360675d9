"""Reading the sentences whose translations a user has settled."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.machine import Resources
from smtnmt.corpus.archives import Located
from smtnmt.corpus.documents import Reading, RowReader
from smtnmt.corpus.parallel import Pair
from smtnmt.formats.registry import AFTER_LANGUAGE


def read_corrections(paths: Sequence[Path], languages: tuple[str, str], encoding: str | None) -> Iterator[Pair]:
    """The pairs in files of any corpus format, in order, less those with an empty side.

    A file holds both languages, unless it and the next are named for them, as `fixes.cs` and `fixes.pl` are.
    """
    waiting = list(paths)
    while waiting:
        count = 2 if len(waiting) > 1 and all(map(_is_named_for, waiting, languages, strict=False)) else 1
        files, waiting = waiting[:count], waiting[count:]
        with Resources.resolve().workspace() as tmp:
            rows = RowReader(languages, tmp).read(
                [(Located(file, str(file)), Reading(encoding=encoding)) for file in files]
            )
            pairs = ((source, target) for source, target in rows if source.strip() and target.strip())
            if (first := next(pairs, None)) is None:
                raise CorpusError(f"{files[0]} has no sentence with a translation. Add one, or leave the file out.")
            yield first
            yield from pairs


def _is_named_for(path: Path, language: str) -> bool:
    return bool(re.search(rf"(?:^|\.){re.escape(language)}{AFTER_LANGUAGE}", path.name))
