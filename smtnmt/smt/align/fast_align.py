"""Word alignment with the model of Dyer, Chahuneau and Smith (2013), known as fast_align."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from smtnmt import _core
from smtnmt.base.progress import Progress
from smtnmt.smt.align.fast_align_model import Direction, load_direction, save_model
from smtnmt.smt.arrays import Rows, Scratch
from smtnmt.smt.bitext import EncodedText
from smtnmt.smt.options import AlignOptions

_TENSION_STEPS = 8
_TENSION_RATE = 20.0
_LEAST_TENSION, _MOST_TENSION = 0.1, 14.0


def best_links(
    source_text: EncodedText,
    target_text: EncodedText,
    options: AlignOptions,
    scratch: Scratch,
    cores: int,
    progress: Progress,
    *,
    directions: str,
    model: Path | None,
    save: Path | None,
) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """For each target and each source token, 1 + its partner's position, or 0."""
    sides = {"forward": (source_text, target_text), "reverse": (target_text, source_text)}
    names = list(sides) if directions == "both" else [directions]
    workers = min(len(names), cores)
    threads = -(-cores // workers)
    finished = count(1)

    def report() -> None:
        progress(next(finished) / (len(names) * options.iterations), "training")

    def run(name: str) -> tuple[Direction, NDArray[np.uint16]]:
        given, generated = sides[name]
        if model is None:
            aligner = _aligner(given, generated, options.null_probability, scratch, threads)
            direction = _train(aligner, given, generated, options, scratch, report)
        else:
            direction = load_direction(model, name).for_words(given.words.lines(), generated.words.lines())
            aligner = _aligner(given, generated, direction.null_probability, scratch, threads)
        links = scratch.array(len(generated.sentences.values), np.uint16)
        aligner.best_links(direction, direction.tension, links)
        return direction, links

    with ThreadPoolExecutor(workers) as pool:
        results = dict(zip(names, pool.map(run, names), strict=True))
    if save is not None:
        save_model({name: direction for name, (direction, _) in results.items()}, save)

    forward, reverse = (
        results[name][1] if name in results else np.zeros(len(generated.sentences.values), np.uint16)
        for name, (_, generated) in sides.items()
    )
    return forward, reverse


def _aligner(
    given: EncodedText, generated: EncodedText, null_probability: float, scratch: Scratch, threads: int
) -> _core.Aligner:
    occurrences = scratch.array(len(generated.sentences.values), np.uint64)
    sizes = len(given.words), len(generated.words)
    return _core.Aligner(given.sentences, generated.sentences, *sizes, occurrences, null_probability, threads)


def _train(
    aligner: _core.Aligner,
    given: EncodedText,
    generated: EncodedText,
    options: AlignOptions,
    scratch: Scratch,
    report: Callable[[], None],
) -> Direction:
    starts = np.frombuffer(aligner.column_starts(), np.uint64)
    columns = Rows(scratch.array(int(starts[-1]), np.uint32), starts)
    aligner.fill_columns(columns)
    probabilities = scratch.array(len(columns.values), np.float32)
    probabilities.fill(1)
    tension = options.tension
    direction = Direction(
        given.words.lines(), generated.words.lines(), columns, probabilities, tension, options.null_probability
    )
    for iteration in range(options.iterations):
        distance = aligner.iterate(direction, tension, options.alpha)
        # The first posterior is the prior itself, and has nothing to say about it.
        if options.learn_tension and iteration:
            tension = _fit_tension(aligner, tension, distance)
        report()
    return replace(direction, tension=tension)


def _fit_tension(aligner: _core.Aligner, tension: float, distance: float) -> float:
    """Gradient ascent, towards the tension at which the prior keeps as close to the diagonal as the posterior did."""
    for _ in range(_TENSION_STEPS):
        tension += _TENSION_RATE * (aligner.prior_distance(tension) - distance)
        tension = min(max(tension, _LEAST_TENSION), _MOST_TENSION)
    return tension
