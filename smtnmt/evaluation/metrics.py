"""sacreBLEU's metrics with its defaults for a language, as statistics of each sentence, whose sums give any score.

The tokenisers, the formulas and the signatures are sacreBLEU's own. Only the counting of n-grams is ours.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import sacrebleu
from numpy.typing import NDArray

from smtnmt import _core
from smtnmt.evaluation.metric_names import MetricName
from smtnmt.text.languages import primary_language
from smtnmt.text.transform import TokenCache

type Statistics = NDArray[np.float64]
"""Counts, indexed by system, sentence and statistic."""

type Texts = Sequence[Sequence[str]]
type References = Sequence[Sequence[str | None]]
"""The references of a test set, one text for each translator. None stands for a sentence that one left out."""


class Metric(ABC):
    """A metric whose score follows from sums over sentences, so that any sample of them is quick to score."""

    def __init__(self, formula: Any) -> None:
        self._formula = formula
        # Our only use of sacreBLEU's private methods: it has no public way to score statistics that were counted
        # elsewhere, or to split words as chrF++ does. tests/evaluation/test_metrics.py holds us to its public results.
        self._score_of_sums = formula._compute_score_from_stats
        self._split_punctuation = sacrebleu.CHRF()._remove_punctuation

    @abstractmethod
    def statistics(self, outputs: Texts, references: References, threads: int) -> Statistics:
        """The counts of each output's sentences, in the order in which sacreBLEU keeps them."""

    def scores(self, sums: NDArray[np.float64]) -> list[float]:
        """The score of each row of summed statistics."""
        return [self._score_of_sums(row).score for row in sums.tolist()]

    def signature(self, references: References, **test: object) -> str:
        """sacreBLEU's description of the settings, with those of a significance `test`."""
        counts = {len(sentence) - sentence.count(None) for sentence in zip(*references, strict=True)}
        self._formula.num_refs = counts.pop() if len(counts) == 1 else -1
        signature = self._formula.get_signature()
        for name, value in test.items():
            signature.update(name, value)
        return str(signature)


def _match(
    outputs: Texts, references: Texts, order: int, characters: bool, threads: int
) -> tuple[Statistics, Statistics]:
    """The n-grams of each order that a sentence has, and how many of them the references have too."""
    counted = np.frombuffer(_core.match_ngrams(outputs, references, order, characters, threads), np.int32)
    counts = counted.reshape(len(outputs), len(references[0]), order + 1).astype(float)
    return np.maximum(counts[..., :1] - np.arange(order), 0), counts[..., 1:]


class Bleu(Metric):
    """BLEU, with sacreBLEU's tokeniser for the target language, or with `13a` if that one is not installed."""

    def __init__(self, language: str = "") -> None:
        self.missing_extra = ""  # Of sacreBLEU, which would bring the language's tokeniser.
        try:
            formula = sacrebleu.BLEU(force=True, trg_lang=primary_language(language))
        except RuntimeError:
            formula, self.missing_extra = sacrebleu.BLEU(force=True), primary_language(language)
        super().__init__(formula)
        self.is_13a = formula.tokenizer_signature == "13a"
        # No rule of 13a looks across a space, so each word needs it only once.
        self._words = TokenCache(lambda word: word if word.isalpha() else self._formula.tokenizer(word))

    def _tokenise(self, text: Sequence[str | None]) -> list[str]:
        if not self.is_13a:
            return [" ".join(self._formula.tokenizer((line or "").rstrip()).split()) for line in text]
        return [" ".join(map(self._words.__getitem__, (line or "").rstrip().split(" "))) for line in text]

    def statistics(self, outputs: Texts, references: References, threads: int) -> Statistics:
        tokenised = list(map(self._tokenise, references))
        totals, matches = _match(list(map(self._tokenise, outputs)), tokenised, 4, False, threads)
        lengths = np.array([[len(line.split()) for line in text] for text in tokenised], float).T
        lengths[np.array(references, object).T == None] = np.inf  # noqa: E711
        # The reference length that is nearest to the output's, and of two the shorter.
        lengths = np.broadcast_to(np.sort(lengths), (len(outputs), *lengths.shape))
        nearest = np.abs(lengths - totals[..., :1]).argmin(axis=-1, keepdims=True)
        return np.concatenate([totals[..., :1], np.take_along_axis(lengths, nearest, -1), matches, totals], axis=-1)


class Chrf(Metric):
    """chrF, the F-score of character n-grams. With a `word_order` of 2 it is chrF++, which counts words too."""

    def __init__(self, word_order: int = 0) -> None:
        super().__init__(sacrebleu.CHRF(word_order=word_order))
        self._words = TokenCache(lambda word: " ".join(self._split_punctuation(word)))

    def statistics(self, outputs: Texts, references: References, threads: int) -> Statistics:
        each = np.array([self._against([line or "" for line in text], outputs, threads) for text in references])
        if len(references) == 1:
            return each.reshape(each.shape[1:])
        scores = np.reshape(self.scores(each.reshape(-1, each.shape[-1])), each.shape[:-1])
        absent = np.array(references, object)[:, None, :] == None  # noqa: E711
        best = np.where(absent, -1, scores).argmax(axis=0)
        return np.take_along_axis(each, best[None, ..., None], 0).reshape(each.shape[1:])

    def _against(self, reference: Sequence[str], outputs: Texts, threads: int) -> Statistics:
        texts = [reference, *outputs]
        views = [([["".join(line.split()) for line in text] for text in texts], self._formula.char_order, True)]
        if self._formula.word_order:
            views.append(([self._words.map_lines(list(text)) for text in texts], self._formula.word_order, False))
        parts = []
        for view, order, characters in views:
            totals, matches = _match(view, view[:1], order, characters, threads)
            wanted = np.broadcast_to(totals[0], totals[1:].shape)
            parts.append(np.stack([totals[1:] * (wanted > 0), wanted, matches[1:]], axis=-1))
        return np.concatenate(parts, axis=-2).reshape(len(outputs), len(reference), -1)


def _edits(case: tuple[str, tuple[str | None, ...]]) -> list[float]:
    """TER's statistics of one sentence: the number of edits, and the mean length of the references."""
    output, references = case
    found = sacrebleu.TER().sentence_score(output, [reference for reference in references if reference is not None])
    return [found.num_edits, found.ref_length]


class Ter(Metric):
    """The translation edit rate. sacreBLEU's search is slow, so processes share the distinct sentences."""

    def __init__(self) -> None:
        super().__init__(sacrebleu.TER())

    def statistics(self, outputs: Texts, references: References, threads: int) -> Statistics:
        import multiprocessing

        rows = [list(zip(output, zip(*references, strict=True), strict=True)) for output in outputs]
        cases = list(dict.fromkeys(case for row in rows for case in row))
        with multiprocessing.get_context("fork").Pool(threads) as pool:
            edits = dict(zip(cases, pool.imap(_edits, cases, 32), strict=True))
        return np.array([[edits[case] for case in row] for row in rows], float)


def metric(name: MetricName, language: str = "") -> Metric:
    """The metric of that name, for references in `language`."""
    if name in ("chrf", "chrf++"):
        return Chrf(word_order=2 if name == "chrf++" else 0)
    return Bleu(language) if name == "bleu" else Ter()
