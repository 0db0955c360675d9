"""A recipe's one system for every pair of a group of languages, on growing shares of the data."""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from smtnmt.corpus.parallel import count_lines
from smtnmt.engine import File, Output, Results, publish
from smtnmt.evaluation.results import StudyResults, StudyScores, SystemResults
from smtnmt.experiment.curves.group import Group
from smtnmt.experiment.curves.steps import FIGURES, AnalyseCurves
from smtnmt.experiment.curves.tables import format_join
from smtnmt.experiment.execution import Execution
from smtnmt.experiment.job import Job, files_of, step_figures
from smtnmt.experiment.summary import figures_of, read_json, summarise
from smtnmt.recipe.group_file import HELD_OUT
from smtnmt.recipe.names import HELD_OUT_FOLDER
from smtnmt.recipe.schema import Curves
from smtnmt.steps.report import REPORT, RESULTS


class Point(NamedTuple):
    """One point of a learning curve: a language pair, and a share of the training data."""

    source: str
    target: str
    percent: int

    @property
    def pair(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def name(self) -> str:
        return f"{self.pair}-{self.percent}"


def audit_group(group: Group, execution: Execution) -> Any:
    """Joins and cleans a group's text, and returns the reports of both under `join` and `cleaning`."""
    reports = {"join": group.given.join_report, "cleaning": group.cleaning_report}
    return read_json(reports, execution.build(reports.values()))


@dataclass(frozen=True)
class StudyJob(Job):
    """Trains a system for each point, going on past failures, and analyses the learning curves."""

    group: Group
    points: list[Point]
    curves: Curves

    def targets(self) -> list[Output]:
        return [*self._held_out().values(), *(output for point in self.points for output in self._outputs(point))]

    def execute(self, execution: Execution) -> StudyResults:
        self._start(execution)
        audit = audit_group(self.group, execution)
        execution.tell("", format_join(audit["join"], audit["cleaning"]), "", *self._notes(None, execution))
        results = execution.build(self.steps, keep_going=True)
        faults = {point: next(filter(None, map(results.failure, self._outputs(point))), None) for point in self.points}
        finished = [point for point, fault in faults.items() if not fault]
        self._publish(self._files(finished), results)
        first = self.group.languages[0]
        summary = StudyScores(
            **self._heading(),
            languages=self.group.languages,
            join=audit["join"],
            cleaning=audit["cleaning"],
            sets={name: {"lines": count_lines(results.path(texts[first]))} for name, texts in self.group.tests.items()},
            systems={point.name: self._summarise(point, results) for point in finished},
            failures={point.name: fault for point, fault in faults.items() if fault},
        )
        analysis = self._analysis(summary, results)
        built = execution.here([analysis])
        for name in RESULTS, FIGURES, REPORT:
            publish(built.path(analysis.output(name)), self.out / name)
        return cast("StudyResults", read_json(analysis.output(RESULTS), built))

    def _summarise(self, point: Point, results: Results) -> SystemResults:
        return cast("SystemResults", point._asdict() | summarise(self.systems[point.name], results))

    def _files(self, points: list[Point] | None = None) -> dict[str, Output]:
        chosen = self.points if points is None else points
        return self._held_out() | {path: file for point in chosen for path, file in self._files_of(point).items()}

    def _files_of(self, point: Point) -> dict[str, Output]:
        return files_of(point.name, self.systems[point.name], point.target, models=point.percent == 100)

    def _outputs(self, point: Point) -> list[Output]:
        return [*figures_of(self.systems[point.name]), *self._files_of(point).values()]

    def _held_out(self) -> dict[str, Output]:
        name, texts = next(iter(self.group.tests.items()))
        assert self.group.given.has_main_test or name == HELD_OUT
        return {f"{HELD_OUT_FOLDER}/{name}.{language}": text for language, text in texts.items()}

    def _analysis(self, summary: StudyScores, results: Results) -> AnalyseCurves:
        curves = self.curves
        return AnalyseCurves(
            label="analyse curves",
            results=summary,
            pairs=tuple(dict.fromkeys((point.source, point.target) for point in self.points)),
            percent=curves.percent,
            intelligibility={name: File(path) for name, path in curves.intelligibility.items()},
            without_source=curves.without_source,
            paper_areas=File(curves.paper_areas) if curves.paper_areas else None,
            paper_prints=curves.paper_prints,
            steps=step_figures(results),
        )
