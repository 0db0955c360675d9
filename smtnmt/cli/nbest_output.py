"""How `smtnmt translate` prints alternatives and explanations."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from smtnmt.evaluation.run_tables import aligned
from smtnmt.text.hypothesis import Features, Hypothesis


def _features(features: Features) -> str:
    return " ".join(f"{name}= {' '.join(f'{value:.6g}' for value in values)}" for name, values in features.items())


def json_line(number: int, source: str, hypotheses: Sequence[Hypothesis]) -> str:
    nbest = [asdict(hypothesis) for hypothesis in hypotheses]
    return json.dumps(
        {"id": number, "source": source, "translation": nbest[0]["text"], "nbest": nbest}, ensure_ascii=False
    )


def text_lines(number: int, hypotheses: Sequence[Hypothesis], listed: bool, explained: bool) -> Iterator[str]:
    """A `listed` translation has the form of Moses' n-best lists. Explanations are indented."""
    for found in hypotheses:
        yield (
            f"{number} ||| {found.text} ||| {_features(found.features)} ||| {found.score:.7g}" if listed else found.text
        )
        if explained and found.phrases:
            rows = [["Source", "Target", "Score", *found.features]]
            for phrase in found.phrases:
                scores = (" ".join(f"{value:6.2f}" for value in values) for values in phrase.features.values())
                rows.append(
                    [phrase.source + " (unknown)" * phrase.unknown, phrase.target, f"{phrase.score:.2f}", *scores]
                )
            yield from (f"    {line}" for line in aligned(rows, labels=2).split("\n"))
