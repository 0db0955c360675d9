"""Runs outside programs, and turns their failures into messages."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from smtnmt.base.addresses import hide_secrets
from smtnmt.base.errors import ToolError

_SHOWN_LINES = 15
_SHOWN_CHARACTERS = 3000


def run_program(
    arguments: Sequence[str | Path],
    *,
    stdin: Path | None = None,
    stdout: Path | None = None,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Run a program without a shell and return its log: stderr, and stdout unless that goes to a file.

    `env` adds to this process's environment. The program is killed if the call is interrupted.
    """
    environment = {**os.environ, **(env or {})}
    with ExitStack() as files:
        source = files.enter_context(stdin.open("rb")) if stdin else subprocess.DEVNULL
        # A file, not a pipe: Python may miss a signal while it reads a pipe to its end.
        log_file = files.enter_context(tempfile.TemporaryFile())
        sink = files.enter_context(stdout.open("wb")) if stdout else log_file
        try:
            process = subprocess.run(arguments, stdin=source, stdout=sink, stderr=log_file, cwd=cwd, env=environment)
        except OSError as cause:
            raise ToolError(
                f"{arguments[0]} cannot be started: {cause.strerror}. Check that it is installed and executable."
            ) from None
        log_file.seek(0)
        log = log_file.read().decode(errors="replace")
    if process.returncode:
        raise failure(arguments[0], process.returncode, log)
    return log


@contextmanager
def supervised(process: subprocess.Popen[str]) -> Iterator[subprocess.Popen[str]]:
    """Watches over a training. If this process is told to end, it first saves; after other faults it is killed."""
    previous = signal.signal(signal.SIGTERM, exit_on_signal)
    try:
        with process:
            try:
                yield process
            except SystemExit, KeyboardInterrupt:
                process.terminate()
                process.communicate()
                raise
            except BaseException:
                process.kill()
                raise
    finally:
        signal.signal(signal.SIGTERM, previous)


def failure(program: str | Path, code: int, log: str) -> ToolError:
    """The error for a program that has failed, with the end of its log."""
    end = hide_secrets("\n".join(log.rstrip().splitlines()[-_SHOWN_LINES:]))[-_SHOWN_CHARACTERS:]
    shown = f"Its log ends:\n{end}" if end else "It wrote no log."
    return ToolError(f"{program} {describe_exit(code)}. {shown}")


def exit_on_signal(number: int, frame: object) -> None:
    """A signal handler that lets `finally` blocks run, and exits with the code that a shell would give."""
    raise SystemExit(128 + number)


def describe_exit(code: int) -> str:
    """How a process ended, to follow its name. A negative code is a signal, as in `subprocess`."""
    if code == -signal.SIGKILL:
        return "was killed (signal 9), most likely because the machine ran out of memory"
    if code < 0:
        return f"was killed by signal {-code} ({signal.strsignal(-code)})"
    return f"failed with exit code {code}"
