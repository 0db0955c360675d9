"""Giving the first word of each sentence the case that it has inside sentences."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import batched, chain, islice
from typing import Any

from smtnmt.text.normalise import normalise
from smtnmt.text.tokenise import VERBATIM
from smtnmt.text.tokens import JOINED, SPACED, STOP, read_token
from smtnmt.text.transform import Transform

RUNS_ON = "↓"
"""Follows a stop that has a lower-case word after it, as in `np .↓ tak`. So no list of abbreviations is needed."""

_LEAD_IN = rf"""[{JOINED}{SPACED}]?["'„“”‚‘’«»‹›()¿¡][{JOINED}{SPACED}]? |[-–—•] """
# Lines are searched with a space in front. The groups are the stop, quotes or dashes, and the first word.
_SENTENCE_START = re.compile(rf" ((?<=^ )|{STOP}{RUNS_ON}? )((?:{_LEAD_IN})*)(\S*)", re.MULTILINE)
_MARKED_STOP = re.compile(rf"(?<!\S)({STOP}){RUNS_ON}")
_VERBATIM_OR_ESCAPE = re.compile(rf"{VERBATIM.pattern}|&\w+;")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_FIRST_CHARACTER = re.compile(r"[\w%${]")
_NOT_A_PLAIN_WORD = re.compile(r"[.@/]")

_LINES_AT_ONCE = 10_000
_MAX_COUNTED = 1_000_000


class Truecaser(Transform):
    """Truecases `Tokeniser`'s output. It changes only what it can restore: first words, and lines in capitals."""

    kind = "truecase"

    def __init__(self, words: Iterable[str]) -> None:
        """`words` are in their usual form: lower case, or with a capital first letter."""
        self._words = frozenset(words)

    @classmethod
    def learn(cls, batches: Iterable[list[str]], max_words: int = 250_000) -> Truecaser:
        """Finds the usual form of the commonest words in tokenised lines, however these are batched."""
        counts: Counter[str] = Counter()
        as_first: Counter[str] = Counter()
        lines = (line for line in chain.from_iterable(batches) if not _in_capitals(line))
        for batch in batched(lines, _LINES_AT_ONCE):
            text = " " + "\n ".join(batch)
            counts.update(text.split())
            as_first.update([word for _, _, word in _SENTENCE_START.findall(text)])
            if len(counts) > _MAX_COUNTED:
                counts = Counter(dict(counts.most_common(_MAX_COUNTED // 2)))
                as_first = Counter({word: count for word, count in as_first.items() if word in counts})

        usual: dict[str, tuple[int, bool, str]] = {}
        for word, count in counts.most_common():
            lower = word.lower()
            # A capital at the start of a sentence says nothing about the word.
            vote = (count, True, word) if word == lower else (count - as_first.get(word, 0), False, word)
            if lower not in usual or vote > usual[lower]:
                usual[lower] = vote
        words = (word for _, _, word in usual.values() if word[0].isalpha() and word[1:] == word[1:].lower())
        return cls(islice(words, max_words))

    def forward(self, lines: list[str]) -> list[str]:
        lower_first = self._lower_first
        return [
            " ".join(map(self._usual_form, line.split()))
            if _in_capitals(line)
            else _SENTENCE_START.sub(lower_first, " " + line)[1:]
            for line in lines
        ]

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return [_recase(line, source) for line, source in zip(lines, sources or [""] * len(lines), strict=True)]

    def settings(self) -> dict[str, Any]:
        return {"words": sorted(self._words)}

    def _lower_first(self, start: re.Match[str]) -> str:
        stop, lead_in, word = start.groups()
        lower = word.lower()
        if lower != word:
            if lower in self._words and _capitalise(lower) == word:
                return f" {stop}{lead_in}{lower}"
        elif stop and _capitalise(word) != word:
            return f" {stop[:-1]}{RUNS_ON} {lead_in}{word}"
        return start[0]

    def _usual_form(self, word: str) -> str:
        forms = (word.lower(), word.capitalize())
        return next((form for form in forms if form in self._words and _upper(form) == word), word)


def _in_capitals(line: str, ignored: re.Pattern[str] = _VERBATIM_OR_ESCAPE) -> bool:
    """Whether a line is all capitals, apart from what matches `ignored`. The default suits tokenised lines."""
    first = line.partition(" ")[0]
    if first.isalpha() and not first.isupper():
        return False
    words = ignored.sub(" ", line)
    return words.isupper() and _TWO_LETTERS.search(words) is not None


def _capitalise(word: str) -> str:
    """The word with a capital first letter. `iPhone`, `%s` and `example.org` stay as they are."""
    if word.islower() and not _NOT_A_PLAIN_WORD.search(word):
        return word[0].title() + word[1:]
    return word


def _upper(token: str) -> str:
    return token if "&" in token or VERBATIM.match(read_token(token).text) else token.upper()


def _recase(line: str, source: str) -> str:
    first = _FIRST_CHARACTER.search(source)
    starts_lower = first is not None and first[0].islower()

    def capitalise_first(start: re.Match[str]) -> str:
        stop, lead_in, word = start.groups()
        stays = RUNS_ON in stop if stop else starts_lower
        return start[0] if stays else f" {stop}{lead_in}{_capitalise(word)}"

    if _in_capitals(normalise(source), VERBATIM):
        line = " ".join(map(_upper, line.split()))
    else:
        line = _SENTENCE_START.sub(capitalise_first, " " + line.strip())[1:]
    return _MARKED_STOP.sub(r"\1", line) if RUNS_ON in line else line
