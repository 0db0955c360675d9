"""Where a system gains or loses: by the frequency of a word, and by the length of a sentence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from smtnmt.evaluation.comparison import Comparison
from smtnmt.evaluation.metric_names import MetricName
from smtnmt.evaluation.metrics import metric
from smtnmt.evaluation.words import sentence_length, words

_FREQUENCY_STARTS = (0, 1, 2, 5, 10, 100, 1000)
_LENGTH_STARTS = (0, 5, 10, 15, 20, 30, 50)


@dataclass(frozen=True)
class Breakdown:
    """Scores by group of words or sentences, such as `5–9`. Groups that the reference lacks are left out."""

    groups: list[str]
    sizes: list[int]
    scores: dict[str, list[float]]  # By system.


def _breakdown(starts: Sequence[int], sizes: Sequence[int], scores: Mapping[str, Sequence[float]]) -> Breakdown:
    names = [f"{low}" if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(starts)]
    names.append(f"{starts[-1]}+")
    filled = [group for group, size in enumerate(sizes) if size]
    return Breakdown(
        [names[group] for group in filled],
        [sizes[group] for group in filled],
        {system: [values[group] for group in filled] for system, values in scores.items()},
    )


def accuracy_by_frequency(comparison: Comparison, frequencies: Mapping[str, int]) -> Breakdown:
    """The F-measure of words against each sentence's closest reference (Neubig et al. 2019)."""

    def by_group(counts: Counter[str]) -> list[int]:
        sums = [0] * len(_FREQUENCY_STARTS)
        for word, count in counts.items():
            sums[bisect_right(_FREQUENCY_STARTS, frequencies.get(word, 0)) - 1] += count
        return sums

    def closest(found: Counter[str], references: list[Counter[str]]) -> Counter[str]:
        if len(references) == 1:
            return references[0]
        return max(references, key=lambda each: (found & each).total() / max(1, found.total() + each.total()))

    alternatives = [[Counter(words(line)) for line in lines] for lines in comparison.alternatives]
    scores = {}
    for system, output in comparison.outputs.items():
        right, written, wanted = Counter[str](), Counter[str](), Counter[str]()
        for line, references in zip(output, alternatives, strict=True):
            found = Counter(words(line))
            reference = closest(found, references)
            right.update(found & reference)
            written.update(found)
            wanted.update(reference)
        groups = zip(by_group(right), by_group(written), by_group(wanted), strict=True)
        scores[system] = [200 * matches / max(1, ours + theirs) for matches, ours, theirs in groups]
    everything = Counter(word for references in alternatives for each in references for word in each.elements())
    return _breakdown(_FREQUENCY_STARTS, by_group(everything), scores)


def score_by_length(comparison: Comparison, name: MetricName) -> Breakdown:
    """A metric's scores on sentences, grouped by the number of words in their reference."""
    groups = np.searchsorted(_LENGTH_STARTS, list(map(sentence_length, comparison.reference)), "right") - 1
    members = groups == np.arange(len(_LENGTH_STARTS))[:, None]
    scores = map(metric(name).scores, members @ comparison.statistics(name))
    return _breakdown(_LENGTH_STARTS, members.sum(axis=1).tolist(), dict(zip(comparison.outputs, scores, strict=True)))


def unknown_rate(text: Sequence[str], frequencies: Mapping[str, int]) -> float:
    """The share of the text's words that are not in `frequencies`."""
    found = words("\n".join(text))
    return sum(word not in frequencies for word in found) / max(1, len(found))
