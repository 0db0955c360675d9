"""A recipe's one system for every pair of a group of languages, on growing shares of the data."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from smtnmt.corpus.parallel import count_lines
from smtnmt.engine import File, Output, Results, publish
from smtnmt.experiment.curves.group import Group
from smtnmt.experiment.curves.report import FIGURES, RESULTS, AnalyseCurves
from smtnmt.experiment.curves.tables import format_curves, format_join
from smtnmt.experiment.execution import Execution
from smtnmt.experiment.job import Job, files_of, step_figures
from smtnmt.experiment.summary import figures_of, summarise
from smtnmt.recipe.group_file import HELD_OUT
from smtnmt.recipe.names import HELD_OUT_FOLDER
from smtnmt.recipe.schema import Curves
from smtnmt.steps.report import REPORT


class Point(NamedTuple):
    source: str
    target: str
    percent: int

    @property
    def pair(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def name(self) -> str:
        return f"{self.pair}-{self.percent}"


def audit_group(group: Group, execution: Execution) -> dict[str, Any]:
    reports = {"join": group.given.join_report, "cleaning": group.cleaning_report}
    built = execution.build(reports.values())
    return {name: json.loads(built.path(report).read_bytes()) for name, report in reports.items()}


@dataclass(frozen=True)
class StudyJob(Job):
    group: Group
    points: list[Point]
    curves: Curves

    def targets(self) -> list[Output]:
        return [*self._held_out().values(), *(output for point in self.points for output in self._outputs(point))]

    def execute(self, execution: Execution) -> dict[str, Any]:
        self._start(execution)
        audit = audit_group(self.group, execution)
        execution.tell("", format_join(audit["join"], audit["cleaning"]), "", *self._notes(None, execution))
        results = execution.build(self.steps, keep_going=True)
        faults = {point: next(filter(None, map(results.failure, self._outputs(point))), None) for point in self.points}
        finished = [point for point, fault in faults.items() if not fault]
        self._publish(self._files(finished), results)
        summary = self._heading() | {
            "languages": self.group.languages,
            **audit,
            "sets": {name: {"lines": count_lines(results.path(text))} for name, text in self._test_texts().items()},
            "systems": {
                point.name: point._asdict() | summarise(self.systems[point.name], results) for point in finished
            },
            "failures": {point.name: fault for point, fault in faults.items() if fault},
        }
        analysis = self._analysis(summary, results)
        folder = execution.here([analysis]).path(analysis.output())
        for name in RESULTS, FIGURES, REPORT:
            publish(folder / name, self.out / name)
        return dict(json.loads((folder / RESULTS).read_bytes()))

    def format(self, results: Mapping[str, Any]) -> str:
        return format_curves(results)

    def _files(self, points: list[Point] | None = None) -> dict[str, Output]:
        chosen = self.points if points is None else points
        return self._held_out() | {path: file for point in chosen for path, file in self._files_of(point).items()}

    def _files_of(self, point: Point) -> dict[str, Output]:
        return files_of(point.name, self.systems[point.name], point.target, models=point.percent == 100)

    def _outputs(self, point: Point) -> list[Output]:
        return [*figures_of(self.systems[point.name]), *self._files_of(point).values()]

    def _test_texts(self) -> dict[str, Output]:
        return {name: texts[self.group.languages[0]] for name, texts in self.group.tests.items()}

    def _held_out(self) -> dict[str, Output]:
        name, texts = next(iter(self.group.tests.items()))
        assert self.group.given.has_main_test or name == HELD_OUT
        return {f"{HELD_OUT_FOLDER}/{name}.{language}": text for language, text in texts.items()}

    def _analysis(self, summary: Mapping[str, Any], results: Results) -> AnalyseCurves:
        curves = self.curves
        return AnalyseCurves(
            label="analyse curves",
            results=json.dumps(summary),
            pairs=tuple(dict.fromkeys((point.source, point.target) for point in self.points)),
            percent=curves.percent,
            tests=tuple(self.group.tests),
            intelligibility={name: File(path) for name, path in curves.intelligibility.items()},
            without_source=curves.without_source,
            paper_areas=File(curves.paper_areas) if curves.paper_areas else None,
            paper_prints=curves.paper_prints,
            steps=json.dumps(step_figures(results)),
        )
