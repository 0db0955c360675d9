"""The table of scores that ends a run."""

from collections.abc import Mapping
from typing import Any


def format_scores(results: Mapping[str, Any]) -> str:
    """A row for each system and a column for each test set, from the form of `results.json`."""
    systems = {name: system["scores"] for name, system in results["systems"].items()}
    first = next(iter(systems.values()))
    rows = [["BLEU / chrF", *first]]
    rows += [
        [name, *(f"{scores[test]['bleu']:5.2f} / {scores[test]['chrf']:5.2f}" for test in first)]
        for name, scores in systems.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows]
    signatures = next(iter(first.values()))["signatures"]
    return "\n".join([*lines, "", f"BLEU: {signatures['bleu']}", f"chrF: {signatures['chrf']}"])
