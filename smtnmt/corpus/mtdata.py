"""Public corpora by their ids in mtdata's index (Gowda et al. 2021)."""

import hashlib
import logging
import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from smtnmt.base.errors import CorpusError, SmtnmtError
from smtnmt.base.progress import Progress, silent
from smtnmt.corpus.archives import Located
from smtnmt.corpus.documents import Reading, RowReader
from smtnmt.corpus.download import download
from smtnmt.formats.protocol import Row


def find_entry(identifier: str, tmp: Path) -> Any:
    """A corpus's entry in the index. This changes the process's logging, so call it in a process of its own."""
    logging.disable(logging.WARNING)
    with chdir(tmp):  # While it builds its index, mtdata imports any `mtdata*.py` in the working folder.
        index = _load_index()
    from mtdata.entry import DatasetId

    try:
        return index[DatasetId.parse(identifier)]
    except Exception:  # It raises bare exceptions.
        raise CorpusError(f"mtdata has no corpus {identifier}. `mtdata list -l cs-pl -id` lists a pair's.") from None


def _load_index() -> Any:
    """mtdata's index. The first reader builds it and the others wait here, since its own lock soon gives up."""
    from filelock import FileLock
    from mtdata import cached_index_file

    with ExitStack() as stack:
        with suppress(OSError):  # A read-only folder may hold a finished index.
            stack.enter_context(FileLock(cached_index_file.with_name("smtnmt.lock")))
        try:
            try:
                return import_module("mtdata.index").INDEX
            except EOFError, pickle.UnpicklingError:  # mtdata writes it in place, so a kill leaves a part.
                cached_index_file.unlink()
                return import_module("mtdata.index").INDEX
        except MemoryError:
            raise
        except Exception as cause:
            raise CorpusError(
                f"mtdata cannot build its index {cached_index_file}: {cause!r}. "
                "Let any other mtdata finish, or set MTDATA to a folder that can be written to."
            ) from None


def read_entry(
    entry: Any,
    languages: Sequence[str],
    downloads: Path,
    tmp: Path,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Iterator[Row]:
    """A corpus's rows, with a cell for each of `languages`. Files that are already in `downloads` are used again."""
    from mtdata.cache import Cache
    from mtdata.iso.bcp47 import bcp47
    from mtdata.parser import Parser

    own = [tag.lang for tag in entry.did.langs]
    try:
        places = [own.index(bcp47(language).lang) for language in languages]
    except ValueError:
        raise CorpusError(f"{entry.did} is not a corpus of {' and '.join(languages)}. Check the id.") from None
    if len(set(places)) < len(places):  # Two varieties of one language.
        places = [0, 1] if bcp47(languages[0]) == entry.did.langs[0] else [1, 0]

    def fetch(url: str) -> Path:
        path = downloads / hashlib.sha256(url.encode()).hexdigest()[:16] / Path(url).name.partition("?")[0]
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            download(url, path, progress=progress)
        return path

    class OurDownloads(Cache):  # type: ignore[misc]
        """Downloads for mtdata, whose own go on without checking certificates when that check fails."""

        def download(self, url: str, save_at: Path, **_: object) -> None:
            save_at.parent.mkdir(parents=True, exist_ok=True)
            save_at.symlink_to(fetch(url))

    kind = (entry.in_ext or entry.ext).partition(".")[0]
    if (
        kind in ("txt", "raw", "tsv")
        and isinstance(entry.url, str)
        and len(entry.in_paths or [0]) == (1 if kind == "tsv" else len(own))
    ):
        columns = tuple(str(column + 1) for column in entry.cols or range(len(own))) if kind == "tsv" else ()
        reading = Reading("tsv" if columns else "text", encoding, tuple(entry.in_paths or ()), columns, header=False)
        name = entry.url if entry.url.endswith(entry.ext) else f"{entry.url}/{entry.filename}"
        rows = RowReader(own, tmp).read([(Located(fetch(entry.url), name), reading)])
        yield from (tuple(row[place] for place in places) for row in rows)
        return
    try:
        for row in Parser(OurDownloads(tmp).get_entry(entry), entry.in_ext or None, entry).read_segs(show_pbar=False):
            cells = [row] if isinstance(row, str) else [*row, "", ""]
            yield tuple(cells[place] or "" for place in places)
    except SmtnmtError:
        raise
    except Exception as cause:
        raise CorpusError(f"mtdata cannot read {entry.did}: {cause}") from None
