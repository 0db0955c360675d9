"""Finding each test set's file in a folder."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from os.path import join
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.evaluation.report_file import is_own_report


def entries(folder: str, folders: bool = False) -> list[str]:
    """The files or the folders in it, but not hidden ones or our reports. Paths start as the folder's was given."""
    found = (path for path in sorted(Path(folder).iterdir()) if path.is_dir() == folders and not is_own_report(path))
    return [join(folder, path.name) for path in found if not path.name.startswith(".")]  # noqa: PTH118


def _prefixes(name: str) -> list[str]:
    """`a`, `a.b` and `a.b.c` for `a.b.c`."""
    return list(accumulate(name.split("."), "{}.{}".format))


class Naming:
    """Matches the files of folders to test sets by their names.

    A file belongs to the test set whose own file name starts most like its own, counting parts between dots.
    """

    def __init__(self, names: Mapping[str, str], whole: bool) -> None:
        """`names` has each test set's file name. With `whole`, a file's name must start with all of it."""
        self.names = names
        self._whole = whole
        self._by_name = {name: test for test, name in names.items()}
        self._by_prefix: dict[str, list[str]] = defaultdict(list)
        for test, name in names.items():
            for prefix in _prefixes(name):
                self._by_prefix[prefix].append(test)
        self._files = cache(self._list_files)  # Each folder is listed only once.

    def _owner(self, name: str) -> str | None:
        if name in self._by_name:
            return self._by_name[name]
        for prefix in reversed(_prefixes(name)):
            if tests := self._by_prefix.get(prefix):
                return tests[0] if len(tests) == 1 and (not self._whole or prefix in self._by_name) else None
        return None

    def _list_files(self, folder: str) -> dict[str, list[str]]:
        """A folder's files by test set."""
        files = defaultdict(list)
        for file in entries(folder):
            if (test := self._owner(Path(file).name)) is not None:
                files[test].append(file)
        return files

    def has_any(self, folder: str) -> bool:
        """Whether the folder has a file for any test set."""
        return bool(self._files(folder))

    def file_for(self, test: str, folder: str) -> str:
        """The folder's one file for that test set. Raises if there is none, or several."""
        found = self._files(folder).get(test, [])
        found = [file for file in found if Path(file).name == self.names[test]] or found
        if len(found) > 1:
            raise CorpusError(f"{' and '.join(found)} could each be the file for {test}. Keep one of them there.")
        if not found:
            raise CorpusError(f"{folder} has no {self.names[test]}. Add the file, or leave the folder out.")
        return found[0]
