"""The edge of the compiled core: its errors, and the programs that are built with it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smtnmt import _core
from smtnmt.base.errors import SmtnmtError, ToolError

PROGRAMS = Path(_core.__file__).parent / "_native"


def require_programs() -> None:
    """Raises ToolError unless KenLM's programs were installed with the package."""
    for name in "lmplz", "interpolate", "build_binary":
        if not os.access(PROGRAMS / name, os.X_OK):
            raise ToolError(f"KenLM's {name} is missing from {PROGRAMS}. Install smtnmt again.")


def starts_with(path: Path, mark: bytes) -> bool:
    """Whether the file's first bytes are `mark`."""
    with path.open("rb") as file:
        return file.read(len(mark)) == mark


@contextmanager
def core_errors(path: Path, error: type[SmtnmtError], advice: str = "") -> Iterator[None]:
    """Turns a fault that the core finds in its input into an `error` that names the file."""
    try:
        yield
    except (_core.InputError, UnicodeDecodeError) as cause:
        separator = ", " if str(cause).startswith("line ") else ": "
        raise error(f"{path}{separator}{cause} {advice}".rstrip()) from None
