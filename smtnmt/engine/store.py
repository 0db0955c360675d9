"""The folder of finished steps, which any number of runs may share.

steps/KEY/out/, steps/KEY/record.json   a finished step; it appears by one rename
work/KEY/                               a running or killed step: its draft, its checkpoints, a link to its scratch
work/KEY.N/                             the same, of a further builder on a node that the lock does not reach
locks/KEY                               held by whoever builds the step or clears up after it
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
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from smtnmt.base.durable import replace_durably
from smtnmt.base.errors import SmtnmtError
from smtnmt.engine.claims import claim, last_change, release
from smtnmt.engine.digests import DigestMemory, digest_file, list_files, stamp
from smtnmt.engine.keys import Description

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SCRATCH_PREFIX = "smtnmt-step-"


class StoredFile(NamedTuple):
    """What is recorded of a file, to notice later that it has changed."""

    size: int
    modified: int  # nanoseconds
    digest: str


@dataclass(frozen=True)
class Record:
    """The content of a finished step's `record.json`."""

    description: Description
    label: str
    files: dict[str, StoredFile]
    finished: float  # seconds since 1970
    seconds: float
    peak_memory: int  # bytes, child programs included
    warnings: list[str]


class Workspace(NamedTuple):
    """The folders of one attempt at a step."""

    out: Path
    checkpoints: Path
    tmp: Path

    def inventory(self) -> dict[str, StoredFile]:
        """The size, time and digest of each file that the step wrote."""
        files = {}
        for name in list_files(self.out):
            status = (self.out / name).stat()
            files[name] = StoredFile(status.st_size, status.st_mtime_ns, digest_file(self.out / name))
        return files


class Store:
    """The cache of finished steps. It creates nothing on disk until there is something to keep."""

    def __init__(self, root: Path | str | None = None) -> None:
        root = root or os.environ.get("SMTNMT_CACHE")
        if not root:
            import platformdirs

            root = platformdirs.user_cache_dir("smtnmt")
        self.root = Path(root).expanduser().absolute()
        self.digests = DigestMemory(self.root / "digests")
        self._held = False

    def hold(self) -> None:
        """Takes a shared lock that prevents pruning for as long as this object lives."""
        with suppress(OSError):  # A store that cannot be written to cannot be pruned either.
            if not self._held:
                self.root.mkdir(parents=True, exist_ok=True)
                file = os.open(self.root / "in-use", os.O_RDWR | os.O_CREAT, 0o666)
                weakref.finalize(self, os.close, file)
                fcntl.flock(file, fcntl.LOCK_SH)
                self._held = True

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keeps runs out of the store during the block. Fails if one is using it."""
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
        return max(map(last_change, self._checkpoints(key)), default=0)

    def _checkpoints(self, key: str) -> Iterator[Path]:
        return self.root.glob(f"work/{key}*/checkpoints")

    def mark_used(self, key: str) -> None:
        """Notes that a run has used a finished step, so that pruning keeps it longer."""
        with suppress(OSError):
            os.utime(self.result(key).parent)

    def result(self, key: str) -> Path:
        """The folder in which a finished step's files are, or will be."""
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
        """The lock that a step's builder holds, not yet acquired."""
        from filelock import FileLock

        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "locks" / key)

    def is_locked(self, key: str) -> bool:
        """Whether another process is building the step."""
        try:
            with self.lock(key).acquire(blocking=False):
                return False
        except OSError as error:  # Any other fault, such as a full disk, is for the step's builder to report.
            return isinstance(error, TimeoutError)

    @contextmanager
    def workspace(self, key: str, tmp: Path) -> Iterator[Workspace]:
        """Makes the folders for one attempt at a step. Only the checkpoints outlast it. The caller holds the lock."""
        names = (f"{key}.{number}" if number else key for number in count())
        work = next(filter(claim, (self.root / "work" / name for name in names)))
        scratch = tmp / f"{_SCRATCH_PREFIX}{os.urandom(8).hex()}"
        space = Workspace(work / "draft" / "out", work / "checkpoints", scratch)
        try:
            _remove_scratch(work)
            space.out.mkdir(parents=True)
            latest = max(self._checkpoints(key), key=last_change, default=space.checkpoints)
            if last_change(latest) > last_change(space.checkpoints):
                _copy_checkpoints(latest, space)
            space.checkpoints.mkdir(exist_ok=True)
            (work / "tmp").symlink_to(scratch)  # Lets a later run find it after a kill.
            scratch.mkdir(mode=0o700, parents=True)
            yield space
        finally:
            _remove_scratch(work)
            release(work)

    def commit(self, space: Workspace, record: Record) -> Record:
        """Renames the draft into place and returns its record, or that of another node's builder who came first."""
        key = record.description.key
        draft, final = space.out.parent, self.result(key).parent
        (draft / "record.json").write_text(json.dumps(asdict(record), indent=1))
        final.parent.mkdir(exist_ok=True)
        if final.exists() and not self.find(key):  # What is left of a damaged result.
            shutil.rmtree(final, ignore_errors=True)
        try:
            replace_durably(draft, final)  # A rename never replaces a folder that has content.
        except OSError:
            if not draft.exists() or not (first := self.find(key)):
                raise
            record = first
        shutil.rmtree(space.checkpoints, ignore_errors=True)
        return record

    def sweep(self) -> None:
        """Remove what killed steps left behind, except checkpoints that are still of use."""
        for work in self.root.glob("work/*"):
            key = work.name.partition(".")[0]
            with suppress(OSError), self.lock(key).acquire(blocking=False):  # A timeout is an OSError.
                if claim(work):
                    try:
                        if self.find(key):
                            shutil.rmtree(work / "checkpoints", ignore_errors=True)
                        _remove_scratch(work)
                    finally:
                        release(work)

    def _intact(self, path: Path, stored: StoredFile) -> bool:
        status = path.stat()
        # A store that was copied or restored has new times but is still good.
        return status.st_size == stored.size and (
            status.st_mtime_ns == stored.modified or self.digests.digest(path) == stored.digest
        )


def read_record(folder: Path) -> Record | None:
    """The record in a step's folder, or None if it is missing or damaged."""
    try:
        values = json.loads((folder / "record.json").read_bytes())
        values["description"] = Description(**values["description"])
        values["files"] = {name: StoredFile(*file) for name, file in values["files"].items()}
        return Record(**values)
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        return None


def _copy_checkpoints(theirs: Path, space: Workspace) -> None:
    """Copies the checkpoints of another builder, which may still run. The copy is dropped if they change meanwhile."""

    def stamps() -> dict[str, list[int]]:
        return {name: stamp(theirs / name) for name in list_files(theirs)}

    copy = space.out.with_name("checkpoints")
    with suppress(OSError):
        before = stamps()
        shutil.copytree(theirs, copy)
        if stamps() == before:
            shutil.rmtree(space.checkpoints, ignore_errors=True)
            replace_durably(copy, space.checkpoints)
    shutil.rmtree(copy, ignore_errors=True)


def _remove_scratch(work: Path) -> None:
    """Removes an attempt's draft and temporary folder, and its folder of checkpoints if that is empty."""
    shutil.rmtree(work / "draft", ignore_errors=True)
    link = work / "tmp"
    if link.is_symlink():
        if link.readlink().name.startswith(_SCRATCH_PREFIX):
            shutil.rmtree(link.readlink(), ignore_errors=True)
        link.unlink()
    with suppress(OSError):  # Unless it is empty.
        (work / "checkpoints").rmdir()
