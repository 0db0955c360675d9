"""The one wrapper of Marian's command. It is always a subprocess, since its errors abort."""

import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from smtnmt.base.errors import ToolError
from smtnmt.base.programs import describe_exit
from smtnmt.nmt.marian import environment
from smtnmt.nmt.runtime import Runtime

_MOST_TOKENS = 1_000_000  # Marian ends silently at the first longer line.
_NO_MEMORY = re.compile(r"out of memory|bad_alloc|cudaErrorMemoryAllocation|CUBLAS_STATUS_ALLOC_FAILED", re.IGNORECASE)


def program(runtime: Runtime) -> list[str]:
    """The arguments that start Marian. Without a build of the user's, pymarian is installed on first use."""
    return [str(runtime.own_build)] if runtime.own_build else environment.command()


def start(
    runtime: Runtime, command: str, options: Mapping[str, object], folder: Path, **streams: Any
) -> subprocess.Popen[str]:
    """Starts one of Marian's commands, such as `train`, with a configuration file that it writes into `folder`."""
    devices = {"devices": list(runtime.gpus)} if runtime.gpus else {"cpu-threads": runtime.threads}
    config = folder / f"{command}.yml"
    content = {"max-length": _MOST_TOKENS, "data-threads": 1, **options, **devices}
    config.write_text(yaml.safe_dump(content, allow_unicode=True, width=1 << 20), encoding="utf-8")
    arguments = [*program(runtime), command, "--config", str(config)]
    try:
        return subprocess.Popen(arguments, cwd=folder, encoding="utf-8", errors="replace", **streams)
    except OSError as cause:
        raise ToolError(f"{arguments[0]} cannot be started: {cause.strerror}. Check the build.") from None


def failure(code: int, log: str, memory_setting: str) -> ToolError:
    """The error for a Marian that has failed. It quotes the log's own errors, which its call stack would hide."""
    if _NO_MEMORY.search(log):
        return ToolError(f"Marian ran out of memory. Lower {memory_setting}, or free the GPU of other work.")
    lines = log.strip().splitlines()
    errors = [line for line in lines if "Error" in line and "Aborted from" not in line][:5] or lines[-10:]
    return ToolError("\n".join([f"Marian {describe_exit(code)}. Its log says:", *(line[:500] for line in errors)]))
