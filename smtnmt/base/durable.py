"""Flushing files to the disk, so that a rename never survives a power failure that its content does not."""

import errno
import os
from pathlib import Path


def sync(path: Path) -> None:
    """Waits until a file's content, or a folder's list of names, is on the disk."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except PermissionError:  # A folder may be writable but not readable.
        return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some network file systems cannot sync folders.
            raise
    finally:
        os.close(descriptor)


def replace_durably(draft: Path, final: Path) -> None:
    """Renames a file or folder once all of it is on the disk, and waits until the new name is too."""
    for folder, _, names in draft.walk():
        for path in (folder / name for name in names):
            if not path.is_symlink():
                sync(path)
        sync(folder)
    if not draft.is_dir():
        sync(draft)
    draft.replace(final)
    sync(final.parent)
