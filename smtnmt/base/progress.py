"""How long-running functions report their progress, and how the user is told of things."""

import sys
from collections.abc import Callable

type Progress = Callable[[float, str], None]
"""Called with the fraction done, from 0 to 1, and a short note."""


def silent(fraction: float, note: str) -> None:
    """The `Progress` that shows nothing."""


def tell(line: str) -> None:
    """Shows the user a line on stderr, at once."""
    print(line, file=sys.stderr, flush=True)
