"""The settings of a whole system."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from smtnmt.base.settings import Settings, anchored
from smtnmt.smt.options import AlignOptions, LanguageModelOptions, PhraseOptions, SearchOptions, TuningOptions
from smtnmt.text.replace import read_rules


def _rules(value: object) -> object:
    """The rules themselves become the setting, so that keys and models hold no path."""
    return read_rules(anchored(value)) if isinstance(value, str) else value


_Letters = Annotated[str, StringConstraints(pattern=r"^[\p{L}\p{M}\p{Cf}-]+$")]


class TextOptions(Settings):
    truecase: bool = Field(True, description="Whether a sentence's first word takes its usual case.")
    replace: Annotated[dict[_Letters, _Letters], BeforeValidator(_rules)] = Field(
        {}, description="Respelling rules for source words: a rule file, or a mapping such as `{č: cz}`."
    )
    bpe_merges: int = Field(0, ge=0, le=1_000_000, description="Merges of a joint BPE. 0 keeps words whole.")
    max_tokens: int = Field(100, ge=1, le=10_000, description="Training pairs with a longer side are dropped.")
    keep_invariants: bool = Field(
        True, description="Whether phrase pairs that change a number, address, placeholder, bar or quote are left out."
    )
    drop_held_out: bool = Field(True, description="Whether lines that repeat a dev or test sentence are dropped.")


class MosesOptions(Settings):
    pop_limit: int = Field(400, ge=1, description="Of Moses' cube pruning, which takes the place of our stacks.")


class SystemOptions(Settings):
    engine: Literal["smtnmt", "moses"] = Field("smtnmt", description="Whose programs extract, tune and decode.")
    seed: int = Field(1, ge=0, description="Settles every random choice: held-out sets, the dev split, tuning.")
    text: TextOptions = Field(default_factory=TextOptions)
    align: AlignOptions = Field(default_factory=AlignOptions)
    phrases: PhraseOptions = Field(default_factory=PhraseOptions)
    lm: LanguageModelOptions = Field(default_factory=LanguageModelOptions)
    search: SearchOptions = Field(default_factory=SearchOptions)
    tuning: TuningOptions = Field(default_factory=TuningOptions)
    moses: MosesOptions = Field(default_factory=MosesOptions)
