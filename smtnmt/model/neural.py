"""The neural translator of a model folder."""

from collections.abc import Sequence
from pathlib import Path

from smtnmt.base.errors import ModelError
from smtnmt.model.manifest import TO_IPA, TO_TEXT, VOCABULARY, Manifest, network
from smtnmt.model.options import SystemOptions
from smtnmt.model.translator import Traits
from smtnmt.nmt.backend import find_trainer
from smtnmt.nmt.ensemble import Ensemble
from smtnmt.nmt.multiway import Multiway
from smtnmt.nmt.options import is_prenorm
from smtnmt.nmt.runtime import Runtime
from smtnmt.nmt.vocabulary import Vocabulary
from smtnmt.text.glossary import Glossary
from smtnmt.text.hypothesis import Hypothesis
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.tokenise import invariant


class NeuralTranslator:
    """The left-to-right networks, which translate, and any right-to-left ones, which only score."""

    spare = 0.0  # More would widen the beam.

    def __init__(self, folder: Path, manifest: Manifest, runtime: Runtime, glossary: Glossary | None) -> None:
        if glossary is not None:
            raise ModelError(f"{folder} is a neural model, which cannot be held to a glossary. Use a phrase-based one.")
        options, vocabulary = manifest.recipe, Vocabulary.load(folder / VOCABULARY)
        neural = options.neural.model_copy(update={"precision": runtime.precision or options.neural.precision})
        ensembles = [
            Ensemble(
                [folder / network(number, backwards) for number in range(1, count + 1)],
                vocabulary,
                neural,
                runtime,
                right_to_left=backwards,
                invariant=invariant if options.text.keep_invariants else None,
            )
            for backwards, count in ((False, neural.models), (True, neural.right_to_left))
            if count
        ]
        self.scorers = [ensemble.score for ensemble in ensembles]
        self._searcher: Ensemble | Multiway = ensembles[0]
        if options.phonemes.enabled:
            to_text = Pipeline.load(folder / TO_TEXT) if options.phonemes.text_path else None
            self._searcher = Multiway(ensembles[0], Pipeline.load(folder / TO_IPA), to_text)

    @staticmethod
    def traits(options: SystemOptions) -> Traits:
        neural, conflict = options.neural, None
        if options.phonemes.enabled and (neural.right_to_left or neural.back_translation):
            conflict = "phonemes need `translator: neural`, without neural.right_to_left or neural.back_translation"
        elif neural.models > 1 and is_prenorm(options.training.marian):
            conflict = "only Marian decodes ensembles, and it decodes pre-norm models wrongly. Set neural.models to 1"
        libraries = *find_trainer(neural.trainer).LIBRARIES, "ctranslate2"
        networks = neural.models, neural.right_to_left
        return Traits(libraries, neural.beam, conflict, neural.bpe_merges, *networks, not options.phonemes.enabled)

    def translate(self, lines: Sequence[str]) -> list[str]:
        return [found[0].text for found in self._searcher.hypotheses(lines, 1)]

    def hypotheses(self, lines: Sequence[str], size: int, explain: bool) -> list[list[Hypothesis]]:
        return self._searcher.hypotheses(lines, size)


TRANSLATOR = NeuralTranslator
