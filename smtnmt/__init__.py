"""Machine translation between related languages: `run` a recipe, `load` a model, `evaluate` outputs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from smtnmt.base.errors import SmtnmtError

if TYPE_CHECKING:
    from smtnmt.evaluation.formats import format_results
    from smtnmt.recipe.curves import curves
    from smtnmt.recipe.evaluating import evaluate
    from smtnmt.recipe.runner import run
    from smtnmt.systems.cognates import Cognates
    from smtnmt.systems.model import Model, load

__all__ = ["Cognates", "Model", "SmtnmtError", "curves", "evaluate", "format_results", "load", "run"]

# Imported on first use, so that each command pays only for what it needs.
_HOMES = {
    "Cognates": "smtnmt.systems.cognates",
    "curves": "smtnmt.recipe.curves",
    "evaluate": "smtnmt.recipe.evaluating",
    "format_results": "smtnmt.evaluation.formats",
    "run": "smtnmt.recipe.runner",
    "load": "smtnmt.systems.model",
    "Model": "smtnmt.systems.model",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'smtnmt' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
