"""Word alignment of stems, by two HMMs that are trained to agree and that favour words which look alike."""

import numpy as np
from numpy.typing import NDArray

from smtnmt import _core
from smtnmt.base.progress import Progress
from smtnmt.smt.arrays import Scratch, renumber
from smtnmt.smt.bitext import EncodedText
from smtnmt.smt.forms import WordForms
from smtnmt.smt.options import AlignOptions

# Jumps that were learned from the first, blurred links would stay blurred.
_ITERATIONS_WITH_FIXED_JUMPS = 2
_LEAST_POSTERIOR = 0.5


def best_links(
    source: EncodedText, target: EncodedText, options: AlignOptions, scratch: Scratch, threads: int, progress: Progress
) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """For each target and each source token, 1 + its partner's position, or 0. The texts' words become stems."""
    first, second = (WordForms.of(text, options.stem_length) for text in (source, target))
    renumber(source.sentences.values, first.stems)
    renumber(target.sentences.values, second.stems)
    texts = source.sentences, first.stem_letters, target.sentences, second.stem_letters
    aligner = _core.JointAligner(*texts, options.null_probability, options.spelling_prior, threads)
    iterations = _ITERATIONS_WITH_FIXED_JUMPS + options.iterations
    for iteration in range(iterations):
        aligner.iterate(iteration >= _ITERATIONS_WITH_FIXED_JUMPS)
        progress((iteration + 1) / iterations, "training")
    forward, reverse = (scratch.array(len(text.sentences.values), np.uint16) for text in (target, source))
    aligner.best_links(_LEAST_POSTERIOR, forward, reverse)
    return forward, reverse
