"""The metrics by name. This module is quick to import."""

from collections.abc import Iterable
from typing import Literal, cast

from smtnmt.base.errors import SmtnmtError

type MetricName = Literal["bleu", "chrf", "chrf++", "ter"]

TITLES: dict[MetricName, str] = {"bleu": "BLEU", "chrf": "chrF", "chrf++": "chrF++", "ter": "TER"}
DEFAULT_METRICS: tuple[MetricName, ...] = ("bleu", "chrf")


def metric_names(given: str | Iterable[str]) -> tuple[MetricName, ...]:
    """Checks and normalises names of metrics, given as a list or as text such as `bleu,chrF++`."""
    words = given.replace(",", " ").split() if isinstance(given, str) else given
    names = tuple(dict.fromkeys(word.lower() for word in words))
    for name in names or ["''"]:
        if name not in TITLES:
            raise SmtnmtError(f"There is no metric {name}. Choose among: {', '.join(TITLES)}.")
    return cast("tuple[MetricName, ...]", names)
