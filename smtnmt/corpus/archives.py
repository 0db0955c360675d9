"""Taking files out of zip and tar archives. A member's name never becomes a path."""

import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import IO, NamedTuple

from smtnmt.base.errors import CorpusError, SmtnmtError
from smtnmt.formats.registry import AFTER_LANGUAGE
from smtnmt.text.languages import same_language

_ARCHIVE = re.compile(r"\.(zip|tgz|tbz2?|txz|tzst|tar(\.(gz|bz2?|xz|lzma|zstd?))?)$", re.IGNORECASE)
_CLUTTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|README|LICEN[SC]E)")
_SHOWN_MEMBERS = 12


class Located(NamedTuple):
    """A file on disk, which may be a copy of a download or of an archive's member."""

    path: Path
    name: str  # What the user calls it, such as `corpus.zip/train.cs`.


def is_archive(name: str) -> bool:
    """Whether a name ends as that of a zip or tar archive does."""
    return _ARCHIVE.search(name) is not None


def is_text_in(file: Located, language: str) -> bool:
    """Whether a name that ends like an archive's ends in the language's code, as Rarámuri's `train.tar` does."""
    ending = _ARCHIVE.search(file.name)
    if not (ending and same_language(ending[1].partition(".")[0], language)):
        return False
    try:
        return not (tarfile.is_tarfile(file.path) or zipfile.is_zipfile(file.path))
    except OSError, EOFError:  # Reading it will name the fault.
        return True


@contextmanager
def _members(archive: Located) -> Iterator[dict[str, Callable[[], IO[bytes] | None]]]:
    try:
        if archive.name.lower().endswith(".zip") or zipfile.is_zipfile(archive.path):
            with zipfile.ZipFile(archive.path) as zipped:
                names = (name for name in zipped.namelist() if not name.endswith("/"))
                yield {name: lambda name=name: zipped.open(name) for name in names}  # type: ignore[misc]
        else:
            with tarfile.open(archive.path) as tar:
                files = (member for member in tar if member.isfile())
                yield {m.name.removeprefix("./"): lambda m=m: tar.extractfile(m) for m in files}  # type: ignore[misc]
    except SmtnmtError:
        raise
    except Exception as cause:  # Each decompressor has exception types of its own.
        raise CorpusError(
            f"{archive.name} cannot be unpacked: {cause}. "
            "It must be a whole zip, or a tar with gzip, bzip2, xz or zstd."
        ) from None


def list_members(archive: Located) -> list[str]:
    with _members(archive) as members:
        return list(members)


def unpack(archive: Located, patterns: Sequence[str], languages: Sequence[str], tmp: Path) -> list[Located]:
    """The members that `patterns` name or, without any, the one member, or one for each language by its name.

    A pattern may lead into an archive inside the archive. A text that is only named like an archive comes back itself.
    """
    if not patterns and any(is_text_in(archive, language) for language in languages):
        return [archive]
    found = []
    with _members(archive) as members:
        names = [name for name in members if not _CLUTTER.search(name)]
        for name, rest in [_match(archive, list(members), p) for p in patterns] or _guess(archive, names, languages):
            out = Located(Path(mkdtemp(dir=tmp), "member"), f"{archive.name}/{name}")
            if (source := members[name]()) is not None:
                with source, out.path.open("wb") as file:
                    shutil.copyfileobj(source, file)
            found += unpack(out, [rest] if rest else [], languages, tmp) if rest else [out]
    return found


def _match(archive: Located, names: list[str], pattern: str) -> tuple[str, str]:
    if pattern in names:
        return pattern, ""
    parts = PurePosixPath(pattern).parts
    cut = next((at + 1 for at, part in enumerate(parts[:-1]) if is_archive(part)), len(parts))
    wanted = "/".join(parts[:cut])
    matches = [name for name in names if name == wanted]
    matches = matches or [name for name in names if fnmatchcase(name, wanted) or name.endswith(f"/{wanted}")]
    if len(matches) != 1:
        raise _unclear(archive, names, f"{len(matches)} members match {wanted}")
    return matches[0], "/".join(parts[cut:])


def _guess(archive: Located, names: list[str], languages: Sequence[str]) -> list[tuple[str, str]]:
    if len(names) == 1:
        return [(names[0], "")]
    chosen = []
    for language in languages:
        ending = re.compile(rf"(^|[./]){re.escape(language)}{AFTER_LANGUAGE}")
        if len(matches := list(filter(ending.search, names))) != 1:
            raise _unclear(archive, names, f"{len(matches)} members are named for the language {language}")
        chosen.append((matches[0], ""))
    return chosen


def _unclear(archive: Located, names: list[str], cause: str) -> CorpusError:
    shown = ", ".join(names[:_SHOWN_MEMBERS]) + (", ..." if len(names) > _SHOWN_MEMBERS else "")
    return CorpusError(f"{archive.name}: {cause}. Say which to read with `member`. It holds: {shown}.")
