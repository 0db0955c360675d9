"""From raw text to what a translator trains on, with the pipelines that do the same to new text."""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_batches
from smtnmt.corpus.cleaning import clean, describe
from smtnmt.engine import Context, Input, Step
from smtnmt.systems.data import Data, Parallel, pair_output, pair_paths
from smtnmt.systems.options import TextOptions
from smtnmt.text.normalise import Normaliser
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.tokenise import Tokeniser
from smtnmt.text.truecase import Truecaser


@dataclass(frozen=True)
class PreparedText:
    source_pipeline: Input
    target_pipeline: Input
    train: Parallel  # All corpora, joined.
    target_texts: Mapping[str, Input]  # Each corpus's target side, and each monolingual text.
    tune: Parallel


def prepare_text(data: Data, options: TextOptions) -> PreparedText:
    given = data.given
    languages = given.source, given.target

    def tokenised(name: str, text: Input, encoding: str, language: str) -> Input:
        return Tokenise(label=f"tokenise {name}.{language}", text=text, encoding=encoding, language=language).output(
            _TEXT
        )

    def tokenised_pair(name: str, pair: Parallel) -> tuple[Input, Input]:
        return (
            tokenised(name, pair.source, pair.encoding, given.source),
            tokenised(name, pair.target, pair.encoding, given.target),
        )

    # Sets that were drawn from the training corpora must leave them, whatever the setting.
    unseen = {"dev": data.dev} if options.drop_held_out or not given.dev else {}
    unseen |= data.tests if options.drop_held_out or not given.tests else {}
    held_out = [tokenised_pair(name, pair) for name, pair in unseen.items()]
    held_sources, held_targets = (tuple(pair[side] for pair in held_out) for side in (0, 1))

    corpora = {
        name: Clean(
            label=f"clean {name}",
            sides=tokenised_pair(name, pair),
            held_out=(held_sources, held_targets),
            max_tokens=options.max_tokens,
        )
        for name, pair in given.train.items()
    }
    monolingual = {
        f"mono/{name}": Clean(
            label=f"clean mono/{name}",
            sides=(tokenised(f"mono/{name}", mono.text, mono.encoding, given.target),),
            held_out=(held_targets,),
            max_tokens=None,
        ).output("0")
        for name, mono in given.mono.items()
    }
    sources = {name: step.output("0") for name, step in corpora.items()}
    targets = {name: step.output("1") for name, step in corpora.items()}
    pipelines = {
        language: LearnPipeline(
            label=f"learn pipeline {language}", language=language, texts=tuple(texts), truecase=options.truecase
        ).output()
        for language, texts in zip(
            languages, (sources.values(), [*targets.values(), *monolingual.values()]), strict=True
        )
    }

    def finished(name: str, text: Input, language: str) -> Input:
        return ApplyLearned(label=f"truecase {name}.{language}", text=text, pipeline=pipelines[language]).output(_TEXT)

    pairs = {
        name: Parallel(finished(name, sources[name], given.source), finished(name, targets[name], given.target))
        for name in corpora
    }
    tune_source, tune_target = tokenised_pair("tune", data.tune)
    return PreparedText(
        pipelines[given.source],
        pipelines[given.target],
        pair_output(JoinCorpora(label="join corpora", corpora=tuple(pairs.values())), "train"),
        {name: pair.target for name, pair in pairs.items()}
        | {name: finished(name, text, given.target) for name, text in monolingual.items()},
        Parallel(finished("tune", tune_source, given.source), finished("tune", tune_target, given.target)),
    )


_TEXT = "text"


def _tokenising(language: str) -> Pipeline:
    return Pipeline([Normaliser(language), Tokeniser(language)])


def _write_forward(pipeline: Pipeline, batches: Iterable[list[str]], out: Path) -> None:
    with out.open("wb") as file:
        file.writelines(("\n".join(pipeline.forward(lines)) + "\n").encode() for lines in batches)


@dataclass(frozen=True, kw_only=True, eq=False)
class Tokenise(Step):
    text: Input
    encoding: str
    language: str

    def run(self, context: Context) -> None:
        batches = read_batches(context.path(self.text), self.encoding)
        _write_forward(_tokenising(self.language), batches, context.out / _TEXT)


@dataclass(frozen=True, kw_only=True, eq=False)
class Clean(Step):
    """Writes each side under its number."""

    sides: tuple[Input, ...]
    held_out: tuple[tuple[Input, ...], ...]
    max_tokens: int | None

    def run(self, context: Context) -> None:
        report = clean(
            [context.path(side) for side in self.sides],
            [context.out / str(number) for number in range(len(self.sides))],
            [[context.path(text) for text in texts] for texts in self.held_out],
            self.max_tokens,
        )
        if report["dropped"]:
            context.warn(describe(report))


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnPipeline(Step):
    """Saves the whole pipeline of a language: the tokeniser, and what is learned from the tokenised `texts`."""

    language: str
    texts: tuple[Input, ...]
    truecase: bool

    def run(self, context: Context) -> None:
        batches = chain.from_iterable(read_batches(context.path(text)) for text in self.texts)
        learned = [Truecaser.learn(batches)] if self.truecase else []
        Pipeline([*_tokenising(self.language).transforms, *learned]).save(context.out)


@dataclass(frozen=True, kw_only=True, eq=False)
class ApplyLearned(Step):
    """Takes tokenised text through the rest of a pipeline."""

    text: Input
    pipeline: Input

    def run(self, context: Context) -> None:
        transforms = Pipeline.load(context.path(self.pipeline)).transforms
        learned = Pipeline(transform for transform in transforms if not isinstance(transform, Normaliser | Tokeniser))
        _write_forward(learned, read_batches(context.path(self.text)), context.out / _TEXT)


@dataclass(frozen=True, kw_only=True, eq=False)
class JoinCorpora(Step):
    corpora: tuple[Parallel, ...]

    def run(self, context: Context) -> None:
        for side, out in enumerate(pair_paths(context.out, "train")):
            with out.open("wb") as joined:
                for corpus in self.corpora:
                    with corpus.paths(context)[side].open("rb") as part:
                        shutil.copyfileobj(part, joined)
            if not out.stat().st_size:
                raise CorpusError(
                    "No training pair is left: each is empty, too long, or also in a dev or test set. "
                    "Add data, raise text.max_tokens, or set text.drop_held_out=false."
                )
