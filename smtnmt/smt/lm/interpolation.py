"""The weights under which a log-linear mixture of language models best predicts a text (Heafield et al. 2016).

KenLM's `interpolate` can find them too, but sums over a context's successors anew for each word of the text, and its
undamped Newton steps can diverge. Here each context's normaliser follows from that of the context one word shorter:

    Z(c) = backoff(c) Z(shorter) + sum over the words x that some model lists after c of
                                   p(x | c) - backoff(c) p(x | shorter)

so one evaluation takes one pass over the n-grams whose context occurs in the text.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

type Ids = NDArray[np.int64]
type Scores = NDArray[np.float64]

_UNKNOWN, _START, _END = range(3)
_ROWS_AT_A_TIME = 1 << 20


class _Part:
    """A model in KenLM's intermediate form: for each order, rows of word ids, log10 probability and backoff."""

    def __init__(self, prefix: Path, ids: dict[bytes, int]) -> None:
        self._prefix = prefix
        words = prefix.with_suffix(".vocab").read_bytes().split(b"\0")[:-1]
        self.ids = np.array([ids.setdefault(word, len(ids)) for word in words])

    def rows(self, order: int) -> NDArray[np.void]:
        row = np.dtype([("words", np.uint32, (order,)), ("score", np.float32), ("backoff", np.float32)])
        path = self._prefix.with_suffix(f".{order}")
        return np.memmap(path, row, mode="r") if path.stat().st_size else np.empty(0, row)


@dataclass(frozen=True)
class _Level:
    """The contexts of one length. A cell is a context with a word that follows it in some model or in the text.

    Cells are sorted by their key, context * words + word.
    """

    context_keys: Ids  # Sorted: shorter context * words + first word.
    shorter: Ids  # For each context.
    backoffs: Scores  # By model and context.
    uses: Ids  # How many words of the text have each context as their longest.
    contexts: Ids  # For each cell.
    scores: Scores  # By model and cell, as natural logs.
    backed_off: Scores  # What the scores would be if no model listed the cell.


def best_weights(prefixes: Sequence[Path], order: int, text: bytes) -> list[float]:
    """The weight of each model in the mixture that best predicts the tokenised `text`.

    `prefixes` name what `lmplz --intermediate` wrote.
    """
    ids = {b"<unk>": _UNKNOWN, b"<s>": _START, b"</s>": _END}
    parts = [_Part(prefix, ids) for prefix in prefixes]
    sentences = [
        [_START, *(ids.get(word, _UNKNOWN) for word in line.split(b" ") if word), _END] for line in text.splitlines()
    ]
    unigrams, levels, observed = _collect(parts, len(ids), order, sentences)
    count = sum(len(sentence) - 1 for sentence in sentences)

    def loss(weights: Scores) -> tuple[float, Scores]:
        def mass(scores: Scores) -> Any:
            """Row 0 is the unnormalised probability, and the other rows are its gradient."""
            return np.vstack([np.ones(scores.shape[1]), scores]) * np.exp(np.einsum("m,mc->c", weights, scores))

        total, gradient = -weights @ observed, -observed
        sums = mass(unigrams).sum(axis=1, keepdims=True)
        for level in levels:
            sums = sums[:, level.shorter]
            sums[1:] += level.backoffs * sums[0]
            sums *= np.exp(weights @ level.backoffs)
            for row, change in zip(sums, mass(level.scores) - mass(level.backed_off), strict=True):
                row += np.bincount(level.contexts, change, len(row))
            total += (level.uses * np.log(sums[0])).sum()
            gradient = gradient + (level.uses * sums[1:] / sums[0]).sum(axis=1)
        return float(total / count), gradient / count

    # The loss is convex. The bounds only matter where a tiny text could be fitted without end.
    start, bounds = np.full(len(parts), 1 / len(parts)), [(-1.0, 2.0)] * len(parts)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7)
    return [round(float(weight), 4) for weight in found.x]


def _find(keys: Ids, wanted: Ids) -> Ids:
    """The places of `wanted` among the sorted `keys`, or -1."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def _listed(part: _Part, context_keys: list[Ids], words: int) -> tuple[Ids, Scores, Scores]:
    """The cell keys, scores and backoffs of the part's n-grams whose context occurs in the text."""
    rows, found = part.rows(len(context_keys) + 1), []
    for start in range(0, len(rows) + 1, _ROWS_AT_A_TIME):
        piece = rows[start : start + _ROWS_AT_A_TIME]
        kept, contexts = np.arange(len(piece)), np.zeros(len(piece), np.int64)
        for distance, keys in enumerate(context_keys, 2):
            contexts = _find(keys, contexts * words + part.ids[piece["words"][kept, -distance]])
            kept, contexts = kept[contexts >= 0], contexts[contexts >= 0]
        piece = piece[kept]
        found.append((contexts * words + part.ids[piece["words"][:, -1]], piece["score"], piece["backoff"]))
    keys, scores, backoffs = map(np.concatenate, zip(*found, strict=True))
    return keys, scores * math.log(10), backoffs * math.log(10)


def _collect(
    parts: list[_Part], words: int, order: int, sentences: list[list[int]]
) -> tuple[Scores, list[_Level], Scores]:
    """The unigram scores, the levels, and each model's total score of the text."""
    tokens = np.concatenate(sentences)
    depths = np.concatenate([np.arange(len(sentence)) for sentence in sentences])
    scores, backoffs = np.zeros((2, len(parts), words))
    for model, part in enumerate(parts):
        keys, listed_scores, listed_backoffs = _listed(part, [], words)
        scores[model] = listed_scores[keys == _UNKNOWN]
        scores[model, keys], backoffs[model, keys] = listed_scores, listed_backoffs
    unigrams = np.delete(scores, _START, axis=1)

    levels: list[_Level] = []
    observed = np.zeros(len(parts))
    cell_keys, cell_at, context_at = np.arange(words), tokens.copy(), np.zeros_like(tokens)
    for length in range(1, min(order, int(depths.max()) + 1)):
        at = np.flatnonzero(depths >= length)
        context_keys, first, context_at[at] = np.unique(
            context_at[at] * words + tokens[at - length], return_index=True, return_inverse=True
        )
        shorter = context_keys // words
        context_backoffs = backoffs[:, cell_at[at[first] - 1]]  # A context is the cell that ends a word earlier.
        listed = [_listed(part, [*(level.context_keys for level in levels), context_keys], words) for part in parts]
        text_keys = context_at[at] * words + tokens[at]
        shorter_keys, cell_keys = cell_keys, np.unique(np.concatenate([text_keys, *(keys for keys, _, _ in listed)]))
        contexts = cell_keys // words
        backed_off = scores[:, _find(shorter_keys, shorter[contexts] * words + cell_keys % words)]
        backed_off += context_backoffs[:, contexts]
        scores, backoffs = backed_off.copy(), np.zeros_like(backed_off)
        for model, (keys, listed_scores, listed_backoffs) in enumerate(listed):
            cells = _find(cell_keys, keys)
            scores[model, cells], backoffs[model, cells] = listed_scores, listed_backoffs
        cell_at[at] = _find(cell_keys, text_keys)
        longest = at[(depths[at] == length) | (length == order - 1)]
        observed += scores[:, cell_at[longest]].sum(axis=1)
        uses = np.bincount(context_at[longest], minlength=len(context_keys))
        levels.append(_Level(context_keys, shorter, context_backoffs, uses, contexts, scores, backed_off))
    return unigrams, levels, observed
