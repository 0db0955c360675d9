"""How long-running functions say how far they are."""

from collections.abc import Callable

type Progress = Callable[[float, str], None]
"""Called with the fraction done, from 0 to 1, and a short note."""


def silent(fraction: float, note: str) -> None:
    """The `Progress` that shows nothing."""
