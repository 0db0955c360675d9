"""A trained system, loaded from its folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import batched, starmap
from pathlib import Path
from typing import TYPE_CHECKING

from smtnmt.base.errors import CorpusError, ModelError, SmtnmtError
from smtnmt.base.files import AnyPath
from smtnmt.base.gpus import choose_gpus
from smtnmt.base.machine import Resources
from smtnmt.nmt.marian import Runtime, find_program
from smtnmt.smt.decoder import Decoder
from smtnmt.systems import manifest as layout
from smtnmt.systems.options import RIGHT_TO_LEFT
from smtnmt.systems.phrase_based import open_model
from smtnmt.systems.piped import Pipelines, Translator
from smtnmt.systems.reranking import Lists, Scorer, add_scores, rerank
from smtnmt.text.glossary import Glossary
from smtnmt.text.hypothesis import Hypothesis
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.tokenise import invariant

if TYPE_CHECKING:
    from smtnmt.nmt.networks import Networks

type Terms = AnyPath | Mapping[str, str | Sequence[str]]

_LINES_AT_ONCE = 1000  # Ctrl-C waits for a batch.
_HYPOTHESES_AT_ONCE = 2000


class Model:
    def __init__(
        self,
        folder: Path,
        runtime: Runtime,
        precision: str | None = None,
        glossary: Terms | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.folder = folder
        self.manifest = layout.read_manifest(folder)
        self._options = options = self.manifest.recipe
        self._runtime = runtime
        self._precision = precision
        self._encoding = encoding
        self._pipelines = Pipelines(*(Pipeline.load(folder / side) for side in layout.PIPELINES))
        if glossary is not None and options.translator == "neural":
            raise ModelError(f"{folder} is a neural model, which cannot be held to a glossary. Use a phrase-based one.")
        self.translator = self._neural() if options.translator == "neural" else self._phrase_based(glossary)

    def translate(self, lines: Iterable[str]) -> list[str]:
        """One translation for each string. A line break inside a string counts as a space."""
        if self.manifest.rerank_weights:
            return [found[0].text for found in self.nbest_as_found(lines, 1, explain=False)]
        batches = _batches(lines, _LINES_AT_ONCE)
        return [line for batch in batches for line in self._pipelines.translate(batch, self.translator.translate)]

    def nbest(self, lines: Iterable[str], size: int = 1, *, explain: bool = True) -> list[list[Hypothesis]]:
        """For each string, up to `size` different translations, best first, with their scores.

        Without `explain` they lack words, phrases and links, which take most of the time.
        """
        return list(self.nbest_as_found(lines, size, explain))

    def nbest_as_found(self, lines: Iterable[str], size: int, explain: bool) -> Iterator[list[Hypothesis]]:
        """The same lists, in flat memory."""
        if size < 1:
            raise ValueError(f"size must be at least 1, not {size}.")
        weights = self.manifest.rerank_weights
        listed = max(size, self._options.list_size) if weights else size
        for batch in _batches(lines, min(_LINES_AT_ONCE, max(1, _HYPOTHESES_AT_ONCE // listed))):
            found = self.first_pass(batch, listed, explain)
            yield from (each[:size] for each in (rerank(self.rescore(batch, found), weights) if weights else found))

    def first_pass(self, lines: list[str], size: int, explain: bool = False) -> list[list[Hypothesis]]:
        """The lists before any reranking."""
        # Different tokens may give one text, so more are asked for where that does not widen a beam.
        spare = 0 if self._options.translator == "neural" else size // 2
        translator = self.translator
        lister = translator.scored_texts if isinstance(translator, Decoder) and not explain else translator.hypotheses
        return [found[:size] for found in self._pipelines.nbest(lines, lister, size + spare)]

    def score(self, sources: Sequence[str], translations: Sequence[str]) -> list[float]:
        """How likely a neural model finds each translation: its log-probability, normalised for length.

        With right-to-left networks it is the mean of both directions.
        """
        if not self._options.can_score:
            raise ModelError(f"{self.folder} cannot score translations: only a neural model without phonemes can.")
        scorers = [partial(self._pipelines.score, networks.score) for networks in self._directions]
        columns = [scorer(sources, translations) for scorer in scorers]
        return [sum(scores) / len(scores) for scores in zip(*columns, strict=True)]

    def rescore(self, sources: Sequence[str], lists: Lists) -> list[list[Hypothesis]]:
        """Adds the features that reranking weighs."""
        return add_scores(sources, lists, self._scorers)

    @cached_property
    def _scorers(self) -> dict[str, Scorer]:
        scorers: dict[str, Scorer] = {}
        if RIGHT_TO_LEFT in self._options.scorers:
            scorers[RIGHT_TO_LEFT] = partial(self._pipelines.score, self._directions[1].score)
        for number, name in enumerate(self._options.rerank.systems, 1):
            scorers[name] = Model(self.folder / layout.scorer(number), self._runtime, self._precision).score
        return scorers

    @cached_property
    def _directions(self) -> list[Networks]:
        """The left-to-right networks, and any right-to-left ones."""
        from smtnmt.nmt.networks import Networks
        from smtnmt.nmt.vocabulary import Vocabulary

        neural = self._options.neural.model_copy(
            update={"precision": self._precision or self._options.neural.precision}
        )
        vocabulary = Vocabulary.load(self.folder / layout.VOCABULARY)
        return [
            Networks(
                [self.folder / layout.network(number, backwards) for number in range(1, count + 1)],
                vocabulary,
                neural,
                self._runtime,
                right_to_left=backwards,
                invariant=invariant if self._options.text.keep_invariants else None,
            )
            for backwards, count in ((False, neural.models), (True, neural.right_to_left))
            if count
        ]

    def _neural(self) -> Translator:
        from smtnmt.nmt.multiway import Multiway

        if not self._options.phonemes.enabled:
            return self._directions[0]
        to_text = Pipeline.load(self.folder / layout.TO_TEXT) if self._options.phonemes.text_path else None
        return Multiway(self._directions[0], Pipeline.load(self.folder / layout.TO_IPA), to_text)

    def _phrase_based(self, terms: Terms | None) -> Translator:
        options, files = self._options, {path.name: path for path in self.folder.iterdir()}
        try:
            untuned = open_model(files, options.search, options.lm.views, options.guessing)
        except (KeyError, TypeError, ValueError) as cause:
            raise ModelError(f"{self.folder} does not fit its manifest: {cause}. Copy or train it again.") from None
        tuned = replace(untuned, origin=self.folder, features=self.manifest.features)
        return Decoder(tuned, self._runtime.threads, self._glossary(terms) if terms else None)

    def _glossary(self, terms: Terms) -> Glossary:
        from smtnmt.corpus.glossary import read_glossary

        if isinstance(terms, Mapping):
            listed = ((term, [texts] if isinstance(texts, str) else texts) for term, texts in terms.items())
            entries = [(term, text) for term, texts in listed for text in texts if term.strip() and text.strip()]
        else:
            entries = read_glossary(Path(terms), self.manifest.source, self.manifest.target, self._encoding)
        glossary = Glossary()
        glossary.add(entries, self._pipelines.source, self._pipelines.target)
        return glossary


def _batches(lines: Iterable[str], size: int) -> Iterator[list[str]]:
    if isinstance(lines, str):
        raise TypeError("A model takes a list of lines. Write [text].")
    return map(list, batched(starmap(_checked, enumerate(lines, 1)), size))


def _checked(number: int, line: str) -> str:
    if not isinstance(line, str):
        raise TypeError(f'Line {number} is {line!r}, and not a string. Write "" for a missing one.')
    try:
        line.encode()
    except UnicodeEncodeError as cause:
        raise CorpusError(
            f"Line {number} holds {line[cause.start]!r}, which is no character. Read the text in its own encoding."
        ) from None
    return line


def load(
    folder: AnyPath,
    threads: int | None = None,
    *,
    glossary: Terms | None = None,
    encoding: str = "utf-8",
    device: str = "auto",
    precision: str | None = None,
    marian: AnyPath | None = None,
) -> Model:
    """Opens a model folder that `run` wrote. Translation uses all cores, unless `threads` says otherwise.

    A `glossary`, as a file in that `encoding` or as a dict, has translations that terms must get.
    The rest is for neural models: `device` is `auto`, `cpu`, `cuda` or `cuda:N`; `precision` is `float32` or `int8`;
    and `marian` is the folder of your own build.
    """
    if precision not in (None, "float32", "int8"):
        raise SmtnmtError(f"There is no precision {precision}. Choose float32 or int8.")
    runtime = Runtime(
        Resources.resolve(threads).threads, choose_gpus(device), find_program(Path(marian)) if marian else None
    )
    return Model(Path(folder), runtime, precision, glossary, encoding)
