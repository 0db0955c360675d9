"""Small steps for the engine's tests. Run as a script, it is a driver that can be killed."""

import sys
import time
from contextlib import suppress
from pathlib import Path

from smtnmt.base.machine import Resources
from smtnmt.base.programs import run_program
from smtnmt.engine import Step, Store, run_steps, stderr_reporter, unkeyed


class Join(Step):
    """Writes its inputs in upper case, then the suffix. `before` may do anything first."""

    sources: tuple = ()
    suffix: str = ""
    options: object = None
    wants: int = unkeyed(1)
    before: object = unkeyed(lambda context: None)

    def memory(self, input_bytes):
        return self.wants

    def run(self, context):
        self.before(context)
        text = "".join(context.path(source).read_text() for source in self.sources)
        (context.out / "text").write_text(text.upper() + self.suffix)


class ThreadedJoin(Join):
    threaded = True


def run(folder, *targets, threads=2, memory=1000, reporter=None):
    return run_steps(targets, Store(folder / "cache"), Resources(threads, memory, folder / "tmp"), reporter)


def built(results):
    return [step.label for step in results.steps if not step.cached]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def alive(process):
    import psutil  # Not at the top: a test checks what a driver imports.

    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def drive(folder):
    """Two steps. The second saves a checkpoint, then stays in a child program until the file `go` exists."""

    def linger(context):
        context.progress(0.5, "[half]")
        with (context.checkpoints / "attempts").open("a") as attempts:
            attempts.write("x")
        (context.resources.tmp / "scratch").touch()
        run_program(["sh", "-c", "touch lingering; until [ -e go ]; do sleep 0.05; done"], cwd=folder)
        context.warn(f"attempts: {(context.checkpoints / 'attempts').read_text()}")

    first = Join(label="first", suffix="a")
    second = Join(label="second", sources=(first.output("text"),), before=linger)
    print(*built(run(folder, second, reporter=stderr_reporter())))


if __name__ == "__main__":
    drive(Path(sys.argv[1]))
