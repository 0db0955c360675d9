"""A whole copy of Marian's checkpoint, which Marian itself writes as several files, in place."""

import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

from smtnmt.base.durable import replace_durably

MODEL = "model.npz"
BEST = f"{MODEL}.best-ce-mean-words.npz"
_IN_ORDER_OF_SAVING = (MODEL, f"{MODEL}.progress.yml", f"{MODEL}.optimizer.npz")

type _State = dict[str, tuple[int, int]]


def _whole_state(folder: Path) -> _State | None:
    """The files' times and sizes, if they are one finished save."""
    with suppress(OSError):
        names = [*_IN_ORDER_OF_SAVING, *([BEST] if (folder / BEST).exists() else [])]
        state = {name: (status.st_mtime_ns, status.st_size) for name in names for status in [(folder / name).stat()]}
        times = [state[name][0] for name in _IN_ORDER_OF_SAVING]
        # A zip file's directory is written last.
        closed = all(zipfile.is_zipfile(folder / name) for name in names if name.endswith(".npz"))
        if closed and times == sorted(times) and all(size for _, size in state.values()):
            return state
    return None


class Checkpoints:
    """The folder `live`, in which Marian saves, and a copy of its latest finished save."""

    def __init__(self, folder: Path) -> None:
        """Makes `live`, where Marian is to work, hold the latest whole checkpoint or none."""
        self.live, self._copy, self._kept = (folder / name for name in ("live", "copy", "kept"))
        self._seen: _State | None = None
        if not _whole_state(self.live):
            shutil.rmtree(self.live, ignore_errors=True)
            self.live.mkdir()
            if whole := next(filter(_whole_state, [self._kept, self._copy]), None):
                shutil.copytree(whole, self.live, dirs_exist_ok=True)
        self.keep()

    def keep(self) -> None:
        """Copies `live` if it holds a new and whole save, and stays so meanwhile. Call it now and then."""
        state = _whole_state(self.live)
        if state is None or state == self._seen:
            return
        shutil.rmtree(self._copy, ignore_errors=True)
        self._copy.mkdir()
        for name in state:
            shutil.copy2(self.live / name, self._copy / name)
        if _whole_state(self.live) == state:
            shutil.rmtree(self._kept, ignore_errors=True)
            replace_durably(self._copy, self._kept)
            self._seen = state
