"""The settings of a whole system."""

from typing import Literal

from pydantic import Field

from smtnmt.base.settings import Settings
from smtnmt.smt.options import AlignOptions, LanguageModelOptions, PhraseOptions, SearchOptions, TuningOptions


class TextOptions(Settings):
    truecase: bool = Field(True, description="Whether a sentence's first word takes its usual case.")
    max_tokens: int = Field(100, ge=1, le=10_000, description="Training pairs with a longer side are dropped.")
    keep_invariants: bool = Field(
        True, description="Whether phrase pairs that change a number, an address, a placeholder or a bar are left out."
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
