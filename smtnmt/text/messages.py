"""Translating a program's messages so that their placeholders, markup, shortcuts and layout stay valid."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from smtnmt.text import codes

type Translate = Callable[[list[str]], list[str]]

_NUMBER = r"(?:\d+|\*(?:\d+\$)?)?"
_PRINTF = rf"%(?:\([^()]*\)|\d+\$)?[-+#0'FLAG]*{_NUMBER}(?:\.{_NUMBER})?(?:hh|ll|[hlLjzt])?[a-zA-Z@]"
_BRACES = r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|[$%]?\{[^{}]*\}"
_MARKUP = r"</?[A-Za-z][^<>]*>|&#?\w+;"
# A lone percent sign or brace may be a fault in a format string, so it counts too.
_CODE = rf"(%%|%[A-Z_]{{2,}}|{_PRINTF}|%\d+|{_BRACES}|\$[A-Za-z_]\w*|\$\d+|{_MARKUP}|{codes.CODE.pattern}|[%{{}}])"
_MOVABLE = re.compile(r"%\(.*|%\d+(?:\$.*)?|%[A-Z_]{2,}|[$%]?\{+ *\w[^%]*|\$\w+|%%|[^%${}<][^%{]*")
_SPLIT_BY_THE_TOKENISER = re.compile(r"%.*[ *'].*|%\d*\.\D.*")
_LAYOUT = re.compile(r"(\A\s+|\s{2,}|[\n\r\t]|\s\Z)")
_EDGES = re.compile(r"(\A\s|\s\Z)")
_SHORTCUT = re.compile(r"(?P<head>[^_&%{$<\n]{0,60})(?P<mark>[_&])(?P<tail>[^\W\d_][^_&%{$<;\n]{0,60})")
_IDENTIFIER = re.compile(r"(?<!\w)(?:[a-z]{3,}_[a-z]{2,}|[A-Z]{2,}_[A-Z]{2,})(?!\w)")


def _between(separator: re.Pattern[str], texts: Sequence[str], translate: Translate) -> list[str]:
    """Translates what lies between the separators, and leaves them in place."""
    split = [separator.split(text) for text in texts]
    done = iter(translate([part for parts in split for part in parts[::2]]))
    for parts in split:
        parts[::2] = islice(done, len(parts[::2]))
    return list(map("".join, split))


@dataclass(frozen=True)
class MessageTranslator:
    translate: Translate
    printf: bool = False  # Whether the messages are known to be format strings, in which `% d` is a placeholder.

    def __call__(self, messages: Sequence[str]) -> list[str]:
        """A menu label's shortcut mark goes before the same letter of its translation, or else before the first."""
        labels = [None if _IDENTIFIER.search(text) else _SHORTCUT.fullmatch(text) for text in messages]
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
        return re.compile(_CODE.replace("FLAG", " " * self.printf))

    def _lines(self, lines: list[str]) -> list[str]:
        """One whose codes do not survive is translated again piece by piece, with its codes where they were."""

        def pieces(texts: list[str]) -> list[str]:
            return _between(_EDGES, texts, lambda bare: self._checked(bare, self.translate, list))

        def piecewise(broken: list[str]) -> list[str]:
            return self._checked(broken, lambda texts: _between(self._code, texts, pieces), list)

        def whole(texts: list[str]) -> list[str]:
            risky = (any(map(_SPLIT_BY_THE_TOKENISER.fullmatch, self._code.findall(text))) for text in texts)
            return ["" if risk else text for risk, text in zip(risky, self.translate(texts), strict=True)]

        return self._checked(lines, whole, piecewise)

    def _checked(self, texts: list[str], translate: Translate, fallback: Translate) -> list[str]:
        wanted = list(dict.fromkeys(text for text in texts if any(map(str.isalpha, self._code.sub("", text)))))
        found = dict(zip(wanted, translate(wanted), strict=True))
        broken = [text for text in wanted if not found[text] or self._codes(found[text]) != self._codes(text)]
        found |= zip(broken, fallback(broken), strict=True)
        return [found.get(text, text) for text in texts]

    def _codes(self, text: str) -> tuple[list[str], list[str]]:
        """Those whose order counts, and those that may move."""
        found = self._code.findall(text)
        return [code for code in found if not _MOVABLE.fullmatch(code)], sorted(filter(_MOVABLE.fullmatch, found))
