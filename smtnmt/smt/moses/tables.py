"""Moses' text tables, to and from our binary one."""

import gzip
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from os import fsencode
from pathlib import Path

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.base.files import read_blocks, replacing
from smtnmt.base.parallel import map_in_order
from smtnmt.smt.decoder.features import FeatureSet, Kind
from smtnmt.smt.decoder.model import open_table
from smtnmt.smt.native import core_errors, starts_with

PHRASE_TABLE = "phrase-table.gz"
REORDERING_TABLE = "reordering-table.gz"

_BINARY_MARK = b"smtnmtPT"
_PHRASES_AT_A_TIME = 4000


def write_tables(table: _core.PhraseTable, folder: Path, threads: int) -> None:
    """Writes a binary table as text tables, in the order of `LC_ALL=C sort`, which Moses' binarisers need."""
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


def _read_table(path: Path) -> Iterator[str]:
    return (block.replace("\t", " ") for block in read_blocks(path, error=ModelError))


def convert_tables(phrases: Path, reordering: Path | None, features: FeatureSet, out: Path, tmp: Path) -> None:
    """Writes text tables as one binary table."""
    importer = _core.MosesImporter(features.size(Kind.TABLE), features.size(Kind.REORDERING))
    with core_errors(phrases, ModelError):
        for block in _read_table(phrases):
            importer.add_phrases(block)
    if reordering:
        with core_errors(reordering, ModelError):
            if not sum(map(importer.add_reordering, _read_table(reordering))):
                raise ModelError(
                    f"{reordering} has none of the pairs of {phrases}. Name the table that was made with it."
                )
    importer.write(fsencode(out), fsencode(tmp))


def open_tables(phrases: Path, reordering: Path | None, features: FeatureSet, tmp: Path) -> _core.PhraseTable:
    """Opens text tables, or a binary table, which holds its reordering scores itself."""
    if starts_with(phrases, _BINARY_MARK):
        table = open_table(phrases)
        sizes = features.size(Kind.TABLE), features.size(Kind.REORDERING)
        if (table.scores, table.reordering_scores) != sizes or reordering not in (None, phrases):
            raise ModelError(
                f"{phrases} holds {table.scores} translation and {table.reordering_scores} reordering scores. "
                "Give those numbers in the ini, and name this file for LexicalReordering too."
            )
        return table
    with tempfile.NamedTemporaryFile(prefix="smtnmt-table-", dir=tmp) as file:
        convert_tables(phrases, reordering, features, Path(file.name), tmp)
        table = open_table(Path(file.name))  # The mapping outlives the file's name.
    if not table.entries:
        raise ModelError(f"{phrases} has no entries. Extract the table again.")
    return table
