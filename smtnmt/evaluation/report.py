"""`report.html`: one file that needs no network."""

from base64 import b64encode
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import jinja2
from matplotlib.figure import Figure

from smtnmt.evaluation import analysis
from smtnmt.evaluation.comparison import Comparison
from smtnmt.evaluation.figures import Line, line_chart, printable, render
from smtnmt.evaluation.metric_names import TITLES
from smtnmt.evaluation.metrics import metric
from smtnmt.evaluation.results import EvalResults, PairResults, Scores, SystemResults
from smtnmt.evaluation.run_tables import expansion_rows, notes, path_rows, published_tests, stage_rows
from smtnmt.evaluation.words import copy_rate, count_words

MOST_SENTENCES = 20_000  # Shown of one test set.
SMALLEST_FIRM_GROUP = 10  # Of words or sentences. The score of fewer is mostly chance.

type StepFigures = tuple[str, float, int]
"""A step's label, seconds and peak memory in bytes."""


def render_page(title: str, warnings: Sequence[str], steps: Sequence[StepFigures], **sections: object) -> str:
    """Fills in templates/report.html. It leaves out those of `analyses`, `curves` and `study` that are not given."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("smtnmt.evaluation"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    sections = dict.fromkeys(["analyses", "curves", "study"]) | sections
    template = environment.get_template("report.html")
    return printable(template.render(sections, title=title, warnings=warnings, steps=steps))


@dataclass(frozen=True)
class Report:
    """The page that compares systems, of `smtnmt run` and `smtnmt eval`."""

    results: PairResults | EvalResults
    baseline: str
    comparisons: Mapping[str, Comparison]  # By test set.
    tested: Mapping[str, Mapping[str, Scores]]  # By test set and system, with intervals and p-values.
    frequencies: tuple[Mapping[str, int], Mapping[str, int]] | None  # Of source and target words in training.

    def html(self, title: str, warnings: Sequence[str], steps: Sequence[StepFigures] = ()) -> str:
        systems = self.results["systems"]
        run = self.results if "recipe" in self.results else None
        sections = {
            "titles": TITLES,
            "published": published_tests(run) if run else [],
            "paper_note": " ".join(notes(run)) if run else "",
            "further": [rows for table in (stage_rows, path_rows, expansion_rows) if run and (rows := table(run))],
            "analyses": [self._analyse(name, comparison) for name, comparison in self.comparisons.items()],
            "curves": _training_charts(systems),
            "sentences": {
                "systems": list(map(printable, systems)),
                "tests": [_sentences(name, comparison, systems) for name, comparison in self.comparisons.items()],
            },
            "smallest_group": SMALLEST_FIRM_GROUP,
        }
        return render_page(title, warnings, steps, report=self, results=self.results, **sections)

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


def _training_charts(systems: Mapping[str, SystemResults]) -> list[dict[str, Any]]:
    """How the phrase-based systems' tuning and the neural systems' training went."""
    rounds = {name: list(enumerate(system.get("tuning_bleu", ()))) for name, system in systems.items()}
    losses = {name: system.get("validation_loss", ()) for name, system in systems.items()}
    charts = (
        (rounds, "Tuning round", "BLEU on the tuning set, over tokens"),
        (losses, "Update", "Loss on the tuning set"),
    )
    return [
        _chart({name: ([x for x, _ in each], [y for _, y in each]) for name, each in points.items()}, across, up)
        for points, across, up in charts
        if any(points.values())
    ]


def embedded(figure: Figure) -> str:
    """The figure as SVG in base64, for a data URL."""
    return b64encode(render(figure, "svg")).decode()


def _chart(lines: Mapping[str, Line], across: str, up: str, doubtful: Collection[int] = ()) -> dict[str, Any]:
    return {"svg": embedded(line_chart(lines, across, up, doubtful)), "across": across, "up": up}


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
