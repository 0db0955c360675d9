"""Copies results into the user's output folder, where other files may live too.

Beside each destination, `.smtnmt/NAME/` holds a ledger of the files that were written there, and the new and the
old copy while one replaces the other.
"""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from smtnmt.base.durable import replace_durably
from smtnmt.base.errors import SmtnmtError
from smtnmt.base.overwriting import holds_any
from smtnmt.base.progress import tell
from smtnmt.engine.digests import digest_file, digest_json, list_files, stamp
from smtnmt.engine.ledger import Ledger, ledgers_under, present_digests

FRESH = ".new"  # The suffix of a result that cannot take its usual name, because the user edited that file.


def publish(source: Path, destination: Path) -> bool:
    """Make `destination` an independent copy of a file or folder. False if there was nothing to write.

    A reader sees the old copy or the new one, never a mixture. The user's files in a published folder stay there,
    and one that is in the way of a result is an error. A copy that the user has edited stays whole: the result then
    goes to `NAME.new`, and a line on stderr says so.
    """
    place = destination = destination.resolve()
    try:
        changed, edited = _update(source, place)
        first_edit = edited
        while edited:
            place = _fresh_path(place)
            if _ledger_path(place).exists() or not os.path.lexists(place):  # Or else it is the user's own.
                changed, edited = _update(source, place)
    except OSError as cause:
        raise SmtnmtError(
            f"{place} cannot be written: {cause.strerror or cause}. Make room, or choose a folder with --out."
        ) from None
    if first_edit:
        advice = f"This run's result is {place}. Remove {destination.name} to have it back in place."
        _report_edit(first_edit, destination, advice)
    if _ledger_path(outdated := _fresh_path(place)).exists():
        _withdraw(outdated, destination.parent)
    return changed


def withdraw(folder: Path, kept: Collection[Path], inputs: Collection[Path] = ()) -> None:
    """Removes what was published under `folder`, unless it is `kept`, was edited, or is among the run's `inputs`."""
    for _, destination in ledgers_under(folder):
        original = destination
        while original not in kept and original.suffix == FRESH:
            original = original.with_suffix("")
        if original not in kept and not holds_any(destination, inputs):
            _withdraw(destination, folder)


def _withdraw(destination: Path, root: Path) -> None:
    """Removes a published copy, unless it was edited. The user's files stay; emptied folders under `root` go."""
    path = _ledger_path(destination)
    with suppress(OSError):
        ledger = Ledger.read(path, destination)
        if edited := ledger.edited(present_digests(destination, ledger.digests)):
            _report_edit(destination / edited[0], destination, "It is no result of this run.")
            return
        files = [destination / name for name in ledger.digests]
        for file in filter(Path.is_file, files):
            file.unlink()
        shutil.rmtree(path.parent)
        for emptied in sorted({place for file in (*files, path.parent) for place in file.parents}, reverse=True):
            if root in emptied.parents and emptied.is_dir() and not any(emptied.iterdir()):
                emptied.rmdir()


def _report_edit(file: Path, destination: Path, advice: str) -> None:
    kept = "it" if file == destination else f"all of {destination}"
    tell(f"{file} was edited, so {kept} stays as it is. {advice}")


def _fresh_path(destination: Path) -> Path:
    return destination.with_name(destination.name + FRESH)


def _ledger_path(destination: Path) -> Path:
    return destination.parent / ".smtnmt" / destination.name / "ledger.json"


def _update(source: Path, destination: Path) -> tuple[bool, Path | None]:
    """Brings a copy up to date. Returns whether it was replaced, and any edited file that prevented that."""
    path, names = _ledger_path(destination), list_files(source)
    with suppress(OSError):
        if Ledger.read(path, destination).stamps == _stamps(source, destination, names):
            return False, None
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("lock")):
        ledger, fresh = Ledger.read(path, destination), {name: digest_file(source / name) for name in names}
        # The last attempt may have been killed halfway.
        _return_users_files(path.with_name("old"), destination, ledger.digests)
        present = present_digests(destination, {*ledger.digests, *fresh})
        # A file that equals the result is no edit, and is not in the way: its ledger may have been lost.
        ours = ledger.including({name: digest for name, digest in fresh.items() if present.get(name) == digest})
        if edited := ours.edited(present):
            return False, destination / edited[0]
        if changed := present != fresh or not destination.exists():
            _require_room(destination, names, ours.digests)
            _replace(source, destination, names, ours.including(fresh))
        Ledger({name: [digest] for name, digest in fresh.items()}, _stamps(source, destination, names)).write(path)
    return changed, None


def _replace(source: Path, destination: Path, names: list[str], ours: Ledger) -> None:
    """Builds the new copy beside the ledger, and renames it into place."""
    path = _ledger_path(destination)
    new, old = path.with_name("new"), path.with_name("old")
    _remove(new)
    try:
        if source.is_dir():
            new.mkdir()
        for name in names:
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, new / name)  # With its old time, so that even an instant edit shows.
        ours.write(path)
        if destination.exists() and (new.is_dir() or destination.is_dir()):
            destination.rename(old)
        replace_durably(new, destination)
    finally:
        _remove(new)
    _return_users_files(old, destination, ours.digests)


def _stamps(source: Path, destination: Path, names: list[str]) -> str:
    """A digest of the stamps of a source and its copy, which changes when either does."""
    return digest_json([destination.is_dir(), *([n, stamp(source / n), stamp(destination / n)] for n in names)])


def _require_room(destination: Path, names: list[str], ours: Collection[str]) -> None:
    """Refuses to publish if a file that smtnmt did not write is in the way."""
    files = set(map(Path, names))
    folders = {folder for file in files for folder in file.parents}
    for path in _entries(destination):
        name = path.relative_to(destination)
        in_the_way = name in files or name in folders or not files.isdisjoint(name.parents)
        if in_the_way and name.as_posix() not in ours:
            raise SmtnmtError(
                f"{path} is in the way of a result, and smtnmt did not write it. Move it, or choose another --out."
            )


def _return_users_files(old: Path, destination: Path, ours: Collection[str]) -> None:
    """Moves the user's files from the old copy to the new one, and removes the old copy."""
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
