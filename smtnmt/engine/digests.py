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
    return xxhash.xxh3_128_hexdigest(json.dumps(value).encode())


def digest_file(path: Path) -> str:
    state = xxhash.xxh3_128()
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            state.update(block)
    return state.hexdigest()


def digest_tree(digests: Mapping[str, str]) -> str:
    """One digest for the files that `list_files` names, so a lone file keeps its own."""
    return digests.get(".") or digest_json(sorted(digests.items()))


def list_files(root: Path) -> list[str]:
    """The files under a folder, relative to it. A file lists itself, as `.`."""
    if not root.is_dir():
        return ["."]
    walk = os.walk(root, followlinks=True)
    return sorted(Path(folder, name).relative_to(root).as_posix() for folder, _, names in walk for name in names)


def stamp(path: Path) -> list[int]:
    """Changes whenever the file is written or replaced, even by a tool that restores its modification time."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ino, status.st_ctime_ns]


class DigestMemory:
    """Files' digests, remembered by their stamps. One small file each, so that runs need no lock to share them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def digest(self, path: Path) -> str:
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
