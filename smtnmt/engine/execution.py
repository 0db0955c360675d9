"""Building one step in this process, whichever executor started it."""

import errno
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.gpus import VISIBLE
from smtnmt.base.machine import Resources
from smtnmt.base.progress import Progress
from smtnmt.engine.results import Results
from smtnmt.engine.step import Context, Input, Step
from smtnmt.engine.store import Record, Store, Workspace

_DISK_FULL = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))


@dataclass(frozen=True)
class Task:
    """A step with all that its process needs to build it."""

    step: Step
    results: Results  # Holds at least the step's inputs.
    store: Store
    resources: Resources  # As granted to this step.


def execute(
    task: Task, progress: Progress, warn: Callable[[str], None], sampled_memory: Callable[[], int]
) -> tuple[Record, bool]:
    """Builds a step and stores its result. Returns its record, and whether another run had built it meanwhile.

    `sampled_memory` gives the highest total that has been seen for this process and its children together.
    """
    description = task.results.describe(task.step)
    warnings: list[str] = []

    def keep_warning(message: str) -> None:
        warnings.append(message)
        warn(message)

    try:
        with task.store.lock(description.key):
            if record := task.store.find(description.key):
                return record, True
            with task.store.workspace(description.key, task.resources.tmp) as space:
                start = time.monotonic()
                _run(task, space, progress, keep_warning)
                seconds, memory = time.monotonic() - start, max(sampled_memory(), _largest_process())
                record = Record(description, task.step.label, space.inventory(), time.time(), seconds, memory, warnings)
                committed = task.store.commit(space, record)
                return committed, committed is not record
    except MemoryError:
        raise SmtnmtError(
            f"The step '{task.step.label}' ran out of memory. Run again with fewer --threads or a lower --memory."
        ) from None
    except Exception as error:
        # By its text, because C++ and outside programs pass on no error number.
        if isinstance(error, SmtnmtError) or not any(text in str(error) for text in _DISK_FULL):
            raise
        raise SmtnmtError(
            f"The disk filled up during the step '{task.step.label}'. Free some space in {task.store.root} and "
            f"{task.resources.tmp}, or choose other folders with --cache and --tmp. Finished steps are kept."
        ) from None


def _run(task: Task, space: Workspace, progress: Progress, warn: Callable[[str], None]) -> None:
    paths = {source: task.results.path(source) for source in task.step.keyed_inputs.values()}

    def path(source: Input) -> Path:
        if source not in paths:  # Its content would be missing from the key.
            raise LookupError(f"The step '{task.step.label}' asked for an input that is in none of its keyed fields.")
        return paths[source]

    if task.step.accelerated:
        os.environ[VISIBLE] = ",".join(task.resources.gpus)
    resources = replace(task.resources, tmp=space.tmp)
    try:
        task.step.run(Context(path, space.out, resources, space.checkpoints, progress, warn))
    finally:  # After a failure too: the edit may have caused it, and has tainted the checkpoints.
        if edited := task.results.edited_inputs(task.step):
            shutil.rmtree(space.checkpoints, ignore_errors=True)
            raise SmtnmtError(
                f"{edited[0]} changed during the run, so the step '{task.step.label}' was discarded. "
                "Run again once the file is as it should be."
            )


def _largest_process() -> int:
    """The peak memory of this process or its largest child, in bytes. Unlike sampling, it misses no short peak."""
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak if sys.platform == "darwin" else peak * 1024
