"""Content digests (XXH3-128) of files and folders, and a memory of them that spares rereading."""

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import xxhash

from smtnmt.base.files import write_lines

# A second write within one tick of the file system's clock leaves a file's times as they were. FAT's tick is 2 s.
_SETTLED_NANOSECONDS = 2_000_000_000


def digest_json(value: object) -> str:
    """The digest of a value's JSON form."""
    return xxhash.xxh3_128_hexdigest(json.dumps(value).encode())


def digest_file(path: Path) -> str:
    """The digest of a file's content."""
    state = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            state.update(block)
    return state.hexdigest()


def digest_tree(digests: Mapping[str, str]) -> str:
    """One digest for the files that `list_files` names. A single file keeps its own digest."""
    return digests.get(".") or digest_json(sorted(digests.items()))


def list_files(root: Path) -> list[str]:
    """The files under a folder, relative to it. A file lists itself, as `.`."""
    if not root.is_dir():
        return ["."]
    walk = os.walk(root, followlinks=True)
    return sorted(Path(folder, name).relative_to(root).as_posix() for folder, _, names in walk for name in names)


def stamp(path: Path) -> list[int]:
    """A file's size, times and inode. They change on any write, even one that restores the modification time."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ino, status.st_ctime_ns]


class DigestMemory:
    """A cache of files' digests, valid while their stamps stay. Each has a file of its own, so it needs no lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def digest(self, path: Path) -> str:
        """The file's digest, which is computed only if the file has changed since the last call."""
        note = self._folder / digest_json(str(path.absolute()))
        now, current = time.time_ns(), stamp(path)
        with suppress(OSError, ValueError):
            remembered, digest = json.loads(note.read_bytes())
            if remembered == current:
                return str(digest)
        digest = digest_file(path)
        if now - current[-1] > _SETTLED_NANOSECONDS and stamp(path) == current:
            with suppress(OSError):  # A full or read-only store only makes the next run slower.
                self._folder.mkdir(parents=True, exist_ok=True)
                write_lines(note, [json.dumps([current, digest])])
        return digest
