"""Trained networks as a translator of tokens."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from smtnmt.nmt.backend import CONVERTED, POSITIONS, Backend, NBest, find_trainer
from smtnmt.nmt.ctranslate2 import CTranslate2Backend
from smtnmt.nmt.options import NeuralOptions
from smtnmt.nmt.recovery import RecoveringBackend
from smtnmt.nmt.runtime import Runtime
from smtnmt.nmt.vocabulary import Encoded, Vocabulary
from smtnmt.text.hypothesis import Hypothesis, best_joined, distinct
from smtnmt.text.sentence_split import split_long

LOG_PROBABILITY, LOST = "LogProbability0", "Lost0"
LONGEST_PIECE = 150  # Tokens. Longer lines are translated in pieces.


class Ensemble:
    """One network, or several that vote. Scores are log-probabilities, normalised for length."""

    def __init__(
        self,
        folders: Sequence[Path],
        vocabulary: Vocabulary,
        options: NeuralOptions,
        runtime: Runtime,
        *,
        right_to_left: bool = False,
        invariant: Callable[[str], str | None] | None = None,
    ) -> None:
        """With `invariant`, a translation loses a point for each rare or invariant token that it drops or adds."""
        self._vocabulary = vocabulary
        self._options = options
        self._invariant = invariant

        def open_backend(members: Sequence[Path], runtime: Runtime) -> Backend:
            if len(members) == 1 and (converted := members[0] / CONVERTED).is_dir():
                return CTranslate2Backend(converted, right_to_left, options.precision, runtime, options.beam_patience)
            return find_trainer(options.trainer).open_backend(members, vocabulary, runtime)

        def backend(members: Sequence[Path]) -> Backend:
            return RecoveringBackend(partial(open_backend, members), runtime)

        self._members = [backend([folder]) for folder in folders]
        self._searcher = self._members[0] if len(folders) == 1 else backend(folders)

    def translate(self, lines: Sequence[str]) -> list[str]:
        return [found[0].text for found in self.hypotheses(lines, 1)]

    def hypotheses(self, lines: Sequence[str], size: int, tags: str = "") -> list[list[Hypothesis]]:
        """The n-best list of each line. `tags` go in front of each source. A `size` above the beam widens it."""
        pieces = [self._pieces(line, LONGEST_PIECE) for line in lines]
        sources = {piece: self._vocabulary.encode(f"{tags} {piece}") for line in pieces for piece in line if piece}
        beam, power = max(size, self._options.beam), self._options.length_power
        found = self._searcher.search([source.names for source in sources.values()], beam, power) if sources else []
        lists = {
            piece: self._ranked(piece, sources[piece], each)[:size] for piece, each in zip(sources, found, strict=True)
        }
        lists[""] = [Hypothesis("", 0)]
        return [list(best_joined([lists[piece] for piece in line], size)) for line in pieces]

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        """Each pair's mean score over the networks. All of a source's get 0 if one is empty or overlong."""
        encoded = {source: self._vocabulary.encode(source) for source in sources}
        pairs = [
            (encoded[source].names, self._vocabulary.encode_target(target, encoded[source]))
            for source, target in zip(sources, targets, strict=True)
        ]
        unfit = {
            source
            for source, pair in zip(sources, pairs, strict=True)
            if not pair[0] or max(map(len, pair)) >= POSITIONS
        }
        fit = [line for line, source in enumerate(sources) if source not in unfit]
        scores = [0.0] * len(sources)
        for member in self._members if fit else ():
            sides = zip(*(pairs[line] for line in fit), strict=True)
            for line, score in zip(fit, member.score(*sides), strict=True):
                scores[line] += self._normalised(score, len(pairs[line][1])) / len(self._members)
        return scores

    def _normalised(self, log_probability: float, tokens: int) -> float:
        return float(log_probability / (tokens + 1) ** self._options.length_power)

    def _pieces(self, line: str, longest: int) -> list[str]:
        """The line in pieces that are short enough for the network, and for its slots."""
        return [
            part
            for piece in split_long(line, longest)
            for part in (
                self._pieces(piece, piece.count(" ") // 2 + 1) if self._vocabulary.encode(piece).overflows else [piece]
            )
        ]

    def _ranked(self, piece: str, source: Encoded, found: NBest) -> list[Hypothesis]:
        def kept(tokens: Sequence[str]) -> Counter[str]:
            invariant = self._invariant
            return Counter(
                mark for token in tokens if invariant and (mark := invariant(token) or token * (token in source.slots))
            )

        words, hypotheses = tuple(piece.split()), []
        wanted = kept(words)
        for names, log_probability in found:
            if tokens := self._vocabulary.decode(names, source):
                present = kept(tokens)
                lost = ((wanted - present) + (present - wanted)).total()
                score = self._normalised(log_probability, len(names)) - lost
                features = {LOG_PROBABILITY: (log_probability,), LOST: (float(lost),)}
                hypotheses.append(Hypothesis(" ".join(tokens), score, features, words, tuple(tokens)))
        # If the network has nothing to say, the source is the best that can be offered.
        return distinct(sorted(hypotheses, key=lambda each: -each.score)) or [
            Hypothesis(piece, -100.0, {}, words, words)
        ]
