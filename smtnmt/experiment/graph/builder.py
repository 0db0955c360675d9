"""From a recipe's systems to their steps, with the programs that they need checked first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from smtnmt.base.errors import RecipeError, ToolError
from smtnmt.experiment.graph.cleaning import CleanText
from smtnmt.experiment.graph.data import Data
from smtnmt.experiment.graph.parts import Tools, missing
from smtnmt.experiment.graph.system import System, trained_system
from smtnmt.model.options import TextOptions
from smtnmt.recipe.sweeps import Variant


@dataclass(frozen=True)
class Builder:
    """Builds the graph of each system and seed once, with those of the systems that rerank it."""

    variants: Mapping[str, Variant]
    seeds: Sequence[int]
    data: Data
    clean: Callable[[TextOptions], CleanText]
    tools: Tools
    tmp: Path
    label: str | None = None  # In place of a system's name.
    built: dict[tuple[str, int], System] = field(default_factory=dict)

    def by_seed(self, name: str) -> dict[int, System]:
        return {seed: self._system(name, seed, ()) for seed in self.seeds or [self.variants[name].options.seed]}

    def _system(self, name: str, seed: int, readers: tuple[str, ...]) -> System:
        if name in readers:
            raise RecipeError(
                f"These systems rerank with each other in a circle: {' -> '.join([*readers, name])}. Break it."
            )
        if (name, seed) not in self.built:
            options = self.variants[name].options.model_copy(update={"seed": seed})
            given = self.data.given
            for need in missing(options, self.tools, self.tmp, {given.source, given.target} - given.lexicons.keys()):
                raise ToolError(need)
            scorers = {}
            for wanted in options.rerank.systems:
                other = self._scorer(name, wanted)
                its_seed = seed if self.seeds else self.variants[other].options.seed
                model = self._system(other, its_seed, (*readers, name)).model
                assert model
                scorers[wanted] = model
            label = (self.label or name) + (f", seed {seed}" if len(set(self.seeds)) > 1 else "")
            clean = self.clean(options.text)
            self.built[name, seed] = trained_system(label, self.data, clean, options, self.tools, scorers)
        return self.built[name, seed]

    def _scorer(self, name: str, wanted: str) -> str:
        """The full name of the system that is to rerank `name`, at the same point of any sweep."""
        point = self.variants[name].settings
        able = {
            each.base: other
            for other, each in self.variants.items()
            if each.settings == point and each.options.traits.can_score
        }
        if wanted not in able:
            raise RecipeError(
                f"{name} is to be reranked by {wanted}, but only a neural system of the recipe without phonemes can "
                f"score. The recipe has {', '.join(able) or 'none'}."
            )
        return able[wanted]
