import errno
import os
import signal
import sys

import psutil
import pytest
from engine.toy_steps import Join, ThreadedJoin, built, run, wait_until

from smtnmt.base.errors import CorpusError, SmtnmtError
from smtnmt.base.programs import run_program
from smtnmt.engine import Reporter


class Watcher(Reporter):
    def __init__(self):
        self.running, self.most = set(), 0

    def started(self, step):
        self.running.add(step)
        self.most = max(self.most, len(self.running))

    def finished(self, step, report, remaining):
        self.running.discard(step)


@pytest.mark.parametrize(("threads", "wants", "most"), [(1, 1, 1), (3, 1, 3), (3, 400, 2), (3, 5000, 1)])
def test_steps_run_in_parallel_within_cores_and_memory(tmp_path, threads, wants, most):
    def check(context):
        assert (context.resources.threads, context.resources.memory) == (1, min(wants, 1000))

    watcher = Watcher()
    run(tmp_path, *(Join(suffix=s, wants=wants, before=check) for s in "abcd"), threads=threads, reporter=watcher)
    assert watcher.most == most


@pytest.mark.parametrize(("count", "granted"), [(1, 4), (2, 4), (4, 2)])
def test_threaded_steps_share_out_the_cores_whatever_else_runs(tmp_path, count, granted):
    def tell(context):
        context.warn(str(context.resources.threads))

    steps = [ThreadedJoin(options=n, before=tell) for n in range(count)]
    assert run(tmp_path, Join(), *steps, threads=4).report(steps[0]).warnings == (str(granted),)


def test_the_longest_chain_starts_first(tmp_path):
    tail = Join(label="tail", sources=(Join(label="head", suffix="h").output("text"),))
    assert built(run(tmp_path, Join(label="alone"), tail, threads=1))[0] == "head"


def test_the_record_keeps_warnings_and_the_memory_of_child_programs(tmp_path):
    def work(context):
        context.warn("few lines")
        run_program([sys.executable, "-c", "b'x' * (400 << 20)"])

    run(tmp_path, Join(before=work))
    [report] = run(tmp_path, Join()).steps
    assert report.cached and report.warnings == ("few lines",) and report.peak_memory > 400 << 20


def raising(error):
    def fail(context):
        raise error

    return fail


@pytest.mark.parametrize(
    ("fault", "kind", "message"),
    [
        (raising(CorpusError("Mend it.")), CorpusError, "^Mend it.$"),
        (raising(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))), SmtnmtError, "disk filled up .*'bad'"),
        (raising(MemoryError()), SmtnmtError, "'bad' ran out of memory"),
        (raising(ValueError(lambda: "cannot be pickled")), RuntimeError, "ValueError"),
        (lambda context: os.kill(os.getpid(), signal.SIGKILL), SmtnmtError, "'bad' was killed .* memory"),
        (lambda context: os._exit(0), SmtnmtError, "'bad' failed"),
    ],
)
def test_a_failure_stops_the_rest_and_keeps_finished_work(tmp_path, fault, kind, message):
    good = Join(suffix="good")
    endless = Join(suffix="endless", before=lambda context: wait_until(lambda: False))
    others = set(psutil.Process().children())
    with pytest.raises(kind, match=message):
        run(tmp_path, endless, Join(label="bad", sources=(good.output("text"),), before=fault))
    assert set(psutil.Process().children()) <= others
    assert not list(tmp_path.glob("tmp/*")) + list(tmp_path.glob("cache/work/*"))
    assert built(run(tmp_path, good)) == []


def test_a_bug_keeps_its_traceback(tmp_path):
    with pytest.raises(ZeroDivisionError) as error:
        run(tmp_path, Join(before=lambda context: 1 / 0))
    assert "1 / 0" in str(error.value.__cause__)


def test_an_unusable_store_is_named(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(SmtnmtError, match="--cache"):
        run(tmp_path, Join())
