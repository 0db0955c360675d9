"""Finding each test set's file in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from os.path import join
from pathlib import Path

from smtnmt.base.errors import CorpusError


def entries(folder: str, folders: bool = False) -> list[str]:
    """The files or the folders in it, without hidden ones. Their paths start as the folder's was given."""
    found = (path for path in sorted(Path(folder).iterdir()) if path.is_dir() == folders)
    return [join(folder, path.name) for path in found if not path.name.startswith(".")]  # noqa: PTH118


@dataclass(frozen=True)
class Naming:
    """A file belongs to the test set whose own file name starts most like its own, counting parts between dots."""

    names: dict[str, str]  # By test set.
    whole: bool  # Whether a file's name must start with all of it.

    def _owner(self, file: str) -> str | None:
        parts = Path(file).name.split(".")
        shared = {
            test: sum(takewhile(bool, map(eq, name.split("."), parts, strict=False)))
            for test, name in self.names.items()
        }
        ranks = {test: (count, self.names[test] == Path(file).name) for test, count in shared.items()}
        best = [test for test, rank in ranks.items() if rank == max(ranks.values())]
        least = self.names[best[0]].count(".") + 1 if self.whole else 1
        return best[0] if len(best) == 1 and shared[best[0]] >= least else None

    def has_any(self, folder: str) -> bool:
        return any(map(self._owner, entries(folder)))

    def file_for(self, test: str, folder: str) -> str:
        found: Sequence[str] = [file for file in entries(folder) if self._owner(file) == test]
        found = [file for file in found if Path(file).name == self.names[test]] or found
        if len(found) > 1:
            raise CorpusError(f"{' and '.join(found)} could each be the file for {test}. Keep one of them there.")
        if not found:
            raise CorpusError(f"{folder} has no {self.names[test]}. Add the file, or leave the folder out.")
        return found[0]
