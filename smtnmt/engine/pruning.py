"""Lists what the store holds, and removes what has not been used for a long time."""

import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from smtnmt.engine.claims import may_be_live
from smtnmt.engine.digests import list_files
from smtnmt.engine.store import Store, read_record

_KEY = re.compile(r"\w+-[0-9a-f]{32}(\.\d+)?")
_DIGEST_NOTE = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Entry:
    """The folder of one step in the store, finished or not."""

    folder: Path
    label: str
    size: int  # A file that several steps share is divided among them.
    used: float  # Seconds since 1970.

    @property
    def kind(self) -> str:
        return self.folder.name.rpartition("-")[0]


def entries(store: Store) -> list[Entry]:
    """The finished steps and the checkpoints of stopped ones, the most recently used first."""
    found = []
    for folder in [*store.root.glob("steps/*"), *store.root.glob("work/*")]:
        with suppress(OSError):  # A run may be moving it.
            if _KEY.fullmatch(folder.name):
                record = read_record(folder)
                label = record.label if record else "(unfinished)" if folder.parent.name == "work" else "(damaged)"
                files = [(folder / name).lstat() for name in list_files(folder) if not name.startswith("tmp/")]
                used = max([folder.stat().st_mtime, *(file.st_mtime for file in files)])
                found.append(Entry(folder, label, sum(file.st_size // file.st_nlink for file in files), used))
    return sorted(found, key=lambda entry: -entry.used)


def prune(store: Store, older_than: float | None, max_size: int | None, dry_run: bool = False) -> list[Entry]:
    """Removes entries unused for `older_than` seconds, and then the least recently used down to `max_size` bytes.

    Returns what it removed, or with `dry_run` what it would remove.
    """
    with store.exclusive():
        if not dry_run:
            store.sweep()
        removed, total = [], 0
        for entry in entries(store):
            total += entry.size
            too_old = older_than is not None and time.time() - entry.used >= older_than
            if (too_old or (max_size is not None and total > max_size)) and not may_be_live(entry.folder):
                removed.append(entry)
        if dry_run:
            return removed
        for entry in removed:
            (entry.folder / "record.json").unlink(missing_ok=True)  # First, so that no half of a step counts.
            shutil.rmtree(entry.folder)
            (store.root / "locks" / entry.folder.name).unlink(missing_ok=True)
        for note in store.root.glob("digests/*") if removed else ():
            if _DIGEST_NOTE.fullmatch(note.name):
                note.unlink()
        return removed
