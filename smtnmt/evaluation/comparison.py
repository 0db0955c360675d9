"""Several systems' outputs on one test set, scored together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from smtnmt.evaluation import significance
from smtnmt.evaluation.metric_names import DEFAULT_METRICS, MetricName
from smtnmt.evaluation.metrics import References, Statistics, metric
from smtnmt.evaluation.results import Scores


@dataclass(frozen=True)
class Comparison:
    """The outputs of several systems and the references of one test set, detokenised and line for line."""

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
        """The first reference of each sentence."""
        return [lines[0] for lines in self.alternatives]

    def statistics(self, name: MetricName) -> Statistics:
        """A metric's counts by system and sentence, computed once."""
        if name not in self._statistics:
            formula = metric(name, self.language)
            self._statistics[name] = formula.statistics(list(self.outputs.values()), self.references, self.threads)
        return self._statistics[name]

    def scores(
        self,
        metrics: Sequence[MetricName] = DEFAULT_METRICS,
        test: significance.Test | None = None,
        baseline: str | None = None,
    ) -> dict[str, Scores]:
        """Each system's entry for `results.json`. A `test` adds intervals, and p-values if the baseline is here."""
        # The scores come first among the keys.
        entries = {system: cast("Scores", dict.fromkeys(metrics) | {"signatures": {}}) for system in self.outputs}
        sampling = {"bs": significance.SAMPLES["bs"], test: significance.SAMPLES[test]} if test else {}
        for name in metrics:
            formula, statistics = metric(name, self.language), self.statistics(name)
            # In the order of the sentences, as sacreBLEU sums: TER's lengths may be fractions.
            scores = formula.scores(statistics.cumsum(axis=1)[:, -1])
            signature = formula.signature(self.references, **sampling, seed=significance.SEED if test else None)
            for entry, score in zip(entries.values(), scores, strict=True):
                entry[name], entry["signatures"][name] = score, signature
            if test is None:
                continue
            resampled = significance.bootstrap(formula, statistics)
            for entry, samples in zip(entries.values(), resampled, strict=True):
                entry.setdefault("intervals", {})[name] = significance.interval(samples)
            if baseline in entries:
                row = list(entries).index(baseline)
                p_values = (
                    significance.bootstrap_p_values(resampled, scores, row)
                    if test == "bs"
                    else significance.randomisation_p_values(formula, statistics, scores, row)
                )
                for (system, entry), p_value in zip(entries.items(), p_values, strict=True):
                    if system != baseline:
                        entry.setdefault("p_values", {})[name] = p_value
        return entries
