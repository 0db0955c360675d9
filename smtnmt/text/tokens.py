"""How a token is written: its escapes, and the marks that record the spaces around it.

A token has a default spacing: a comma touches what precedes it, an opening bracket what follows, and most tokens
neither. A mark on one side overrides the default there. Two neighbours touch if either of them says so.
"""

import re
from typing import NamedTuple

from smtnmt.text.whitespace import SPACES_IN_A_LINE

JOINED = "￭"
SPACED = "␣"
STOP = rf"{SPACED}?[.!?…]+"
"""A pattern for the tokens that can end a sentence."""

TAG = rf"{JOINED}?&lt;\S+&gt;{JOINED}?"
"""A pattern for the token of an HTML or XML tag."""
CAPITALS_START, CAPITALS_END = "⇑⇑", "⇓⇓"
"""The tokens around words that were in capitals. A tokeniser parts symbols, so no text looks like them."""

_SPACE = "▁"  # Inside a protected span.
_HYPHEN = "&#45;"
_CLOSING = frozenset(".,:;!?…)]}”")
_OPENING = frozenset("([{„‚¿¡")
_NUMBERED = "|[]" + JOINED + SPACED + _SPACE + SPACES_IN_A_LINE
_ESCAPES = {char: f"&#{ord(char)};" for char in _NUMBERED} | {"&": "&amp;", "<": "&lt;", ">": "&gt;", " ": _SPACE}
_ESCAPE_TABLE = str.maketrans(_ESCAPES)
_MOSES_ESCAPES = {"&quot;": '"', "&apos;": "'"}  # Read, and never written.
_UNESCAPES = (
    {escape: char for char, escape in _ESCAPES.items()} | _MOSES_ESCAPES | {JOINED: "", SPACED: "", _HYPHEN: "-"}
)
_ESCAPE_OR_MARK = re.compile("|".join(_UNESCAPES))


class Token(NamedTuple):
    """A token's text, and whether it touches each neighbour."""

    text: str
    joins_left: bool
    joins_right: bool


def default_spacing(text: str) -> Token:
    """The token that a text is when it has no marks."""
    return Token(text, text[:1] in _CLOSING, text in _OPENING)


def write_token(token: Token) -> str:
    """The token as models see it: escaped, and marked where its spacing is not the default."""
    default = default_spacing(token.text)
    left = "" if token.joins_left == default.joins_left else JOINED if token.joins_left else SPACED
    right = "" if token.joins_right == default.joins_right else JOINED if token.joins_right else SPACED
    text = token.text.translate(_ESCAPE_TABLE)
    if text[0] == "-" and text[1:] and not text[1].isdigit():  # So no option looks like the subword in `je@@ -li`.
        text = _HYPHEN + text[1:]
    return left + text + right


def read_token(written: str) -> Token:
    """The inverse of `write_token`, for any non-empty string."""
    if written.isalnum():
        return Token(written, False, False)
    text, left, right = default_spacing(_ESCAPE_OR_MARK.sub(lambda match: _UNESCAPES[match[0]], written))
    first, last = written[0], written[-1]
    return Token(text, first == JOINED or (left and first != SPACED), last == JOINED or (right and last != SPACED))
