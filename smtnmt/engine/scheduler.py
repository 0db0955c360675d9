"""Runs steps on this machine, in parallel within its cores and memory."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.gpus import visible_gpus
from smtnmt.base.machine import Resources
from smtnmt.engine.execution import Task
from smtnmt.engine.frontier import Frontier
from smtnmt.engine.reporters import Reporter
from smtnmt.engine.results import Results
from smtnmt.engine.step import Output, Step, in_order
from smtnmt.engine.store import Store

# A step cannot be given more threads once it runs. So threaded steps share out twice the cores, whatever else is
# running, and the kernel moves the cores to those that remain when a neighbour ends or is in a serial phase.
_OVERSUBSCRIPTION = 2


def run_steps(
    targets: Iterable[Step | Output],
    store: Store,
    resources: Resources,
    reporter: Reporter | None = None,
    keep_going: bool = False,
) -> Results:
    """Builds the targets and all that they need, except what the store already has.

    The first failure stops the other steps and is raised. With `keep_going`, the results list the failures instead.
    """
    with closing(reporter or Reporter()) as reporter:
        frontier = Frontier(in_order(targets), store, reporter)
        if frontier.open_steps():
            _require_writable(store.root, "--cache")
            _require_writable(resources.tmp, "--tmp")
            store.sweep()
            try:
                _build(frontier, store, resources, reporter, keep_going)
            finally:
                store.sweep()
        return frontier.results


def _build(frontier: Frontier, store: Store, budget: Resources, reporter: Reporter, keep_going: bool) -> None:
    """Starts each open step that fits into the budget, until none is left."""
    from smtnmt.engine.workers import Workers  # Slow to import, and a cached run needs none.

    results = frontier.results
    announced = set()
    with Workers(reporter) as workers:
        while steps := frontier.open_steps():
            kinds = Counter(map(_kind, steps.values()))
            for key, step in steps.items():
                running = workers.tasks
                if len(running) >= budget.threads:
                    break
                if key in running:
                    continue
                task = Task(step, results, store, _grant(step, results, budget, kinds, [*running.values()]))
                if not _fit_in_budget([*running.values(), task], budget):
                    continue
                if not store.is_locked(key):
                    workers.start(key, task)
                elif key not in announced:
                    announced.add(key)
                    reporter.waiting(step)
            for key, outcome in workers.finished():
                if not isinstance(outcome, Exception):
                    frontier.finish(outcome[0], cached=outcome[1])
                elif keep_going:
                    frontier.fail(key, str(outcome if isinstance(outcome, SmtnmtError) else outcome.__cause__))
                else:
                    raise outcome


def _grant(step: Step, results: Results, budget: Resources, kinds: Counter[str], running: Sequence[Task]) -> Resources:
    """The threads, memory and GPUs that a step would get now. `kinds` counts the open steps of each `_kind`."""
    threads, gpus = 1, visible_gpus() if step.accelerated else ()
    if step.accelerated:
        # Its threads wait for each other at every update, so they get no more than their share of the cores.
        threads = max(1, budget.threads // kinds["accelerated"])
        load = {gpu: sum(task.step.gpu_share for task in running if gpu in task.resources.gpus) for gpu in gpus}
        free = sorted((gpu for gpu in gpus if load[gpu] + step.gpu_share <= 1), key=load.__getitem__)
        wanted = min(budget.gpus_per_training, len(gpus)) if step.long and step.gpu_share == 1 else 1
        gpus = tuple(free[:wanted]) if len(free) >= wanted else ()  # With none, it waits.
    elif step.threaded:
        threads = min(budget.threads, max(_OVERSUBSCRIPTION, _OVERSUBSCRIPTION * budget.threads // kinds["threaded"]))
    memory = step.memory(sum(map(results.size, step.keyed_inputs.values())))
    return Resources(threads, min(memory, budget.memory), budget.tmp, gpus)


def _kind(step: Step) -> str:
    return "accelerated" if step.accelerated else "threaded" if step.threaded else "serial"


def _fit_in_budget(tasks: Sequence[Task], budget: Resources) -> bool:
    """Whether all these tasks may run at once."""
    threads: Counter[str] = Counter()
    for task in tasks:
        threads[_kind(task.step)] += task.resources.threads
    if threads["accelerated"] and visible_gpus():
        accelerated_fit = all(task.resources.gpus for task in tasks if task.step.accelerated)
    else:
        accelerated_fit = threads["accelerated"] <= budget.threads
    memory = sum(task.resources.memory for task in tasks)
    return accelerated_fit and threads["threaded"] <= _OVERSUBSCRIPTION * budget.threads and memory <= budget.memory


def _require_writable(folder: Path, option: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as cause:
        raise SmtnmtError(f"{folder} cannot be written to: {cause.strerror}. Choose a folder with {option}.") from None
