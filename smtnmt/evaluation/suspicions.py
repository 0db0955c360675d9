"""What makes a score misleading, although it can be computed."""

from collections.abc import Iterator, Sequence
from unicodedata import is_normalized

from smtnmt.evaluation.words import copy_rate, words

_LEAST_SHARE_BESIDE = 0.3
_LEAST_SHARE_TOKENISED = 0.3


def about_text(lines: Sequence[str | None]) -> Iterator[str]:
    """For a reference or an output."""
    present = [line for line in lines if line is not None]
    if empty := [number for number, line in enumerate(lines, 1) if line is not None and not line.strip()]:
        yield f"{len(empty):,} lines are empty, first line {empty[0]}. They are scored as they are."
    if decomposed := sum(not is_normalized("NFC", line) for line in present):
        yield f"{decomposed:,} lines have decomposed letters, which never match composed ones. Save the file as NFC."
    if (spaced := sum(line.endswith(" .") for line in present)) > _LEAST_SHARE_TOKENISED * len(present):
        yield f"{spaced:,} lines end in a space and a full stop. Scores are comparable only on detokenised text."


def about_copying(output: Sequence[str], source: Sequence[str], reference: Sequence[str]) -> Iterator[str]:
    """Related languages share words, so an output is held against what the reference itself shares."""

    def holds(line: str, original: list[str]) -> bool:
        found = words(line)
        return (
            bool(original) and len(found) >= 1.5 * len(original) and f" {' '.join(original)} " in f" {' '.join(found)} "
        )

    rows = zip(output, map(words, source), reference, strict=True)
    beside = sum(holds(line, original) and not holds(wanted, original) for line, original, wanted in rows)
    if beside > _LEAST_SHARE_BESIDE * len(output):
        yield (
            f"{beside:,} of {len(output):,} lines hold the source beside the translation, which lowers the score. "
            "Take the source out."
        )
    elif (rate := copy_rate(output, source)) > 0.5 and rate > (1 + (usual := copy_rate(reference, source))) / 2:
        yield (
            f"this is mostly a copy of the source: {rate:.0%} of its words stand there, against {usual:.0%} of the "
            "reference's. Check that it is the right file."
        )
