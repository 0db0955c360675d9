"""Against a stand-in for nvidia-smi that lists four GPUs."""

import os
import time
from pathlib import Path

import pytest
from command import smtnmt, write

from smtnmt.base import gpus
from smtnmt.base.errors import RecipeError
from smtnmt.base.machine import Resources
from smtnmt.engine import Step, Store, run_steps
from smtnmt.experiment.execution import Execution


@pytest.fixture(autouse=True)
def _four_gpus(tmp_path, monkeypatch):
    write(tmp_path / "nvidia-smi", ["#!/bin/sh", *(f"echo 'GPU {number}: Card'" for number in range(4))]).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(gpus, "_installed", gpus._installed.__wrapped__)


class Occupy(Step):
    """Fails if another step is on its GPU."""

    accelerated = long = True

    number: int
    folder: str

    def run(self, context):
        granted = os.environ[gpus.VISIBLE]
        os.close(os.open(claim := f"{self.folder}/gpu-{granted}", os.O_CREAT | os.O_EXCL))
        time.sleep(0.2)
        os.unlink(claim)  # noqa: PTH108
        (context.out / "gpus").write_text(granted)


@pytest.mark.parametrize(
    ("visible", "steps", "asked", "expected"),
    [("3,1", 4, 1, {"3", "1"}), ("3,1", 1, 1, {"3"}), ("0,1,2,3", 3, 1, {"0", "1", "2"}), ("0,1,2", 2, 2, {"0,1"})],
)
def test_a_training_gets_one_gpu_or_as_many_as_were_asked_for(tmp_path, monkeypatch, visible, steps, asked, expected):
    monkeypatch.setenv(gpus.VISIBLE, visible)
    outputs = [Occupy(number=number, folder=str(tmp_path)).output("gpus") for number in range(steps)]
    results = run_steps(outputs, Store(tmp_path / "cache"), Resources.resolve(4, 1 << 32, tmp_path, asked))
    assert {results.path(output).read_text() for output in outputs} == expected


class Meet(Step):
    """Needs half a GPU, and waits until four such steps run."""

    accelerated = long = True
    gpu_share = 0.5

    number: int
    folder: str

    def run(self, context):
        Path(self.folder, f"met-{self.number}").touch()
        while len(list(Path(self.folder).glob("met-*"))) < 4:
            time.sleep(0.01)
        (context.out / "gpus").write_text(os.environ[gpus.VISIBLE])


@pytest.mark.timeout(60)
def test_small_trainings_share_the_gpus_evenly(tmp_path, monkeypatch):
    monkeypatch.setenv(gpus.VISIBLE, "0,1")
    outputs = [Meet(number=number, folder=str(tmp_path)).output("gpus") for number in range(4)]
    results = run_steps(outputs, Store(tmp_path / "cache"), Resources.resolve(8, 1 << 32, tmp_path, 2))
    assert [results.path(output).read_text() for output in outputs] == ["0", "1", "0", "1"]


def test_more_gpus_than_there_are_is_refused(tmp_path):
    with pytest.raises(RecipeError, match="5 GPUs, but 4 are visible"):
        Execution(Store(tmp_path), Resources.resolve(gpus_per_training=5))


def test_a_missing_cublas_is_told(monkeypatch):
    monkeypatch.setattr(gpus, "CUBLAS", "libabsent.so.12")
    assert "decode on the CPU" in gpus.cublas_warning()
    monkeypatch.setattr(gpus, "CUBLAS", "libm.so.6")
    assert gpus.cublas_warning() is None
    assert "cuBLAS" in smtnmt("doctor", "cs-pl-pbsmt").stdout


@pytest.mark.parametrize(
    ("setting", "expected"), [("", ()), ("-1", ()), ("2, 0,9,1", ("2", "0")), ("GPU-ab", ("GPU-ab",))]
)
def test_cuda_visible_devices_is_read_as_cuda_reads_it(monkeypatch, setting, expected):
    monkeypatch.setenv(gpus.VISIBLE, setting)
    assert gpus.visible_gpus() == expected
