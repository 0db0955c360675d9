"""From clean, tokenised text to what a translator trains on, with the pipelines that do the same to new text.

Each transform is a step that makes it, and a step for each text that it changes. So systems whose pipelines start alike
share those steps.
"""

import json
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_batches, read_blocks
from smtnmt.engine import Context, Input, Output, Step
from smtnmt.systems.cleaning import TEXT, TUNE, clean_text, tokenising, write_forward
from smtnmt.systems.data import Data, Parallel, pair_paths
from smtnmt.systems.options import TextOptions
from smtnmt.text.bpe import Segmenter
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.replace import Replacer
from smtnmt.text.truecase import Truecaser


@dataclass(frozen=True)
class PreparedText:
    source_pipeline: Input
    target_pipeline: Input
    train: Parallel  # All corpora, joined.
    target_texts: Mapping[str, Input]  # Each corpus's target side, and each monolingual text.
    tune: Parallel
    audit: Output
    expansion: Output | None  # JSON: each corpus's length after BPE, as a percentage.


@dataclass(frozen=True)
class _Side:
    """One language's texts, and the transforms that they have been through since tokenising."""

    language: str
    texts: Mapping[str, Output]
    transforms: tuple[Output, ...] = ()
    history: tuple[str, ...] = ()

    @property
    def training(self) -> tuple[Output, ...]:
        return tuple(text for name, text in self.texts.items() if name != TUNE)

    def through(self, verb: str, transform: Step) -> "_Side":
        history = (*self.history, verb)
        texts = {
            name: ApplyLearned(
                label=f"{'+'.join(history)} {name.lstrip('/')}.{self.language}", text=text, pipeline=transform.output()
            ).output(TEXT)
            for name, text in self.texts.items()
        }
        return replace(self, texts=texts, transforms=(*self.transforms, transform.output()), history=history)

    def pipeline(self) -> Output:
        label = f"pipeline {'+'.join(('tokenise', *self.history))} {self.language}"
        return JoinPipeline(label=label, language=self.language, transforms=self.transforms).output()


def prepare_text(data: Data, options: TextOptions) -> PreparedText:
    clean = clean_text(data, options)
    source, target = _Side(data.given.source, clean.source), _Side(data.given.target, clean.target)
    if options.truecase:
        source, target = (
            side.through("truecase", LearnTruecaser(label=f"learn truecaser {side.language}", texts=side.training))
            for side in (source, target)
        )
    if options.replace:
        source = source.through("replace", MakeReplacer(label="read replacement rules", rules=options.replace))
    expansion = None
    if options.bpe_merges:
        after = "+".join(source.history) or "tokenise"
        codes = LearnBpe(
            label=f"learn BPE after {after}", texts=source.training + target.training, merges=options.bpe_merges
        )
        words = _by_corpus(source, target)
        source, target = source.through("bpe", codes), target.through("bpe", codes)
        step = MeasureExpansion(label=f"measure BPE after {after}", words=words, pieces=_by_corpus(source, target))
        expansion = step.output("expansion.json")
    pairs = tuple(Parallel(source.texts[name], target.texts[name]) for name in data.given.train)
    joined = JoinCorpora(label=f"join corpora after {'+'.join(source.history) or 'tokenise'}", corpora=pairs)
    return PreparedText(
        source.pipeline(),
        target.pipeline(),
        Parallel.of(joined, "train."),
        {name: text for name, text in target.texts.items() if name != TUNE},
        Parallel(source.texts[TUNE], target.texts[TUNE]),
        clean.audit,
        expansion,
    )


def _by_corpus(source: _Side, target: _Side) -> dict[str, tuple[Output, ...]]:
    names = (name for name in target.texts if name != TUNE)
    return {name: tuple(side.texts[name] for side in (source, target) if name in side.texts) for name in names}


def _batches(context: Context, texts: tuple[Input, ...]) -> Iterator[list[str]]:
    return (batch for text in texts for batch in read_batches(context.path(text)))


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnTruecaser(Step):
    texts: tuple[Input, ...]

    def run(self, context: Context) -> None:
        Pipeline([Truecaser.learn(_batches(context, self.texts))]).save(context.out)


@dataclass(frozen=True, kw_only=True, eq=False)
class MakeReplacer(Step):
    rules: Mapping[str, str]

    def run(self, context: Context) -> None:
        Pipeline([Replacer(self.rules)]).save(context.out)


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnBpe(Step):
    libraries = ("subword-nmt",)

    texts: tuple[Input, ...]
    merges: int

    def memory(self, input_bytes: int) -> int:
        return (512 << 20) + 4 * input_bytes

    def run(self, context: Context) -> None:
        Pipeline([Segmenter.learn(_batches(context, self.texts), self.merges)]).save(context.out)


@dataclass(frozen=True, kw_only=True, eq=False)
class ApplyLearned(Step):
    text: Input
    pipeline: Input

    def run(self, context: Context) -> None:
        write_forward(Pipeline.load(context.path(self.pipeline)), context.path(self.text), context.out / TEXT)


@dataclass(frozen=True, kw_only=True, eq=False)
class JoinPipeline(Step):
    language: str
    transforms: tuple[Input, ...]

    def run(self, context: Context) -> None:
        parts = [tokenising(self.language), *(Pipeline.load(context.path(part)) for part in self.transforms)]
        Pipeline(transform for part in parts for transform in part.transforms).save(context.out)


@dataclass(frozen=True, kw_only=True, eq=False)
class MeasureExpansion(Step):
    words: Mapping[str, tuple[Input, ...]]
    pieces: Mapping[str, tuple[Input, ...]]

    def run(self, context: Context) -> None:
        def tokens(texts: tuple[Input, ...]) -> int:
            blocks = (block for text in texts for block in read_blocks(context.path(text)))
            return max(1, sum(block.count(" ") + block.count("\n") for block in blocks))

        shares = {name: 100 * tokens(self.pieces[name]) / tokens(texts) for name, texts in self.words.items()}
        (context.out / "expansion.json").write_text(json.dumps(shares))


@dataclass(frozen=True, kw_only=True, eq=False)
class JoinCorpora(Step):
    corpora: tuple[Parallel, ...]

    def run(self, context: Context) -> None:
        for side, out in enumerate(pair_paths(context.out, "train.")):
            with out.open("wb") as joined:
                for corpus in self.corpora:
                    with corpus.paths(context)[side].open("rb") as part:
                        shutil.copyfileobj(part, joined)
            if not out.stat().st_size:
                raise CorpusError(
                    "No training pair is left: each is empty, too long, or also in a dev or test set. "
                    "Add data, raise text.max_tokens, or set text.drop_held_out=false."
                )
