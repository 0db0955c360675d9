"""Whole runs as processes of their own: killed, resumed, and side by side."""

import os
import pty
import signal
import sys

import psutil
import pytest
from engine import toy_steps
from engine.toy_steps import alive, wait_until


@pytest.fixture
def start(tmp_path, spawn):
    def start(*flags, **options):
        return spawn(
            [sys.executable, *flags, toy_steps.__file__, tmp_path], env=os.environ | {"TERM": "xterm"}, **options
        )

    return start


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_resumes(tmp_path, start, number):
    driver = start()
    wait_until((tmp_path / "lingering").exists)
    family = psutil.Process(driver.pid).children(recursive=True)
    assert len(family) >= 3
    driver.send_signal(number)
    assert driver.wait(60) != 0
    wait_until(lambda: not any(map(alive, family)))
    assert any(tmp_path.glob("tmp/*")) == (number == signal.SIGKILL)

    (tmp_path / "go").touch()
    built, log = start().communicate(timeout=60)
    assert built == "second\n" and "second: warning: attempts: xx\n" in log
    assert not list(tmp_path.glob("tmp/*")) + list(tmp_path.glob("cache/work/*"))


def test_a_second_run_on_the_same_store_waits_and_reuses(tmp_path, start):
    first = start()
    wait_until((tmp_path / "lingering").exists)
    second = start()
    assert "second: waiting for another run" in second.stderr.readline()
    (tmp_path / "go").touch()
    assert [driver.communicate(timeout=60)[0] for driver in (first, second)] == ["first second\n", "\n"]


def test_a_cached_run_imports_nothing_slow(tmp_path, start):
    (tmp_path / "go").touch()
    start().communicate(timeout=60)
    _, log = start("-X", "importtime").communicate(timeout=60)
    assert "2 cached steps reused" in log
    assert not {"rich", "filelock", "multiprocessing", "psutil", "pydantic"} & set(log.split())


def test_a_closed_log_does_not_stop_the_run(tmp_path, start):
    (tmp_path / "go").touch()
    driver = start()
    driver.stderr.close()
    assert driver.stdout.read() == "first second\n" and driver.wait() == 0


def test_a_terminal_gets_bars_from_a_driver_with_one_thread(tmp_path, start):
    screen, terminal = pty.openpty()
    driver = start(stderr=terminal)
    os.close(terminal)
    shown = b""
    while b"[half]" not in shown:
        shown += os.read(screen, 4096)
    assert b"50%" in shown and psutil.Process(driver.pid).num_threads() == 1
    (tmp_path / "go").touch()
    while b"second: done" not in shown:
        shown += os.read(screen, 4096)
    assert driver.wait(60) == 0
    os.close(screen)
