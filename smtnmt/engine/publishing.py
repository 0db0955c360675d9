"""Copies results into the user's output folder, where other files may live too.

Beside each destination, `.smtnmt/NAME/` holds a ledger of the files that were written there, and the new and the
old copy while one replaces the other.
"""

import filecmp
import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.files import write_lines
from smtnmt.engine.digests import digest_json, list_files, stamp


def publish(source: Path, destination: Path) -> bool:
    """Make `destination` an independent copy of a file or folder. False if it already was.

    A reader sees the old copy or the new one, never a mixture. The user's files in a published folder stay there,
    and one that is in the way of a result is an error.
    """
    destination = destination.resolve()
    office = destination.parent / ".smtnmt" / destination.name
    ledger = office / "ledger.json"
    names = list_files(source)
    with suppress(OSError):
        if _read_ledger(ledger)[1] == _state(source, destination, names):
            return False
    from filelock import FileLock

    try:
        office.mkdir(parents=True, exist_ok=True)
        with FileLock(office / "lock"):
            _replace(source, destination, names, ledger)
    except OSError as cause:
        raise SmtnmtError(
            f"{destination} cannot be written: {cause.strerror or cause}. Make room, or choose a folder with --out."
        ) from None
    return True


def withdraw(folder: Path, kept: Collection[Path]) -> None:
    """Removes what was published under `folder`, unless it is `kept`. Files that the user has edited or added stay."""
    for ledger in list(folder.glob("**/.smtnmt/*/ledger.json")):
        destination = ledger.parents[2] / ledger.parent.name
        if destination in kept:
            continue
        with suppress(OSError):
            written = ledger.stat().st_mtime_ns
            files = [destination / name for name in _read_ledger(ledger)[0]]
            for file in files:
                if file.is_file() and file.stat().st_mtime_ns <= written:
                    file.unlink()
            shutil.rmtree(ledger.parent)
            for emptied in sorted({place for file in (*files, ledger.parent) for place in file.parents}, reverse=True):
                if folder in emptied.parents and not any(emptied.iterdir()):
                    emptied.rmdir()


def _replace(source: Path, destination: Path, names: list[str], ledger: Path) -> None:
    new, old = ledger.with_name("new"), ledger.with_name("old")
    ours, _ = _read_ledger(ledger)
    _return_users_files(old, destination, ours)  # In case the last attempt was killed.
    _require_room(source, destination, names, ours)
    _remove(new)
    try:
        if source.is_dir():
            new.mkdir()
        for name in names:
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, new / name)  # With its old time, so that even an instant edit shows.
        ours.update(names)
        write_lines(ledger, [json.dumps([sorted(ours), None])])
        if destination.exists() and (new.is_dir() or destination.is_dir()):
            destination.rename(old)
        new.replace(destination)
    finally:
        _remove(new)
    _return_users_files(old, destination, ours)
    write_lines(ledger, [json.dumps([names, _state(source, destination, names)])])


def _read_ledger(ledger: Path) -> tuple[set[str], str | None]:
    """The names that were written, and the `_state` right after."""
    try:
        names, state = json.loads(ledger.read_bytes())
        return set(names), state
    except OSError, ValueError, TypeError:
        return set(), None


def _state(source: Path, destination: Path, names: list[str]) -> str:
    return digest_json([destination.is_dir(), *([n, stamp(source / n), stamp(destination / n)] for n in names)])


def _require_room(source: Path, destination: Path, names: list[str], ours: set[str]) -> None:
    files = set(map(Path, names))
    folders = {folder for file in files for folder in file.parents}
    for path in _entries(destination):
        name = path.relative_to(destination)
        in_the_way = name in files or name in folders or not files.isdisjoint(name.parents)
        if in_the_way and name.as_posix() not in ours:
            # An equal file is a copy whose ledger was lost, and replacing it loses nothing.
            if name in files and path.is_file() and filecmp.cmp(path, source / name, shallow=False):
                continue
            raise SmtnmtError(
                f"{path} is in the way of a result, and smtnmt did not write it. Move it, or choose another --out."
            )


def _return_users_files(old: Path, destination: Path, ours: set[str]) -> None:
    for path in list(_entries(old)):
        name = path.relative_to(old)
        if name.as_posix() not in ours:
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            path.rename(destination / name)
    _remove(old)


def _entries(root: Path) -> Iterator[Path]:
    """Everything but folders, at or under `root`. Links are entries, and are not followed."""
    if root.is_dir() and not root.is_symlink():
        for child in root.iterdir():
            yield from _entries(child)
    elif os.path.lexists(root):
        yield root


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
