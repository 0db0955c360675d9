"""Keeps a network usable after a fork, and after its GPU has failed."""

import ctypes
import os
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace

from smtnmt.base.errors import ModelError, ToolError
from smtnmt.nmt.backend import Backend, Names, NBest
from smtnmt.nmt.runtime import Runtime


class RecoveringBackend:
    """A `Backend` that is opened on first use in each process, and once more on the CPU if the GPU fails."""

    def __init__(self, open_backend: Callable[[Runtime], Backend], runtime: Runtime) -> None:
        self._open = open_backend
        self._runtime = runtime
        self._backend: Backend | None = None
        _ALL.add(self)

    def search(self, sources: Sequence[Names], beam: int, length_power: float) -> list[NBest]:
        return self._use(lambda backend: backend.search(sources, beam, length_power))

    def score(self, sources: Sequence[Names], targets: Sequence[Names]) -> list[float]:
        return self._use(lambda backend: backend.score(sources, targets))

    def abandon(self) -> None:
        """Drops the backend that a forked child has inherited. Its threads and pipes are the parent's."""
        if self._backend:
            # Never freed, not even at exit: CTranslate2 would wait for threads that this process does not have.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._backend))
            self._backend = None

    def _use[Result](self, work: Callable[[Backend], Result]) -> Result:
        runtime = self._runtime
        try:
            backend = self._backend = self._backend or self._open(runtime)
            return work(backend)
        except (RuntimeError, ModelError, ToolError) as cause:
            if not runtime.gpus:
                raise
            runtime.warn(f"Decoding goes on, on the CPU, because it failed on the GPU: {cause}")
        self._runtime, self._backend = replace(runtime, gpus=()), None
        return self._use(work)


_ALL: weakref.WeakSet[RecoveringBackend] = weakref.WeakSet()


def _abandon_all() -> None:
    for backend in _ALL:
        backend.abandon()


os.register_at_fork(after_in_child=_abandon_all)
