"""The test sets and outputs of one evaluation, in which a fault in one output costs only its own score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from smtnmt.base.errors import CorpusError, SmtnmtError
from smtnmt.base.progress import tell
from smtnmt.corpus.test_sets import line_up_references
from smtnmt.evaluation import sanity_checks
from smtnmt.evaluation.comparison import Comparison
from smtnmt.evaluation.metric_names import MetricName
from smtnmt.evaluation.results import EvalResults, Scores, SystemResults
from smtnmt.formats.segments import Version


@dataclass(frozen=True)
class TestSet(Comparison):
    """A comparison to which outputs are still being added."""

    outputs: dict[str, Sequence[str]]
    pattern: Version = field(kw_only=True)  # The first reference, with which everything is lined up.


class Batch:
    """Collects test sets and each system's outputs, with the warnings and errors that they give."""

    def __init__(self, metrics: Sequence[MetricName], threads: int, quiet: bool) -> None:
        self.tests: dict[str, TestSet] = {}
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self._systems: dict[str, None] = {}
        self._metrics = metrics
        self._threads = threads
        self.quiet = quiet

    def add_test(
        self, name: str, references: Sequence[Sequence[Version]], source: Version | None, language: str
    ) -> None:
        """Adds a test set. `references` has, for each file, the translations that it holds."""
        pattern = references[0][0]
        if not pattern.lines:
            raise CorpusError(f"{pattern.name} has no lines. Give a reference with one sentence a line.")
        texts, original = line_up_references(references), source.lined_up(pattern) if source else None
        self.tests[name] = TestSet({}, texts, original, self._threads, language, pattern=pattern)
        self.warn(pattern.name, sanity_checks.about_tokenising(pattern.lines, language, self._metrics))
        for version in (version for file in references for version in file):
            self.warn(version.name, sanity_checks.about_text(version.lines))

    def add_output(self, system: str, test_name: str, output: Version) -> None:
        """Adds a system's translation of a test set that is already here."""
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

    def comparisons(self) -> Mapping[str, Comparison]:
        """The test sets that have outputs. Raises if none has."""
        tests = {name: test for name, test in self.tests.items() if test.outputs}
        if not tests:
            raise CorpusError("\n".join(self.errors) or "There is no output to score. Name at least one.")
        for error in self.errors:
            self._tell(f"Error: {error}")
        return tests

    def baseline(self, chosen: str | None) -> str:
        """The name of the system that the others are tested against: the chosen one, or else the first."""
        if chosen is not None and chosen not in self._systems:
            raise SmtnmtError(
                f"The baseline {chosen} is none of the systems. Choose among: {', '.join(self._systems)}."
            )
        return chosen or next(iter(self._systems))

    def results(self, scores: Mapping[str, Mapping[str, Scores]], baseline: str | None) -> EvalResults:
        """What `evaluate` returns, from the scores by test set and system. Only a paired test has a `baseline`."""
        systems: dict[str, SystemResults] = {
            system: {"scores": found}
            for system in self._systems
            if (found := {name: entries[system] for name, entries in scores.items() if system in entries})
        }
        sets = {name: {"lines": len(self.tests[name].pattern.lines)} for name in scores}
        if baseline is None:
            return EvalResults(systems=systems, sets=sets, warnings=self.warnings, errors=self.errors)
        return EvalResults(systems=systems, sets=sets, baseline=baseline, warnings=self.warnings, errors=self.errors)

    def _tell(self, message: str) -> None:
        if not self.quiet:
            tell(message)
