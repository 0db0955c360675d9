"""Shows the progress of a run on stderr: bars on a terminal, lines in a log, or nothing."""

import os
import sys
import time
from typing import TYPE_CHECKING

from smtnmt.engine.results import StepReport
from smtnmt.engine.step import Step

if TYPE_CHECKING:
    import rich.progress

_LOG_EVERY_SECONDS = 30
_REDRAW_EVERY_SECONDS = 0.1


class Reporter:
    """Receives the events of a run. This base class shows nothing.

    Every call comes from the process that forks the workers, so a subclass must start no thread.
    """

    def waiting(self, step: Step) -> None:
        """Another run is building the step."""

    def started(self, step: Step) -> None:
        """The step's process is about to start."""

    def progress(self, step: Step, fraction: float, note: str) -> None: ...

    def warning(self, step: Step, message: str) -> None: ...

    def finished(self, step: Step, report: StepReport, remaining: int) -> None:
        """The step's result exists. A cached step gets this call too, perhaps without `started`."""

    def failed(self, step: Step, message: str) -> None:
        """The step has failed, and the run goes on without it."""

    def note(self, line: str) -> None:
        """Shows a line of text."""

    def tick(self) -> None:
        """Called several times a second while steps run."""

    def close(self) -> None:
        """The run has ended, well or badly."""


class LineReporter(Reporter):
    """Writes a line with the time for each event, as suits a log file."""

    def __init__(self) -> None:
        self._last_line: dict[Step, float] = {}
        self._cached = 0

    def waiting(self, step: Step) -> None:
        self.note(f"{step.label}: waiting for another run that is building it")

    def started(self, step: Step) -> None:
        self._last_line[step] = time.monotonic()
        self.note(f"{step.label}: started")

    def progress(self, step: Step, fraction: float, note: str) -> None:
        if time.monotonic() - self._last_line[step] >= _LOG_EVERY_SECONDS:
            self._last_line[step] = time.monotonic()
            self.note(f"{step.label}: {fraction:.0%} {note}".rstrip())

    def warning(self, step: Step, message: str) -> None:
        self.note(f"{step.label}: warning: {message}")

    def finished(self, step: Step, report: StepReport, remaining: int) -> None:
        if report.cached:
            self._cached += 1
        else:
            megabytes = report.peak_memory >> 20
            self.note(f"{step.label}: done in {report.seconds:.1f} s, {megabytes:,} MB ({remaining} to go)")

    def failed(self, step: Step, message: str) -> None:
        self.note(f"{step.label}: failed: {message}")

    def close(self) -> None:
        if self._cached:
            self.note(f"{self._cached} cached {'step' if self._cached == 1 else 'steps'} reused")
        self._cached = 0

    def note(self, line: str) -> None:
        try:
            print(time.strftime("%H:%M:%S"), line, file=sys.stderr, flush=True)
        except OSError:  # A closed or full log is no reason to stop training, but would fail every later flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


class TerminalReporter(LineReporter):
    """A bar for each running step, under the lines of those that have finished."""

    def __init__(self) -> None:
        super().__init__()
        self._bars: rich.progress.Progress | None = None
        self._tasks: dict[Step, rich.progress.TaskID] = {}
        self._drawn = 0.0

    def started(self, step: Step) -> None:
        if self._bars is None:
            self._bars = _start_bars()
        self._tasks[step] = self._bars.add_task(step.label, total=None, note="")

    def progress(self, step: Step, fraction: float, note: str) -> None:
        if self._bars:
            # Short of the total, at which rich would stop the clock for good.
            self._bars.update(self._tasks[step], total=1, completed=min(fraction, 0.999), note=note)

    def finished(self, step: Step, report: StepReport, remaining: int) -> None:
        self._remove_bar(step)
        super().finished(step, report, remaining)

    def failed(self, step: Step, message: str) -> None:
        self._remove_bar(step)
        super().failed(step, message)

    def _remove_bar(self, step: Step) -> None:
        if self._bars and step in self._tasks:
            self._bars.remove_task(self._tasks.pop(step))

    def tick(self) -> None:
        if self._bars and time.monotonic() - self._drawn >= _REDRAW_EVERY_SECONDS:
            self._drawn = time.monotonic()
            self._bars.refresh()

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
            self._bars = None
        super().close()

    def note(self, line: str) -> None:
        if self._bars:
            self._bars.refresh()  # Or the bar of a finished step would be drawn again under its line.
            self._bars.console.out(line, highlight=False)
        else:
            print(line, file=sys.stderr)


def stderr_reporter() -> Reporter:
    """A reporter with bars if stderr is a terminal, and otherwise one with lines."""
    return TerminalReporter() if sys.stderr.isatty() and os.environ.get("TERM") != "dumb" else LineReporter()


def _start_bars() -> rich.progress.Progress:
    from rich import console, progress

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[note]}", markup=False, style="dim"),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bars.start()
    return bars
