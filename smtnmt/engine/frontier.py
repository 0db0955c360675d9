"""Which steps of a graph can run next. Any executor can work from this."""

from collections import deque
from collections.abc import Sequence

from smtnmt.engine.reporters import Reporter
from smtnmt.engine.results import Results
from smtnmt.engine.step import Step, upstream
from smtnmt.engine.store import Record, Store


class Frontier:
    """The steps whose inputs exist but whose results do not. Cached steps pass straight through."""

    def __init__(self, steps: Sequence[Step], store: Store, reporter: Reporter) -> None:
        """Looks up the steps that are ready at the start. `steps` has each step after those that it reads."""
        self.results = Results(store, steps)
        store.hold()
        self._store = store
        self._reporter = reporter
        self._unsettled = len(steps)
        self._open: dict[str, list[Step]] = {}  # Steps with equal keys wait together, and run once.
        self._settled_keys: set[str] = set()
        self._readers: dict[Step, list[Step]] = {step: [] for step in steps}
        self._awaited = {step: len(upstream(step)) for step in steps}
        self._chain_length: dict[Step, int] = {}
        for step in steps:
            for earlier in upstream(step):
                self._readers[earlier].append(step)
        for step in reversed(steps):
            self._chain_length[step] = 1 + max(
                (self._chain_length[reader] for reader in self._readers[step]), default=0
            )
        self._admit([step for step in steps if not self._awaited[step]])

    def open_steps(self) -> dict[str, Step]:
        """The steps that can run, by key; first the one with the longest chain of successors. Empty when done."""
        keys = sorted(self._open, key=lambda key: -max(self._chain_length[step] for step in self._open[key]))
        return {key: self._open[key][0] for key in keys}

    def finish(self, record: Record, *, cached: bool) -> None:
        """Records a finished step, and opens the steps that were waiting for it."""
        steps = self._open.pop(record.description.key)
        self._admit([reader for step in steps for reader in self._settle(step, record, cached)])

    def fail(self, key: str, message: str) -> None:
        """Records a step as failed, and all steps that need it as blocked."""
        steps = self._open.pop(key)
        self._reporter.failed(steps[0], message)
        for step in steps:
            self.results.failures[step] = message
        self._unsettled -= len(steps)
        while steps:
            for reader in self._readers[steps.pop()]:
                if not self.results.failure(reader.output()):
                    self.results.blocked[reader] = message
                    self._unsettled -= 1
                    steps.append(reader)

    def _admit(self, steps: list[Step]) -> None:
        """Opens steps whose inputs exist. One that is in the store is settled at once, which may admit others."""
        queue = deque(steps)
        while queue:
            step = queue.popleft()
            key = self.results.describe(step).key
            if key not in self._open and (record := self._store.find(key)):
                self._store.mark_used(key)
                queue += self._settle(step, record, cached=True)
            else:
                self._open.setdefault(key, []).append(step)

    def _settle(self, step: Step, record: Record, cached: bool) -> list[Step]:
        """Records a step's result, and returns the steps that were waiting for this one alone."""
        self.results.add(step, record, cached=cached)
        self._unsettled -= 1
        if record.description.key not in self._settled_keys:
            self._settled_keys.add(record.description.key)
            self._reporter.finished(step, self.results.report(step), self._unsettled)
        for reader in self._readers[step]:
            self._awaited[reader] -= 1
        return [reader for reader in self._readers[step] if not self._awaited[reader]]
