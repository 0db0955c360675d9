"""Respelling words by a fixed list of rules, to bring the source closer to the target."""

import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from smtnmt.base.errors import RecipeError
from smtnmt.base.files import read_blocks
from smtnmt.base.tables import read_table
from smtnmt.text.normalise import normalise
from smtnmt.text.tokenise import LETTER
from smtnmt.text.transform import TokenCache, Transform

_HEADER = re.compile(r"(?i)(?:from|source|src|old|find|letters?) (?:to|target|tgt|trg|new|replace(?:ment)?)")
_WORD = re.compile(rf"{LETTER}+(?:-{LETTER}+)*")


def is_plain_word(token: str) -> bool:
    """Whether a token is a word, unlike addresses, file names, placeholders, codes, numbers and punctuation."""
    return token.isalpha() or _WORD.fullmatch(token) is not None


def _below_header(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """The rows below any header, with their cells in the order that it gives. It may stand under a title."""
    for (at, (_, names)), step in product(enumerate(rows[:2]), (1, -1)):
        if _HEADER.fullmatch(" ".join(names[::step])):
            return [(number, cells[::step]) for number, cells in rows[at + 1 :]]
    return rows


def read_rules(path: Path) -> dict[str, str]:
    """Reads rules: each line has some letters, white space, and what they become. `#` starts a comment."""
    rules: dict[str, str] = {}
    lines = [line.partition("#")[0] for line in "".join(read_blocks(path, error=RecipeError)).split("\n")]
    rows = [
        (number, words) for number, cells in read_table(path, lines) if (words := normalise(" ".join(cells)).split())
    ]
    for number, cells in _below_header(rows):
        if len(cells) != 2 or not all(map(is_plain_word, cells)):
            raise RecipeError(f"{path}, line {number}: expected letters, a tab, and the letters that replace them.")
        if rules.setdefault(cells[0], cells[1]) != cells[1]:
            raise RecipeError(f"{path}, line {number}: {cells[0]} already becomes {rules[cells[0]]}. Keep one rule.")
    if not rules:
        raise RecipeError(f"{path} has no rules. Write one a line, as in `č<tab>cz`.")
    return rules


class Replacer(Transform):
    """Respells the plain words of tokenised text in one pass, longest rule first. Case counts. Nothing is undone."""

    kind = "replace"

    def __init__(self, rules: Mapping[str, str]) -> None:
        self._rules = dict(rules)
        self._pattern = re.compile("|".join(map(re.escape, sorted(rules, key=len, reverse=True))))
        self._tokens = TokenCache(self._respell)

    def forward(self, lines: list[str]) -> list[str]:
        return self._tokens.map_lines(lines)

    def settings(self) -> dict[str, Any]:
        return {"rules": self._rules}

    def _respell(self, token: str) -> str:
        return self._pattern.sub(lambda found: self._rules[found[0]], token) if is_plain_word(token) else token
