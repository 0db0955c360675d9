"""Machine translation between related languages: `run` a recipe, `load` a model, `evaluate` translations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from smtnmt.base.errors import CorpusError, ModelError, RecipeError, SmtnmtError, ToolError, TrainingError

if TYPE_CHECKING:
    from smtnmt.api import align, curves, evaluate, format_results, run, tokenize
    from smtnmt.evaluation.results import CurveResults, EvalResults, PairResults, Scores, StudyResults, SystemResults
    from smtnmt.model.cognates import Cognates
    from smtnmt.model.model import Model, load
    from smtnmt.text.hypothesis import Guess, Hypothesis, MemoryMatch, Phrase

__version__: str
__all__ = [  # noqa: RUF022
    "align", "curves", "evaluate", "format_results", "load", "run", "tokenize",
    "Cognates", "Guess", "Hypothesis", "MemoryMatch", "Model", "Phrase",
    "CurveResults", "EvalResults", "PairResults", "Scores", "StudyResults", "SystemResults",
    "CorpusError", "ModelError", "RecipeError", "SmtnmtError", "ToolError", "TrainingError",
]  # fmt: skip

# A name is looked up on its first use, so that `import smtnmt` is instant. The quickest modules to import come first.
_MODULES = ("api", "evaluation.results", "text.hypothesis", "model.model", "model.cognates")


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("smtnmt")
    if name not in __all__:
        raise AttributeError(f"module 'smtnmt' has no attribute {name!r}")
    modules = (import_module(f"smtnmt.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
