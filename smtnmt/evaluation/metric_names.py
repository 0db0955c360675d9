"""The metrics by name. This module is quick to import."""

from collections.abc import Iterable

from smtnmt.base.errors import SmtnmtError

TITLES = {"bleu": "BLEU", "chrf": "chrF", "chrf++": "chrF++", "ter": "TER"}
DEFAULT_METRICS = ("bleu", "chrf")


def metric_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """From a list, or from text such as `bleu,chrF++`."""
    words = given.replace(",", " ").split() if isinstance(given, str) else given
    names = tuple(dict.fromkeys(word.lower() for word in words))
    for name in names or ["''"]:
        if name not in TITLES:
            raise SmtnmtError(f"There is no metric {name}. Choose among: {', '.join(TITLES)}.")
    return names
