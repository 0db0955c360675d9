"""The `Translator` protocol, and the registry of the kinds of translators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from smtnmt.model.manifest import Manifest
    from smtnmt.model.options import SystemOptions
    from smtnmt.nmt.runtime import Runtime
    from smtnmt.text.glossary import Glossary
    from smtnmt.text.hypothesis import Hypothesis

TRANSLATORS = {"phrase-based": "phrase_based", "neural": "neural"}
"""Each kind's module in `smtnmt.model`, and in `smtnmt.experiment.graph`, which trains it; by its name in recipes."""

type Scorer = Callable[[Sequence[str], Sequence[str]], list[float]]
"""Scores each source with its translation. Higher is better."""


@dataclass(frozen=True)
class Traits:
    """What a system's settings imply for its translator, so that nothing else need ask which kind that is."""

    libraries: tuple[str, ...]  # Those whose versions a manifest records.
    list_size: int  # Of the n-best lists that are reranked.
    conflict: str | None  # Why the settings make no translator together.
    bpe_merges: int = 0  # Unless `text.bpe_merges` is set.
    left_to_right: int = 0  # Networks.
    right_to_left: int = 0
    can_score: bool = False


class Translator(Protocol):
    """A loaded translator of tokenised sentences."""

    spare: float  # Different tokens may give one text, so this share of further hypotheses is asked for.
    scorers: Sequence[Scorer]  # If it can score: left to right, and then any from right to left.

    def __init__(self, folder: Path, manifest: Manifest, runtime: Runtime, glossary: Glossary | None) -> None: ...

    @staticmethod
    def traits(options: SystemOptions) -> Traits: ...

    def translate(self, lines: Sequence[str]) -> list[str]: ...

    def hypotheses(self, lines: Sequence[str], size: int, explain: bool) -> list[list[Hypothesis]]:
        """The n-best list of each line. With `explain`, hypotheses have any phrases and links."""


def find_translator(name: str) -> type[Translator]:
    """Imports the kind of translator that the setting `translator` names."""
    return cast(type[Translator], resolve_name(f"smtnmt.model.{TRANSLATORS[name]}:TRANSLATOR"))
