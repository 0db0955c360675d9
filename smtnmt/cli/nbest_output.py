"""How `smtnmt translate` prints alternatives and explanations."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from smtnmt.evaluation.run_tables import aligned
from smtnmt.text.hypothesis import Features, Hypothesis


def _features(features: Features) -> str:
    return " ".join(f"{name}= {' '.join(f'{value:.6g}' for value in values)}" for name, values in features.items())


def json_line(number: int, source: str, hypotheses: Sequence[Hypothesis]) -> str:
    """One source line with its translation and its n-best list, as a line of JSON."""
    nbest = [asdict(hypothesis) for hypothesis in hypotheses]
    marks = {name: nbest[0][name] for name in ("guessed", "memory")}
    record = {"id": number, "source": source, "translation": nbest[0]["text"], **marks, "nbest": nbest}
    return json.dumps(record, ensure_ascii=False)


def text_lines(number: int, hypotheses: Sequence[Hypothesis], listed: bool, explained: bool) -> Iterator[str]:
    """The lines that print one n-best list: in Moses' form if `listed`, and with tables of phrases if `explained`."""
    for found in hypotheses:
        if listed:
            yield f"{number} ||| {found.text} ||| {_features(found.features)} ||| {found.score:.7g}"
        else:
            yield found.text
        if explained:
            yield from (f"    From {match.origin}: {match.source} → {match.target}" for match in found.memory)
        if explained and found.phrases:
            guessed = {(guess.source, guess.target) for guess in found.guessed}
            rows = [["Source", "Target", "Score", *found.features]]
            for phrase in found.phrases:
                scores = (" ".join(f"{value:6.2f}" for value in values) for values in phrase.features.values())
                mark = " (unknown)" if phrase.unknown else " (guessed)" * ((phrase.source, phrase.target) in guessed)
                rows.append([phrase.source + mark, phrase.target, f"{phrase.score:.2f}", *scores])
            yield from (f"    {line}" for line in aligned(rows, labels=2).split("\n"))
