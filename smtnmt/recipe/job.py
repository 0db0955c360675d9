"""Running one recipe's steps, and writing its folder of results."""

import json
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from smtnmt.base.files import write_lines
from smtnmt.base.machine import Resources
from smtnmt.corpus.audit import findings
from smtnmt.engine import (
    Output,
    PlannedStep,
    Reporter,
    Results,
    Store,
    plan,
    publish,
    run_steps,
    stderr_reporter,
    withdraw,
)
from smtnmt.engine.step import in_order, upstream
from smtnmt.evaluation.table import format_audit
from smtnmt.recipe.forecast import forecast
from smtnmt.recipe.names import HELD_OUT_FOLDER
from smtnmt.recipe.schema import Paper
from smtnmt.recipe.summary import figures_of, summarise
from smtnmt.recipe.sweeps import Variant
from smtnmt.systems.compose import COPY, System
from smtnmt.systems.data import Data
from smtnmt.systems.reporting import REPORT, WriteReport, word_frequencies
from smtnmt.systems.sources import ReadFiles

RESULTS_FORMAT = 1


@dataclass(frozen=True)
class Job:
    """One recipe, checked and expanded into steps."""

    name: str
    size: str
    out: Path
    data: Data
    systems: Mapping[str, Mapping[int, System]]  # By name and seed.
    variants: Mapping[str, Variant]  # Of all but `copy`.
    paper: Paper | None

    def plan(self, store: Store, resources: Resources) -> list[PlannedStep]:
        for step in self._local_reads():
            if not plan([step], store)[0].cached:
                with resources.workspace() as folder:
                    step.check(folder)
        return plan(self._targets(), store)

    def notes(self, words: int | None, resources: Resources) -> list[str]:
        """What to know before training."""
        wanting = [
            name
            for name, each in self.variants.items()
            if each.options.translator == "neural" and each.options.neural.back_translation
        ]
        skipped = [f"There is no monolingual text, so back-translation is skipped for {', '.join(wanting)}."]
        long = forecast(in_order(self._targets()), words, resources.threads, self.size)
        return skipped + long if wanting and not self.data.given.mono else long

    def execute(self, store: Store, resources: Resources, quiet: bool = False) -> dict[str, Any]:
        reporter = Reporter if quiet else stderr_reporter
        self.out.mkdir(parents=True, exist_ok=True)
        run_steps(self._local_reads(), store, resources)  # In silence, so that a faulty file gives one message.
        audited = run_steps(self._audits(), store, resources, reporter())
        words = None
        for text in dict.fromkeys(audited.path(audit).read_bytes() for audit in self._audits() if not quiet):
            audit = json.loads(text)
            print("", format_audit(audit), "", *findings(audit), sep="\n", file=sys.stderr)
            words = sum(corpus["tokens"][-1] for corpus in audit["corpora"].values())
        for note in [] if quiet else self.notes(words, resources):
            print(note, file=sys.stderr)
        results = run_steps(self._targets(), store, resources, reporter())
        files = {self.out / name: output for name, output in self._files().items()}
        for destination, output in files.items():
            publish(results.path(output), destination)
        for name in [*self.systems, HELD_OUT_FOLDER]:  # Other systems' folders may be from a run with --only.
            withdraw(self.out / name, files)
        summary = self._summary(results)
        with resources.workspace() as folder:
            write_lines(draft := folder / "results.json", [json.dumps(summary, indent=1, ensure_ascii=False)])
            if not (self.out / draft.name).is_file() or (self.out / draft.name).read_bytes() != draft.read_bytes():
                publish(draft, self.out / draft.name)
        report = self._report(summary, results)
        publish(run_steps([report], store, resources).path(report), self.out / REPORT)
        return summary

    def _trainings(self) -> list[System]:
        return [system for by_seed in self.systems.values() for system in by_seed.values()]

    @cached_property
    def _frequencies(self) -> tuple[Output, Output]:
        return word_frequencies(self.data.given, self.data.drawn)

    def _report(self, summary: dict[str, Any], results: Results) -> Output:
        firsts = {name: next(iter(by_seed.values())) for name, by_seed in self.systems.items()}
        steps = sorted(results.steps, key=lambda step: step.label)
        return WriteReport(
            label="write report",
            title=f"{self.name}: {self.data.given.source} → {self.data.given.target}, size {self.size}",
            results=json.dumps(summary),
            baseline=next((name for name in firsts if name != COPY), COPY),
            tests=self.data.scored,
            translations={
                test: {name: system.translations[test] for name, system in firsts.items()} for test in self.data.scored
            },
            frequencies=self._frequencies,
            steps=tuple((step.label, step.seconds, step.peak_memory) for step in steps),
            warnings=tuple(f"{step.label}: {warning}" for step in steps for warning in step.warnings),
        ).output(REPORT)

    def _local_reads(self) -> list[ReadFiles]:
        return [step for step in in_order(self._targets()) if isinstance(step, ReadFiles) and not upstream(step)]

    def _audits(self) -> list[Output]:
        return [system.details["audit"] for system in self._trainings() if system.details]

    def _targets(self) -> list[Output]:
        figures = [output for system in self._trainings() for output in figures_of(system)]
        return [*figures, *self._frequencies, *self._files().values()]

    def _files(self) -> dict[str, Output]:
        given = self.data.given
        files: dict[str, Output] = {}
        for name, by_seed in self.systems.items():
            for number, (seed, system) in enumerate(by_seed.items()):
                files |= _files_of(system, f"{name}/seed-{seed}" if number else name, given.target)
        for test, pair in self.data.scored.items():
            if test not in given.tests:
                files[f"{HELD_OUT_FOLDER}/{test}.{given.source}"] = pair.source
                files[f"{HELD_OUT_FOLDER}/{test}.{given.target}"] = pair.target
        return files

    def _summary(self, results: Results) -> dict[str, Any]:
        given = self.data.given
        summary: dict[str, Any] = {
            "format": RESULTS_FORMAT,
            "recipe": self.name,
            "size": self.size,
            "source": given.source,
            "target": given.target,
        }
        if len(seeds := max(self.systems.values(), key=len)) > 1:
            summary["seeds"] = list(seeds)
        summary["systems"] = {name: summarise(by_seed, results) for name, by_seed in self.systems.items()}
        for name, variant in self.variants.items():
            summary["systems"][name] |= {"settings": variant.settings} if variant.settings else {}
        if self.paper:
            summary["paper"] = self.paper.model_dump(mode="json") | {"same_data": given.name == self.paper.data}
        return summary


def _files_of(system: System, folder: str, language: str) -> dict[str, Output]:
    files = {f"{folder}/{test}.{language}": text for test, text in system.translations.items()}
    files |= {f"{folder}/model": system.model} if system.model else {}
    for name, stage in system.stages.items():
        files |= _files_of(stage, f"{folder}/{name}", language)
    return files
