"""The folder of finished steps, which any number of runs may share.

steps/KEY/out/, steps/KEY/record.json   a finished step; it appears by one rename
work/KEY/                               a running or killed step: its draft, its checkpoints, a link to its scratch
locks/KEY                               held by whoever may touch work/KEY or create steps/KEY
digests/                                remembered digests of users' files
in-use                                  locked by runs together, and by pruning alone
"""

import fcntl
import json
import os
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from smtnmt.base.errors import SmtnmtError
from smtnmt.engine.digests import DigestMemory, digest_file, list_files
from smtnmt.engine.keys import Description

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SCRATCH_PREFIX = "smtnmt-step-"


class StoredFile(NamedTuple):
    size: int
    modified: int  # nanoseconds
    digest: str


@dataclass(frozen=True)
class Record:
    description: Description
    label: str
    files: dict[str, StoredFile]
    finished: float  # seconds since 1970
    seconds: float
    peak_memory: int  # bytes, child programs included
    warnings: list[str]


class Workspace(NamedTuple):
    out: Path
    checkpoints: Path
    tmp: Path

    def inventory(self) -> dict[str, StoredFile]:
        files = {}
        for name in list_files(self.out):
            status = (self.out / name).stat()
            files[name] = StoredFile(status.st_size, status.st_mtime_ns, digest_file(self.out / name))
        return files


class Store:
    """Creates nothing on disk until there is something to keep."""

    def __init__(self, root: Path | str | None = None) -> None:
        root = root or os.environ.get("SMTNMT_CACHE")
        if not root:
            import platformdirs

            root = platformdirs.user_cache_dir("smtnmt")
        self.root = Path(root).expanduser().absolute()
        self.digests = DigestMemory(self.root / "digests")
        self._held = False

    def hold(self) -> None:
        """Keeps pruning away for as long as this object lives."""
        with suppress(OSError):  # A store that cannot be written to cannot be pruned either.
            if not self._held:
                self.root.mkdir(parents=True, exist_ok=True)
                file = os.open(self.root / "in-use", os.O_RDWR | os.O_CREAT, 0o666)
                weakref.finalize(self, os.close, file)
                fcntl.flock(file, fcntl.LOCK_SH)
                self._held = True

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        if not (self.root / "in-use").exists():
            yield
            return
        with (self.root / "in-use").open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise SmtnmtError(f"A run is using {self.root}. Try again when it has ended.") from None
            yield

    def last_checkpoint(self, key: str) -> float:
        """When an unfinished step last saved anything, in seconds since 1970; or 0."""
        with suppress(OSError):
            return max((path.stat().st_mtime for path in self.root.glob(f"work/{key}/checkpoints/*")), default=0)
        return 0

    def mark_used(self, key: str) -> None:
        with suppress(OSError):
            os.utime(self.result(key).parent)

    def result(self, key: str) -> Path:
        return self.root / "steps" / key / "out"

    def find(self, key: str) -> Record | None:
        """The record of a finished step, unless its files have since been damaged."""
        result = self.result(key)
        record = read_record(result.parent)
        with suppress(OSError):
            if record and result.is_dir() and all(self._intact(result / n, f) for n, f in record.files.items()):
                return record
        return None

    def records(self, kind: str = "*") -> Iterator[Record]:
        """The records of all finished steps of a kind, damaged or not."""
        return filter(None, map(read_record, (self.root / "steps").glob(f"{kind}-*")))

    def lock(self, key: str) -> BaseFileLock:
        from filelock import FileLock

        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "locks" / key)

    def is_locked(self, key: str) -> bool:
        try:
            with self.lock(key).acquire(blocking=False):
                return False
        except OSError as error:  # Any other fault, such as a full disk, is for the step's builder to report.
            return isinstance(error, TimeoutError)

    @contextmanager
    def workspace(self, key: str, tmp: Path) -> Iterator[Workspace]:
        """Folders for one attempt at a step, of which only the checkpoints outlast it. Hold the lock."""
        work = self.root / "work" / key
        scratch = tmp / f"{_SCRATCH_PREFIX}{os.urandom(8).hex()}"
        space = Workspace(work / "draft" / "out", work / "checkpoints", scratch)
        _tidy(work)
        try:
            space.out.mkdir(parents=True)
            space.checkpoints.mkdir(exist_ok=True)
            (work / "tmp").symlink_to(scratch)  # Lets a later run find it after a kill.
            scratch.mkdir(mode=0o700, parents=True)
            yield space
        finally:
            _tidy(work)

    def commit(self, space: Workspace, record: Record) -> None:
        """Make the draft a finished step. Hold the lock, and have seen `find` fail under it."""
        draft, final = space.out.parent, self.result(record.description.key).parent
        (draft / "record.json").write_text(json.dumps(asdict(record), indent=1))
        final.parent.mkdir(exist_ok=True)
        if final.exists():  # What is left of a damaged result.
            shutil.rmtree(final)
        draft.rename(final)
        shutil.rmtree(space.checkpoints, ignore_errors=True)

    def sweep(self) -> None:
        """Remove what killed steps left behind, except checkpoints that are still of use."""
        for work in self.root.glob("work/*"):
            with suppress(OSError), self.lock(work.name).acquire(blocking=False):  # A timeout is an OSError.
                if self.find(work.name):
                    shutil.rmtree(work / "checkpoints", ignore_errors=True)
                _tidy(work)

    def _intact(self, path: Path, stored: StoredFile) -> bool:
        status = path.stat()
        # A store that was copied or restored has new times but is still good.
        return status.st_size == stored.size and (
            status.st_mtime_ns == stored.modified or self.digests.digest(path) == stored.digest
        )


def read_record(folder: Path) -> Record | None:
    try:
        values = json.loads((folder / "record.json").read_bytes())
        values["description"] = Description(**values["description"])
        values["files"] = {name: StoredFile(*file) for name, file in values["files"].items()}
        return Record(**values)
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        return None


def _tidy(work: Path) -> None:
    shutil.rmtree(work / "draft", ignore_errors=True)
    link = work / "tmp"
    if link.is_symlink():
        if link.readlink().name.startswith(_SCRATCH_PREFIX):
            shutil.rmtree(link.readlink(), ignore_errors=True)
        link.unlink()
    if not any((work / "checkpoints").glob("*")):
        shutil.rmtree(work, ignore_errors=True)  # NFS keeps a stand-in for a removed file that is still open.
