"""The edge of the compiled core: its errors, and the programs that are built with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smtnmt import _core
from smtnmt.base.errors import SmtnmtError

PROGRAMS = Path(_core.__file__).parent / "_native"


@contextmanager
def blaming(path: Path, error: type[SmtnmtError], advice: str = "") -> Iterator[None]:
    """Names the file that the core is reading when it finds a fault."""
    try:
        yield
    except (_core.InputError, UnicodeDecodeError) as cause:
        separator = ", " if str(cause).startswith("line ") else ": "
        raise error(f"{path}{separator}{cause} {advice}".rstrip()) from None
