"""Slurm's jobs, through submitit. Each builds some steps with the local scheduler, and leaves a note of how that went.

In the store, `slurm/ID.json` says what a job is for, `slurm/ID.outcome` how it ended, and `slurm/logs/` holds its log.
Nothing here needs Slurm's accounting, which many clusters lack.
"""

import getpass
import json
import os
import shutil
import signal
import time
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from smtnmt.base.errors import ToolError
from smtnmt.base.extras import require
from smtnmt.base.files import write_lines
from smtnmt.base.gpus import cublas_warning
from smtnmt.base.machine import Resources, parse_size
from smtnmt.base.programs import exit_on_signal, run_program
from smtnmt.base.progress import tell
from smtnmt.engine.reporters import LineReporter
from smtnmt.engine.scheduler import run_steps
from smtnmt.engine.site import Site
from smtnmt.engine.step import Step, in_order
from smtnmt.engine.store import Store

_MEMORY_SHARE = 0.9
_ORDINARY_REASONS = ("None", "Priority", "Resources", "Prolog", "Cleaning")
_SHOWN_LOG_CHARACTERS = 1500


@dataclass(frozen=True)
class Outcome:
    """How a job ended."""

    interrupted: bool  # By pre-emption or the time limit.
    failures: dict[str, str]  # Messages by lineage.


def _work(targets: Sequence[Step], root: Path, threads: int, memory: int, tmp: Path | None, gpus: int) -> None:
    """Builds the targets inside a job, on its node, and writes the job's outcome."""
    import submitit

    # submitit would ignore SIGTERM, at which trainings must save, and requeue at its own warning signal.
    signal.signal(signal.SIGTERM, exit_on_signal)
    signal.signal(signal.SIGUSR2, signal.SIG_IGN)
    note = root / "slurm" / f"{submitit.JobEnvironment().job_id}.outcome"
    try:
        if gpus and (warning := cublas_warning()):  # The login node may have neither the GPUs nor their libraries.
            tell(warning)
        resources = Resources.resolve(threads, memory, tmp, max(1, gpus))
        results = run_steps(targets, Store(root), resources, LineReporter(), keep_going=True)
        if results.failures:
            time.sleep(2)  # They may have died of a SIGTERM that has yet to reach this process.
    except SystemExit:
        write_lines(note, [json.dumps([True, {}])])
    else:
        write_lines(note, [json.dumps([False, {step.lineage: text for step, text in results.failures.items()}])])


class Slurm:
    """Submits, lists and cancels the jobs of one store on one cluster."""

    def __init__(self, site: Site, store: Store, tmp: Path | None = None) -> None:
        """Checks that Slurm can be used. Without `tmp`, each job takes its node's temporary folder."""
        require("submitit", "Slurm")
        if missing := [name for name in ("sbatch", "squeue", "scancel") if not shutil.which(name)]:
            raise ToolError(
                f"Slurm's {missing[0]} is not on PATH. Run on the cluster's login node, or without --executor."
            )
        if not str(store.root).isprintable():
            raise ToolError(f"{str(store.root)!r} cannot stand in an #SBATCH line. Choose another --cache.")
        self.site = site
        self._tmp = tmp
        # squeue and scancel look at the local cluster, unless they are told what sbatch was.
        cluster = os.environ.get("SBATCH_CLUSTERS") or site.sbatch.get("clusters")
        self._cluster = [f"--clusters={cluster}"] if cluster else []
        self._root = store.root
        self._folder = store.root / "slurm"
        self._folder.mkdir(parents=True, exist_ok=True)

    def queued(self) -> dict[str, str]:
        """The user's jobs that have not ended, each with Slurm's reason if it waits for more than its turn."""
        options = ["--noheader", "--all", "--format=%i %r", f"--user={getpass.getuser()}"]
        listing = run_program(["squeue", *self._cluster, *options])
        rows = (line.strip().partition(" ") for line in listing.splitlines())
        return {job: "" if reason in _ORDINARY_REASONS else reason for job, _, reason in rows if job.isdecimal()}

    def earlier_jobs(self) -> dict[str, set[str]]:
        """The lineages of the steps of each job that some run has left in the queue."""
        jobs = {}
        for job in self.queued():
            with suppress(OSError, ValueError):
                jobs[job] = set(json.loads((self._folder / f"{job}.json").read_bytes()))
        return jobs

    def submit(self, targets: Sequence[Step], unfinished: Iterable[Step]) -> str:
        """Submits a job that builds the targets, and returns its id."""
        import submitit

        site, steps = self.site, set(unfinished).intersection(in_order(targets))
        gpus = site.gpus if any(step.accelerated for step in steps) else 0
        memory = parse_size(site.memory)
        settings: dict[str, Any] = {"partition": site.partition, "account": site.account, "cpus_per_task": site.cpus}
        if gpus:
            settings["partition"] = site.gpu_partition or site.partition
            settings["gres"] = f"gpu:{site.gpu_type}:{gpus}" if site.gpu_type else f"gpu:{gpus}"
        if not any(name.startswith("mem") for name in site.sbatch):
            settings["mem"] = f"{memory >> 20}M"
        own = {name: value == "true" or value for name, value in site.sbatch.items() if value != "false"}
        executor = submitit.SlurmExecutor(self._folder / "logs")
        executor.update_parameters(
            **{name: value for name, value in settings.items() if value},
            job_name="smtnmt",
            wckey=None,
            stderr_to_stdout=True,
            setup=list(site.setup),
            srun_args=[f"--cpus-per-task={site.cpus}"],
            # Without submitit's warning signal, which would kill the programs of a job that has just begun.
            additional_parameters={"time": site.time, "signal": "CONT@0", **own},
        )
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                budget = site.cpus, int(memory * _MEMORY_SHARE), self._tmp, gpus
                job = str(executor.submit(_work, targets, self._root, *budget).job_id)
        except submitit.core.utils.FailedJobError as cause:
            raise ToolError(f"Slurm refused a job. Check the site file. It says: {str(cause).strip()}") from None
        write_lines(self._folder / f"{job}.json", [json.dumps(sorted({step.lineage for step in steps}))])
        return job

    def outcome(self, job: str) -> Outcome:
        """Reads the outcome of a job that has left the queue, and removes its files apart from the log.

        A job that was killed, or never reached its steps, counts as not interrupted and without failures.
        """
        list(self._folder.iterdir())  # NFS may remember that a name was absent, until its folder is read.
        outcome = Outcome(interrupted=False, failures={})
        with suppress(OSError, ValueError):
            outcome = Outcome(*json.loads((self._folder / f"{job}.outcome").read_bytes()))
        for file in [*self._folder.glob(f"{job}.*"), *self._folder.glob(f"logs/{job}_*.pkl")]:
            file.unlink(missing_ok=True)
        return outcome

    def describe_death(self, job: str) -> str:
        """The message for a job that ended without finishing its steps, with the end of its log."""
        log = self._folder / "logs" / f"{job}_0_log.out"
        try:
            end = log.read_text(errors="replace").strip()[-_SHOWN_LOG_CHARACTERS:]
            return f"Slurm's job {job} died. {log} ends:\n{end}"
        except OSError:
            return f"Slurm's job {job} ended without a log. Put --cache on a disk that the nodes share."

    def cancel(self, jobs: Sequence[str]) -> None:
        if jobs:
            with suppress(ToolError):  # One may just have ended.
                run_program(["scancel", *self._cluster, *jobs])
