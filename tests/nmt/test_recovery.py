"""Networks go on translating after a fork, and after a GPU has failed."""

import subprocess
import sys
from dataclasses import replace

import pytest
import toy

from smtnmt.model.model import Model
from smtnmt.nmt.ctranslate2 import CTranslate2Backend
from smtnmt.nmt.runtime import Runtime

LINES = [source for source, _ in toy.sentence_pairs(4, "new")]
FORKING = """
import os, sys, smtnmt
model, lines = smtnmt.load(sys.argv[1], 2), sys.argv[2:]
def use():
    return model.translate(lines), [round(score, 3) for score in model.score(lines, lines)]
first = use()
for _ in range(2):
    child = os.fork()
    assert use() == first
    if not child:
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0
assert use() == first
"""


@pytest.mark.parametrize("system", ["rnn", "transformer"])
def test_both_sides_of_a_fork_translate(neural, system):
    subprocess.run([sys.executable, "-c", FORKING, neural.out / system / "model", *LINES], check=True, timeout=300)


@pytest.mark.parametrize("system", ["rnn", "transformer"])
def test_a_gpu_that_cannot_be_opened_gives_way_to_the_cpu(neural, system):
    folder, warnings = neural.out / system / "model", []
    absent = Runtime(1, gpus=(99,), warn=warnings.append)
    assert Model(folder, absent).translate(LINES) == Model(folder, Runtime(1)).translate(LINES)
    assert "on the CPU" in warnings[0]


def test_a_gpu_that_fills_up_gives_way_to_the_cpu(neural, monkeypatch):
    class FillingUp(CTranslate2Backend):
        def __init__(self, folder, right_to_left, precision, runtime, patience):
            super().__init__(folder, right_to_left, precision, replace(runtime, gpus=()), patience)
            self.on_gpu = bool(runtime.gpus)

        def score(self, sources, targets):
            if self.on_gpu:
                raise RuntimeError("CUDA failed with error out of memory")
            return super().score(sources, targets)

    folder, warnings = neural.out / "transformer" / "model", []
    expected = Model(folder, Runtime(1)).score(LINES, LINES)
    monkeypatch.setattr("smtnmt.nmt.ensemble.CTranslate2Backend", FillingUp)
    assert Model(folder, Runtime(1, gpus=(0,), warn=warnings.append)).score(LINES, LINES) == expected
    assert "out of memory" in warnings[0]
