"""The steps that write a run's report."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.files import read_blocks, read_lines, write_lines
from smtnmt.engine import Context, Input, Step
from smtnmt.evaluation.words import count_words
from smtnmt.steps.data import Parallel

REPORT = "report.html"


@dataclass(frozen=True, kw_only=True, eq=False)
class CountWords(Step):
    version = 2

    texts: tuple[Input, ...]
    held_out: tuple[Input, ...]  # Sentences that were drawn from those texts.

    def memory(self, input_bytes: int) -> int:
        return (256 << 20) + input_bytes

    def run(self, context: Context) -> None:
        counts, unseen = (
            count_words(block for text in texts for block in read_blocks(context.path(text)))
            for texts in (self.texts, self.held_out)
        )
        (context.out / "counts.json").write_text(json.dumps(counts - unseen))


def read_frequencies(source: Path, target: Path) -> tuple[dict[str, int], dict[str, int]]:
    return json.loads(source.read_bytes()), json.loads(target.read_bytes())


@dataclass(frozen=True, kw_only=True, eq=False)
class WriteReport(Step):
    version = 2
    libraries = ("smtnmt", "sacrebleu", "matplotlib")
    threaded = True

    title: str
    results: str  # JSON, whose `target` chooses BLEU's tokeniser.
    baseline: str
    tests: Mapping[str, Parallel]
    translations: Mapping[str, Mapping[str, Input]]  # By test set and system.
    frequencies: tuple[Input, Input]
    steps: tuple[tuple[str, float, int], ...]
    warnings: tuple[str, ...]

    def memory(self, input_bytes: int) -> int:
        return (512 << 20) + 20 * input_bytes

    def run(self, context: Context) -> None:
        from smtnmt.evaluation.comparison import Comparison
        from smtnmt.evaluation.report import Report

        def lines(text: Input) -> list[str]:
            return list(read_lines(context.path(text)))

        results = json.loads(self.results)
        comparisons = {
            name: Comparison(
                {system: lines(text) for system, text in self.translations[name].items()},
                [lines(pair.target)],
                lines(pair.source),
                context.resources.threads,
                results["target"],
            )
            for name, pair in self.tests.items()
        }
        report = Report(
            self.title,
            results | {"baseline": self.baseline},
            comparisons,
            {name: comparison.scores(test="bs", baseline=self.baseline) for name, comparison in comparisons.items()},
            read_frequencies(*map(context.path, self.frequencies)),
            self.steps,
            self.warnings,
        )
        write_lines(context.out / REPORT, [report.html()])
