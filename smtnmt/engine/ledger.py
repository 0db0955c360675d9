"""The record of the files that were copied to the output folder. It tells a user's edit from an older result."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from smtnmt.base.files import write_lines
from smtnmt.engine.digests import digest_file
from smtnmt.engine.store import Store

_WRITING_NANOSECONDS = 100_000_000  # Between the last write to a ledger and its rename.


@dataclass(frozen=True)
class Ledger:
    """The digests of the files that smtnmt wrote at one destination."""

    digests: dict[str, list[str]]  # By file name. A file has two while a new result replaces an old one.
    stamps: str | None = None  # Of the source and the copy when they were last seen equal, which spares reading them.

    @classmethod
    def read(cls, path: Path, destination: Path) -> Ledger:
        """Reads the ledger at `path`. A missing or damaged one counts as empty."""
        try:
            files, stamps = json.loads(path.read_bytes())
            if isinstance(files, list):
                return cls({name: _digest_if_untouched(destination / name, path) for name in files})
            return cls(dict(files), stamps)
        except OSError, ValueError, TypeError:
            return cls({})

    def write(self, path: Path) -> None:
        write_lines(path, [json.dumps([self.digests, self.stamps])])

    def including(self, digests: Mapping[str, str]) -> Ledger:
        """A ledger that also accepts these digests as ours."""
        return Ledger(self.digests | {name: [*self.digests.get(name, ()), new] for name, new in digests.items()})

    def edited(self, present: Mapping[str, str]) -> list[str]:
        """The names of our files whose `present` digest is not one that we wrote."""
        return [name for name, digest in present.items() if name in self.digests and digest not in self.digests[name]]


def ledgers_under(folder: Path) -> Iterator[tuple[Path, Path]]:
    """The path and the destination of each ledger under a folder."""
    for path in list(folder.glob("**/.smtnmt/*/ledger.json")):
        yield path, path.parents[2] / path.parent.name


def upgrade_ledgers(folder: Path, store: Store) -> None:
    """Adds digests to the ledgers of version 0.1.0, which list only names.

    A file whose times were lost still counts as ours if some step in the store has made it.
    """

    @cache
    def stored() -> set[str]:
        return {file.digest for record in store.records() for file in record.files.values()}

    for path, destination in ledgers_under(folder):
        with suppress(OSError, ValueError, LookupError, TypeError):
            if isinstance(json.loads(path.read_bytes())[0], list):
                ledger = Ledger.read(path, destination)
                doubtful = [name for name, known in ledger.digests.items() if not known]
                present = present_digests(destination, doubtful)
                ledger.including({name: digest for name, digest in present.items() if digest in stored()}).write(path)


def present_digests(destination: Path, names: Iterable[str]) -> dict[str, str]:
    """The digests of those of the named files that exist at the destination."""
    return {name: digest_file(destination / name) for name in sorted(names) if (destination / name).is_file()}


def _digest_if_untouched(file: Path, ledger: Path) -> list[str]:
    """The digest of a file in a ledger of 0.1.0, in a list; or an empty list if its times allow for an edit."""
    if not file.is_file():
        return []
    status, written = file.stat(), ledger.stat()
    # Results were given their times from the store, which an edit, `touch` and `cp -r` all lose. results.json was new.
    has_old_time = status.st_mtime_ns < status.st_ctime_ns or file.name == "results.json"
    # An older file that was moved in shows by its ctime, unless the whole folder has been copied since.
    was_copied = written.st_ctime_ns - written.st_mtime_ns > _WRITING_NANOSECONDS
    is_older = status.st_mtime_ns <= written.st_mtime_ns and (was_copied or status.st_ctime_ns <= written.st_ctime_ns)
    return [digest_file(file)] if has_old_time and is_older else []
