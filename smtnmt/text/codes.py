"""Stretches of several tokens that are written for a machine: options, identifiers, paths and tags."""

import re

from smtnmt.text.tokens import JOINED, read_token

# No pattern may scan one stretch of text from many starting points.
_OPTION = r"(?<![\w-])(?:--[A-Za-z][\w-]*|-[A-Za-z](?![\w-]))"
_IDENTIFIER = r"(?<!\w)[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+(?!\w)"
_PATH = r"(?<![\w/<.+~-])(?:~|\.\.?)?(?:/\.?\w[\w+-]*(?:\.\w+)*){2,}/?|(?<!\w)[A-Z]:(?:\\\w+(?:[.-]\w+)*)+"
_TAG = r"</[a-z]\w*>|<(?:[biup]|em|br|hr|tt|li|ul|ol|h\d|sub|sup|big|div|pre|span|code|small|strong)/?>"
CODE = re.compile(f"{_OPTION}|{_IDENTIFIER}|{_PATH}|{_TAG}")


def code_spans(tokenised_line: str) -> dict[int, int]:
    """The number of tokens of each code, by its first token's position."""
    if JOINED not in tokenised_line:
        return {}
    parts, starts, ends, length, joined = [], {}, {}, 0, True
    for position, (text, joins_left, joins_right) in enumerate(map(read_token, tokenised_line.split())):
        parts.append(text if joined or joins_left else f" {text}")
        length += len(parts[-1])
        starts[length - len(text)], ends[length], joined = position, position + 1, joins_right
    spans = (found.span() for found in CODE.finditer("".join(parts)))
    return {starts[start]: ends[end] - starts[start] for start, end in spans if start in starts and end in ends}
