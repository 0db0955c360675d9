"""Against the real one-node Slurm of `scripts/with-slurm`."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
import toy
from command import RECIPE, SMTNMT, refusal, write
from engine.toy_steps import Join, wait_until

from smtnmt import run
from smtnmt.base.machine import Resources
from smtnmt.engine import Store
from smtnmt.engine.site import Site
from smtnmt.experiment.execution import Execution

pytestmark = pytest.mark.skipif("SMTNMT_TEST_SLURM" not in os.environ, reason="needs scripts/with-slurm")


def queue(state="all"):
    listing = subprocess.run(
        ["squeue", "-h", "-o", "%i", *([] if state == "all" else ["-t", state])], capture_output=True, check=True
    )
    return listing.stdout.decode().split()


@pytest.fixture(autouse=True)
def _empty_queue():
    yield
    subprocess.run(["scancel", "--name=smtnmt"], check=True)
    wait_until(lambda: not queue())


@pytest.fixture
def training(tmp_path, spawn):
    """Starts drivers whose one long job trains a network."""
    site = write(tmp_path / "site.yaml", ["partition: main", "cpus: 1", "memory: 4G"])
    arguments = [RECIPE.with_name("cs-pl-rnn.yaml"), "--size", "smoke", "--data", toy.write_data(tmp_path)]
    arguments += ["--set", "training={updates: 2500, epochs: 1000, patience: 0}"]
    arguments += ["--cache", tmp_path / "cache", "--out", tmp_path / "out"]
    return lambda: spawn([*SMTNMT, "run", *arguments, "--executor", "slurm", "--site", site])


def has_validated(folder):
    return any(folder.glob("cache/work/TrainNetwork-*/checkpoints/*.safetensors"))


def test_a_study_scores_as_it_does_locally_within_the_limit_of_jobs(tmp_path):
    recipe = RECIPE.with_name("romance-curves-pbsmt.yaml")
    common = {"data": toy.write_group(tmp_path), "size": "smoke", "only": ["es-pt", "pt-es"], "quiet": True}
    common["set"] = {"curves.percent": [50], "tuning.rounds": 1}
    site = write(
        tmp_path / "site.yaml",
        ["cpus: 1", "max_jobs: 2", "steps_per_job: 30", "time: 10", "sbatch: {--no-requeue: true}"],
    )
    remote = run(recipe, **common, cache=tmp_path / "shared", out=tmp_path / "remote", executor="slurm", site=site)
    local = run(recipe, **common, cache=tmp_path / "own", out=tmp_path / "local")
    assert remote["curves"] == local["curves"] and local["curves"]["es-pt"]["auc"] > 0
    assert 2 <= len(list(tmp_path.glob("shared/slurm/logs/*.out"))) <= 8


def test_a_new_driver_reattaches_and_a_preempted_training_resumes(training, tmp_path):
    first = training()
    wait_until(lambda: has_validated(tmp_path))
    first.kill()
    [job] = queue("running")
    second = training()
    wait_until(lambda: f"job {job}: taken over" in second.stderr.readline())
    subprocess.run(["scancel", job], check=True)  # The same signals as at pre-emption and at the time limit.
    scores, log = second.communicate(timeout=300)
    assert second.returncode == 0 and "rnn" in scores, log
    assert "goes on from its checkpoints" in log
    [resumed] = [
        text
        for path in tmp_path.glob("cache/slurm/logs/*.out")
        if "train left-to-right-1: done" in (text := path.read_text())
    ]
    assert "epoch 1," not in resumed


def test_ctrl_c_cancels_the_jobs(training, tmp_path):
    driver = training()
    wait_until(lambda: has_validated(tmp_path))
    driver.send_signal(signal.SIGINT)
    assert driver.wait(10) == 130
    wait_until(lambda: not queue())
    assert not list(tmp_path.glob("cache/steps/TrainNetwork-*"))


def test_a_faulty_site_gives_slurms_own_reason(tmp_path):
    site = write(tmp_path / "site.yaml", ["partition: absent"])
    arguments = ["--data", toy.write_data(tmp_path), "--cache", tmp_path / "cache", "--out", tmp_path / "out"]
    assert "partition" in refusal("run", RECIPE, *arguments, "--executor", "slurm", "--site", site)


def test_an_edit_of_the_data_cancels_the_jobs(training, tmp_path):
    driver = training()
    wait_until(lambda: "train left-to-right" in driver.stderr.readline())
    write(tmp_path / "one.cs", ["edited"])
    assert "one.cs changed during the run" in driver.communicate(timeout=60)[1]
    wait_until(lambda: not queue())


def test_jobs_use_the_chosen_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    step = Join(before=lambda context: context.warn(str(context.resources.tmp.parent)))
    execution = Execution(Store(tmp_path / "cache"), Resources.resolve(tmp=tmp_path / "chosen"), Site(cpus=1))
    assert execution.build([step]).report(step).warnings == (str(tmp_path / "chosen"),)
