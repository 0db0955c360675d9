"""Translating a program's messages so that their placeholders, markup, shortcuts and layout stay valid."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from smtnmt.text import protected_spans
from smtnmt.text.placeholders import MOVABLE, placeholder_pattern
from smtnmt.text.shortcuts import find_shortcut
from smtnmt.text.tokenise import VERBATIM

type Translate = Callable[[list[str]], list[str]]

_MARKUP = r"</?[A-Za-z][^<>]*>|&#?\w+;"
_FREE_CODE = re.compile(r"[^%${}<~'@][^%{]*")  # Such as an option or a path, which may stand anywhere.
_DIRECTIVE_WITH_LETTERS = re.compile(r"[%~][^a-zA-Z]*+[a-zA-Z].*")
_LAYOUT = re.compile(r"(\A\s+|\s{2,}|\x1b\[[\d;]*+[A-Za-z]|[\x00-\x1f\x7f]|\s\Z)")
_EDGES = re.compile(r"(\A\s|\s\Z)")


def _is_split_into_words(code: str) -> bool:
    """Whether a model would take a directive's letters for a word, as in `% d`, and could make `% do` of it."""
    return bool(_DIRECTIVE_WITH_LETTERS.fullmatch(code)) and not VERBATIM.fullmatch(code)


def _between(separator: re.Pattern[str], texts: Sequence[str], translate: Translate) -> list[str]:
    """Translates what lies between the separators, and leaves them in place."""
    split = [separator.split(text) for text in texts]
    done = iter(translate([part for parts in split for part in parts[::2]]))
    for parts in split:
        parts[::2] = islice(done, len(parts[::2]))
    return list(map("".join, split))


@dataclass(frozen=True)
class MessageTranslator:
    """Wraps a function that translates lines, so that it translates a program's messages."""

    translate: Translate
    languages: tuple[str, ...] = ()  # The format languages that the messages are known to be in.

    def __call__(self, messages: Sequence[str]) -> list[str]:
        """Translates messages. A shortcut's mark goes before the same letter, or else before the first."""
        labels = list(map(find_shortcut, messages))
        bare = [label["head"] + label["tail"] if label else text for label, text in zip(labels, messages, strict=True)]
        translations = _between(_LAYOUT, bare, self._lines)
        for number, (label, text) in enumerate(zip(labels, translations, strict=True)):
            if label:
                letter = re.search(re.escape(label["tail"][0]), text, re.IGNORECASE) or re.search(r"\w", text)
                at = letter.start() if letter else 0
                translations[number] = text[:at] + label["mark"] + text[at:]
        return translations

    @cached_property
    def _code(self) -> re.Pattern[str]:
        return re.compile(f"({placeholder_pattern(self.languages)}|{_MARKUP}|{protected_spans.CODE.pattern})")

    def _lines(self, lines: list[str]) -> list[str]:
        """Translates lines. One whose codes do not survive is done again piece by piece, around its codes."""

        def pieces(texts: list[str]) -> list[str]:
            return _between(_EDGES, texts, lambda bare: self._checked(bare, self.translate, list))

        def piecewise(broken: list[str]) -> list[str]:
            return self._checked(broken, lambda texts: _between(self._code, texts, pieces), list)

        def whole(texts: list[str]) -> list[str]:
            risky = (any(map(_is_split_into_words, self._code.findall(text))) for text in texts)
            return ["" if risk else text for risk, text in zip(risky, self.translate(texts), strict=True)]

        return self._checked(lines, whole, piecewise)

    def _checked(self, texts: list[str], translate: Translate, fallback: Translate) -> list[str]:
        wanted = list(dict.fromkeys(text for text in texts if any(map(str.isalpha, self._code.sub("", text)))))
        found = dict(zip(wanted, translate(wanted), strict=True))
        broken = [text for text in wanted if not found[text] or self._codes(found[text]) != self._codes(text)]
        found |= zip(broken, fallback(broken), strict=True)
        return [found.get(text, text) for text in texts]

    def _codes(self, text: str) -> tuple[list[str], list[str]]:
        """A text's placeholders and markup: those whose order counts, and those that may move."""
        found = self._code.findall(text)
        movable = {code for code in found if MOVABLE.fullmatch(code) or _FREE_CODE.fullmatch(code)}
        return [code for code in found if code not in movable], sorted(code for code in found if code in movable)
