"""`smtnmt eval`: from files, folders, models and lists of lines to scores."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.files import AnyPath, write_lines
from smtnmt.base.machine import Resources
from smtnmt.corpus.versions import Role, Version, read_versions
from smtnmt.evaluation.batch import Batch
from smtnmt.evaluation.folders import entries, file_for, files_for
from smtnmt.evaluation.names import DEFAULT_METRICS, metric_names
from smtnmt.evaluation.significance import Test

if TYPE_CHECKING:
    from smtnmt.recipe.cached import Cached

Text = AnyPath | Sequence[str]
"""A path, or the lines themselves."""


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_model(folder: str) -> bool:
    return Path(folder, "manifest.json").is_file()


@dataclass
class _Gathering:
    """Fills a batch from what the user named."""

    batch: Batch
    encoding: str | None
    language: str | None
    cache: AnyPath | None
    resources: Resources
    quiet: bool
    languages: tuple[str, str] | None = None  # Of the data file.
    file_names: dict[str, Sequence[str]] = field(default_factory=dict)  # What a test set's file in a folder is called.

    @cached_property
    def cached(self) -> "Cached":
        from smtnmt.recipe.cached import Cached  # Slow to import, and plain files need none of it.

        return Cached(self.cache, self.resources, self.quiet)

    def read(self, text: Any, role: Role, name: str) -> list[Version]:
        if _is_path(text):
            return read_versions(os.fspath(text), role, self.encoding, None if role == "src" else self.language)
        lines = list(text)
        if not all(isinstance(line, str) for line in lines):
            raise TypeError(f"{name} should be a path, or a list with a string for each line.")
        return [Version(name, lines)]

    def add_data(self, data: Path) -> None:
        self.languages, tests = self.cached.test_sets(data)
        for name, (source, reference) in tests.items():
            self.batch.add_test(name, [[reference]], source)
            self.file_names[name] = [f"{name}.{self.languages[1]}"]

    def add_references(self, references: Sequence[Any], source: Any) -> None:
        first = os.fspath(references[0]) if _is_path(references[0]) else None
        if first is None or not Path(first).is_dir():
            self._add_test(first or "test", references, source)
            return
        for file in entries(first):
            name = Path(file).name
            self.file_names[file] = names = [name.rsplit(".", endings)[0] for endings in range(name.count(".") + 1)]
            found = [file, *(file_for(os.fspath(folder), names) for folder in references[1:])]
            self._add_test(file, found, source and file_for(os.fspath(source), names))

    def _add_test(self, name: str, references: Sequence[Any], source: Any) -> None:
        files = [self.read(text, "ref", f"reference {number}") for number, text in enumerate(references, 1)]
        self.batch.add_test(name, files, None if source is None else self.read(source, "src", "the source")[0])

    def add_system(self, name: str, given: Any) -> None:
        given = getattr(given, "folder", given)  # Of a loaded model.
        if _is_path(given) and Path(given).is_dir():
            self._add_folder(name, os.fspath(given))
        elif len(self.batch.tests) == 1:
            self._add_output(name, next(iter(self.batch.tests)), given)
        else:
            self.batch.errors.append(
                f"{name} is not a folder, and there are {len(self.batch.tests)} test sets. "
                "Give a model, or a folder with a file for each."
            )

    def _add_output(self, name: str, test: str, text: Any) -> None:
        versions = []
        with self.batch.attempt(name):
            versions = self.read(text, "hyp", name)
        for version in versions:
            system = f"{name}:{version.author}" if len(versions) > 1 else name
            with self.batch.attempt(system):
                self.batch.add_output(system, test, version)

    def _add_folder(self, name: str, folder: str) -> None:
        def has_outputs(place: str) -> bool:
            return any(files_for(place, names) for names in self.file_names.values())

        if _is_model(folder):
            with self.batch.attempt(name):
                self._add_model(name, Path(folder))
        elif not self.file_names and entries(folder):
            for file in entries(folder):
                self._add_output(name + file.removeprefix(folder), next(iter(self.batch.tests)), file)
        elif not has_outputs(folder) and (
            inner := [f for f in entries(folder, True) if _is_model(f) or has_outputs(f)]
        ):
            for system in inner:
                self._add_folder(name + system.removeprefix(folder), system)
        elif not self.file_names:
            self.batch.errors.append(f"{folder} holds no files. Name an output, a folder of outputs, or a model.")
        else:
            for test, names in self.file_names.items():
                with self.batch.attempt(name):
                    self._add_output(name, test, file_for(folder, names))

    def _add_model(self, name: str, folder: Path) -> None:
        sources = {test: found.source for test, found in self.batch.tests.items() if found.source}
        if len(sources) < len(self.batch.tests):
            raise SmtnmtError(f"{folder} is a model, which needs a text to translate. Give --source or --data.")
        for test, lines in self.cached.translate(folder, sources, self.languages).items():
            self.batch.add_output(name, test, Version(f"{name} on {test}", lines))


def evaluate(
    systems: Mapping[str, Any] | Sequence[AnyPath],
    references: Text | Sequence[Text] | None = None,
    *,
    source: Text | None = None,
    data: AnyPath | None = None,
    metrics: str | Sequence[str] = DEFAULT_METRICS,
    paired: Test | None = None,
    baseline: str | None = None,
    report: AnyPath | None = None,
    language: str | None = None,
    encoding: str | None = None,
    cache: AnyPath | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> dict[str, Any]:
    """Does what `smtnmt eval` does, and returns what `--format json` prints.

    A system is a list of lines, a loaded model, or the path of a file, a folder or a model. `references` is a list of
    lines or a path, or a list of such lists or `Path`s. A fault in one system is listed under `errors`; a fault that
    leaves nothing to score raises `SmtnmtError`.
    """
    chosen = metric_names(metrics)
    if paired not in (None, "bs", "ar"):
        raise SmtnmtError(f"There is no paired test {paired!r}. Choose 'bs' or 'ar'.")
    if (references is None) == (data is None) or (data and source is not None):
        raise SmtnmtError("Name the test sets either with --ref and perhaps --source, or with --data.")
    if report:
        from smtnmt.evaluation.report import Report, require_replaceable

        require_replaceable(Path(report))
    resources = Resources.resolve(threads)
    batch = Batch(lambda message: None if quiet else print(message, file=sys.stderr))
    gathering = _Gathering(batch, encoding, language, cache, resources, quiet)
    if data:
        gathering.add_data(Path(data))
    else:
        texts: list[Any] = [references] if _is_path(references) else list(references)  # type: ignore[arg-type]
        are_lines = not _is_path(references) and all(isinstance(text, str) for text in texts)
        gathering.add_references([texts] if are_lines else texts, source)
    if not isinstance(systems, Mapping):
        paths: Any = [systems] if _is_path(systems) else systems
        systems = {os.fspath(path): path for path in paths}
    for name, given in systems.items():
        gathering.add_system(name, given)

    comparisons, baseline = batch.comparisons(resources.threads), batch.baseline(baseline)
    scores = {name: comparison.scores(chosen, paired, baseline) for name, comparison in comparisons.items()}
    results = batch.results(scores, paired, baseline)
    if report:
        tested = scores if paired else {name: each.scores(chosen, "bs", baseline) for name, each in comparisons.items()}
        frequencies = gathering.cached.frequencies(Path(data)) if data else None
        page = Report(
            "Evaluation", results | {"baseline": baseline}, comparisons, tested, frequencies, (), batch.warnings
        )
        write_lines(Path(report), [page.html()])
    return results
