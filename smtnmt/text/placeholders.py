"""The placeholders of programs' messages, in the format languages that gettext's `*-format` flags name."""

import re
from collections.abc import Iterable

# Neighbouring parts share no characters, or do not give them back, so that time stays linear.
_ARGUMENT = r"(?:\([^()]*+\)|\d++\$)?"
_NUMBER = r"(?:\d++|\*(?:\d++\$)?)?"
_FLAG = r"[-+#0']|[Iq](?=[-+#'\d.*$]{0,9}[a-zA-Z<])"  # At the end, these two letters are conversions.
_SIZE = r"(?:hh|ll|[hlLjzZt])?"


def _printf(flags: str = "", conversion: str = "", argument: str = _ARGUMENT, number: str = _NUMBER) -> str:
    """A printf directive, with a language's own flags and conversions."""
    flags = "|".join(filter(None, [flags, _FLAG]))
    conversion = "|".join(filter(None, [conversion, r"<PRI\w++>", rf"{_SIZE}[a-zA-Z@]"]))
    return rf"%{argument}(?:{flags})*+{number}(?:\.{number})?(?:{conversion})"


_SPACED = _printf(" ")  # Without a flag that says so, `% d` is a percent sign and a word.
_LISP = r"~(?:[-+\d,vV#:@]|'.)*+(?:/[^/~]*+/|.)?"
_GO_NUMBER = r"(?:\[\d++\])?(?:\d++|\*)?"
_DIRECTIVES = {
    **dict.fromkeys(["c", "objc", "python", "javascript", "awk", "lua", "tcl", "elisp", "librep"], _SPACED),
    **dict.fromkeys(["modula2", "sh-printf", "gfc-internal"], _SPACED),
    "boost": r"%\d++%|%\|[^|%]*+\||" + _printf("[ _=]", "T."),
    "d": r"%-?[()|]|" + _printf("[ =]", r",[\d*?]*+[a-zA-Z]", r"(?:\d++(?::\d*+)?\$)?"),
    "gcc-internal": r"%[<>'{}]|" + _printf("[lw](?=[a-zA-Z])"),
    "go": _printf(" ", r"\[\d++\][a-zA-Z]", number=_GO_NUMBER),
    "java": "''?",  # An apostrophe quotes what follows it.
    "java-printf": _printf("[ ,(<]", "T[a-zA-Z]", r"(?:\d++\$)?"),
    "lisp": _LISP,
    "object-pascal": _printf(argument=r"(?:(?:\d*+|\*):)?"),
    "ocaml": r"%[!,]|@[\[\]{},;.? ]|" + _printf(" ", "n[dixXou]"),
    "perl": _printf(r" |(?:\*(?:\d++\$)?)?v", "[qV][a-zA-Z]"),
    "php": _printf(" |'."),
    "qt": r"%L?\d++",
    "ruby": _printf(r" |<\w++>|\d++\$", r"<\w++>[-+#\d.]*+[a-zA-Z]|\{\w++\}"),
    "scheme": _LISP,
}
_INNER_BRACES = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_BRACES = rf"[$%]?\{{(?:[^{{}}]|{_INNER_BRACES})*+\}}|\{{\{{|\}}\}}"
_BY_NUMBER, _VARIABLE = r"%\d+", r"\$[A-Za-z_]\w*"
# These count with or without a flag. A lone percent sign or brace may be a fault in a format string.
_COMMON = rf"%[A-Z_]{{2,}}(?![a-z\d])|{_printf()}|{_BY_NUMBER}|{_BRACES}|{_VARIABLE}|\$\d+|[%{{}}]"

_SIMPLE_PRINTF = r"(?<!\d)%(?:\(\w+\)|\d+\$)?[-+#]?\d*(?:\.\d+)?[^\W\d_]+"
_SIMPLE_BRACES = r"\{\{[\w.]+\}\}|[$%]?\{[\w.]*(?:[:!][\w.,%]+)?\}"
ONE_TOKEN = f"{_SIMPLE_PRINTF}|{_BY_NUMBER}|{_SIMPLE_BRACES}|{_VARIABLE}"
"""A pattern for the placeholders that the tokeniser keeps whole in any text. Trained models depend on it."""

MOVABLE = re.compile(r"%\([^()]*\).+|%\d+(?:\$.*)?|%[A-Z_]{4,}|[$%]?\{+ *\w[^%]*|\$\w+|%%")
"""The placeholders that name or number their argument, so that a translation may reorder them."""


def format_languages(flags: Iterable[str]) -> tuple[str, ...]:
    """Those of a message's gettext flags that add placeholders, as `c` for `c-format`."""
    named = {flag.removeprefix("possible-").removesuffix("-format") for flag in flags if flag.endswith("-format")}
    return tuple(sorted(named & _DIRECTIVES.keys()))


def placeholder_pattern(languages: Iterable[str]) -> str:
    """A regular expression without groups for any placeholder of a message in these format languages."""
    return "|".join(["%%", *(_DIRECTIVES[language] for language in languages), _COMMON])
