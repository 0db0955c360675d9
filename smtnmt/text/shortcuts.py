"""Telling a menu label's keyboard shortcut, as in `Save _As`, from the underscore of an identifier."""

import re

_ENGLISH_LABEL = re.compile(r"(?:[A-Z][A-Za-z ]{0,30})?_[A-Za-z][^_%{]{0,30}")
_LABEL = re.compile(r"(?P<head>[^_&%{$<~\n]{0,60})(?P<mark>[_&])(?P<tail>[^\W\d_][^_&%{$<~;\n]{0,60})")
# The first also fits a label such as `Pre_view`, so it needs a translation to confirm it. The second is judged alone.
_POSSIBLE_IDENTIFIER = re.compile(r"[a-z]{2,}_[a-z]{2,}")
_LIKELY_IDENTIFIER = re.compile(r"(?<!\w)(?:[a-z]{3,}_[a-z]{2,}|[A-Z]{2,}_[A-Z]{2,})(?!\w)")


def has_shortcut(original: str, translation: str) -> bool:
    """Whether a catalog's message has a shortcut. An identifier such as `user_id` would stay in its translation."""
    if not _ENGLISH_LABEL.fullmatch(original):
        return False
    identifier = _POSSIBLE_IDENTIFIER.search(original)
    return not identifier or identifier[0] not in translation


def find_shortcut(text: str) -> re.Match[str] | None:
    """The `head`, `mark` and `tail` of a label in any language, if the text is one."""
    return None if _LIKELY_IDENTIFIER.search(text) else _LABEL.fullmatch(text)
