"""A trained system, loaded from its folder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import batched, starmap
from pathlib import Path

from smtnmt.base.errors import CorpusError, ModelError, SmtnmtError
from smtnmt.base.files import AnyPath
from smtnmt.base.gpus import choose_gpus
from smtnmt.base.machine import Resources
from smtnmt.model import manifest as layout
from smtnmt.model.options import RIGHT_TO_LEFT
from smtnmt.model.pipelines import Pipelines
from smtnmt.model.reranking import Lists, add_scores, rerank
from smtnmt.model.translator import Scorer, find_translator
from smtnmt.nmt.runtime import Runtime, own_build
from smtnmt.text.glossary import Glossary
from smtnmt.text.hypothesis import Hypothesis
from smtnmt.text.pipeline import Pipeline

type Terms = AnyPath | Mapping[str, str | Sequence[str]]

_LINES_AT_ONCE = 1000  # Ctrl-C waits for a batch.
_HYPOTHESES_AT_ONCE = 2000


class Model:
    """A trained system: the text pipelines of its languages, its translator, and any reranking. `load` makes one."""

    def __init__(self, folder: Path, runtime: Runtime, glossary: Terms | None = None, encoding: str = "utf-8") -> None:
        self.folder = folder
        self.manifest = layout.read_manifest(folder)
        self._options = self.manifest.recipe
        self._runtime = runtime
        self._pipelines = Pipelines(*(Pipeline.load(folder / side) for side in layout.PIPELINES))
        terms = self._glossary(glossary, encoding) if glossary else None
        self._pipelines = replace(self._pipelines, glossary=terms)
        self.translator = find_translator(self._options.translator)(folder, self.manifest, runtime, terms)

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
        """The lists of `nbest`, one at a time, in flat memory."""
        if size < 1:
            raise ValueError(f"size must be at least 1, not {size}.")
        weights = self.manifest.rerank_weights
        listed = max(size, self._options.traits.list_size) if weights else size
        for batch in _batches(lines, min(_LINES_AT_ONCE, max(1, _HYPOTHESES_AT_ONCE // listed))):
            found = self.first_pass(batch, listed, explain)
            yield from (each[:size] for each in (rerank(self.rescore(batch, found), weights) if weights else found))

    def first_pass(self, lines: list[str], size: int, explain: bool = False) -> list[list[Hypothesis]]:
        """The n-best lists before any reranking."""
        lister = partial(self.translator.hypotheses, explain=explain)
        return [
            found[:size] for found in self._pipelines.nbest(lines, lister, size + int(size * self.translator.spare))
        ]

    def score(self, sources: Sequence[str], translations: Sequence[str]) -> list[float]:
        """How likely a neural model finds each translation: its log-probability, normalised for length.

        With right-to-left networks it is the mean of both directions.
        """
        if not self._options.traits.can_score:
            raise ModelError(f"{self.folder} cannot score translations: only a neural model without phonemes can.")
        columns = [self._pipelines.score(scorer, sources, translations) for scorer in self.translator.scorers]
        return [sum(scores) / len(scores) for scores in zip(*columns, strict=True)]

    def rescore(self, sources: Sequence[str], lists: Lists) -> list[list[Hypothesis]]:
        """Adds to n-best lists the features that reranking weighs."""
        return add_scores(sources, lists, self._scorers)

    @cached_property
    def _scorers(self) -> dict[str, Scorer]:
        scorers: dict[str, Scorer] = {}
        if RIGHT_TO_LEFT in self._options.scorers:
            scorers[RIGHT_TO_LEFT] = partial(self._pipelines.score, self.translator.scorers[1])
        for number, name in enumerate(self._options.rerank.systems, 1):
            scorers[name] = Model(self.folder / layout.scorer(number), self._runtime).score
        return scorers

    def _glossary(self, terms: Terms, encoding: str) -> Glossary:
        from smtnmt.formats.glossary import read_glossary

        if isinstance(terms, Mapping):
            listed = ((term, [texts] if isinstance(texts, str) else texts) for term, texts in terms.items())
            entries = [(term, text) for term, texts in listed for text in texts if term.strip() and text.strip()]
        else:
            entries = read_glossary(Path(terms), self.manifest.source, self.manifest.target, encoding)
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
    runtime = Runtime(Resources.resolve(threads).threads, choose_gpus(device), own_build(marian), precision=precision)
    return Model(Path(folder), runtime, glossary, encoding)
