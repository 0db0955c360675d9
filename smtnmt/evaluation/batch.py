"""Systems × test sets, in which a fault in one output costs only its own score."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from smtnmt.base.errors import CorpusError, SmtnmtError
from smtnmt.corpus.test_sets import line_up_references
from smtnmt.evaluation import sanity_checks
from smtnmt.evaluation.comparison import Comparison
from smtnmt.evaluation.metrics import References
from smtnmt.evaluation.significance import Test
from smtnmt.formats.segments import Version


@dataclass(frozen=True)
class TestSet:
    pattern: Version  # The first reference, with which everything is lined up.
    references: References
    source: Sequence[str] | None
    language: str
    outputs: dict[str, Sequence[str]] = field(default_factory=dict)


class Batch:
    def __init__(self, metrics: Sequence[str], tell: Callable[[str], None]) -> None:
        self.tests: dict[str, TestSet] = {}
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self._systems: dict[str, None] = {}
        self._metrics = metrics
        self._tell = tell

    def add_test(
        self, name: str, references: Sequence[Sequence[Version]], source: Version | None, language: str
    ) -> None:
        """`references` has the versions of each file."""
        pattern = references[0][0]
        if not pattern.lines:
            raise CorpusError(f"{pattern.name} has no lines. Give a reference with one sentence a line.")
        self.tests[name] = TestSet(
            pattern, line_up_references(references), source.lined_up(pattern) if source else None, language
        )
        self.warn(pattern.name, sanity_checks.about_tokenising(pattern.lines, language, self._metrics))
        for version in (version for file in references for version in file):
            self.warn(version.name, sanity_checks.about_text(version.lines))

    def add_output(self, system: str, test_name: str, output: Version) -> None:
        test = self.tests[test_name]
        self._systems[system] = None
        test.outputs[system] = lines = output.lined_up(test.pattern)
        self.warn(output.name, sanity_checks.about_text(lines))
        if test.source:
            self.warn(output.name, sanity_checks.about_copying(lines, test.source, test.pattern.lines))

    @contextmanager
    def attempt(self, system: str) -> Iterator[None]:
        """Notes a fault in reading or making a system's output, and goes on."""
        known = len(self._systems)
        try:
            yield
        except SmtnmtError as error:
            self.errors.append(str(error))
            if len(self._systems) == known:
                self._systems[system] = None  # It keeps its place, so that no other becomes the baseline unasked.

    def warn(self, name: str, messages: Iterable[str]) -> None:
        for message in messages:
            self.warnings.append(f"{name}: {message}")
            self._tell(f"Warning: {self.warnings[-1]}")

    def comparisons(self, threads: int) -> dict[str, Comparison]:
        """Of the test sets that have outputs. Raises if none has."""
        tests = {name: test for name, test in self.tests.items() if test.outputs}
        if not tests:
            raise CorpusError("\n".join(self.errors) or "There is no output to score. Name at least one.")
        for error in self.errors:
            self._tell(f"Error: {error}")
        return {
            name: Comparison(test.outputs, test.references, test.source, threads, test.language)
            for name, test in tests.items()
        }

    def baseline(self, chosen: str | None) -> str:
        if chosen is not None and chosen not in self._systems:
            raise SmtnmtError(
                f"The baseline {chosen} is none of the systems. Choose among: {', '.join(self._systems)}."
            )
        return chosen or next(iter(self._systems))

    def results(self, scores: Mapping[str, Mapping[str, Any]], test: Test | None, baseline: str) -> dict[str, Any]:
        """The form of `results.json`, from scores by test set and system."""
        systems = {
            system: {"scores": found}
            for system in self._systems
            if (found := {name: entries[system] for name, entries in scores.items() if system in entries})
        }
        paired = {"baseline": baseline} if test else {}
        sets = {name: {"lines": len(self.tests[name].pattern.lines)} for name in scores}
        return {"systems": systems, "sets": sets, **paired, "warnings": self.warnings, "errors": self.errors}
