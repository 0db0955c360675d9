"""Moses' text tables, to and from our binary one."""

import gzip
import tempfile
from contextlib import ExitStack
from os import fsencode
from pathlib import Path

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.base.files import read_blocks, replacing
from smtnmt.base.machine import Resources
from smtnmt.base.parallel import map_in_order
from smtnmt.smt.native import blaming

PHRASE_TABLE = "phrase-table.gz"
REORDERING_TABLE = "reordering-table.gz"

_PHRASES_AT_A_TIME = 4000


def write_tables(table: _core.PhraseTable, folder: Path, threads: int) -> None:
    """Lines are in the order of `LC_ALL=C sort`, which Moses' binarisers need."""
    names = [PHRASE_TABLE, REORDERING_TABLE] if table.reordering_scores else [PHRASE_TABLE]

    def compressed(first: int) -> list[bytes]:
        # A gzip file may be a row of members, so each thread makes its own.
        texts = table.moses_lines(first, first + _PHRASES_AT_A_TIME)[: len(names)]
        return [gzip.compress(text, compresslevel=1, mtime=0) for text in texts]

    with ExitStack() as stack:
        files = [stack.enter_context(replacing(folder / name)) for name in names]
        for members in map_in_order(compressed, range(0, table.source_phrases, _PHRASES_AT_A_TIME), threads):
            for file, member in zip(files, members, strict=True):
                file.write(member)


def read_tables(
    phrases: Path, scores: int, reordering: Path | None, reordering_scores: int, resources: Resources
) -> _core.PhraseTable:
    importer = _core.MosesImporter(scores, reordering_scores)
    for path, add in (phrases, importer.add_phrases), (reordering, importer.add_reordering):
        if path is None:
            continue
        with blaming(path, ModelError):
            for block in read_blocks(path, error=ModelError):
                add(block.replace("\t", " "))
    with tempfile.NamedTemporaryFile(prefix="smtnmt-table-", dir=resources.tmp) as file:
        importer.write(fsencode(file.name), fsencode(resources.tmp))
        table = _core.PhraseTable(fsencode(file.name))  # The mapping outlives the file's name.
    if not table.entries:
        raise ModelError(f"{phrases} has no entries. Extract the table again.")
    return table
