"""Stretches of several tokens that are written for a machine: options, identifiers, paths and markup."""

import re
from collections.abc import Sequence

from smtnmt.text.tokens import JOINED, SPACED, read_token

# No pattern may scan one stretch of text from many starting points.
_OPTION = r"(?<![\w-])(?:--[A-Za-z][\w-]*|-[A-Za-z](?![\w-]))"
_IDENTIFIER = r"(?<!\w)[A-Za-z0-9]+(?:_+[A-Za-z0-9]+)+(?!\w)"
_PATH = r"(?<![\w/<.+~-])(?:~|\.\.?)?(?:/\.?\w[\w+-]*(?:\.\w+)*){2,}/?|(?<!\w)[A-Z]:(?:\\\w+(?:[.-]\w+)*)+"
_BARE_TAGS = "[abiup]|em|br|hr|tt|li|[uod]l|t[rdh]|h\\d|su[bp]|big|div|pre|span|code|small|strong|html|head|body|table"
_ATTRIBUTE = r"""[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[\w%#]+)"""
_TAG = rf"</[a-z]\w*>|<(?:{_BARE_TAGS}|[a-z]\w*(?: {_ATTRIBUTE})+) ?/?>"
_ANGLES = r"<(?=\w{1,50}>)|(?<=\w)>"  # Around a manual's placeholder, which is translated.
_ENTITY = r"&(?:[a-z]{2,8}|#\d+);"
_IN_BACKTICKS = r"(?<![\w`])`[^`'\s][^`']{0,80}(?<!\s)`(?![\w`])"
_MARKDOWN = _IN_BACKTICKS + r"|\]\([^()\s\[\]]+\)|\[[ xX]\]|(?<![-=*#])(?:-{3,}|={3,}|\*{2,}|#{2,})"
_SMILEY = r"(?<!\S)[:;]-?[()DP](?!\w)"
CODE = re.compile("|".join([_OPTION, _IDENTIFIER, _PATH, _TAG, _ANGLES, _ENTITY, _MARKDOWN, _SMILEY]))
_MAY_HOLD_CODE = re.compile(rf"[{JOINED}{SPACED}]|&#9[13];")
_LAYOUT = re.compile(r"[\W_]+|<.+>|\]\(.+|\[[xX]\]")


def code_spans(tokenised_line: str) -> dict[int, int]:
    """The number of tokens of each code, by its first token's position."""
    if _MAY_HOLD_CODE.search(tokenised_line) is None:
        return {}
    parts, starts, ends, length, joined = [], {}, {}, 0, True
    for position, (text, joins_left, joins_right) in enumerate(map(read_token, tokenised_line.split())):
        parts.append(text if joined or joins_left else f" {text}")
        length += len(parts[-1])
        starts[length - len(text)], ends[length], joined = position, position + 1, joins_right
    spans = (found.span() for found in CODE.finditer("".join(parts)))
    return {starts[start]: ends[end] - starts[start] for start, end in spans if start in starts and end in ends}


def is_layout(tokens: Sequence[str]) -> bool:
    """Whether the tokens make punctuation, a tag, or the end of a link."""
    return _LAYOUT.fullmatch("".join(read_token(token).text for token in tokens)) is not None
