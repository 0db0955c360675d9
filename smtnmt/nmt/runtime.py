"""Where a model runs."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.errors import ToolError
from smtnmt.base.files import AnyPath
from smtnmt.base.progress import tell


@dataclass(frozen=True)
class Runtime:
    """The cores and GPUs that a model may use."""

    threads: int
    gpus: tuple[int, ...] = ()  # As CUDA numbers them in this process.
    own_build: Path | None = None  # The user's own program of the trainer, in place of the packaged one.
    warn: Callable[[str], None] = tell
    precision: str | None = None  # Of CTranslate2's weights, in place of the recipe's.


def own_build(folder: AnyPath | None) -> Path | None:
    """The program in the user's own build of Marian, if they named its folder."""
    if folder is None:
        return None
    for program in Path(folder, "marian"), Path(folder, "build", "marian"):
        if program.is_file() and os.access(program, os.X_OK):
            return program.absolute()
    raise ToolError(f"{folder} holds no program `marian`. Give --marian the folder in which you built it.")
