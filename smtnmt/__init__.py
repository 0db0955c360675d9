"""Machine translation between related languages: `run` a recipe, `load` a model, `evaluate` outputs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from smtnmt.base.errors import SmtnmtError

if TYPE_CHECKING:
    from smtnmt.evaluation.eval_tables import format_results
    from smtnmt.experiment.curves.from_scores import curves
    from smtnmt.experiment.evaluate import evaluate
    from smtnmt.experiment.run import run
    from smtnmt.model.cognates import Cognates
    from smtnmt.model.model import Model, load

__all__ = ["Cognates", "Model", "SmtnmtError", "curves", "evaluate", "format_results", "load", "run"]

# Imported on first use, so that each command pays only for what it needs.
_HOMES = {
    "Cognates": "smtnmt.model.cognates",
    "curves": "smtnmt.experiment.curves.from_scores",
    "evaluate": "smtnmt.experiment.evaluate",
    "format_results": "smtnmt.evaluation.eval_tables",
    "run": "smtnmt.experiment.run",
    "load": "smtnmt.model.model",
    "Model": "smtnmt.model.model",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'smtnmt' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
