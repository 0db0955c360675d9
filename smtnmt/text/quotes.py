"""Gives a translation's double quotation marks the kind that the source had, in the target language's shape."""

import re
from itertools import pairwise

from smtnmt.text.languages import quotation_marks, spaces_quotations
from smtnmt.text.protected_spans import split_spans

DOUBLE_QUOTES = '"„“”«»'
_QUOTE = re.compile(f"[{DOUBLE_QUOTES}]")


def _split(line: str) -> tuple[list[str], list[str]]:
    """What stands around the quotation marks that are outside protected spans, and those marks."""
    bare = "".join("_" * len(part) if number % 2 else part for number, part in enumerate(split_spans(line)))
    places = [found.start() for found in _QUOTE.finditer(bare)]
    return [line[start + 1 : end] for start, end in pairwise([-1, *places, len(line)])], [line[at] for at in places]


def match_quotes(line: str, source: str, language: str) -> str:
    """The line with the language's marks where the source has typographic ones, and ASCII ones elsewhere."""
    if not _QUOTE.search(line):
        return line
    parts, marks = _split(line)
    if not marks:
        return line
    plain = [mark == '"' for mark in _split(source)[1]]
    if len(plain) != len(marks):
        plain = plain[:1] * len(marks) if len(set(plain)) == 1 else [mark == '"' for mark in marks]
    pairs, spaced = quotation_marks(language), spaces_quotations(language)
    opening, closing = tuple(next((pair for pair in pairs if pair[0] == marks[0]), pairs[0]))
    is_open = False
    for at, (mark, stays_plain) in enumerate(zip(marks, plain, strict=True)):
        before, after = parts[at][-1:].strip(" ([{"), parts[at + 1][:1].strip(" )]}.,:;!?…")
        is_open = not before if bool(before) != bool(after) else not is_open
        if stays_plain and mark == '"':
            continue
        space = " " if spaced and not stays_plain else ""
        if is_open:
            marks[at], parts[at + 1] = ('"' if stays_plain else opening) + space, parts[at + 1].lstrip()
        else:
            marks[at], parts[at] = space + ('"' if stays_plain else closing), parts[at].rstrip()
    return "".join(part + mark for part, mark in zip(parts, [*marks, ""], strict=True))
