"""Minimum error rate training (Och 2003) on a pool of n-best lists."""

from random import Random

from smtnmt import _core
from smtnmt.base.parallel import map_in_order

# A sweep over all features that gains less BLEU than this (on a scale to 1) ends a climb.
_LEAST_GAIN = 1e-4
_SPREADS = (0.02, 0.05, 0.15, 0.5)


def best_climb(
    pool: _core.Pool, weights: list[float], free: list[bool], bar: float, restarts: int, generator: Random, threads: int
) -> tuple[float, list[float]]:
    """Climbs from `weights` and from random points, and returns the best BLEU on the pool with its weights.

    Only the `free` weights move. A climb gives up once it is unlikely to reach the BLEU `bar`.
    """
    starts = [weights, *(_random_point(weights, free, generator) for _ in range(restarts))]
    return max(map_in_order(lambda start: _climb(pool, start, free, bar), starts, threads), key=lambda climb: climb[0])


def _random_point(weights: list[float], free: list[bool], generator: Random) -> list[float]:
    """A starting point around the weights, at a spread that is itself drawn at random."""
    spread = generator.choice(_SPREADS)
    # A fixed weight draws a number too, so a seed gives the same moves whichever weights are free.
    moved = [(weight, weight + generator.uniform(-spread, spread)) for weight in _normalised(weights, free)]
    return _normalised([new if is_free else old for (old, new), is_free in zip(moved, free, strict=True)], free)


def _normalised(weights: list[float], free: list[bool]) -> list[float]:
    """Scales the free weights to a sum of 1 in size, at the six digits that a `moses.ini` holds."""
    scale = sum(abs(weight) for weight, is_free in zip(weights, free, strict=True) if is_free) or 1
    return [float(f"{w / scale:.6g}") if is_free else w for w, is_free in zip(weights, free, strict=True)]


def _climb(pool: _core.Pool, start: list[float], free: list[bool], bar: float) -> tuple[float, list[float]]:
    """Coordinate ascent. Returns the BLEU that it reached on the pool, and where.

    Gains shrink from sweep to sweep, so a climb gives up when another like its last would leave it below `bar`.
    """
    search = _core.LineSearch(pool, start)
    weights = list(start)
    axes = {k: [float(k == other) for other in range(len(free))] for k, is_free in enumerate(free) if is_free}
    bleu, before = 0.0, -1.0
    while bleu - before > max(_LEAST_GAIN, bar - bleu):
        before = bleu
        for feature, axis in axes.items():
            step, bleu = search.best_step(axis)
            if step:
                search.move(axis, step)
                weights[feature] += step
    return bleu, _normalised(weights, free)
