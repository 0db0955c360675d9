"""The programs and extras that systems need."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from smtnmt.base.errors import ToolError
from smtnmt.experiment.graph.parts import Tools, graph_of
from smtnmt.model.options import SystemOptions
from smtnmt.smt.native import require_programs


def unmet(checks: Iterable[Callable[[], object]]) -> Iterator[str]:
    """The messages of those checks that fail."""
    for check in checks:
        try:
            check()
        except ToolError as error:
            yield str(error)


def missing(options: SystemOptions, tools: Tools, tmp: Path, spoken: Iterable[str]) -> list[str]:
    """A message for each thing that a system lacks. `spoken` are the languages without a lexicon of the user's."""
    return list(dict.fromkeys(unmet([require_programs, *graph_of(options).checks(options, tools, tmp, spoken)])))
