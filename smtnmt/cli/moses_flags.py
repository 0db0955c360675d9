"""Moses' search flags, which `decode` and `tune` share. Like Moses, they take one dash or two."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smtnmt.base.errors import ModelError
from smtnmt.base.machine import Resources
from smtnmt.cli.shared import PATH

if TYPE_CHECKING:
    from smtnmt.smt.moses.ini import Ini


class MosesCommand(click.Command):
    """A command that reads its flags as Moses does, and names those of Moses that it lacks."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click would read `-show-weights` as `-s how-weights`.
        known = {flag for parameter in self.get_params(ctx) for flag in parameter.opts}
        for word in args:
            if re.fullmatch(r"-[a-zA-Z][\w-]*", word) and word not in known:
                raise click.UsageError(f"The flag {word} is not supported. Leave it out, or use Moses.", ctx)
        # Moses takes this word after `-n-best-list FILE N`. Here every list is distinct.
        kept = [word for before, word in pairwise(["", *args]) if not (word == "distinct" and before.isdigit())]
        return super().parse_args(ctx, kept)


def moses_option(*names: str, **settings: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """An option that takes one dash, as in Moses. The last name also takes two, and names the parameter."""
    return click.option(*(f"-{name}" for name in names), f"--{names[-1]}", **settings)


_POSITIVE = click.IntRange(1)
_SEARCH_FLAGS = {
    ("search-algorithm",): (click.IntRange(0, 1), "0 sizes the search by -s, and 1 by -cube-pruning-pop-limit."),
    ("s", "stack"): (_POSITIVE, "Hypotheses kept for each number of covered words."),
    ("cbp", "cube-pruning-pop-limit"): (_POSITIVE, "Search about as well as Moses with this pop limit, or better."),
    ("dl", "distortion-limit"): (click.INT, "Longest jump, in words. -1 allows the most, which is 63."),
    ("b", "beam-threshold"): (click.FloatRange(0, 1, max_open=True), "Least share of the best score that is kept."),
}


def _parse_threads(context: click.Context, parameter: click.Parameter, value: str | None) -> int | None:
    return None if value in (None, "all") else int(_POSITIVE(value, parameter, context))


def model_files(ini: Ini) -> list[Path]:
    """The ini and the files that it names."""
    files = [ini.path]
    for feature in ini.features:
        with suppress(ModelError):  # It names none; or a missing one, of which loading says more.
            files.append(feature.file())
    return files


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags for the model and the search. The command gets them as `ini` and `resources`."""

    @moses_option("f", "config", type=PATH, required=True, metavar="moses.ini", help="The model.")
    @moses_option("th", "threads", callback=_parse_threads, metavar="N", help="Cores to use.  [default: all]")
    @click.option("--tmp", type=PATH, metavar="DIR", help="Folder for temporary files.  [default: the system's]")
    @wraps(command)
    def with_model(config: Any, threads: int | None, tmp: Any, **arguments: Any) -> None:
        from smtnmt.smt.moses.ini import read_ini

        given = {names[-1]: arguments.pop(names[-1].replace("-", "_")) for names in _SEARCH_FLAGS}
        flags = {name: value for name, value in given.items() if value is not None}
        command(ini=read_ini(config, flags), resources=Resources.resolve(threads, tmp=tmp), **arguments)

    decorated: Callable[..., None] = with_model
    for names, (kind, text) in _SEARCH_FLAGS.items():
        decorated = moses_option(*names, type=kind, metavar="N", help=text)(decorated)
    return decorated
