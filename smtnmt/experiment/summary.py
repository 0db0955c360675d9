"""A system's entry in `results.json`."""

import json
import statistics
from collections.abc import Mapping
from typing import Any

from smtnmt.engine import Output, Results
from smtnmt.evaluation.metric_names import DEFAULT_METRICS
from smtnmt.experiment.graph.system import System


def figures_of(by_seed: Mapping[int, System]) -> list[Output]:
    """The files that `summarise` reads."""
    outputs: list[Output] = []
    for seed, system in by_seed.items():
        for value in *system.scores.values(), *system.details.values():
            outputs += value.values() if isinstance(value, Mapping) else [value]
        outputs += [output for stage in system.stages.values() for output in figures_of({seed: stage})]
    return outputs


def _load(outputs: Mapping[str, Any], results: Results) -> dict[str, Any]:
    return {
        name: json.loads(results.path(value).read_bytes()) if isinstance(value, Output) else _load(value, results)
        for name, value in outputs.items()
    }


def summarise(by_seed: Mapping[int, System], results: Results) -> dict[str, Any]:
    """With several seeds the scores are their means, and all else is the first seed's."""
    entries = {seed: {"scores": _load(system.scores, results)} for seed, system in by_seed.items()}
    first = next(iter(by_seed))
    summary = entries[first] | _load(by_seed[first].details, results)
    if by_seed[first].trained_on_dev:
        summary["trained_on_dev"] = True
    for stage in by_seed[first].stages:
        staged = {seed: system.stages[stage] for seed, system in by_seed.items()}
        summary.setdefault("stages", {})[stage] = summarise(staged, results)
    if len(by_seed) == 1:
        return summary
    scores = {}
    for test, entry in summary["scores"].items():
        values = {metric: [run["scores"][test][metric] for run in entries.values()] for metric in DEFAULT_METRICS}
        spread = {metric: statistics.stdev(each) for metric, each in values.items()}
        scores[test] = entry | {metric: statistics.mean(each) for metric, each in values.items()} | {"spread": spread}
    return summary | {"scores": scores, "seeds": {str(seed): entry for seed, entry in entries.items()}}
