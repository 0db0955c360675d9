"""A store that nodes share without sharing its locks, and one that loses power."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from engine import toy_steps
from engine.toy_steps import Join, run, wait_until

from smtnmt.engine import Store, publish
from smtnmt.engine.pruning import prune

ON_A_NODE = """
import platform, sys, filelock
from pathlib import Path
from engine.toy_steps import drive
from smtnmt.engine import Store
folder, node, locks = sys.argv[1:]
platform.node = lambda: node
Store.lock = lambda self, key: filelock.FileLock(Path(locks, key))
Store.hold = lambda self: None
drive(Path(folder))
"""


@pytest.fixture
def start(tmp_path, tmp_path_factory, spawn):
    """Starts a driver whose locks no other sees, and waits until it is inside its second step."""

    def start(node):
        (tmp_path / "lingering").unlink(missing_ok=True)
        command = [sys.executable, "-c", ON_A_NODE, tmp_path, node, tmp_path_factory.mktemp("locks")]
        driver = spawn(command, cwd=Path(toy_steps.__file__).parents[1], stdin=subprocess.DEVNULL)
        wait_until((tmp_path / "lingering").exists)
        return driver

    return start


@pytest.mark.parametrize("node", ["elsewhere", platform.node()])
def test_live_work_outlasts_sweeps_pruning_and_a_second_builder(tmp_path, start, node):
    first = start(node)
    run(tmp_path, Join(suffix="another run"))
    second = start(platform.node())
    assert all(entry.folder.parent.name == "steps" for entry in prune(Store(tmp_path / "cache"), 0, None, dry_run=True))
    assert sorted(path.read_text() for path in tmp_path.glob("cache/work/*/checkpoints/attempts")) == ["x", "xx"]
    (tmp_path / "go").touch()
    built = "".join(driver.communicate(timeout=60)[0] for driver in (first, second))
    assert [first.returncode, second.returncode] == [0, 0] and built.count("second") == 1
    assert not list(tmp_path.glob("cache/work/*")) + list(tmp_path.glob("tmp/*"))


def test_a_step_that_was_killed_on_another_node_resumes_and_is_cleared_after_a_week(tmp_path, start):
    start("first").kill()
    second = start("second")
    (tmp_path / "go").touch()
    assert "attempts: xx\n" in second.communicate(timeout=60)[1]
    store = Store(tmp_path / "cache")
    store.sweep()
    [work] = tmp_path.glob("cache/work/*")
    for path in work.rglob("*"):
        os.utime(path, (1000, 1000), follow_symlinks=False)
    store.sweep()
    assert not work.exists()


def test_steps_and_published_files_reach_the_disk_before_their_names(tmp_path, monkeypatch):
    def fsync(descriptor):
        with (tmp_path / "synced").open("a") as log:
            print(Path(f"/proc/self/fd/{descriptor}").readlink(), file=log)

    monkeypatch.setattr(os, "fsync", fsync)
    step = Join()
    publish(run(tmp_path, step).path(step.output()), tmp_path / "out/copy")
    synced = (tmp_path / "synced").read_text().splitlines()
    endings = ["draft/record.json", "draft/out/text", "draft/out", "cache/steps", "new/text", str(tmp_path / "out")]
    places = [[path.endswith(ending) for path in synced].index(True) for ending in endings]
    assert places == sorted(places)
