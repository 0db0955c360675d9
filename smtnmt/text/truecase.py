"""Giving the first word of each sentence the case that it has inside sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import batched, chain, groupby, islice
from typing import Any

from smtnmt.text.languages import capitalised, lower_case, upper_case
from smtnmt.text.normalise import without_controls
from smtnmt.text.protected_spans import split_spans
from smtnmt.text.tokenise import token_kind
from smtnmt.text.tokens import CAPITALS_END, CAPITALS_START, JOINED, SPACED, STOP, TAG, read_token
from smtnmt.text.transform import Transform

RUNS_ON = "↓"
"""Follows a stop that has a lower-case word after it, as in `np .↓ tak`. So no list of abbreviations is needed."""

_LEAD_IN = rf"""[{JOINED}{SPACED}]?["'„“”‚‘’«»‹›()¿¡][{JOINED}{SPACED}]? |[-–—•] |{TAG} """
# Lines are searched with a space in front. The groups are the stop, quotes, dashes or tags, and the first word.
_SENTENCE_START = re.compile(rf" ((?<=^ )|{STOP}{RUNS_ON}? )((?:{_LEAD_IN})*)(\S*)", re.MULTILINE)
_MARKED_STOP = re.compile(rf"(?<!\S)({STOP}){RUNS_ON}")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_FIRST_CHARACTER = re.compile(r"[^\W_]")
_NOT_A_PLAIN_WORD = re.compile(r"[.&]")

# A word in capitals is one of its own, such as an acronym, if it occurs so often, or in such a share of its uses.
_LEAST_IN_CAPITALS, _LEAST_SHARE_IN_CAPITALS = 3, 0.05
_LINES_AT_ONCE = 10_000
_MAX_COUNTED = 1_000_000


class Truecaser(Transform):
    """Truecases `Tokeniser`'s output. It changes only what it can restore: first words, and words in capitals."""

    kind = "truecase"

    def __init__(self, words: Iterable[str], capitals: Iterable[str] = (), language: str = "") -> None:
        """`words` are in their usual form: lower case, or with a capital first letter.

        `capitals` are the words that training often had in capitals, so that a model knows them that way.
        """
        self._words, self._capitals, self._language = frozenset(words), frozenset(capitals), language

    @classmethod
    def learn(cls, batches: Iterable[list[str]], max_words: int = 250_000, language: str = "") -> Truecaser:
        """Finds the usual form of the commonest words in tokenised lines, however these are batched."""
        counts: Counter[str] = Counter()
        as_first: Counter[str] = Counter()
        lines = (line for line in chain.from_iterable(batches) if not _tokens_in_capitals(line))
        for batch in batched(lines, _LINES_AT_ONCE):
            text = " " + "\n ".join(batch)
            counts.update(text.split())
            as_first.update([word for _, _, word in _SENTENCE_START.findall(text)])
            if len(counts) > _MAX_COUNTED:
                counts = Counter(dict(counts.most_common(_MAX_COUNTED // 2)))
                as_first = Counter({word: count for word, count in as_first.items() if word in counts})

        usual: dict[str, tuple[int, bool, str]] = {}
        for word, count in counts.most_common():
            lower = lower_case(word, language)
            # A capital at the start of a sentence says nothing about the word.
            vote = (count, True, word) if word == lower else (count - as_first.get(word, 0), False, word)
            if lower not in usual or vote > usual[lower]:
                usual[lower] = vote
        words = (word for _, _, word in usual.values() if word[0].isalpha() and word[1:] == word[1:].lower())
        capitals = (
            word
            for word in filter(_in_capitals, counts)
            if counts[word] >= min(_LEAST_IN_CAPITALS, _LEAST_SHARE_IN_CAPITALS * counts[lower_case(word, language)])
        )
        return cls(islice(words, max_words), capitals, language)

    def forward(self, lines: list[str]) -> list[str]:
        lower_first = self._lower_first
        return [
            " ".join(map(self._usual_form, line.split()))
            if _tokens_in_capitals(line)
            else _SENTENCE_START.sub(lower_first, " " + self._mark_capitals(line))[1:]
            for line in lines
        ]

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        return [self._recase(line, source) for line, source in zip(lines, sources or [""] * len(lines), strict=True)]

    def settings(self) -> dict[str, Any]:
        return {"words": sorted(self._words), "capitals": sorted(self._capitals), "language": self._language}

    def knows(self, word: str) -> bool:
        """Whether training had the word, in any case."""
        lower = lower_case(word, self._language)
        return lower in self._words or capitalised(lower, self._language) in self._words or word in self._capitals

    def _lower_first(self, start: re.Match[str]) -> str:
        stop, lead_in, word = start.groups()
        if (lower := self.lowered(word)) != word:
            return f" {stop}{lead_in}{lower}"
        if stop and self._capitalised(word) != word:
            return f" {stop[:-1]}{RUNS_ON} {lead_in}{word}"
        return start[0]

    def lowered(self, word: str) -> str:
        """The word without its capital first letter, if that is its usual form."""
        lower = lower_case(word, self._language)
        return lower if lower in self._words and self._capitalised(lower) == word else word

    def _capitalised(self, token: str) -> str:
        return capitalise_token(token, self._language)

    def _upper(self, token: str) -> str:
        return token if "&" in token or token_kind(token) else upper_case(token, self._language)

    def _usual_form(self, word: str) -> str:
        lower = lower_case(word, self._language)
        forms = lower, capitalised(lower, self._language)
        return next((form for form in forms if form in self._words and self._upper(form) == word), word)

    def _mark_capitals(self, line: str) -> str:
        """The line with its runs of words in capitals in their usual forms, between two marks.

        A run of acronyms, or of words that the model knows in capitals, stays as it is.
        """
        tokens = line.split()
        if not any(map(self._is_emphasised, filter(str.isupper, tokens))):
            return line
        marked: list[str] = []
        for _, group in groupby(tokens, lambda token: self._upper(token) == token and not token_kind(token)):
            run = list(group)
            if any(map(self._is_emphasised, run)):
                first, *_, last = [at for at, token in enumerate(run) if token.isupper()] * 2
                run[first : last + 1] = CAPITALS_START, *map(self._usual_form, run[first : last + 1]), CAPITALS_END
            marked += run
        return " ".join(marked)

    def _is_emphasised(self, token: str) -> bool:
        return _in_capitals(token) and token not in self._capitals and self._usual_form(token) != token

    def _recase(self, line: str, source: str) -> str:
        parts = split_spans(without_controls(source))
        first = _FIRST_CHARACTER.search("".join(parts[::2]))
        starts_lower = first is not None and first[0].islower()
        # After a leading placeholder, a word in lower case says nothing about the sentence.
        leads = len(parts) == 1 or _FIRST_CHARACTER.search(parts[0]) is not None or parts[1].startswith("<")

        def recase_first(start: re.Match[str]) -> str:
            stop, lead_in, word = start.groups()
            if not stop and starts_lower and leads:
                return f" {lead_in}{self.lowered(word)}"
            return start[0] if RUNS_ON in stop else f" {stop}{lead_in}{self._capitalised(word)}"

        if _in_capitals(" ".join(parts[::2])):
            line = " ".join(map(self._upper, line.split()))
        else:
            line = _SENTENCE_START.sub(recase_first, " " + line.strip())[1:]
        if CAPITALS_START in line or CAPITALS_END in line:
            line = " ".join(self._apply_capitals(line.split()))
        return _MARKED_STOP.sub(r"\1", line) if RUNS_ON in line else line

    def _apply_capitals(self, tokens: list[str]) -> Iterator[str]:
        inside = False
        for token in tokens:
            if token in (CAPITALS_START, CAPITALS_END):
                inside = token == CAPITALS_START
            else:
                yield self._upper(token) if inside else token


def capitalise_token(token: str, language: str) -> str:
    """The token with a capital first letter. `iPhone`, `m.in` and protected spans stay as they are."""
    is_plain = token.islower() and not _NOT_A_PLAIN_WORD.search(token) and not token_kind(token)
    return capitalised(token, language) if is_plain else token


def _in_capitals(text: str) -> bool:
    return text.isupper() and _TWO_LETTERS.search(text) is not None


def _tokens_in_capitals(line: str) -> bool:
    """Whether a tokenised line is all capitals, apart from its protected spans."""
    first = line.partition(" ")[0]
    if first.isalpha() and not first.isupper():
        return False
    return _in_capitals(" ".join(read_token(token).text for token in line.split() if not token_kind(token)))
