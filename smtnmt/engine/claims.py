"""Which process owns a folder of unfinished work.

On GPFS and some Lustre mounts a lock holds only within one node, but making a link is atomic everywhere. So the link
`owner` in the folder names a process, and only that process's own node can tell that it has died.
"""

import os
import platform
import time
from contextlib import suppress
from pathlib import Path

_OWNER = "owner"
_ABANDONED_SECONDS = 7 * 86_400


def claim(folder: Path) -> bool:
    """Makes this process the folder's owner. Returns False if its present owner may be alive.

    The caller must hold the step's lock.
    """
    link = folder / _OWNER
    if link.is_symlink():
        if may_be_live(folder):
            return False
        link.unlink(missing_ok=True)
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            link.symlink_to(_process_name(os.getpid()))
            return True
        except FileExistsError:
            return False
        except FileNotFoundError:  # Its last owner has just removed the folder.
            continue


def release(folder: Path) -> None:
    """Gives up the folder, and removes it if it is empty."""
    (folder / _OWNER).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


def may_be_live(folder: Path) -> bool:
    """Whether the folder's owner is running on this node, or is elsewhere and has written to it within a week."""
    try:
        owner = str((folder / _OWNER).readlink())
    except OSError:
        return False
    process, _, node = owner.partition("@")
    if node == platform.node():
        return _process_name(int(process.partition("-")[0])) == owner
    return time.time() - last_change(folder) < _ABANDONED_SECONDS


def last_change(folder: Path) -> float:
    """When anything under a folder was last written, in seconds since 1970; or 0."""
    latest = 0.0
    for path in folder.rglob("*"):
        with suppress(OSError):
            latest = max(latest, path.lstat().st_mtime)
    return latest


def _process_name(pid: int) -> str:
    """A name for a running process, or empty if it has ended. It has the start time, since ids are reused."""
    import psutil

    with suppress(psutil.Error):
        if (process := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
            return f"{pid}-{process.create_time():.0f}@{platform.node()}"
    return ""
