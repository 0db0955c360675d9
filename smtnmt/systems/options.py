"""The settings of a whole system."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from smtnmt.base.settings import OneOrMore, Settings, anchored
from smtnmt.nmt.options import NetworkOptions, NeuralOptions, TrainingOptions, is_prenorm
from smtnmt.smt.options import (
    AlignOptions,
    GuessingOptions,
    LanguageModelOptions,
    PhraseOptions,
    SearchOptions,
    TuningOptions,
)
from smtnmt.text.replace import read_rules


def _rules(value: object) -> object:
    """The rules themselves become the setting, so that keys and models hold no path."""
    return read_rules(anchored(value)) if isinstance(value, str) else value


_Letters = Annotated[str, StringConstraints(pattern=r"^[\p{L}\p{M}\p{Cf}-]+$")]
_Rules = Annotated[dict[_Letters, _Letters], BeforeValidator(_rules)]

FIRST_PASS, WORDS, RIGHT_TO_LEFT = "first_pass", "words", "right_to_left"
"""Features of reranking, beside those of other systems."""


TokeniserName = Literal["smtnmt", "moses"]


class TextOptions(Settings):
    tokeniser: TokeniserName = Field("smtnmt", description="Whose tokeniser and truecaser prepare the text.")
    truecase: bool = Field(True, description="Whether a sentence's first word takes its usual case.")
    replace: _Rules = Field(
        {}, description="Respelling rules for source words: a rule file, or a mapping such as `{č: cz}`."
    )
    bpe_merges: int = Field(0, ge=0, le=1_000_000, description="Merges of a joint BPE. 0 keeps words whole.")
    max_tokens: int = Field(100, ge=1, le=10_000, description="Training pairs with a longer side are dropped.")
    keep_invariants: bool = Field(
        True, description="Whether numbers, addresses, placeholders, bars, square brackets and quotes must survive."
    )
    drop_held_out: bool = Field(True, description="Whether lines that repeat a dev or test sentence are dropped.")


class MosesOptions(Settings):
    pop_limit: int = Field(400, ge=1, description="Of Moses' cube pruning, which takes the place of our stacks.")


class PhonemeOptions(Settings):
    enabled: bool = Field(False, description="Whether a neural system translates through IPA, as one multiway network.")
    text_path: bool = Field(False, description="Whether source text to target text is a third path and training pair.")
    groups: _Rules = Field({}, description="Phonemes to treat as one: a rule file, or a mapping such as `{ɦ: x}`.")


class RerankOptions(Settings):
    systems: OneOrMore = Field((), description="Neural systems of the recipe that rescore this one's n-best lists.")
    weights: Literal["equal", "tuned"] | dict[str, float] = Field(
        "equal", description="`equal`, `tuned` by MERT, or a mapping from `first_pass`, `words` and the scorers' names."
    )


class SystemOptions(Settings):
    translator: Literal["phrase-based", "neural"] = Field("phrase-based", description="The kind of system.")
    engine: Literal["smtnmt", "moses"] = Field("smtnmt", description="Whose programs extract, tune and decode.")
    seed: int = Field(1, ge=0, description="Settles every random choice: held-out sets, the dev split, training.")
    text: TextOptions = Field(default_factory=TextOptions)
    align: AlignOptions = Field(default_factory=AlignOptions)
    phrases: PhraseOptions = Field(default_factory=PhraseOptions)
    lm: LanguageModelOptions = Field(default_factory=LanguageModelOptions)
    search: SearchOptions = Field(default_factory=SearchOptions)
    guessing: GuessingOptions = Field(default_factory=GuessingOptions)
    tuning: TuningOptions = Field(default_factory=TuningOptions)
    moses: MosesOptions = Field(default_factory=MosesOptions)
    network: NetworkOptions = Field(default_factory=NetworkOptions)
    training: TrainingOptions = Field(default_factory=TrainingOptions)
    neural: NeuralOptions = Field(default_factory=NeuralOptions)
    phonemes: PhonemeOptions = Field(default_factory=PhonemeOptions)
    rerank: RerankOptions = Field(default_factory=RerankOptions)

    @property
    def bpe_merges(self) -> int:
        return self.text.bpe_merges or (self.neural.bpe_merges if self.translator == "neural" else 0)

    @property
    def scorers(self) -> tuple[str, ...]:
        """What reranks its lists."""
        backwards = self.translator == "neural" and self.neural.right_to_left > 0
        return (*[RIGHT_TO_LEFT] * backwards, *self.rerank.systems)

    @property
    def list_size(self) -> int:
        return self.neural.beam if self.translator == "neural" else self.tuning.nbest

    @property
    def can_score(self) -> bool:
        return self.translator == "neural" and not self.phonemes.enabled

    @property
    def has_networks(self) -> bool:
        return self.translator == "neural" or bool(self.rerank.systems)

    def conflict(self) -> str | None:
        """Why these settings make no system together."""
        neural, weights = self.translator == "neural", self.rerank.weights
        if self.phonemes.enabled and not (neural and self.neural.right_to_left == self.neural.back_translation == 0):
            return "phonemes need `translator: neural`, without neural.right_to_left or neural.back_translation"
        if neural and self.neural.models > 1 and is_prenorm(self.training.marian):
            return "only Marian decodes ensembles, and it decodes pre-norm models wrongly. Set neural.models to 1"
        if not neural and self.engine == "moses" and self.scorers:
            return "Moses' translations cannot be reranked. Remove `rerank`, or `engine: moses`"
        own = self.phrases.extra_scores or self.lm.views or self.guessing.enabled or self.tuning.retrain
        own = own or self.phrases.keep_negation or self.search.walls or self.tuning.method != "mert"
        if not neural and self.engine == "moses" and own:
            return "Moses has none of the settings that cs-pl-best adds to the baseline. Remove `engine: moses`"
        if not neural and self.tuning.retrain and self.lm.combine == "interpolate":
            return "interpolation would favour the tuning set that it was retrained on. Set lm.combine to concatenate"
        if not neural and self.guessing.enabled and (self.text.bpe_merges or self.text.replace):
            return "guessing works on whole words as they are spelt. Remove text.bpe_merges and text.replace"
        features = FIRST_PASS, WORDS, *self.scorers
        if len(set(features)) < len(features):
            return f"rerank.systems must name each system once, and none of {FIRST_PASS}, {WORDS} and {RIGHT_TO_LEFT}"
        if (
            self.scorers
            and isinstance(weights, dict)
            and not set(features) >= weights.keys() >= set(features) - {WORDS}
        ):
            return f"rerank.weights must have {', '.join([FIRST_PASS, *self.scorers])}, and may have {WORDS}"
        return None
