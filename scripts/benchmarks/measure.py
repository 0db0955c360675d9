"""Wall time and peak memory of a command or a function, with all that it starts."""

import os
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SMTNMT = (sys.executable, "-m", "smtnmt")


class Cost(NamedTuple):
    """Wall time and peak memory."""

    seconds: float
    megabytes: float


def measure_call(work: Callable[[], object]) -> Cost:
    """Runs `work` in a child process. Memory is the largest resident size of one process, or of all at one moment."""
    started = time.perf_counter()
    if not (pid := os.fork()):
        try:
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    ended, totals = threading.Event(), [0]

    def watch() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                child = psutil.Process(pid)
                totals.append(sum(process.memory_info().rss for process in [child, *child.children(recursive=True)]))

    watcher = threading.Thread(target=watch)
    watcher.start()
    _, status, usage = os.wait4(pid, 0)
    seconds = time.perf_counter() - started
    ended.set()
    watcher.join()
    if status:
        sys.exit("A measured job failed. A command's messages are in last.log, in the working folder.")
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, max(largest, *totals) / 2**20)


def measure(
    *command: object, stdin: Path = Path(os.devnull), stdout: Path = Path(os.devnull), repeats: int = 1
) -> Cost:
    """The quickest of some runs of a command. Its log goes to `last.log`."""

    def become_command() -> None:
        for descriptor, file in enumerate([stdin.open("rb"), stdout.open("wb"), Path("last.log").open("wb")]):  # noqa: SIM115
            os.dup2(file.fileno(), descriptor)
        os.execv(str(command[0]), list(map(str, command)))

    return min(measure_call(become_command) for _ in range(repeats))


def output_of(*command: object, stdin: Path) -> list[str]:
    done = subprocess.run(list(map(str, command)), input=stdin.read_bytes(), capture_output=True, check=True)
    return done.stdout.decode().split("\n")[:-1]
