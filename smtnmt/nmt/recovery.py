"""Keeps a network usable after a fork, and after its GPU has failed."""

import ctypes
import os
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace

from smtnmt.base.errors import ModelError, ToolError
from smtnmt.nmt.engines import Fast, Found, Marian, Names
from smtnmt.nmt.marian import Runtime


class RecoveringEngine:
    """An engine that is opened on first use in each process, and once more on the CPU if the GPU fails."""

    def __init__(self, open_engine: Callable[[Runtime], Fast | Marian], runtime: Runtime) -> None:
        self._open = open_engine
        self._runtime = runtime
        self._engine: Fast | Marian | None = None
        _ALL.add(self)

    def search(self, sources: Sequence[Names], beam: int, length_power: float) -> list[Found]:
        return self._use(lambda engine: engine.search(sources, beam, length_power))

    def score(self, sources: Sequence[Names], targets: Sequence[Names]) -> list[float]:
        return self._use(lambda engine: engine.score(sources, targets))

    def abandon(self) -> None:
        """Drops the engine that a forked child has inherited. Its threads and pipes are the parent's."""
        if self._engine:
            # Never freed, not even at exit: CTranslate2 would wait for threads that this process does not have.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._engine))
            self._engine = None

    def _use[Result](self, work: Callable[[Fast | Marian], Result]) -> Result:
        runtime = self._runtime
        try:
            engine = self._engine = self._engine or self._open(runtime)
            return work(engine)
        except (RuntimeError, ModelError, ToolError) as cause:
            if not runtime.gpus:
                raise
            runtime.warn(f"Decoding goes on, on the CPU, because it failed on the GPU: {cause}")
        self._runtime, self._engine = replace(runtime, gpus=()), None
        return self._use(work)


_ALL: weakref.WeakSet[RecoveringEngine] = weakref.WeakSet()


def _abandon_all() -> None:
    for engine in _ALL:
        engine.abandon()


os.register_at_fork(after_in_child=_abandon_all)
