"""Forked processes that each build one step, and never outlive the run.

A worker shares a process group with every program that it starts, and with a guard. The guard waits on a pipe
that only the driver can write to, so it wakes, and kills the group, however the driver dies.
"""

import mmap
import multiprocessing
import os
import pickle
import signal
import subprocess
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait

import psutil

from smtnmt.base.errors import SmtnmtError
from smtnmt.base.programs import describe_exit, exit_on_signal
from smtnmt.engine.execution import Task, execute
from smtnmt.engine.reporters import Reporter
from smtnmt.engine.store import Record

_GUARD = ("/bin/sh", "-c", "trap '' TERM; read _; kill -s KILL 0")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_TICK_SECONDS = 0.1
_SAMPLE_SECONDS = 0.5


class StepTraceback(Exception):
    """Shows where in its worker an exception was raised."""


class Workers:
    """The running tasks by key. Leaving the `with` block stops them all."""

    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self._running: dict[str, _Worker] = {}

    def __enter__(self) -> Workers:
        self._lifeline = os.pipe()
        in_main_thread = threading.current_thread() is threading.main_thread()
        self._handles_sigterm = in_main_thread and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
        if self._handles_sigterm:
            signal.signal(signal.SIGTERM, exit_on_signal)
        return self

    def __exit__(self, *exception: object) -> None:
        with _uninterrupted():
            for worker in self._running.values():
                worker.signal_group(signal.SIGTERM)
            signalled_at = time.monotonic()
            for worker in self._running.values():
                worker.close(signalled_at)
            for end in self._lifeline:
                os.close(end)
            if self._handles_sigterm:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)

    @property
    def tasks(self) -> dict[str, Task]:
        return {key: worker.task for key, worker in self._running.items()}

    def start(self, key: str, task: Task) -> None:
        self._reporter.started(task.step)
        with _uninterrupted():
            self._running[key] = _Worker(task, self._lifeline)

    def finished(self) -> Iterator[tuple[str, tuple[Record, bool] | Exception]]:
        """Waits a moment, reports the workers' progress, and yields by key what `execute` returned or raised."""
        wait([worker.messages for worker in self._running.values()], _TICK_SECONDS)
        for key, worker in list(self._running.items()):
            if outcome := worker.poll(self._reporter):
                with _uninterrupted():
                    self._running.pop(key).close(time.monotonic())
                yield key, outcome
        self._reporter.tick()


class _Worker:
    """One forked process that builds a step, with its guard."""

    def __init__(self, task: Task, lifeline: tuple[int, int]) -> None:
        self.task = task
        self._peak_memory = memoryview(mmap.mmap(-1, 8)).cast("q")  # Shared: the driver samples, the worker records.
        self._sampled = time.monotonic()
        self._guard = subprocess.Popen(_GUARD, stdin=lifeline[0], process_group=0)
        self.messages, sender = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.get_context("fork").Process(target=self._work, args=(sender, lifeline))
        with sender:
            self._process.start()

    def poll(self, reporter: Reporter) -> tuple[Record, bool] | Exception | None:
        """Passes the worker's messages to the reporter. Returns its outcome, or None while it is still running."""
        exit_code = self._process.exitcode  # Read first, so that a worker's last messages are not missed.
        while self.messages.poll():
            try:
                message = self.messages.recv()
            except EOFError, OSError:
                break
            match message:
                case ("progress", fraction, note):
                    reporter.progress(self.task.step, fraction, note)
                case ("warning", text):
                    reporter.warning(self.task.step, text)
                case ("finished", record, cached):
                    return record, cached
                case ("failed", Exception() as error, trace):
                    error.__cause__ = None if isinstance(error, SmtnmtError) else StepTraceback(trace)
                    return error
        if exit_code is not None:
            advice = "Run again with fewer --threads or a lower --memory. " if exit_code == -signal.SIGKILL else ""
            return SmtnmtError(
                f"The step '{self.task.step.label}' {describe_exit(exit_code)}. {advice}Finished steps are kept."
            )
        if time.monotonic() - self._sampled > _SAMPLE_SECONDS:
            self._sample_memory()
        return None

    def signal_group(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies.
            os.killpg(self._guard.pid, number)

    def close(self, signalled_at: float) -> None:
        """Waits until the step's grace period has run out at the latest, and then kills all its processes."""
        self._process.join(max(0, signalled_at + self.task.step.grace_seconds - time.monotonic()))
        self._process.kill()  # It may not have joined its group yet.
        self.signal_group(signal.SIGKILL)
        self._process.join()
        self._process.close()
        self._guard.wait()
        self.messages.close()

    def _sample_memory(self) -> None:
        self._sampled = time.monotonic()
        with suppress(psutil.Error):
            worker = psutil.Process(self._process.pid)
            total = sum(process.memory_info().rss for process in (worker, *worker.children(recursive=True)))
            self._peak_memory[0] = max(self._peak_memory[0], total)

    def _work(self, sender: Connection, lifeline: tuple[int, int]) -> None:
        """Builds the step. This runs in the forked process."""
        os.setpgid(0, self._guard.pid)
        for end in lifeline:  # Only now, so that the guard cannot fire before this process is in its group.
            os.close(end)
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
        outbox = _Outbox(sender)
        try:
            outbox.send("finished", *execute(self.task, outbox.progress, outbox.warn, lambda: self._peak_memory[0]))
        except Exception as error:
            outbox.send("failed", _portable(error), f"in the step '{self.task.step.label}'\n{traceback.format_exc()}")


class _Outbox:
    """A worker's messages to the driver. Any of its threads may send, as often as it likes."""

    def __init__(self, sender: Connection) -> None:
        self._sender = sender
        self._lock = threading.Lock()
        self._next_progress = 0.0

    def send(self, *message: object) -> None:
        with self._lock:
            self._sender.send(message)

    def progress(self, fraction: float, note: str) -> None:
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + _TICK_SECONDS
            self.send("progress", fraction, note)

    def warn(self, message: str) -> None:
        self.send("warning", message)


def _portable(error: Exception) -> Exception:
    """The error itself, or a stand-in if it would not survive the pipe."""
    with suppress(Exception):
        if str(pickle.loads(pickle.dumps(error))) == str(error):
            return error
    return SmtnmtError(str(error)) if isinstance(error, SmtnmtError) else RuntimeError(repr(error))


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and SIGTERM, so that no process is half started or half stopped."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
