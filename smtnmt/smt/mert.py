"""Minimum error rate training (Och 2003)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from smtnmt import _core
from smtnmt.base.errors import TrainingError
from smtnmt.base.parallel import map_in_order
from smtnmt.base.progress import Progress, silent
from smtnmt.smt.decoder import Decoder, PhraseModel
from smtnmt.smt.options import TuningOptions

# A sweep over all features that gains less BLEU than this (on a scale to 1) ends a climb.
_LEAST_GAIN = 1e-4
_SPREADS = (0.02, 0.05, 0.15, 0.5)
# Tuning ends when this many rounds in a row expect to gain less than this (on a scale to 100).
_PATIENCE, _LEAST_ROUND_GAIN = 2, 0.02


@dataclass(frozen=True)
class Tuned:
    model: PhraseModel  # With the weights of the round that decoded best.
    bleu: list[float]  # Over tokens, from 0 to 100: before tuning, and after each round.


def tune(
    model: PhraseModel,
    sources: Sequence[str],
    references: Sequence[str],
    options: TuningOptions,
    seed: int,
    threads: int,
    progress: Progress = silent,
    joiner: str = "",
) -> Tuned:
    """Decodes, merges the n-best lists with the earlier ones, and optimises on them, until that gains nothing.

    A token that ends in `joiner` makes one word with the next, in hypotheses and references.
    """
    if not any(source.strip() and reference.strip() for source, reference in zip(sources, references, strict=True)):
        raise TrainingError("The tuning set has no pair with text on both sides. Give it some sentences.")
    free = [feature.tuned for feature in model.features for _ in feature.weights]
    pool = _core.Pool(references, len(free), joiner)
    generator = random.Random(seed)
    tried: list[list[float]] = []
    curve: list[float] = []
    weights = model.weights
    idle_rounds = 0
    while weights not in tried and idle_rounds < _PATIENCE:
        last = len(tried) == options.rounds
        nbest = Decoder(model.with_weights(weights), threads).nbest(sources, 1 if last else options.nbest)
        added, bleu = pool.merge(nbest, threads)
        del nbest
        tried.append(weights)
        curve.append(100 * bleu)
        progress(len(tried) / (options.rounds + 1), f"round {len(tried) - 1}, BLEU {curve[-1]:.2f}")
        if last or not added:
            break
        expected, weights = _best_climb(pool, weights, free, max(curve) / 100, options.restarts, generator, threads)
        idle_rounds = idle_rounds + 1 if 100 * expected < max(curve) + _LEAST_ROUND_GAIN else 0
    return Tuned(model.with_weights(tried[curve.index(max(curve))]), curve)


def optimise(
    lists: Sequence[Sequence[tuple[str, Sequence[float]]]],
    references: Sequence[str],
    weights: list[float],
    options: TuningOptions,
    seed: int,
    threads: int,
) -> list[float]:
    """The weights that choose best from fixed lists of tokenised translations and their features."""
    pool = _core.Pool(references, len(weights), "")
    pool.merge(
        _core.NBestLists([[_core.Translation(text, 0, scores) for text, scores in each] for each in lists]), threads
    )
    return _best_climb(pool, weights, [True] * len(weights), 0, options.restarts, random.Random(seed), threads)[1]


def _best_climb(
    pool: _core.Pool,
    weights: list[float],
    free: list[bool],
    bar: float,
    restarts: int,
    generator: random.Random,
    threads: int,
) -> tuple[float, list[float]]:
    starts = [weights, *(_random_point(weights, free, generator) for _ in range(restarts))]
    return max(map_in_order(lambda start: _climb(pool, start, free, bar), starts, threads), key=lambda climb: climb[0])


def _random_point(weights: list[float], free: list[bool], generator: random.Random) -> list[float]:
    """Near the weights or anywhere, by chance."""
    spread = generator.choice(_SPREADS)
    point = zip(_normalised(weights, free), free, strict=True)
    return _normalised([weight + is_free * generator.uniform(-spread, spread) for weight, is_free in point], free)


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
