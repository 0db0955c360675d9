"""Finding each test set's file in a folder."""

from collections.abc import Sequence
from os.path import join
from pathlib import Path

from smtnmt.base.errors import CorpusError


def entries(folder: str, folders: bool = False) -> list[str]:
    """The files or the folders in it, without hidden ones. Their paths start as the folder's was given."""
    found = (path for path in sorted(Path(folder).iterdir()) if path.is_dir() == folders)
    return [join(folder, path.name) for path in found if not path.name.startswith(".")]  # noqa: PTH118


def files_for(folder: str, names: Sequence[str]) -> list[str]:
    """Those that have the first of the names that any has, with or without further endings."""
    files = entries(folder)
    for name in names:
        exact = [file for file in files if Path(file).name == name]
        if found := exact or [file for file in files if Path(file).name.startswith(f"{name}.")]:
            return found
    return []


def file_for(folder: str, names: Sequence[str]) -> str:
    found = files_for(folder, names)
    if len(found) > 1:
        raise CorpusError(f"{' and '.join(found)} could each be the file for {names[0]}. Keep one of them there.")
    if not found:
        raise CorpusError(f"{folder} has no {names[0]}. Add the file, or leave the folder out.")
    return found[0]
