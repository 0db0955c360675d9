import signal

import psutil
import pytest

from smtnmt.base.errors import ToolError
from smtnmt.base.programs import run_program


def test_streams_folder_and_environment(tmp_path):
    (tmp_path / "in").write_text("kot\n")
    script = ["sh", "-c", 'cat - in; echo "$NOTE" >&2']
    options = {"stdin": tmp_path / "in", "cwd": tmp_path, "env": {"NOTE": "$x"}}
    assert run_program(script, **options) == "kot\nkot\n$x\n"
    assert run_program(script, stdout=tmp_path / "out", **options) == "$x\n"
    assert (tmp_path / "out").read_text() == "kot\nkot\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sh", "-c", "seq 1000; exit 3"], r"exit code 3\. Its log ends:\n986\n[\d\n]*1000$"),
        (["sh", "-c", "kill -9 $$"], "out of memory"),
        (["/no/such/program"], "/no/such/program cannot be started"),
    ],
)
def test_failures_are_explained(arguments, message):
    with pytest.raises(ToolError, match=message):
        run_program(arguments)


def test_an_interruption_kills_the_program(tmp_path):
    def stop(number, frame):
        raise SystemExit

    previous = signal.signal(signal.SIGUSR1, stop)
    try:
        with pytest.raises(SystemExit):
            # The pause lets the caller get to its waiting before the signal comes.
            run_program(["sh", "-c", "echo $$ > pid; sleep 1; kill -USR1 $PPID; exec sleep 60"], cwd=tmp_path)
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
