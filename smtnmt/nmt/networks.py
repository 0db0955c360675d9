"""Trained networks as a translator of tokens. A network's folder has Marian's file, and perhaps its conversion."""

import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from smtnmt.base.errors import TrainingError
from smtnmt.base.files import read_lines
from smtnmt.nmt.conversion import POSITIONS, convert, read_config
from smtnmt.nmt.engines import Fast, Found, Marian
from smtnmt.nmt.marian import Runtime
from smtnmt.nmt.options import NeuralOptions, is_prenorm
from smtnmt.nmt.recovery import RecoveringEngine
from smtnmt.nmt.vocabulary import Encoded, Vocabulary
from smtnmt.text.hypothesis import Hypothesis, best_joined, distinct
from smtnmt.text.pieces import split_long

MODEL, FAST = "model.npz", "ctranslate2"
LOG_PROBABILITY, LOST = "LogProbability0", "Lost0"

_LONGEST_PIECE = 150  # Tokens.
_CHECKED_PAIRS = 30

type Invariant = Callable[[str], str | None]


def add_conversion(
    folder: Path, vocabulary: Vocabulary, pairs: tuple[Path, Path], marian: Path | None, tmp: Path
) -> None:
    """It is kept only if it scores some encoded `pairs` as Marian does: the converter ignores unknown options."""
    model = folder / MODEL
    config = read_config(model)
    rows = zip(*(map(str.split, read_lines(side)) for side in pairs), strict=True)
    sample = list(islice((row for row in rows if max(map(len, row)) < POSITIONS), _CHECKED_PAIRS))
    if sample and convert(model, vocabulary.write_for_marian(tmp / "vocabulary.yml"), folder / FAST, tmp):
        sides, cpu = list(zip(*sample, strict=True)), Runtime(1, (), marian)
        ours = Fast(folder / FAST, config["right-left"], "float32", cpu).score(*sides)
        theirs = Marian([model], vocabulary, cpu).score(*sides)
        if all(abs(fast - slow) < 1e-3 * max(1, -slow) for fast, slow in zip(ours, theirs, strict=True)):
            return
        shutil.rmtree(folder / FAST)
    if is_prenorm(config):
        raise TrainingError(
            "Marian decodes pre-norm models wrongly, and CTranslate2 cannot run this one. In training.marian, use "
            "`transformer-preprocess: n`, `transformer-postprocess: da` and `transformer-postprocess-top: n` alone."
        )


def _open_engine(
    folders: Sequence[Path], vocabulary: Vocabulary, options: NeuralOptions, right_to_left: bool, runtime: Runtime
) -> Fast | Marian:
    if len(folders) == 1 and (converted := folders[0] / FAST).is_dir():
        return Fast(converted, right_to_left, options.precision, runtime, options.beam_patience)
    return Marian([folder / MODEL for folder in folders], vocabulary, runtime)


class Networks:
    """One network, or several that vote. Scores are log-probabilities, normalised for length."""

    def __init__(
        self,
        folders: Sequence[Path],
        vocabulary: Vocabulary,
        options: NeuralOptions,
        runtime: Runtime,
        *,
        right_to_left: bool = False,
        invariant: Invariant | None = None,
    ) -> None:
        """With `invariant`, a translation loses a point for each rare or invariant token that it drops or adds."""
        self._vocabulary = vocabulary
        self._options = options
        self._invariant = invariant

        def engine(members: Sequence[Path]) -> RecoveringEngine:
            return RecoveringEngine(partial(_open_engine, members, vocabulary, options, right_to_left), runtime)

        self._members = [engine([folder]) for folder in folders]
        self._searcher = self._members[0] if len(folders) == 1 else engine(folders)

    def translate(self, lines: Sequence[str]) -> list[str]:
        return [found[0].text for found in self.hypotheses(lines, 1)]

    def hypotheses(self, lines: Sequence[str], size: int, tags: str = "") -> list[list[Hypothesis]]:
        """`tags` go in front of each source. A `size` above the beam widens it."""
        pieces = [self._pieces(line, _LONGEST_PIECE) for line in lines]
        sources = {piece: self._vocabulary.encode(f"{tags} {piece}") for line in pieces for piece in line if piece}
        beam, power = max(size, self._options.beam), self._options.length_power
        found = self._searcher.search([source.names for source in sources.values()], beam, power) if sources else []
        lists = {
            piece: self._ranked(piece, sources[piece], each)[:size] for piece, each in zip(sources, found, strict=True)
        }
        lists[""] = [Hypothesis("", 0)]
        return [list(best_joined([lists[piece] for piece in line], size)) for line in pieces]

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        """The members' mean. A source that has an empty or overlong pair gets 0 for all its targets."""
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
        """Short enough for the network, and for its slots."""
        return [
            part
            for piece in split_long(line, longest)
            for part in (
                self._pieces(piece, piece.count(" ") // 2 + 1) if self._vocabulary.encode(piece).overflows else [piece]
            )
        ]

    def _ranked(self, piece: str, source: Encoded, found: Found) -> list[Hypothesis]:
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
