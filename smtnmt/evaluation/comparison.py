"""Several systems' outputs on one test set, scored together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from smtnmt.evaluation import significance
from smtnmt.evaluation.metric_names import DEFAULT_METRICS
from smtnmt.evaluation.metrics import References, Statistics, metric


@dataclass(frozen=True)
class Comparison:
    """All texts are detokenised, and of one length."""

    outputs: Mapping[str, Sequence[str]]
    references: References
    source: Sequence[str] | None = None
    threads: int = 1
    language: str = ""  # Of the references. It chooses BLEU's tokeniser.
    _statistics: dict[str, Statistics] = field(default_factory=dict)

    @property
    def alternatives(self) -> list[list[str]]:
        """Each sentence's references."""
        return [[line for line in lines if line is not None] for lines in zip(*self.references, strict=True)]

    @property
    def reference(self) -> list[str]:
        """The first that each sentence has."""
        return [lines[0] for lines in self.alternatives]

    def statistics(self, name: str) -> Statistics:
        if name not in self._statistics:
            formula = metric(name, self.language)
            self._statistics[name] = formula.statistics(list(self.outputs.values()), self.references, self.threads)
        return self._statistics[name]

    def scores(
        self,
        metrics: Sequence[str] = DEFAULT_METRICS,
        test: significance.Test | None = None,
        baseline: str | None = None,
    ) -> dict[str, dict[str, Any]]:
        """Each system's entry for `results.json`. A `test` adds intervals, and p-values if the baseline is here."""
        entries: dict[str, dict[str, Any]] = {system: dict.fromkeys(metrics) for system in self.outputs}

        def record(section: str, name: str, values: Sequence[object], but: str | None = None) -> None:
            for (system, entry), value in zip(entries.items(), values, strict=True):
                if system != but:
                    entry.setdefault(section, {})[name] = value

        sampling = {"bs": significance.SAMPLES["bs"], test: significance.SAMPLES[test]} if test else {}
        for name in metrics:
            formula, statistics = metric(name, self.language), self.statistics(name)
            # In the order of the sentences, as sacreBLEU sums: TER's lengths may be fractions.
            scores = formula.scores(statistics.cumsum(axis=1)[:, -1])
            for entry, score in zip(entries.values(), scores, strict=True):
                entry[name] = score
            signature = formula.signature(self.references, **sampling, seed=significance.SEED if test else None)
            record("signatures", name, [signature] * len(scores))
            if test is None:
                continue
            resampled = significance.bootstrap(formula, statistics)
            record("intervals", name, list(map(significance.interval, resampled)))
            if baseline in entries:
                row = list(entries).index(baseline)
                p_values = (
                    significance.bootstrap_p_values(resampled, scores, row)
                    if test == "bs"
                    else significance.randomisation_p_values(formula, statistics, scores, row)
                )
                record("p_values", name, p_values, but=baseline)
        return entries
