"""The steps that train a phrase-based system."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from smtnmt.base.files import read_batches, read_lines, write_lines
from smtnmt.engine import Context, Input, Output, Step
from smtnmt.smt import lm
from smtnmt.smt.decoder import Feature, trained_model
from smtnmt.smt.mert import tune
from smtnmt.smt.options import AlignOptions, LanguageModelOptions, PhraseOptions, SearchOptions, TuningOptions
from smtnmt.systems.data import Parallel
from smtnmt.systems.options import SystemOptions
from smtnmt.systems.text import PreparedText
from smtnmt.text.bpe import CONTINUES
from smtnmt.text.tokenise import invariant
from smtnmt.text.transform import TokenCache

_MEGABYTE = 1 << 20


@dataclass(frozen=True)
class PhraseBasedParts:
    table: Input
    language_model: Input
    tuning: Step

    @property
    def features(self) -> Output:
        return self.tuning.output("features.json")

    @property
    def curve(self) -> Output:
        return self.tuning.output("bleu.json")


def write_tuning(out: Path, features: Iterable[Feature], curve: list[float]) -> None:
    (out / "features.json").write_text(json.dumps([asdict(feature) for feature in features]))
    (out / "bleu.json").write_text(json.dumps(curve))


def train_phrase_based(name: str, text: PreparedText, options: SystemOptions) -> PhraseBasedParts:
    # Always in the languages' alphabetical order, so that the two directions of a pair share one alignment.
    backwards = text.languages[0] > text.languages[1]
    links = Align(
        label=f"{name}: align", corpus=text.train.swapped if backwards else text.train, options=options.align
    ).output("links")
    if backwards:
        links = TransposeLinks(label=f"{name}: transpose links", links=links).output("links")
    table = BuildTable(
        label=f"{name}: extract phrases",
        corpus=text.train,
        links=links,
        options=options.phrases,
        keep_invariants=options.text.keep_invariants,
    )
    language_model = language_model_of(name, text, options.lm)
    tuning = Tune(
        label=f"{name}: tune",
        table=table.output("table"),
        language_model=language_model,
        corpus=text.tune,
        search=options.search,
        options=options.tuning,
        seed=options.seed,
        subwords=bool(options.text.bpe_merges),
    )
    return PhraseBasedParts(table.output("table"), language_model, tuning)


def language_model_of(name: str, text: PreparedText, options: LanguageModelOptions) -> Input:
    if options.combine == "concatenate" or len(text.target_texts) == 1:
        texts = tuple(text.target_texts.values())
        return EstimateLanguageModel(label=f"{name}: language model", texts=texts, order=options.order).output("lm")
    parts = tuple(
        EstimatePart(label=f"{name}: language model of {corpus}", text=words, order=options.order).output()
        for corpus, words in text.target_texts.items()
    )
    return Interpolate(label=f"{name}: interpolate language models", parts=parts, tuning=text.tune.target).output("lm")


# NumPy is imported where it is used, since a run that finds its steps cached has no need of it.
@dataclass(frozen=True, kw_only=True, eq=False)
class Align(Step):
    threaded = True

    corpus: Parallel
    options: AlignOptions

    def memory(self, input_bytes: int) -> int:
        return 256 * _MEGABYTE + 16 * input_bytes

    def run(self, context: Context) -> None:
        from smtnmt.smt.align import align

        with (context.out / "links").open("wb") as file:
            file.writelines(
                align(*self.corpus.paths(context), self.options, context.resources, progress=context.progress)
            )


@dataclass(frozen=True, kw_only=True, eq=False)
class TransposeLinks(Step):
    links: Input

    def run(self, context: Context) -> None:
        swap = TokenCache(lambda link: "-".join(link.split("-")[::-1]))
        batches = map(swap.map_lines, read_batches(context.path(self.links)))
        write_lines(context.out / "links", (line for batch in batches for line in batch))


@dataclass(frozen=True, kw_only=True, eq=False)
class BuildTable(Step):
    threaded = True

    corpus: Parallel
    links: Input
    options: PhraseOptions
    keep_invariants: bool

    def memory(self, input_bytes: int) -> int:
        return 256 * _MEGABYTE + 40 * input_bytes

    def run(self, context: Context) -> None:
        from smtnmt.smt.phrases import build_table

        files = *self.corpus.paths(context), context.path(self.links), context.out / "table"
        kept = invariant if self.keep_invariants else None
        build_table(*files, self.options, context.resources, invariant=kept, progress=context.progress)


@dataclass(frozen=True, kw_only=True, eq=False)
class EstimateLanguageModel(Step):
    texts: tuple[Input, ...]
    order: int

    def memory(self, input_bytes: int) -> int:
        return 256 * _MEGABYTE + 20 * input_bytes

    def run(self, context: Context) -> None:
        arpa = context.resources.tmp / "arpa"
        lm.estimate([context.path(text) for text in self.texts], arpa, self.order, context.resources)
        lm.binarize(arpa, context.out / "lm")


@dataclass(frozen=True, kw_only=True, eq=False)
class EstimatePart(Step):
    """Writes nothing for a corpus that cleaning has left empty."""

    text: Input
    order: int

    def memory(self, input_bytes: int) -> int:
        return 256 * _MEGABYTE + 20 * input_bytes

    def run(self, context: Context) -> None:
        if (text := context.path(self.text)).stat().st_size:
            lm.estimate([text], context.out, self.order, context.resources, part=True)


@dataclass(frozen=True, kw_only=True, eq=False)
class Interpolate(Step):
    libraries = ("numpy", "scipy")

    parts: tuple[Input, ...]
    tuning: Input

    def memory(self, input_bytes: int) -> int:
        return 1024 * _MEGABYTE + 2 * input_bytes

    def run(self, context: Context) -> None:
        parts = [folder for folder in map(context.path, self.parts) if any(folder.iterdir())]
        arpa = context.resources.tmp / "arpa"
        lm.interpolate(parts, context.path(self.tuning), arpa, context.resources)
        lm.binarize(arpa, context.out / "lm")


@dataclass(frozen=True, kw_only=True, eq=False)
class Tune(Step):
    threaded = True

    table: Input
    language_model: Input
    corpus: Parallel
    search: SearchOptions
    options: TuningOptions
    seed: int
    subwords: bool

    def memory(self, input_bytes: int) -> int:
        return 1024 * _MEGABYTE + input_bytes

    def run(self, context: Context) -> None:
        model = trained_model(context.path(self.table), context.path(self.language_model), self.search)
        sources, references = (list(read_lines(path)) for path in self.corpus.paths(context))
        threads, joiner = context.resources.threads, CONTINUES if self.subwords else ""
        tuned = tune(model, sources, references, self.options, self.seed, threads, context.progress, joiner)
        write_tuning(context.out, tuned.model.features, tuned.bleu)
