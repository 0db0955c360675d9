"""The step that analyses a study's learning curves."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from smtnmt.base.files import write_lines
from smtnmt.engine import Context, Input, Step
from smtnmt.experiment.curves.analysis import analyse, correlations
from smtnmt.formats.pair_table import read_values
from smtnmt.steps.report import REPORT

RESULTS, FIGURES = "results.json", "figures"


@dataclass(frozen=True, kw_only=True, eq=False)
class AnalyseCurves(Step):
    """Writes the whole `results.json`, the figures and the report."""

    version = 2
    libraries = ("smtnmt", "scipy", "matplotlib")

    results: str  # JSON, with each system's `source`, `target` and `percent`.
    pairs: tuple[tuple[str, str], ...]
    percent: tuple[int, ...]
    tests: tuple[str, ...]  # The main one first.
    intelligibility: Mapping[str, Input]
    without_source: str | None
    paper_areas: Input | None
    paper_prints: Mapping[str, str]
    steps: str  # JSON, as a `Report` takes them.

    def run(self, context: Context) -> None:
        from smtnmt.evaluation.figures import printable
        from smtnmt.evaluation.report import Report
        from smtnmt.experiment.curves.figures import figures, save_figures
        from smtnmt.experiment.curves.tables import failure_notes

        results = json.loads(self.results)
        tables = {name: read_values(context.path(file)) for name, file in self.intelligibility.items()}
        analyses = {
            test: analyse(self._scores(results, test), tables, self.without_source, self.percent) for test in self.tests
        }
        drawn = {test: figures(analysis, tables) for test, analysis in analyses.items()}
        (context.out / FIGURES).mkdir()
        for test, each in drawn.items():
            save_figures(each, context.out / FIGURES / test)
        results |= {"test": self.tests[0], **analyses.pop(self.tests[0]), "further_tests": analyses}
        published = read_values(context.path(self.paper_areas)) if self.paper_areas else {}
        if published.keys() & self.pairs:  # A study of other languages has nothing to compare with them.
            computed = correlations(published, tables, self.without_source)
            results["paper"] = {"correlations": computed, "printed": self.paper_prints}
        write_lines(context.out / RESULTS, [printable(json.dumps(results, indent=1, ensure_ascii=False))])
        title = f"{results['recipe']}, size {results['size']}"
        report = Report(title, results, steps=json.loads(self.steps), warnings=failure_notes(results), figures=drawn)
        write_lines(context.out / REPORT, [report.html()])

    def _scores(self, results: Mapping[str, Any], test: str) -> Any:
        table: dict[tuple[str, str], dict[int, float]] = {pair: {} for pair in self.pairs}
        for system in results["systems"].values():
            table[system["source"], system["target"]][system["percent"]] = system["scores"][test]["bleu"]
        return table
