"""Parting a line into its layout, which a translator never sees, and the texts in between."""

import re
from itertools import pairwise

from smtnmt.text.normalise import without_controls
from smtnmt.text.protected_spans import Kind, find_spans

# Patterns look at a line in which each character of a protected span is one of these.
_BREAK, _MARKUP, _OTHER_SPAN = "\1", "\2", "\3"

_BLOCK = re.compile(
    r"(?i)</?(?:p|br|hr|div|h[1-6]|[uod]l|li|d[dt]|table|t[rdh]|caption|blockquote|pre|title|option|button|label|"
    r"section|article|header|footer|nav|figcaption|summary|string|item)(?![\w:-])|\\[nrt]"
)
# The group is one only if no word in lower case follows: two spaces may be a slip, and a sentence may run on.
_SEPARATOR = re.compile(rf"{_BREAK}++|\t|   ++|(?<!\S)\|(?!\S)|(?<![\w,])  |(  |(?<=[^\W\d]:) (?=[^\W\d]))")
_ITEM_NUMBER = r"\d{1,3}(?:\.\d{1,3})*+"
_LIST_MARK = rf"[-+•◦‣▪·–—>#]++|\(?(?:{_ITEM_NUMBER}|[^\W\d_]|[ivx]{{2,4}})\)|{_ITEM_NUMBER}\.|[a-z]\.(?= +[A-Z])"
_MAY_BE_LIST_MARK = re.compile(rf"#|{_ITEM_NUMBER}\.")
_JSON_KEY = r'"[\w.-]++":(?=\s*+["\[{])'
_LEAD = re.compile(rf"(?:[\s{_MARKUP}*_\[]|(?:{_LIST_MARK})(?=\s)|{_JSON_KEY})*+")
_TAIL_REVERSED = re.compile(rf"(?:[\s{_MARKUP}*_\]]|[-–—→]++(?=\s))*+")
_LETTER = re.compile(r"[^\W\d_]")


def split_layout(line: str) -> list[str]:
    """The line in parts, of which every second one is a text to translate. The first and the last may be empty.

    Layout is indentation, list marks, tabs and columns, block-level tags, ICU syntax, the markup at the ends of a
    text, and whatever has no word.
    """
    line = without_controls(line)
    if line.isspace():
        return [""]
    shape, edges = _shape(line), [0]
    separators = (found for found in _SEPARATOR.finditer(shape) if not (found[1] and _is_lower(shape, found.end())))
    cuts = [0, *(edge for found in separators for edge in found.span()), len(line)]
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        start += _length(_LEAD, shape[start:end])
        end -= _length(_TAIL_REVERSED, shape[start:end][::-1])
        if _LETTER.search(shape, start, end):
            edges += start, end
    return [line[start:end] for start, end in pairwise([*edges, len(line)])]


def _is_lower(text: str, at: int) -> bool:
    return text[at : at + 1].islower()


def _length(pattern: re.Pattern[str], text: str) -> int:
    return found.end() if (found := pattern.match(text)) else 0


def _shape(line: str) -> str:
    parts, at = list[str](), 0
    for span in find_spans(line):
        parts += line[at : span.start], _masked(line[span.start : span.end], span.kind)
        at = span.end
    return "".join([*parts, line[at:]])


def _masked(text: str, kind: Kind) -> str:
    if _MAY_BE_LIST_MARK.fullmatch(text):
        return text
    is_break = kind is Kind.SYNTAX or (kind is Kind.MARKUP and _BLOCK.match(text))
    return (_BREAK if is_break else _MARKUP if kind is Kind.MARKUP else _OTHER_SPAN) * len(text)
