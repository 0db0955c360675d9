"""The programs and extras that systems need."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from smtnmt.base.errors import ToolError
from smtnmt.base.extras import require
from smtnmt.nmt import marian_environment
from smtnmt.smt.native import require_programs
from smtnmt.systems.compose import Tools
from smtnmt.systems.options import SystemOptions
from smtnmt.text.espeak import transcribe


def unmet(checks: Iterable[Callable[[], object]]) -> Iterator[str]:
    for check in checks:
        try:
            check()
        except ToolError as error:
            yield str(error)


def missing(options: SystemOptions, tools: Tools, tmp: Path, spoken: Iterable[str]) -> list[str]:
    """A message for each thing. `spoken` are the languages that have no lexicon of the user's."""
    checks: list[Callable[[], object]] = [require_programs]
    if options.translator == "neural":
        checks.append(partial(require, "ctranslate2", "A neural system"))
        if not tools.marian:
            checks.append(marian_environment.require_platform)
    elif options.engine == "moses":
        checks.append(partial(tools.installed.require, options.align, tmp))
    if options.phonemes.enabled:
        checks += [partial(transcribe, [], language) for language in sorted(spoken)]
    return list(dict.fromkeys(unmet(checks)))
