"""The programs and extras that systems need, and which of them this machine has."""

import platform
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from smtnmt.base.errors import ToolError
from smtnmt.base.gpus import visible_gpus
from smtnmt.base.machine import Resources
from smtnmt.engine import Store
from smtnmt.engine.keys import library_version
from smtnmt.nmt.marian import Runtime, require
from smtnmt.smt.lm import KENLM_VERSION
from smtnmt.smt.native import require_programs
from smtnmt.systems.compose import Tools
from smtnmt.systems.options import SystemOptions
from smtnmt.text.espeak import transcribe

_EXTRAS = {"pymarian": "nmt", "ctranslate2": "nmt", "espeakng-loader": "ipa", "submitit": "slurm"}


def _faults(checks: Iterable[Callable[[], object]]) -> Iterator[str]:
    for check in checks:
        try:
            check()
        except ToolError as error:
            yield str(error)


def missing(options: SystemOptions, tools: Tools, tmp: Path, spoken: Iterable[str]) -> list[str]:
    """A message for each thing. `spoken` are the languages that have no lexicon of the user's."""
    checks: list[Callable[[], object]] = [require_programs]
    if options.translator == "neural":
        checks += [Runtime(1, (), tools.marian).require_marian, partial(require, "ctranslate2", "A neural system")]
    elif options.engine == "moses":
        checks.append(partial(tools.installed.require, options.align, tmp))
    if options.phonemes.enabled:
        checks += [partial(transcribe, [], language) for language in sorted(spoken)]
    return list(dict.fromkeys(_faults(checks)))


def inventory(tools: Tools, store: Store, resources: Resources) -> dict[str, str]:
    return {
        "smtnmt": library_version("smtnmt"),
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "Machine": f"{resources.threads} cores, {resources.memory >> 30} GiB to use, {len(visible_gpus())} GPUs",
        "Cache": str(store.root),
        "KenLM": next(_faults([require_programs]), KENLM_VERSION),
        **{f"{name} (extra {extra})": library_version(name) for name, extra in _EXTRAS.items()},
        **({"Your Marian": str(tools.marian)} if tools.marian else {}),
        "Slurm": shutil.which("sbatch") or "no sbatch on PATH",
    }
