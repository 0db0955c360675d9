"""The callback through which long-running functions report their progress."""

from collections.abc import Callable

type Progress = Callable[[float, str], None]
"""Called with the fraction done, from 0 to 1, and a short note."""


def silent(fraction: float, note: str) -> None:
    """The `Progress` that shows nothing."""
