"""The steps that train a neural system."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import batched
from pathlib import Path

from smtnmt.base.files import join_files, link_or_copy, read_blocks, read_lines, write_lines
from smtnmt.corpus.parallel import count_lines
from smtnmt.engine import Context, File, Input, Output, Step
from smtnmt.nmt import marian_environment
from smtnmt.nmt.marian import Runtime
from smtnmt.nmt.options import NetworkOptions, NeuralOptions, TrainingOptions
from smtnmt.nmt.schedule import Schedule, parameters
from smtnmt.nmt.vocabulary import Vocabulary
from smtnmt.systems import manifest
from smtnmt.systems.data import Parallel, pair_paths
from smtnmt.systems.options import SystemOptions
from smtnmt.systems.text import PreparedText
from smtnmt.text.pieces import split_long

SHARD_LINES = 10_000
_LONGEST_SYNTHETIC = 150  # Tokens.
_SEEDS_OF_A_SYSTEM = 100


@dataclass(frozen=True)
class NeuralParts:
    files: Mapping[str, Input]  # By their names in a model folder.
    losses: Output  # Of the first network.


def runtime_of(context: Context, marian: Path | None) -> Runtime:
    return Runtime(context.resources.threads, tuple(range(len(context.resources.gpus))), marian, context.warn)


def _path(program: File | None) -> Path | None:
    return program.path if program else None


def train_neural(name: str, text: PreparedText, options: SystemOptions, marian: Path | None) -> NeuralParts:
    neural, program = options.neural, File(marian) if marian else None
    vocabulary = LearnVocabulary(
        label=f"{name}: learn vocabulary", corpus=text.train, min_count=neural.min_count
    ).output(manifest.VOCABULARY)

    def encoded(what: str, *corpora: Parallel) -> Output:
        return Encode(label=f"{name}: encode {what}", vocabulary=vocabulary, corpora=corpora).output()

    def train(
        what: str, texts: tuple[Output, Output], network: NetworkOptions, member: int, backwards: bool = False
    ) -> tuple[Output, Output]:
        training = TrainNetwork(
            label=f"{name}: train {what}",
            corpus=texts[0],
            schedule=PlanTraining(label=f"{name}: plan {what}", corpus=texts[0], options=options.training).output(
                "schedule.json"
            ),
            validation=texts[1],
            vocabulary=vocabulary,
            network=network,
            options=options.training,
            right_to_left=backwards,
            seed=options.seed * _SEEDS_OF_A_SYSTEM + member,
            marian=program,
        )
        converted = ConvertNetwork(
            label=f"{name}: convert {what}",
            model=training.output("model.npz"),
            vocabulary=vocabulary,
            sample=texts[1],
            marian=program,
        )
        return converted.output(), training.output("losses.json")

    corpora = [text.train]
    if neural.back_translation and text.mono:
        swapped = encoded("reversed pairs", text.train.swapped), encoded("reversed tuning set", text.tune.swapped)
        reverse, _ = train(
            "reverse model", swapped, options.network.model_copy(update={"layers": neural.back_translation}), 0
        )
        search = NeuralOptions(**neural.model_dump(include={"beam", "beam_patience", "length_power", "precision"}))
        synthetic = BackTranslate(
            label=f"{name}: back-translate",
            network=reverse,
            vocabulary=vocabulary,
            texts=text.mono,
            options=search,
            marian=program,
        )
        corpora.append(Parallel.of(synthetic))
    texts = encoded("pairs", *corpora), encoded("tuning set", text.tune)
    networks = {
        manifest.network(number, backwards): train(
            manifest.network(number, backwards), texts, options.network, 2 * number + backwards, backwards
        )
        for backwards, members in ((False, neural.models), (True, neural.right_to_left))
        for number in range(1, members + 1)
    }
    files = {manifest.VOCABULARY: vocabulary} | {folder: network for folder, (network, _) in networks.items()}
    return NeuralParts(files, networks[manifest.network(1, False)][1])


@dataclass(frozen=True, kw_only=True, eq=False)
class LearnVocabulary(Step):
    corpus: Parallel
    min_count: int

    def run(self, context: Context) -> None:
        blocks = (block for side in self.corpus.paths(context) for block in read_blocks(side))
        Vocabulary.learn(blocks, self.min_count).save(context.out / manifest.VOCABULARY)


@dataclass(frozen=True, kw_only=True, eq=False)
class Encode(Step):
    version = 2

    vocabulary: Input
    corpora: tuple[Parallel, ...]

    def run(self, context: Context) -> None:
        from smtnmt.nmt.training import encode_corpora

        corpora = [corpus.paths(context) for corpus in self.corpora]
        tokens = encode_corpora(Vocabulary.load(context.path(self.vocabulary)), corpora, pair_paths(context.out, ""))
        (context.out / "tokens").write_text(json.dumps(tokens))


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanTraining(Step):
    """A step of its own, so that a training that is too short is refused before it waits for a GPU."""

    corpus: Input
    options: TrainingOptions

    def run(self, context: Context) -> None:
        schedule = Schedule.of(self.options, *json.loads((context.path(self.corpus) / "tokens").read_bytes()))
        (context.out / "schedule.json").write_text(json.dumps(asdict(schedule)))


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainNetwork(Step):
    libraries = (marian_environment.REQUIREMENT,)
    accelerated = long = True
    grace_seconds = 60

    corpus: Input
    schedule: Input
    validation: Input
    vocabulary: Input
    network: NetworkOptions
    options: TrainingOptions
    right_to_left: bool
    seed: int
    marian: File | None

    def memory(self, input_bytes: int) -> int:
        return (1 << 30) + 40 * parameters(self.network) + min(4 * input_bytes, 8 << 30)

    def run(self, context: Context) -> None:
        from smtnmt.nmt.training import Training

        corpus, tmp = context.path(self.corpus), context.resources.tmp
        training = Training(
            pair_paths(corpus, ""),
            Schedule(**json.loads(context.path(self.schedule).read_bytes())),
            pair_paths(context.path(self.validation), ""),
            Vocabulary.load(context.path(self.vocabulary)).write_for_marian(tmp / "vocabulary.yml"),
            self.network,
            self.options,
            self.right_to_left,
            self.seed,
        )
        runtime = runtime_of(context, _path(self.marian))
        losses = training.run(context.out / "model.npz", runtime, context.checkpoints, tmp, context.progress)
        (context.out / "losses.json").write_text(json.dumps(losses))


@dataclass(frozen=True, kw_only=True, eq=False)
class ConvertNetwork(Step):
    libraries = ("ctranslate2",)

    model: Input
    vocabulary: Input
    sample: Input
    marian: File | None

    def memory(self, input_bytes: int) -> int:
        return (768 << 20) + 6 * input_bytes

    def run(self, context: Context) -> None:
        from smtnmt.nmt.networks import MODEL, add_conversion

        link_or_copy(context.path(self.model), context.out / MODEL)
        vocabulary, sample = Vocabulary.load(context.path(self.vocabulary)), pair_paths(context.path(self.sample), "")
        add_conversion(context.out, vocabulary, sample, _path(self.marian), context.resources.tmp)


@dataclass(frozen=True, kw_only=True, eq=False)
class BackTranslate(Step):
    """Each finished shard is a checkpoint."""

    accelerated = long = True

    network: Input
    vocabulary: Input
    texts: tuple[Input, ...]
    options: NeuralOptions
    marian: File | None

    def memory(self, input_bytes: int) -> int:
        return 2 << 30

    def run(self, context: Context) -> None:
        from smtnmt.nmt.networks import Networks

        def pieces() -> Iterator[str]:
            lines = (line for text in self.texts for line in read_lines(context.path(text)))
            return (piece for line in lines for piece in split_long(line, _LONGEST_SYNTHETIC))

        source, target = pair_paths(context.out, "")
        write_lines(target, pieces())
        vocabulary = Vocabulary.load(context.path(self.vocabulary))
        runtime = runtime_of(context, _path(self.marian))
        reverse = Networks([context.path(self.network)], vocabulary, self.options, runtime)
        total, shards = count_lines(target), []
        for number, lines in enumerate(batched(read_lines(target), SHARD_LINES)):
            done = number * SHARD_LINES
            context.progress(done / total, f"{done:,} of {total:,} lines")
            shards.append(shard := context.checkpoints / f"from-{done}")
            if not shard.exists():
                write_lines(shard, reverse.translate(lines))
        join_files(shards, source)
