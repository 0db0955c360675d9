"""Looking up the sentences whose translations are settled: by the user's corrections, or by the training corpus."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from smtnmt.model.memory_file import TrainingMemory, memory_key
from smtnmt.model.pipelines import Pipelines
from smtnmt.text.hypothesis import Hypothesis, MemoryMatch, best_joined
from smtnmt.text.layout import split_layout
from smtnmt.text.normalise import without_controls
from smtnmt.text.protected_spans import Kind, find_spans
from smtnmt.text.sentence_split import split_sentences


@dataclass(frozen=True)
class _Part:
    """A stretch of a line: a match, a text that is still to translate, or layout."""

    text: str
    match: MemoryMatch | None = None
    is_layout: bool = False


@dataclass(frozen=True)
class Memory:
    """Finds exact matches: of a whole line, or else of the texts in its layout, or else of their sentences."""

    corrections: Mapping[str, str]  # By `memory_key`.
    training: TrainingMemory | None
    pipelines: Pipelines

    def recall(self, lines: Sequence[str], translate: Callable[[list[str]], list[Hypothesis]]) -> dict[int, Hypothesis]:
        """By their positions, the translations of the lines that have a match. `translate` gets the rest of those."""
        if not (self.corrections or self.training):
            return {}
        parted = {at: list(self._parts(line)) for at, line in enumerate(lines)}
        parted = {at: parts for at, parts in parted.items() if any(part.match for part in parts)}
        texts = [part.text for parts in parted.values() for part in parts if not (part.match or part.is_layout)]
        translated = iter(translate(texts) if texts else ())

        def hypothesis(part: _Part) -> Hypothesis:
            if part.match:
                return Hypothesis(part.match.target, 0, memory=(part.match,))
            return Hypothesis(part.text, 0) if part.is_layout else next(translated)

        recalled = {}
        for at, parts in parted.items():
            found = list(map(hypothesis, parts))
            recalled[at] = replace(
                best_joined([[each] for each in found], 1)[0], text="".join(each.text for each in found)
            )
        return recalled

    def _parts(self, line: str) -> Iterator[_Part]:
        line = without_controls(line)
        text = line.strip()
        if match := self._match(text):
            before, _, after = line.partition(text)
            yield from (_Part(before, is_layout=True), _Part(text, match), _Part(after, is_layout=True))
            return
        for number, part in enumerate(split_layout(line)):
            if number % 2 == 0:
                yield _Part(part, is_layout=True)
            elif part != text and (match := self._match(part)):
                yield _Part(part, match)
            else:
                yield from self._sentences(part)

    def _sentences(self, text: str) -> Iterator[_Part]:
        """The text's sentences that have a match, and all that lies between them."""
        parts, done = split_sentences(text), 0
        for at in range(0, len(parts), 2) if len(parts) > 1 else ():
            if match := self._match(parts[at]):
                if done < at:
                    yield from (_Part("".join(parts[done : at - 1])), _Part(parts[at - 1], is_layout=True))
                yield from (_Part(parts[at], match), _Part("".join(parts[at + 1 : at + 2]), is_layout=True))
                done = at + 2
        if done < len(parts):
            yield _Part("".join(parts[done:]))

    def _match(self, text: str) -> MemoryMatch | None:
        key = memory_key(text)
        if key in self.corrections:
            return MemoryMatch(text, self.corrections[key], "corrections")
        taught = self.training.get(key) if self.training else None
        if taught and _codes(taught) == _codes(text) and self._obeys_glossary(text, taught):
            return MemoryMatch(text, taught, "training")
        return None

    def _obeys_glossary(self, text: str, translation: str) -> bool:
        """Whether the translation has, for each term in the text, one of the glossary's translations."""
        if not self.pipelines.glossary:
            return True
        _, terms = self.pipelines.glossary.join_terms(self.pipelines.source.forward([text])[0])
        tokens = f" {self.pipelines.target.forward([translation])[0]} ".casefold()
        return all(any(f" {wanted.casefold()} " in tokens for wanted in choices) for choices in terms.values())


def _codes(text: str) -> Counter[str]:
    """What a program needs of a message: its placeholders, and as many tags. A translator may change other spans."""
    return Counter(
        text[start:end] if kind is Kind.PLACEHOLDER else kind
        for start, end, kind in find_spans(text)
        if kind in (Kind.PLACEHOLDER, Kind.MARKUP)
    )


def headed_by(recalled: Hypothesis, found: list[Hypothesis]) -> list[Hypothesis]:
    """An n-best list with the recalled translation first. That has no score of its own, so it gets the best one's."""
    same = found[0].text == recalled.text
    first = replace(found[0], memory=recalled.memory, guessed=recalled.guessed) if same else recalled
    return [replace(first, score=found[0].score), *(each for each in found if each.text != recalled.text)]
