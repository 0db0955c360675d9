"""The GPUs that this process may use. CUDA itself is left alone, since a forked process could not use it afterwards."""

import os
import re
import shutil
import sys
from functools import cache
from itertools import takewhile

from smtnmt.base.errors import SmtnmtError, ToolError
from smtnmt.base.programs import run_program

VISIBLE = "CUDA_VISIBLE_DEVICES"
CUBLAS = "libcublas.so.12"


@cache
def _installed() -> int:
    """The number of GPUs that `nvidia-smi` lists."""
    try:
        listed = run_program([program, "--list-gpus"]) if (program := shutil.which("nvidia-smi")) else ""
    except ToolError:
        return 0
    return len(re.findall(r"^GPU \d+:", listed, re.MULTILINE))


def visible_gpus() -> tuple[str, ...]:
    """The usable GPUs, by their names in `CUDA_VISIBLE_DEVICES`. As in CUDA, an invalid entry ends that list."""
    numbers = tuple(map(str, range(_installed())))
    if not numbers or VISIBLE not in os.environ:
        return numbers
    named = map(str.strip, os.environ[VISIBLE].split(","))
    return tuple(takewhile(lambda name: name in numbers or name.startswith(("GPU-", "MIG-")), named))


def cublas_warning() -> str | None:
    """A warning if there is a GPU but no cuBLAS, which CTranslate2 needs and does not bring; otherwise None."""
    if not visible_gpus():
        return None
    try:
        run_program([sys.executable, "-I", "-S", "-c", f"import ctypes; ctypes.CDLL({CUBLAS!r})"])
    except ToolError:
        return (
            f"cuBLAS 12 ({CUBLAS}) cannot be loaded, so CTranslate2 will decode on the CPU. To use the GPU, install "
            "CUDA 12 or the wheel nvidia-cublas-cu12, and add the library's folder to LD_LIBRARY_PATH."
        )
    return None


def choose_gpus(device: str) -> tuple[int, ...]:
    """The positions among the visible GPUs that `--device` names: none for the CPU. `auto` takes the first, if any."""
    if not (found := re.fullmatch(r"auto|cpu|(?:cuda|gpu)(?::(\d+))?", device)):
        raise SmtnmtError(f"There is no device {device}. Choose auto, cpu, cuda or cuda:N.")
    count, number = 0 if device == "cpu" else len(visible_gpus()), int(found[1] or 0)
    if number < count:
        return (number,)
    if device in ("auto", "cpu"):
        return ()
    raise SmtnmtError(f"The device is {device}, but {count} GPUs are visible. Check {VISIBLE}, or use --device cpu.")
