"""What is known so far in a run: the place and the content of every input."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.errors import SmtnmtError
from smtnmt.engine.digests import digest_tree, list_files
from smtnmt.engine.keys import Description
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
    def __init__(self, store: Store, steps: Iterable[Step]) -> None:
        """Reads the users' files at once, so that a missing one stops the run before its first step."""
        self._store = store
        self._records: dict[Step, Record] = {}
        self._reports: dict[str, StepReport] = {}
        self.failures: dict[Step, str] = {}  # Messages of the steps that failed themselves.
        self._stopped: dict[Step, str] = {}  # And of those that needed them.
        self._user_files: dict[File, dict[str, StoredFile]] = {}
        for step in steps:
            for source in step.keyed_inputs.values():
                if isinstance(source, File):
                    self._files(source)

    @property
    def steps(self) -> list[StepReport]:
        """In the order of finishing. Steps with equal keys appear once."""
        return list(self._reports.values())

    def report(self, step: Step) -> StepReport:
        return self._reports[self._records[step].description.key]

    def path(self, source: Input) -> Path:
        if isinstance(source, File):
            return Path(source.path)
        return self._store.result(self._records[source.step].description.key) / source.name

    def digest(self, source: Input) -> str:
        return digest_tree({name: file.digest for name, file in self._files(source).items()})

    def size(self, source: Input) -> int:
        return sum(file.size for file in self._files(source).values())

    def add(self, step: Step, record: Record, *, cached: bool) -> None:
        self._records[step] = record
        report = StepReport(step.label, step.kind, cached, record.seconds, record.peak_memory, tuple(record.warnings))
        self._reports.setdefault(record.description.key, report)

    def add_failure(self, step: Step, message: str, own: bool) -> None:
        (self.failures if own else self._stopped)[step] = message

    def failure(self, output: Output) -> str | None:
        """Why it was not built."""
        return self.failures.get(output.step) or self._stopped.get(output.step)

    def has(self, step: Step) -> bool:
        return step in self._records

    def awaited_by(self, step: Step) -> list[Step]:
        return [earlier for earlier in upstream(step) if earlier not in self._records]

    def describe(self, step: Step) -> Description:
        """The identity of a step that awaits nothing."""
        return Description.of(step, {role: self.digest(source) for role, source in step.keyed_inputs.items()})

    def edited_inputs(self, step: Step) -> list[Path]:
        """The step's inputs that are no longer what its key says."""
        outputs = (source for source in step.keyed_inputs.values() if isinstance(source, Output))
        lost = [self.path(each) for each in outputs if not self._store.find(self._records[each.step].description.key)]
        return self.edited_files(step) + lost

    def edited_files(self, step: Step) -> list[Path]:
        """Times count too: a file that was edited and put back may have been read in between."""

        def is_intact(source: File) -> bool:
            try:
                return self._read(source) == self._files(source)
            except SmtnmtError:
                return False

        return [
            self.path(each) for each in step.keyed_inputs.values() if isinstance(each, File) and not is_intact(each)
        ]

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
