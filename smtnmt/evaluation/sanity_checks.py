"""Warnings about texts whose scores can be computed, but would mislead."""

import re
from collections.abc import Collection, Iterator, Sequence
from unicodedata import is_normalized

from smtnmt.evaluation.metric_names import TITLES, MetricName
from smtnmt.evaluation.metrics import Bleu
from smtnmt.evaluation.words import HAN_AND_KANA, copy_rate, words

_LEAST_SHARE_BESIDE = 0.3
_LEAST_SHARE_TOKENISED = 0.3
_LEAST_SHARE_UNSPACED = 0.3
# Scripts without spaces between words: also Thai, Lao, Tibetan, Burmese and Khmer.
_UNSPACED = re.compile(f"[{HAN_AND_KANA}\u0e00-\u109f\u1780-\u17ff]{{3}}")


def about_text(lines: Sequence[str | None]) -> Iterator[str]:
    """Warnings about a reference or an output with empty lines, decomposed letters or tokenised text."""
    present = [line for line in lines if line is not None]
    if empty := [number for number, line in enumerate(lines, 1) if line is not None and not line.strip()]:
        yield f"{len(empty):,} lines are empty, first line {empty[0]}. They are scored as they are."
    if decomposed := sum(not is_normalized("NFC", line) for line in present):
        yield f"{decomposed:,} lines have decomposed letters, which never match composed ones. Save the file as NFC."
    if (spaced := sum(line.endswith(" .") for line in present)) > _LEAST_SHARE_TOKENISED * len(present):
        yield f"{spaced:,} lines end in a space and a full stop. Scores are comparable only on detokenised text."


def about_tokenising(reference: Sequence[str], language: str, metrics: Collection[MetricName]) -> Iterator[str]:
    """Warnings about metrics that count words, where their tokeniser cannot find those of the reference."""
    bleu = Bleu(language)
    if "bleu" in metrics and bleu.missing_extra:
        yield (
            f"BLEU uses the tokeniser 13a, since sacreBLEU's for {language} is not installed, and so cannot be "
            f"compared with published scores. Run: pip install 'sacrebleu[{bleu.missing_extra}]'"
        )
    if sum(bool(_UNSPACED.search(line)) for line in reference) > _LEAST_SHARE_UNSPACED * len(reference):
        blind = {"bleu": bleu.is_13a and not bleu.missing_extra, "chrf++": True, "ter": True}
        if names := [TITLES[name] for name in metrics if blind.get(name)]:
            advice = ", or name Chinese or Japanese with --language" if "BLEU" in names and not language else ""
            yield (
                "the script has no spaces between words, so whole phrases count as words "
                f"in {' and '.join(names)}. Rely on chrF{advice}."
            )


def about_copying(output: Sequence[str], source: Sequence[str], reference: Sequence[str]) -> Iterator[str]:
    """Warnings about an output that copies its source much more than the reference does."""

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
