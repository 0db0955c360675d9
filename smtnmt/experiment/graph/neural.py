"""The part of the graph that trains a neural translator."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from smtnmt.base.extras import require
from smtnmt.engine import Output
from smtnmt.experiment.graph.cleaning import CleanText
from smtnmt.experiment.graph.data import GivenData
from smtnmt.experiment.graph.parts import Check, Parts, Tools
from smtnmt.experiment.graph.phonemes import prepare_multiway
from smtnmt.experiment.graph.text import prepare_text
from smtnmt.model import manifest
from smtnmt.model.options import SystemOptions
from smtnmt.nmt.backend import find_trainer
from smtnmt.nmt.options import NetworkOptions, NeuralOptions
from smtnmt.smt.options import AlignOptions
from smtnmt.steps.data import Parallel
from smtnmt.steps.nmt import BackTranslate, ConvertNetwork, Encode, LearnVocabulary, PlanTraining, TrainNetwork
from smtnmt.steps.smt import Align
from smtnmt.text.espeak import transcribe

_SEEDS_OF_A_SYSTEM = 100
_OF_NAMES = AlignOptions(model="hmm", stem_length=10, spelling_prior=0)  # Encoded tokens have no stems and no spelling.


def checks(options: SystemOptions, tools: Tools, tmp: Path, spoken: Iterable[str]) -> list[Check]:
    """What a neural system needs installed."""
    found: list[Check] = [partial(require, "ctranslate2", "A neural system")]
    if not (tools.own_build and options.neural.trainer == "marian"):
        found.append(find_trainer(options.neural.trainer).require)
    return found + [partial(transcribe, [], language) for language in sorted(spoken) if options.phonemes.enabled]


def train(name: str, given: GivenData, clean: CleanText, options: SystemOptions, tools: Tools) -> Parts:
    """The steps that train a system's networks, and any reverse one for back-translation."""
    if options.phonemes.enabled:
        text, files = prepare_multiway(clean, given.lexicons, options)
    else:
        text, files = prepare_text(clean, options.text.model_copy(update={"bpe_merges": options.bpe_merges})), {}
    neural = options.neural
    guided = options.training.guided_alignment and neural.trainer == "pytorch"
    vocabulary = LearnVocabulary(
        label=f"{name}: learn vocabulary", corpus=text.train, min_count=neural.min_count
    ).output(manifest.VOCABULARY)
    shared: dict[str, Any] = {"vocabulary": vocabulary, "own_build": tools.own_build}

    def encoded(what: str, *corpora: Parallel) -> Output:
        return Encode(label=f"{name}: encode {what}", vocabulary=vocabulary, corpora=corpora).output()

    def aligned(what: str, corpus: Output) -> Output:
        return Align(label=f"{name}: align for {what}", corpus=Parallel.of(corpus.step), options=_OF_NAMES).output(
            "links"
        )

    def trained(
        what: str, texts: tuple[Output, Output], network: NetworkOptions, member: int, backwards: bool = False
    ) -> tuple[Output, Output]:
        """A network's folder and its losses. `texts` are for training and for validation."""
        corpus, validation = texts
        plan = PlanTraining(label=f"{name}: plan {what}", corpus=corpus, options=options.training)
        training = TrainNetwork(
            label=f"{name}: train {what}",
            corpus=corpus,
            links=aligned(what, corpus) if guided else None,
            schedule=plan.output("schedule.json"),
            validation=validation,
            network=network,
            options=options.training,
            right_to_left=backwards,
            seed=options.seed * _SEEDS_OF_A_SYSTEM + member,
            trainer=neural.trainer,
            **shared,
        )
        converted = ConvertNetwork(
            label=f"{name}: convert {what}",
            network=training.output("network"),
            sample=validation,
            trainer=neural.trainer,
            **shared,
        )
        return converted.output(), training.output("losses.json")

    corpora, notes = [text.train], []
    if neural.back_translation and not text.mono:
        notes.append("There is no monolingual text, so back-translation is skipped.")
    elif neural.back_translation:
        swapped = encoded("reversed pairs", text.train.swapped), encoded("reversed tuning set", text.tune.swapped)
        shallow = options.network.model_copy(update={"layers": neural.back_translation})
        reverse, _ = trained("reverse model", swapped, shallow, 0)
        search = NeuralOptions(
            **neural.model_dump(include={"trainer", "beam", "beam_patience", "length_power", "precision"})
        )
        synthetic = BackTranslate(
            label=f"{name}: back-translate", network=reverse, texts=text.mono, options=search, **shared
        )
        corpora.append(Parallel.of(synthetic))
    texts = encoded("pairs", *corpora), encoded("tuning set", text.tune)
    networks = {
        manifest.network(number, backwards): trained(
            manifest.network(number, backwards), texts, options.network, 2 * number + backwards, backwards
        )
        for backwards, members in ((False, neural.models), (True, neural.right_to_left))
        for number in range(1, members + 1)
    }
    files |= {manifest.VOCABULARY: vocabulary} | {folder: network for folder, (network, _) in networks.items()}
    return Parts(text, options, files, {"validation_loss": networks[manifest.network(1, False)][1]}, notes=notes)
