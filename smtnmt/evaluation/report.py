"""`report.html`: one file that needs no network."""

from base64 import b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import jinja2
from matplotlib.figure import Figure

from smtnmt.evaluation import analysis
from smtnmt.evaluation.comparison import Comparison
from smtnmt.evaluation.figures import Line, line_chart, printable, render
from smtnmt.evaluation.metric_names import TITLES
from smtnmt.evaluation.metrics import metric
from smtnmt.evaluation.run_tables import expansion_rows, notes, path_rows, published_tests, stage_rows
from smtnmt.evaluation.words import copy_rate, count_words
from smtnmt.experiment.curves import tables

MOST_SENTENCES = 20_000  # Shown of one test set.
SMALLEST_FIRM_GROUP = 10  # Of words or sentences. The score of fewer is mostly chance.

_CURVES: dict[str, tuple[str, str, Callable[[Any], Any]]] = {
    "tuning_bleu": ("Tuning round", "BLEU on the tuning set, over tokens", lambda curve: (range(len(curve)), curve)),
    "validation_loss": ("Update", "Loss on the tuning set", lambda curve: tuple(zip(*curve, strict=True))),
}


@dataclass(frozen=True)
class Report:
    title: str
    results: Mapping[str, Any]  # In the form of `results.json`.
    comparisons: Mapping[str, Comparison] = field(default_factory=dict)  # By test set.
    tested: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # Their scores with intervals and p-values.
    frequencies: tuple[Mapping[str, int], Mapping[str, int]] | None = None  # Of source and target words in training.
    steps: Sequence[tuple[str, float, int]] = ()  # Label, seconds, bytes.
    warnings: Sequence[str] = ()
    figures: Mapping[str, Mapping[str, Figure]] = field(default_factory=dict)  # Of a study, by test set.

    def html(self) -> str:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("smtnmt.evaluation"),
            autoescape=True,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=jinja2.StrictUndefined,
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
        parts = self._study() if self.figures else self._systems()
        absent = dict.fromkeys(["analyses", "curves", "study"])
        template = environment.get_template("report.html")
        return printable(template.render(absent | parts, report=self, results=self.results))

    def _study(self) -> dict[str, Any]:
        tests = [
            {
                "name": test,
                "problems": found["problems"],
                "tables": tables.tables(found, self.results.get("paper", {})),
                "figures": {name: _embedded(figure) for name, figure in self.figures[test].items()},
            }
            for test, found in tables.by_test(self.results).items()
        ]
        return {"study": tests, "join": "join" in self.results and tables.join_rows(self.results["join"])}

    def _systems(self) -> dict[str, Any]:
        return {
            "titles": TITLES,
            "published": published_tests(self.results),
            "paper_note": " ".join(notes(self.results)),
            "further": [rows for table in (stage_rows, path_rows, expansion_rows) if (rows := table(self.results))],
            "analyses": [self._analyse(name, comparison) for name, comparison in self.comparisons.items()],
            "curves": self._curves(),
            "sentences": {
                "systems": list(map(printable, self.results["systems"])),
                "tests": [_sentences(name, each, self.results["systems"]) for name, each in self.comparisons.items()],
            },
            "smallest_group": SMALLEST_FIRM_GROUP,
        }

    def _analyse(self, name: str, comparison: Comparison) -> dict[str, Any]:
        references = (line for lines in comparison.alternatives for line in lines)
        frequencies = self.frequencies[1] if self.frequencies else count_words(references)
        place = "training" if self.frequencies else "the reference"
        accuracy = analysis.accuracy_by_frequency(comparison, frequencies)
        lengths = analysis.score_by_length(comparison, "bleu")
        charts = [
            self._breakdown_chart(accuracy, f"Frequency in {place}", "Word accuracy (F, %)", "words"),
            self._breakdown_chart(lengths, "Words in the reference", "BLEU", "sentences"),
        ]
        source, known = comparison.source, self.frequencies
        texts = [*comparison.outputs.items(), ("The reference", comparison.reference)]
        rates = [
            (system, copy_rate(text, source) if source else None, known and analysis.unknown_rate(text, known[1]))
            for system, text in texts
        ]
        unknown = analysis.unknown_rate(source, known[0]) if source and known else None
        return {"name": name, "charts": charts, "rates": rates if source or known else [], "unknown": unknown}

    def _breakdown_chart(self, found: analysis.Breakdown, across: str, up: str, unit: str) -> dict[str, Any]:
        ticks = [f"{group}\n({size:,})" for group, size in zip(found.groups, found.sizes, strict=True)]
        lines = {system: (ticks, found.scores.get(system, ())) for system in self.results["systems"]}
        small = [at for at, size in enumerate(found.sizes) if size < SMALLEST_FIRM_GROUP]
        return _chart(lines, f"{across} (number of {unit})", up, small) | {"numbers": found, "across": across}

    def _curves(self) -> list[dict[str, Any]]:
        charts = []
        for key, (across, up, line) in _CURVES.items():
            systems = self.results["systems"]
            if any(system.get(key) for system in systems.values()):
                lines = {name: line(system[key]) if system.get(key) else ((), ()) for name, system in systems.items()}
                charts.append(_chart(lines, across, up))
        return charts


def _embedded(figure: Figure) -> str:
    return b64encode(render(figure, "svg")).decode()


def _chart(lines: Mapping[str, Line], across: str, up: str, doubtful: Collection[int] = ()) -> dict[str, Any]:
    return {"svg": _embedded(line_chart(lines, across, up, doubtful)), "across": across, "up": up}


def _sentences(name: str, comparison: Comparison, systems: Collection[str]) -> dict[str, Any]:
    """One test set for sentences.js. `outputs` has an entry for each of `systems`: None where it lacks the set."""
    scores = map(metric("chrf").scores, comparison.statistics("chrf")[:, :MOST_SENTENCES])
    outputs = {
        system: {"lines": lines[:MOST_SENTENCES], "chrf": [round(score, 1) for score in each]}
        for (system, lines), each in zip(comparison.outputs.items(), scores, strict=True)
    }
    return {
        "name": printable(name),
        "total": len(comparison.references[0]),
        "source": comparison.source and comparison.source[:MOST_SENTENCES],
        "references": comparison.alternatives[:MOST_SENTENCES],
        "outputs": [outputs.get(system) for system in systems],
    }
