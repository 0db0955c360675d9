"""The check that no command writes over one of its inputs."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.files import STDIN

STDOUT = STDIN  # Both are written `-`.

type _Identity = tuple[int, int]  # Device and inode, which all spellings of a path and all links share.


def protect_inputs(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuses an output that is one of the inputs. A folder stands for its files, and `-` for a redirected stream."""
    read = dict(_files(inputs, 0, "standard input"))
    for identity, output in _files(outputs, 1, "Standard output"):
        if identity in read:
            same = "is an input" if output == read[identity] else f"is the same file as {read[identity]}, an input"
            raise SmtnmtError(f"{output} {same}, and the result would replace it. Write the result elsewhere.")


def holds_any(place: Path, files: Iterable[Path]) -> bool:
    """Whether one of `files` is the file `place`, or lies in that folder, by any spelling or link."""
    return not dict(_files([place])).keys().isdisjoint(dict(_files(files)))


def _files(paths: Iterable[Path | None], stream: int = 0, stream_name: str = "") -> Iterator[tuple[_Identity, str]]:
    """The regular files that exist, each with the name to show. Terminals and pipes may well be shared."""
    for path in filter(None, paths):
        if path != STDIN and path.is_dir():
            yield from _files(folder / name for folder, _, names in path.walk() for name in names)
            continue
        with suppress(OSError):
            # Resolved, because `new/../input` names the input as soon as the command has made `new`.
            status = os.fstat(stream) if path == STDIN else path.resolve().stat()
            if stat.S_ISREG(status.st_mode):
                yield (status.st_dev, status.st_ino), stream_name if path == STDIN else str(path)
