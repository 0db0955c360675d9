"""The dry run: which steps a run would build, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from smtnmt.engine.keys import Description
from smtnmt.engine.results import Results
from smtnmt.engine.step import Output, Step, in_order
from smtnmt.engine.store import Store


@dataclass(frozen=True)
class PlannedStep:
    """One line of a dry run."""

    label: str
    kind: str
    cached: bool
    reason: str  # Why it would run; empty if cached.


def plan(targets: Iterable[Step | Output], store: Store) -> list[PlannedStep]:
    """Lists the steps in an order in which they could run. One that waits on another may yet prove to be cached."""

    @cache
    def last_runs(kind: str) -> dict[str, Description]:
        records = sorted(store.records(kind), key=lambda record: record.finished)
        return {record.label: record.description for record in records}

    def why(step: Step, description: Description) -> str:
        if store.result(description.key).parent.exists():
            return "its stored result is damaged"
        if last := last_runs(step.kind).get(step.label):
            return "; ".join(description.changes_since(last)) or "its inputs or settings are in another order"
        return "never run before"

    steps = in_order(targets)
    results = Results(store, steps)
    planned: dict[Step | str, PlannedStep] = {}  # By key where that is known, since equal steps run once.
    for step in steps:
        if awaited := results.awaited_by(step):
            labels = ", ".join(dict.fromkeys(earlier.label for earlier in awaited))
            planned[step] = PlannedStep(step.label, step.kind, False, f"waits on {labels}")
            continue
        description = results.describe(step)
        if record := store.find(description.key):
            results.add(step, record, cached=True)
        reason = "" if record else why(step, description)
        planned.setdefault(description.key, PlannedStep(step.label, step.kind, record is not None, reason))
    return list(planned.values())
