"""Against a stand-in for nvidia-smi that lists four GPUs."""

import os
import time
from dataclasses import dataclass

import pytest
from command import write

from smtnmt.base import gpus
from smtnmt.base.machine import Resources
from smtnmt.engine import Step, Store, run_steps


@pytest.fixture(autouse=True)
def _four_gpus(tmp_path, monkeypatch):
    write(tmp_path / "nvidia-smi", ["#!/bin/sh", *(f"echo 'GPU {number}: Card'" for number in range(4))]).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(gpus, "_installed", gpus._installed.__wrapped__)


@dataclass(frozen=True, kw_only=True, eq=False)
class Occupy(Step):
    """Fails if another step is on its GPU."""

    accelerated = True

    number: int
    folder: str

    def run(self, context):
        granted = os.environ[gpus.VISIBLE]
        os.close(os.open(claim := f"{self.folder}/gpu-{granted}", os.O_CREAT | os.O_EXCL))
        time.sleep(0.2)
        os.unlink(claim)  # noqa: PTH108
        (context.out / "gpus").write_text(granted)


@pytest.mark.parametrize(("steps", "expected"), [(4, {"3", "1"}), (1, {"3,1"})])
def test_steps_share_out_the_visible_gpus(tmp_path, monkeypatch, steps, expected):
    monkeypatch.setenv(gpus.VISIBLE, "3,1")
    outputs = [Occupy(number=number, folder=str(tmp_path)).output("gpus") for number in range(steps)]
    results = run_steps(outputs, Store(tmp_path / "cache"), Resources(4, 1 << 32, tmp_path))
    assert {results.path(output).read_text() for output in outputs} == expected


@pytest.mark.parametrize(
    ("setting", "expected"), [("", ()), ("-1", ()), ("2, 0,9,1", ("2", "0")), ("GPU-ab", ("GPU-ab",))]
)
def test_cuda_visible_devices_is_read_as_cuda_reads_it(monkeypatch, setting, expected):
    monkeypatch.setenv(gpus.VISIBLE, setting)
    assert gpus.visible_gpus() == expected
