"""One network that translates between text and IPA, told by tags which (Ha, Niehues and Waibel 2016)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from smtnmt.nmt.ensemble import Ensemble
from smtnmt.text.hypothesis import Hypothesis, distinct
from smtnmt.text.pipeline import Pipeline

SOURCE_TEXT, SOURCE_IPA, TARGET_TEXT, TARGET_IPA = "source-text", "source-ipa", "target-text", "target-ipa"

_CARRIED = 2  # The hypotheses of a first hop that get a second.


def hops(text_path: bool) -> list[tuple[str, str]]:
    """The pairs of kinds of text that the network is trained on."""
    pairs = [(SOURCE_IPA, TARGET_TEXT), (SOURCE_IPA, TARGET_IPA), (TARGET_IPA, TARGET_TEXT)]
    return pairs + [(SOURCE_TEXT, TARGET_TEXT)] * text_path


def tags(start: str, end: str) -> str:
    """The tags that ask for one hop. The tokeniser escapes angle brackets, so no text looks like them."""
    return f"<{start}> <2{end}>"


def paths(text_path: bool) -> dict[str, tuple[str, ...]]:
    """The ways from the source to the target text, by the names that results show."""
    ways = [(SOURCE_IPA, TARGET_TEXT), (SOURCE_IPA, TARGET_IPA, TARGET_TEXT), *[(SOURCE_TEXT, TARGET_TEXT)] * text_path]
    return {" > ".join(way): way for way in ways}


@dataclass(frozen=True)
class Multiway:
    """A translator of whole words through one or two hops. The paths compete by their scores, summed over the hops."""

    networks: Ensemble
    to_ipa: Pipeline  # Into subwords, as is the next.
    to_text: Pipeline | None  # Only with the path from text.

    def hypotheses(self, lines: Sequence[str], size: int) -> list[list[Hypothesis]]:
        pooled: list[list[Hypothesis]] = [[] for _ in lines]
        for name, (start, *stops) in paths(self.to_text is not None).items():
            pipeline = self.to_text if start == SOURCE_TEXT and self.to_text else self.to_ipa
            lists = [[Hypothesis(text, 0)] for text in pipeline.forward(list(lines))]
            for stop in stops:
                lists, start = self._hop(lists, tags(start, stop), size if stop == TARGET_TEXT else _CARRIED), stop
            for pool, line, found in zip(pooled, lines, lists, strict=True):
                pool += (replace(each, source_words=tuple(line.split()), path=name * bool(line)) for each in found)
        return [distinct(sorted(pool, key=lambda each: -each.score))[:size] for pool in pooled]

    def _hop(self, lists: list[list[Hypothesis]], tagged: str, size: int) -> list[list[Hypothesis]]:
        onward = iter(self.networks.hypotheses([each.text for found in lists for each in found], size, tagged))
        return [
            [
                replace(before.followed_by(after), text=after.text, target_words=after.target_words)
                for before, afters in zip(found, islice(onward, len(found)), strict=True)
                for after in afters
            ]
            for found in lists
        ]
