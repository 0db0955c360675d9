"""Translating a program's messages so that their placeholders, markup and line breaks stay valid."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

Translate = Callable[[list[str]], list[str]]

_PRINTF = r"%(?:\([^()]*\)|\d+\$)?[-+#0']*(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?))?(?:hh|ll|[hlLjzt])?[a-zA-Z@]"
_BRACES = r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|[$%]?\{[^{}]*\}"
_MARKUP = r"</?[A-Za-z][^<>]*>|&#?\w+;"
# A lone percent sign or brace may be a fault in a format string, so it counts too.
_CODE = re.compile(rf"(%%|%[A-Z_]{{2,}}|{_PRINTF}|%\d+|{_BRACES}|\$[A-Za-z_]\w*|\$\d+|{_MARKUP}|[%{{}}])")
_MOVABLE = re.compile(r"%\(.*|%\d+(?:\$.*)?|%[A-Z_]{2,}|[$%]?\{+ *\w[^%]*|\$\w+|&.*|%%")
_LAYOUT = re.compile(r"(\A\s+|\s*[\n\r\t]\s*|\s+\Z)")
_EDGES = re.compile(r"(\A\s+|\s+\Z)")


def _codes(text: str) -> tuple[list[str], list[str]]:
    """Those whose order counts, and those that may move."""
    found = _CODE.findall(text)
    return [code for code in found if not _MOVABLE.fullmatch(code)], sorted(filter(_MOVABLE.fullmatch, found))


def _between(separator: re.Pattern[str], texts: Sequence[str], translate: Translate) -> list[str]:
    """Translates what lies between the separators, and leaves them in place."""
    split = [separator.split(text) for text in texts]
    done = iter(translate([part for parts in split for part in parts[::2]]))
    for parts in split:
        parts[::2] = islice(done, len(parts[::2]))
    return list(map("".join, split))


def _checked(texts: list[str], translate: Translate, fallback: Translate) -> list[str]:
    wanted = list(dict.fromkeys(text for text in texts if any(map(str.isalpha, _CODE.sub("", text)))))
    found = dict(zip(wanted, translate(wanted), strict=True))
    broken = [text for text in wanted if not found[text] or _codes(found[text]) != _codes(text)]
    found |= zip(broken, fallback(broken), strict=True)
    return [found.get(text, text) for text in texts]


def translate_messages(messages: Sequence[str], translate: Translate) -> list[str]:
    """A line whose codes do not survive is translated again piece by piece, with its codes where they were."""

    def pieces(texts: list[str]) -> list[str]:
        return _between(_EDGES, texts, lambda bare: _checked(bare, translate, list))

    def piecewise(lines: list[str]) -> list[str]:
        return _checked(lines, lambda broken: _between(_CODE, broken, pieces), list)

    return _between(_LAYOUT, messages, lambda lines: _checked(lines, translate, piecewise))
