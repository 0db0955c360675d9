"""Where a report may be written without losing a file of the user's."""

import os
from pathlib import Path

import xxhash

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.files import replacing

DEFAULT_REPORT = Path("report.html")
_SUFFIXES = (".html", ".htm")


def _checksum_line(page: bytes) -> bytes:
    return f"<!-- smtnmt eval {xxhash.xxh3_64_hexdigest(page)} -->\n".encode()


def write_report(path: Path, html: str) -> None:
    """Ends the page with its checksum, by which `is_own_report` knows it."""
    page = f"{html}\n".encode()
    with replacing(path) as file:
        file.writelines([page, _checksum_line(page)])


def is_own_report(path: Path) -> bool:
    """Whether `write_report` wrote the file, and nobody has edited it since."""
    if path.suffix.lower() not in _SUFFIXES or not path.is_file() or not os.access(path, os.R_OK):
        return False
    content = path.read_bytes()
    return content.endswith(_checksum_line(content[: -len(_checksum_line(b""))]))


def require_replaceable(path: Path, named: bool) -> None:
    """Raises unless the path is free, holds our own report, or is a web page that the user has `named`."""
    if path.is_dir() or not path.parent.is_dir():
        raise SmtnmtError(f"The report cannot be written to {path}. Write --report FILE.html, in a folder that exists.")
    # `--report` may stand without a file, so the word after it may have been meant as an output.
    if path.is_file() and path.suffix.lower() not in _SUFFIXES:
        raise SmtnmtError(f"The report would replace {path}, which is not a web page. Write --report FILE.html.")
    if not named and (path.is_symlink() or (path.exists() and not is_own_report(path))):
        raise SmtnmtError(
            f"{path} exists, and is not an unedited report of smtnmt eval. "
            f"Write --report OTHER.html, or --report {path} to replace it."
        )
