"""Bootstrap intervals and paired tests (Koehn 2004; Riezler and Maxwell 2005), on sacreBLEU's random samples.

A sample is a row of weights on the sentences, so one matrix product scores all systems on many samples.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from smtnmt.evaluation.metrics import Metric, Statistics

Test = Literal["bs", "ar"]
SEED = 12345
SAMPLES = {"bs": 1000, "ar": 10_000}

_WEIGHTS_AT_ONCE = 1 << 21
type _Scores = NDArray[np.float64]


def _weighted_sums(statistics: Statistics, samples: int, draw: Callable[[int], NDArray[np.generic]]) -> Statistics:
    """The summed statistics of each system on each sample. `draw` gives the weights of so many more samples."""
    systems, sentences, width = statistics.shape
    columns = statistics.transpose(1, 0, 2).reshape(sentences, -1)
    # NumPy draws bits 32 at a time, so only such blocks continue one stream.
    block = 32 * max(1, _WEIGHTS_AT_ONCE // 32 // sentences)
    sums = [draw(min(block, samples - start)).astype(float) @ columns for start in range(0, samples, block)]
    return np.concatenate(sums).reshape(samples, systems, width).transpose(1, 0, 2)


def bootstrap(metric: Metric, statistics: Statistics) -> _Scores:
    """Each system's scores on the same resampled test sets."""
    generator, sentences = np.random.default_rng(SEED), statistics.shape[1]

    def draw(count: int) -> NDArray[np.generic]:
        picks = generator.choice(sentences, size=(count, sentences))
        return np.array([np.bincount(row, minlength=sentences) for row in picks])

    return np.array([metric.scores(sums) for sums in _weighted_sums(statistics, SAMPLES["bs"], draw)])


def interval(scores: _Scores) -> dict[str, float]:
    """The mean of resampled scores, and the range of the middle 95%."""
    ordered, tail = np.sort(scores), len(scores) // 40
    return {"mean": float(ordered.mean()), "low": float(ordered[tail]), "high": float(ordered[-tail - 1])}


def _p_value(by_chance: _Scores, observed: float) -> float:
    # Ties count as chance. sacreBLEU leaves them out, and so finds that a system differs from itself.
    return (int((by_chance >= abs(observed)).sum()) + 1) / (len(by_chance) + 1)


def bootstrap_p_values(resampled: _Scores, scores: list[float], baseline: int) -> list[float]:
    """The paired bootstrap's p-value for each system's difference from the one in row `baseline`."""
    gaps = np.abs(resampled - resampled[baseline])
    return [_p_value(gap - gap.mean(), score - scores[baseline]) for gap, score in zip(gaps, scores, strict=True)]


def randomisation_p_values(metric: Metric, statistics: Statistics, scores: list[float], baseline: int) -> list[float]:
    """The p-values of approximate randomisation, whose trials swap random sentences with the baseline's."""
    generator, sentences = np.random.default_rng(SEED), statistics.shape[1]
    moved = _weighted_sums(
        statistics[baseline] - statistics,
        SAMPLES["ar"],
        lambda count: generator.integers(2, size=(count, sentences), dtype=bool),
    )
    totals = statistics.sum(axis=1)
    return [
        _p_value(
            np.abs(np.subtract(metric.scores(total + swapped), metric.scores(totals[baseline] - swapped))),
            score - scores[baseline],
        )
        for total, swapped, score in zip(totals, moved, scores, strict=True)
    ]
