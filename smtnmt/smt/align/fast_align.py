"""Word alignment with the model of Dyer, Chahuneau and Smith (2013), known as fast_align."""

from collections.abc import Callable, Mapping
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
from smtnmt.smt.bitext import Texts
from smtnmt.smt.options import AlignOptions

_TENSION_STEPS = 8
_TENSION_RATE = 20.0
_LEAST_TENSION, _MOST_TENSION = 0.1, 14.0


def find_links(
    texts: Texts,
    links: Mapping[str, NDArray[np.uint16]],
    options: AlignOptions,
    scratch: Scratch,
    cores: int,
    progress: Progress,
    model: Path | None,
    save: Path | None,
) -> None:
    """Fills in the `links` of each direction that they name, with a saved `model` or one trained on the texts."""
    workers = min(len(links), cores)
    threads = -(-cores // workers)
    finished = count(1)

    def report() -> None:
        progress(next(finished) / (len(links) * options.iterations), "training")

    def run(name: str) -> Direction:
        given, generated = texts if name == "forward" else reversed(texts)
        words = [given.words.lines(), generated.words.lines()]
        saved = load_direction(model, name).for_words(*words) if model else None
        null_probability = saved.null_probability if saved else options.null_probability
        occurrences = scratch.array(len(generated.sentences.values), np.uint64)
        sizes = len(given.words), len(generated.words)
        aligner = _core.Aligner(given.sentences, generated.sentences, *sizes, occurrences, null_probability, threads)
        direction = saved or _train(aligner, words, options, scratch, report)
        aligner.best_links(direction, direction.tension, links[name])
        return direction

    with ThreadPoolExecutor(workers) as pool:
        directions = dict(zip(links, pool.map(run, links), strict=True))
    if save is not None:
        save_model(directions, save)


def _train(
    aligner: _core.Aligner, words: list[bytes], options: AlignOptions, scratch: Scratch, report: Callable[[], None]
) -> Direction:
    """Trains one direction by EM. `words` are the given and the generated vocabulary."""
    starts = np.frombuffer(aligner.column_starts(), np.uint64)
    columns = Rows(scratch.array(int(starts[-1]), np.uint32), starts)
    aligner.fill_columns(columns)
    probabilities = scratch.array(len(columns.values), np.float32)
    probabilities.fill(1)
    tension = options.tension
    given_words, generated_words = words
    direction = Direction(given_words, generated_words, columns, probabilities, tension, options.null_probability)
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
