"""Particles: words that one language writes apart, and the other as a prefix, as in `nie może` and `nemůže`.

Aligners that must agree give a word one partner. The other would stay unlinked, and phrases would lose the negation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smtnmt.smt.arrays import Rows
from smtnmt.smt.bitext import EncodedText, linked_tokens
from smtnmt.text.normalise import fold

_PREFIX_LETTERS = 2
_SAMPLE_SENTENCES = 200_000
# A particle stands before the partners of at least so many stems with its prefix, and mostly of those.
_LEAST_STEMS, _LEAST_SHARE_OF_PREFIX, _LEAST_SHARE_OF_PARTICLE = 10, 0.1, 0.3


class AlignedSide(NamedTuple):
    """One side of an aligned corpus."""

    sentences: Rows  # Of stems.
    letters: Rows  # By stem.
    partners: NDArray[np.uint16]  # For each token, 1 + its partner's position, or 0.


def attach_particles(prefixed: AlignedSide, apart: AlignedSide) -> None:
    """Links each unlinked particle of `apart` to the word of `prefixed` that has its prefix, in place."""
    prefixes, stems, others = _prefixes(_spelt(prefixed.letters)), prefixed.sentences.values, apart.sentences.values
    tokens = np.flatnonzero((prefixed.partners > 0) & (prefixes[stems] > 0))
    sentence = np.searchsorted(prefixed.sentences.starts, tokens.astype(np.uint64), "right") - 1
    starts, own_starts = (side.sentences.starts.astype(np.int64) for side in (apart, prefixed))
    partner = starts[sentence] + prefixed.partners[tokens] - 1
    is_word = np.array([stem.isalpha() for stem in _spelt(apart.letters)], bool)

    def unlinked(step: int) -> NDArray[np.int64]:
        """Which of `tokens` have a word without a link next to their partner."""
        inside = np.flatnonzero((partner + step >= starts[sentence]) & (partner + step < starts[sentence + 1]))
        beside = partner[inside] + step
        return np.extract((apart.partners[beside] == 0) & is_word[others[beside]], inside)

    before, after = unlinked(-1), unlinked(1)
    known = _particles(stems[tokens[before]], others[partner[before] - 1], prefixes, np.unique(stems[tokens]))
    # The partner is the word after the particle, or the particle itself.
    for found, particle, step in (before, -1, -1), (after, 0, 1):
        pairs = _packed(prefixes[stems[tokens[found]]], others[partner[found] + particle])
        chosen = found[np.isin(pairs, known)]
        apart.partners[partner[chosen] + step] = tokens[chosen] - own_starts[sentence[chosen]] + 1


def find_particles(texts: Sequence[EncodedText], links: Rows) -> list[list[int]]:
    """The word ids of each language's particles, found from the links of a sample of the corpus."""
    ends, found = linked_tokens(texts, links, 0, _SAMPLE_SENTENCES), []
    for apart, prefixed in (0, 1), (1, 0):
        order = np.lexsort((ends[apart], ends[prefixed]))
        first, second = ends[apart][order], ends[prefixed][order]
        shared = np.flatnonzero((np.diff(second) == 0) & (np.diff(first) == 1))
        words, partners = texts[apart].sentences.values[first], texts[prefixed].sentences.values[second]
        prefixes = _prefixes(list(map(fold, texts[prefixed].word_list())))
        shared = shared[prefixes[partners[shared]] > 0]
        found.append((_particles(partners[shared], words[shared], prefixes, np.unique(partners)) & 0xFFFFFFFF).tolist())
    return found


def _packed(high: NDArray[np.integer], low: NDArray[np.integer]) -> NDArray[np.int64]:
    return high.astype(np.int64) << 32 | low


def _spelt(letters: Rows) -> list[str]:
    text = letters.values.tobytes().decode("utf-32-le")
    return [text[start:stop] for start, stop in zip(letters.starts.tolist(), letters.starts[1:].tolist(), strict=False)]


def _prefixes(stems: list[str]) -> NDArray[np.int64]:
    """A number for each stem's first letters, or 0 if it has no more than those."""
    ids = {"": 0}
    starts = (stem[:_PREFIX_LETTERS] if stem.isalpha() and len(stem) > _PREFIX_LETTERS else "" for stem in stems)
    return np.array([ids.setdefault(start, len(ids)) for start in starts], np.int64)


def _particles(
    stems: NDArray[np.uint32], words: NDArray[np.uint32], prefixes: NDArray[np.int64], linked: NDArray[np.uint32]
) -> NDArray[np.int64]:
    """Packed pairs of a prefix and its particle. `words` stand before the partners of `stems`."""
    met = np.unique(_packed(stems, words))
    particles = met & 0xFFFFFFFF
    pairs, counts = np.unique(_packed(prefixes[met >> 32], particles), return_counts=True)
    of_prefix, of_particle = np.bincount(prefixes[linked])[pairs >> 32], np.bincount(particles)[pairs & 0xFFFFFFFF]
    least = np.maximum(_LEAST_SHARE_OF_PREFIX * of_prefix, _LEAST_SHARE_OF_PARTICLE * of_particle)
    return np.extract(counts >= np.maximum(least, _LEAST_STEMS), pairs)
