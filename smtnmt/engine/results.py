"""The results of a run so far."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.errors import SmtnmtError
from smtnmt.engine.digests import digest_tree, list_files
from smtnmt.engine.keys import Description, library_versions
from smtnmt.engine.step import File, Input, Output, Step, upstream
from smtnmt.engine.store import Record, Store, StoredFile


@dataclass(frozen=True)
class StepReport:
    """One step of a run. The figures of a cached step are those of the run that built it."""

    label: str
    kind: str
    cached: bool
    seconds: float
    peak_memory: int
    warnings: tuple[str, ...]


class Results:
    """The path and the digest of every user's file and finished step of a run, and the steps that failed."""

    def __init__(self, store: Store, steps: Iterable[Step]) -> None:
        """Reads the users' files at once, so that a missing one stops the run before its first step."""
        self._store = store
        self._records: dict[Step, Record] = {}
        self._reports: dict[str, StepReport] = {}
        self.failures: dict[Step, str] = {}  # Messages of the steps that failed themselves.
        self.blocked: dict[Step, str] = {}  # The same messages, for the steps that needed a failed one.
        self._user_files: dict[File, dict[str, StoredFile]] = {}
        for step in steps:
            for source in step.keyed_inputs.values():
                if isinstance(source, File):
                    self._files(source)

    @property
    def steps(self) -> list[StepReport]:
        """The reports of the finished steps, in the order of finishing. Steps with equal keys appear once."""
        return list(self._reports.values())

    def report(self, step: Step) -> StepReport:
        return self._reports[self._records[step].description.key]

    def path(self, source: Input) -> Path:
        """Where to read a user's file or a finished step's output."""
        if isinstance(source, File):
            return Path(source.path)
        return self._store.result(self._records[source.step].description.key) / source.name

    def digest(self, source: Input) -> str:
        return digest_tree({name: file.digest for name, file in self._files(source).items()})

    def size(self, source: Input) -> int:
        """The bytes in all the files of an input."""
        return sum(file.size for file in self._files(source).values())

    def add(self, step: Step, record: Record, *, cached: bool) -> None:
        """Records a finished step."""
        self._records[step] = record
        report = StepReport(step.label, step.kind, cached, record.seconds, record.peak_memory, tuple(record.warnings))
        self._reports.setdefault(record.description.key, report)

    def failure(self, output: Output) -> str | None:
        """The message of the failure that kept this output from being built, if there was one."""
        return self.failures.get(output.step) or self.blocked.get(output.step)

    def has(self, step: Step) -> bool:
        """Whether the step has finished."""
        return step in self._records

    def awaited_by(self, step: Step) -> list[Step]:
        """The unfinished steps whose results this one reads."""
        return [earlier for earlier in upstream(step) if earlier not in self._records]

    def describe(self, step: Step) -> Description:
        """The description, and so the key, of a step whose inputs all exist."""
        inputs = {role: self.digest(source) for role, source in step.keyed_inputs.items()}
        return Description(step.kind, step.version, step.keyed_settings, library_versions(step.libraries), inputs)

    def edited_inputs(self, step: Step) -> list[Path]:
        """The step's inputs that are no longer what its key says."""
        outputs = (source for source in step.keyed_inputs.values() if isinstance(source, Output))
        lost = [self.path(each) for each in outputs if not self._store.find(self._records[each.step].description.key)]
        return self.edited_files(step) + lost

    def edited_files(self, step: Step) -> list[Path]:
        """The user's files among the step's inputs that have changed since the run began.

        Times count too: a file that was edited and put back may have been read in between.
        """

        def is_intact(source: File) -> bool:
            try:
                return self._read(source) == self._files(source)
            except SmtnmtError:
                return False

        files = (source for source in step.keyed_inputs.values() if isinstance(source, File))
        return [self.path(file) for file in files if not is_intact(file)]

    def _files(self, source: Input) -> dict[str, StoredFile]:
        """The files of an input, named as `list_files` would."""
        if isinstance(source, File):
            if source not in self._user_files:
                self._user_files[source] = self._read(source)
            return self._user_files[source]
        files = self._records[source.step].files
        if source.name in files:
            return {".": files[source.name]}
        if not self.path(source).is_dir():
            raise LookupError(f"The step '{source.step.label}' wrote no {source.name}, only {sorted(files)}.")
        prefix = "" if source.name == "." else f"{source.name}/"
        return {name.removeprefix(prefix): file for name, file in files.items() if name.startswith(prefix)}

    def _read(self, source: File) -> dict[str, StoredFile]:
        root, files = self.path(source), {}
        try:
            for name in list_files(root):
                path = root / name
                status = path.stat()
                if not path.is_file():
                    raise SmtnmtError(f"{path} is a pipe or a device, but must be read twice. Save it to a file.")
                files[name] = StoredFile(status.st_size, status.st_mtime_ns, self._store.digests.digest(path))
        except OSError as cause:
            raise SmtnmtError(f"{cause.filename or root} cannot be read: {cause.strerror}. Check the path.") from None
        return files
