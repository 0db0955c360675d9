"""Sends steps to a cluster that shares the store. Only the store says whether a step is done."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing

from smtnmt.base.errors import SmtnmtError, ToolError
from smtnmt.base.machine import Resources
from smtnmt.engine.frontier import Frontier
from smtnmt.engine.reporters import Reporter
from smtnmt.engine.results import Results
from smtnmt.engine.scheduler import run_steps
from smtnmt.engine.site import Site
from smtnmt.engine.slurm import Slurm
from smtnmt.engine.step import File, Output, Step, in_order, upstream
from smtnmt.engine.store import Store

_POLL_SECONDS = 0.5, 30  # The shortest and longest pause. It grows while nothing happens.
_MAX_DEATHS = 3
_MAX_FAILED_CALLS = 20


def run_on_cluster(
    targets: Iterable[Step | Output],
    store: Store,
    resources: Resources,
    site: Site,
    new_reporter: Callable[[], Reporter],
    keep_going: bool,
) -> Results:
    """Builds the targets, and all that they need, in Slurm jobs.

    A failure never stops the other jobs. Unless `keep_going` is set, it is raised once they have ended. Ctrl-C cancels
    the jobs. They outlive any other end of this process, and its next run takes them over.
    """
    slurm, steps = Slurm(site, store, resources.tmp if resources.tmp_is_chosen else None), in_order(targets)
    run_steps([step for step in steps if step.online], store, resources, new_reporter())
    with closing(new_reporter()) as reporter:
        frontier = Frontier(steps, store, reporter)
        if frontier.open_steps():
            _Dispatcher(steps, frontier, store, slurm, reporter).run()
    if frontier.results.failures and not keep_going:
        raise SmtnmtError(next(iter(frontier.results.failures.values())))
    return frontier.results


class _Dispatcher:
    """Submits jobs and polls Slurm and the store, until every step has finished or failed."""

    def __init__(self, steps: list[Step], frontier: Frontier, store: Store, slurm: Slurm, reporter: Reporter) -> None:
        self._steps = steps
        self._frontier = frontier
        self._store = store
        self._slurm = slurm
        self._site = slurm.site
        self._reporter = reporter
        ours = {step.lineage for step in self._unfinished()}
        self._jobs = {job: lineages for job, lineages in slurm.earlier_jobs().items() if lineages & ours}
        self._failures: dict[str, str] = {}  # By lineage, as are the counts.
        self._restarts: Counter[str] = Counter()
        self._deaths: Counter[str] = Counter()
        self._failed_polls = self._refusals = 0
        self._has_submitted = bool(self._jobs)
        self._reported_reasons: set[tuple[str, str]] = set()
        self._saved: dict[str, float] = {}  # When each lineage's checkpoints last changed.
        self._file_steps = [step for step in steps if any(isinstance(i, File) for i in step.keyed_inputs.values())]

    def run(self) -> None:
        for job in self._jobs:
            self._reporter.note(f"job {job}: taken over from an earlier run")
        pause = _POLL_SECONDS[0]
        try:
            while self._frontier.open_steps():
                self._require_unchanged_files()
                self._submit()
                time.sleep(pause)
                ended = self._ended_jobs()
                changed = self._collect()
                for job in ended:
                    self._handle_ended_job(job)
                changed |= self._collect()
                pause = _POLL_SECONDS[0] if changed or ended else min(1.2 * pause, _POLL_SECONDS[1])
        except KeyboardInterrupt:
            self._slurm.cancel(list(self._jobs))
            raise
        except ToolError as error:
            if not self._jobs:
                raise
            raise ToolError(f"{error} {len(self._jobs)} jobs go on, and the same command takes them over.") from None

    def _require_unchanged_files(self) -> None:
        """Cancels the run if an input was edited: each job reads the files anew, and would build the wrong steps."""
        for step in self._file_steps:
            for path in self._frontier.results.edited_files(step):
                self._slurm.cancel(list(self._jobs))
                raise SmtnmtError(f"{path} changed during the run, so its jobs were cancelled. Run again.")

    def _unfinished(self) -> list[Step]:
        results = self._frontier.results
        return [step for step in self._steps if not results.has(step) and not results.failure(step.output())]

    def _submit(self) -> None:
        """Submits what is ready: a job for each long step, and the short steps in groups, with their successors."""
        if len(self._jobs) >= self._site.max_jobs:
            return
        results, unfinished = self._frontier.results, self._unfinished()
        taken = {lineage for lineages in self._jobs.values() for lineage in lineages}
        short: dict[Step, None] = {}
        for step in unfinished:
            if not step.long and step.lineage not in taken and all(each in short for each in results.awaited_by(step)):
                short[step] = None
        read = {earlier for step in short for earlier in upstream(step)}
        last = [step for step in short if step not in read]
        count = min(len(last), -(-len(short) // self._site.steps_per_job))
        groups = [last[len(last) * number // count : len(last) * (number + 1) // count] for number in range(count)]
        long = [step for step in self._frontier.open_steps().values() if step.long and step.lineage not in taken]
        for targets in [*groups, *([step] for step in long)][: self._site.max_jobs - len(self._jobs)]:
            try:
                job = self._slurm.submit(targets, unfinished)
            except ToolError:  # After a first success, it may be a busy controller or a limit on the user's jobs.
                if not self._jobs:
                    self._refusals += 1
                if not self._has_submitted or self._refusals > _MAX_FAILED_CALLS:
                    raise
                return
            self._has_submitted, self._refusals = True, 0
            self._jobs[job] = {step.lineage for step in in_order(targets) if not results.has(step)}
            content = targets[0].label if targets[0].long else f"{len(self._jobs[job])} short steps"
            self._reporter.note(f"job {job}: {content}")

    def _ended_jobs(self) -> list[str]:
        try:
            queued = self._slurm.queued()
        except ToolError:  # A busy controller often fails to answer.
            self._failed_polls += 1
            if self._failed_polls > _MAX_FAILED_CALLS:
                raise
            return []
        self._failed_polls = 0
        for job, reason in queued.items() - self._reported_reasons:
            if reason and job in self._jobs:
                self._reported_reasons.add((job, reason))
                self._reporter.note(f"job {job}: Slurm holds it back: {reason}. If that lasts, check the site file")
        return [job for job in self._jobs if job not in queued]

    def _collect(self) -> bool:
        """Settles the steps that the jobs have finished or given up. True if there were any."""
        changed, settled = False, True
        while settled:
            settled = False
            for key, step in self._frontier.open_steps().items():
                if record := self._store.find(key):
                    self._frontier.finish(record, cached=False)
                elif step.lineage in self._failures:
                    self._frontier.fail(key, self._failures[step.lineage])
                else:
                    continue
                changed = settled = True
        return changed

    def _handle_ended_job(self, job: str) -> None:
        """Records how a job ended. Its unfinished steps are submitted again, until they reach a limit and fail."""
        lineages, outcome = self._jobs.pop(job), self._slurm.outcome(job)
        self._failures |= outcome.failures
        if outcome.interrupted:
            self._reporter.note(f"job {job}: pre-empted or out of time; it goes on from its checkpoints")
        keys = {step.lineage: key for key, step in self._frontier.open_steps().items()}
        for lineage in lineages & keys.keys():
            before, self._saved[lineage] = self._saved.get(lineage, 0), self._store.last_checkpoint(keys[lineage])
            if outcome.interrupted or self._saved[lineage] > before:
                self._restarts[lineage] += 1
            else:
                self._deaths[lineage] += 1
            if self._restarts[lineage] > self._site.restarts:
                advice = "Raise `time` or `restarts` in the site file."
                self._failures.setdefault(lineage, f"Its job was stopped {self._restarts[lineage]} times. {advice}")
            elif self._deaths[lineage] >= _MAX_DEATHS:
                self._failures.setdefault(lineage, self._slurm.describe_death(job))
