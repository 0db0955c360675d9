"""The placeholders of programs' messages, in any text and in the format languages that gettext's flags name."""

import re
from collections.abc import Iterable

APART = r"""(?<![^\s(\[{>\]*„“‚«»"'])"""
"""A pattern for a place that only white space, an opening mark or markup may precede."""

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
_IN_BRACES = rf"(?:[^{{}}]|{_INNER_BRACES})*+\}}"
_BY_NAME = r"%(?:\w{2,}+|\d)%(?![\w(%])|%[A-Z][A-Z_]{2,}+\d*+(?![a-z])|%#@\w++@"
_OF_QT_OR_RUBY = r"%L\d++|%<\w++>[-+#\d.]*+[a-zA-Z]"
_BEFORE_WORD = r"%\(\w++\)s(?=[^\W\d_]{4})"  # Other directives keep the letters after them, which are an ending.
_PRINTF = (
    rf"%%|{_BY_NAME}|{_OF_QT_OR_RUBY}|{_BEFORE_WORD}"
    rf"|(?<!\d)(?:{_printf()})[^\W\d_]*+|(?<!\d)%[^\W\d_]++|%\d++|{_printf()}(?!\w)"
)
# Prose and JSON in braces are text. A placeholder starts with a name, which no further word follows.
_NAME_IN_BRACES = rf"\{{ *+[-$@/#]?[\w.-]*+ *+(?=[}}:,!|(\[]){_IN_BRACES}"
_BLOCK_IN_BRACES = r"\{# [^{}]*#\}|\{[#:@](?:if|else|each|await|then|catch|html)\b[^{}]*+\}"  # Of Jinja and Svelte.
_BRACES = rf"\{{\{{[^{{}}]*+\}}\}}\}}?|\{{%[^{{}}]*%\}}|{_BLOCK_IN_BRACES}|[$%#]\{{{_IN_BRACES}|{_NAME_IN_BRACES}"
_DOLLAR = r"\$t?\([\w.:-]++\)|\$[^\W\d]\w*+(?:\$(?![\w{(]))?|\$\d++"
_TEMPLATES = rf"<%(?:(?!<%).)*?%>|(?<!\w)__[^\W_]++(?:_[^\W_]++)*+__|\[\[[\w.]++\]\]|{APART}:[a-z][^\W\dA-Z]++(?![\w:])"

PLACEHOLDER = rf"{_PRINTF}|{_BRACES}|{_DOLLAR}|{_TEMPLATES}|\\\(\w[\w.]*+\)|#(?![\w#])"
"""A pattern without groups for the placeholders of the common families, which are recognised in any text."""

MOVABLE = re.compile(r"%\([^()]*\).+|%\d+(?:\$.*)?|%[A-Z_]{4,}|[$%]?\{+ *\w[^%]*|\$\w+|%%|__.+|:.+")
"""The placeholders that name or number their argument, so that a translation may reorder them."""


def format_languages(flags: Iterable[str]) -> tuple[str, ...]:
    """Those of a message's gettext flags that add placeholders, as `c` for `c-format`."""
    named = {flag.removeprefix("possible-").removesuffix("-format") for flag in flags if flag.endswith("-format")}
    return tuple(sorted(named & _DIRECTIVES.keys()))


def directive_pattern(languages: Iterable[str]) -> str:
    """A pattern without groups for what else counts in a message in these format languages.

    A lone percent sign or brace is among it, since one from nowhere would be a fault in a format string.
    """
    own = (_DIRECTIVES[language] for language in languages)
    return "|".join(["%%", *own, _printf(), rf"\{{{_IN_BRACES}", "[%{}]"])
