"""The one wrapper of Marian's command. It is always a subprocess, since its errors abort."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from smtnmt.base.errors import ToolError
from smtnmt.base.programs import describe_exit
from smtnmt.nmt import marian_environment

_MOST_TOKENS = 1_000_000  # Marian ends silently at the first longer line.
_NO_MEMORY = re.compile(r"out of memory|bad_alloc|cudaErrorMemoryAllocation|CUBLAS_STATUS_ALLOC_FAILED", re.IGNORECASE)


def find_program(folder: Path) -> Path:
    """In the user's own build."""
    for program in folder / "marian", folder / "build" / "marian":
        if program.is_file() and os.access(program, os.X_OK):
            return program.absolute()
    raise ToolError(f"{folder} holds no program `marian`. Give --marian the folder in which you built it.")


def _print_warning(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr)


@dataclass(frozen=True)
class Runtime:
    """Where networks run."""

    threads: int
    gpus: tuple[int, ...] = ()  # As CUDA numbers them in this process.
    marian: Path | None = None  # The user's own program, in place of pymarian.
    warn: Callable[[str], None] = _print_warning

    def program(self) -> list[str]:
        """The arguments that start Marian. Without a build of the user's, pymarian is installed on first use."""
        return [str(self.marian)] if self.marian else marian_environment.command()

    def start(self, command: str, options: Mapping[str, object], folder: Path, **streams: Any) -> subprocess.Popen[str]:
        """`folder` takes the configuration file."""
        program = self.program()
        devices = {"devices": list(self.gpus)} if self.gpus else {"cpu-threads": self.threads}
        config = folder / f"{command}.yml"
        content = {"max-length": _MOST_TOKENS, "data-threads": 1, **options, **devices}
        config.write_text(yaml.safe_dump(content, allow_unicode=True, width=1 << 20), encoding="utf-8")
        try:
            return subprocess.Popen(
                [*program, command, "--config", config], cwd=folder, encoding="utf-8", errors="replace", **streams
            )
        except OSError as cause:
            raise ToolError(f"{program[0]} cannot be started: {cause.strerror}. Check the build.") from None


def failure(code: int, log: str, memory_setting: str) -> ToolError:
    """From the log's own errors, which its call stack would push out of sight."""
    if _NO_MEMORY.search(log):
        return ToolError(f"Marian ran out of memory. Lower {memory_setting}, or free the GPU of other work.")
    lines = log.strip().splitlines()
    errors = [line for line in lines if "Error" in line and "Aborted from" not in line][:5] or lines[-10:]
    return ToolError("\n".join([f"Marian {describe_exit(code)}. Its log says:", *(line[:500] for line in errors)]))
