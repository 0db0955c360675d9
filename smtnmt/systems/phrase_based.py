"""The steps that train a phrase-based system."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from smtnmt.base.files import read_batches, read_lines, write_lines
from smtnmt.engine import Context, Input, Output, Step
from smtnmt.smt.decoder import Feature, PhraseModel
from smtnmt.smt.guessing.guesser import with_guesser
from smtnmt.smt.options import (
    AlignOptions,
    GuessingOptions,
    PhraseOptions,
    SearchOptions,
    TuningOptions,
)
from smtnmt.smt.trained import LANGUAGE_MODEL, PHRASE_TABLE, trained_model
from smtnmt.smt.tuning import tune
from smtnmt.systems.data import Parallel
from smtnmt.systems.guessing import guessing_files
from smtnmt.systems.language_models import language_model_of, view_files
from smtnmt.systems.options import SystemOptions
from smtnmt.systems.text import PreparedText
from smtnmt.text.bpe import CONTINUES
from smtnmt.text.tokenise import invariant
from smtnmt.text.transform import TokenCache


@dataclass(frozen=True)
class PhraseBasedParts:
    files: Mapping[str, Input]  # By their names in a model folder.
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


def open_model(
    files: Mapping[str, Path], search: SearchOptions, views: tuple[str, ...], guessing: GuessingOptions
) -> PhraseModel:
    """With the starting weights."""
    model = trained_model(files, search, views)
    return with_guesser(model, files, guessing) if guessing.enabled else model


def train_phrase_based(name: str, text: PreparedText, options: SystemOptions) -> PhraseBasedParts:
    files = _model_files(name, text, options)
    tuning = Tune(
        label=f"{name}: tune",
        files=files,
        corpus=text.tune,
        search=options.search,
        views=options.lm.views,
        guessing=options.guessing,
        options=options.tuning.model_copy(update={"retrain": False}),
        seed=options.seed,
        subwords=bool(options.text.bpe_merges),
    )
    if options.tuning.retrain:
        files = _model_files(f"{name}, retrained", text.with_tuning_set(), options)
    return PhraseBasedParts(files, tuning)


def _model_files(name: str, text: PreparedText, options: SystemOptions) -> dict[str, Input]:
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
    files = {PHRASE_TABLE: table.output("table"), LANGUAGE_MODEL: language_model_of(name, text, options.lm)}
    for view in options.lm.views:
        files |= view_files(name, text, links, view)
    texts = tuple(text.target_texts.values())
    return files | guessing_files(name, text.train, links, texts, options.guessing, options.seed)


# NumPy is imported where it is used, since a run that finds its steps cached has no need of it.
@dataclass(frozen=True, kw_only=True, eq=False)
class Align(Step):
    version = 2
    threaded = True

    corpus: Parallel
    options: AlignOptions

    def memory(self, input_bytes: int) -> int:
        return (256 << 20) + 16 * input_bytes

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
    version = 2
    threaded = True

    corpus: Parallel
    links: Input
    options: PhraseOptions
    keep_invariants: bool

    def memory(self, input_bytes: int) -> int:
        return (256 << 20) + 40 * input_bytes

    def run(self, context: Context) -> None:
        from smtnmt.smt.phrases import build_table

        files = *self.corpus.paths(context), context.path(self.links), context.out / "table"
        kept = invariant if self.keep_invariants else None
        build_table(*files, self.options, context.resources, invariant=kept, progress=context.progress)


@dataclass(frozen=True, kw_only=True, eq=False)
class Tune(Step):
    version = 2
    threaded = True

    files: Mapping[str, Input]
    corpus: Parallel
    search: SearchOptions
    views: tuple[str, ...]
    guessing: GuessingOptions
    options: TuningOptions
    seed: int
    subwords: bool

    def memory(self, input_bytes: int) -> int:
        return (1 << 30) + input_bytes

    def run(self, context: Context) -> None:
        model = open_model(
            {name: context.path(file) for name, file in self.files.items()}, self.search, self.views, self.guessing
        )
        sources, references = (list(read_lines(path)) for path in self.corpus.paths(context))
        threads, joiner = context.resources.threads, CONTINUES if self.subwords else ""
        tuned = tune(model, sources, references, self.options, self.seed, threads, context.progress, joiner)
        write_tuning(context.out, tuned.model.features, tuned.bleu)
