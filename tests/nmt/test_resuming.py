import json
import os
import shlex
import signal
import subprocess
import time
import zipfile
from dataclasses import asdict
from itertools import pairwise

import psutil
import pytest
from command import RECIPE, SMTNMT, lines_of, smtnmt, write

from smtnmt.base.machine import Resources
from smtnmt.engine import Context, File
from smtnmt.nmt.marian import environment
from smtnmt.nmt.marian.checkpoints import Checkpoints
from smtnmt.nmt.options import NeuralOptions
from smtnmt.nmt.pytorch.storage import read_tensors, write_tensors
from smtnmt.nmt.pytorch.training import History
from smtnmt.steps.nmt import BackTranslate

SAVED = ["model.npz", "model.npz.progress.yml", "model.npz.optimizer.npz"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_training_leaves_no_marian_and_resumes(marian, tmp_path, spawn, stop):
    cache = tmp_path / "cache"
    arguments = ["run", RECIPE.with_name("cs-pl-transformer.yaml"), "--size", "smoke", "--only", "transformer"]
    arguments += ["--data", marian.data, "--cache", cache, "--out", tmp_path / "out", "--set", "training.updates=600"]
    arguments += [
        "--set",
        "neural={trainer: marian, models: 1, right_to_left: 0, back_translation: 0}",
        "--set",
        "training.least_updates=600",
    ]
    with spawn([*SMTNMT, *arguments], stderr=subprocess.DEVNULL) as driver:
        while not (kept := list(cache.glob("work/TrainNetwork*/checkpoints/kept"))):
            assert driver.poll() is None
            time.sleep(0.02)
        children = psutil.Process(driver.pid).children(recursive=True)
        driver.send_signal(stop)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, 2)[1])
    folder = kept[0].parent
    if stop == signal.SIGKILL:
        os.truncate(folder / "live" / "model.npz", 1000)  # As a kill during a save would leave it.
    else:
        assert int(lines_of(folder / "live" / SAVED[1])[1].removeprefix("batches: ")) > 200
    log = (folder / "validations").open()
    smtnmt(*arguments)
    with log:
        updates = [int(line.split("Up. ")[1].split()[0]) for line in log if "Up. " in line]
    assert updates[-1] > 550 and all(earlier < later for earlier, later in pairwise(updates))
    assert (
        json.loads((tmp_path / "out" / "results.json").read_bytes())["systems"]["transformer"]["scores"]["toy"]["bleu"]
        > 80
    )


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_pytorch_training_resumes(neural, tmp_path, spawn, stop):
    cache = tmp_path / "cache"
    arguments = ["run", RECIPE.with_name("cs-pl-rnn.yaml"), "--size", "smoke", "--only", "rnn", "--data", neural.data]
    arguments += ["--cache", cache, "--out", tmp_path / "out"]
    with spawn([*SMTNMT, *arguments], stderr=subprocess.DEVNULL) as driver:
        while not (saved := list(cache.glob("work/TrainNetwork*/checkpoints/*.safetensors"))):
            assert driver.poll() is None
            time.sleep(0.02)
        children = psutil.Process(driver.pid).children(recursive=True)
        driver.send_signal(stop)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, 5)[1])
    # A mark in the checkpoint shows that the next run goes on from it.
    tensors, history = read_tensors(saved[0], History)
    write_tensors(saved[0], tensors, asdict(history) | {"losses": [[200, 99.0]]})
    smtnmt(*arguments)
    rnn = json.loads((tmp_path / "out" / "results.json").read_bytes())["systems"]["rnn"]
    assert rnn["validation_loss"][0] == [200, 99] and rnn["scores"]["toy"]["bleu"] > 80


@pytest.mark.parametrize("written", range(1, 4))
def test_a_save_that_was_cut_anywhere_gives_way_to_the_one_before(tmp_path, written):
    def save(names, number):
        for name in names:
            with zipfile.ZipFile(checkpoints.live / name, "w") as file:
                file.writestr("save", str(number))
            os.utime(checkpoints.live / name, (number, number))
        checkpoints.keep()

    checkpoints = Checkpoints(tmp_path)
    save(SAVED, 1)
    save(SAVED[:written], 2)
    found = {zipfile.Path(Checkpoints(tmp_path).live / name, "save").read_text() for name in SAVED}
    assert found == {"2" if written == 3 else "1"}


def test_back_translation_goes_on_after_its_finished_shards(neural, tmp_path, monkeypatch):
    monkeypatch.setattr("smtnmt.steps.nmt.SHARD_LINES", 2)
    model, text = neural.out / "transformer" / "model", write(tmp_path / "text", ["a", "b", "c ."])
    write(tmp_path / "from-0", ["done", "before"])
    inputs = {"network": File(model / "left-to-right-1"), "vocabulary": File(model / "vocabulary.json")}
    step = BackTranslate(**inputs, texts=(File(text),), options=NeuralOptions(), own_build=None)
    step.run(
        Context(lambda file: file.path, tmp_path, Resources(1, 1 << 30, tmp_path), tmp_path, lambda *_: None, print)
    )
    assert lines_of(tmp_path / "source") == ["done", "before", *lines_of(tmp_path / "from-2")]
    assert lines_of(tmp_path / "target") == lines_of(text) and len(lines_of(tmp_path / "source")) == 3


def test_a_crash_after_the_training_has_finished_loses_nothing(marian, tmp_path):
    program = shlex.join(environment.command())
    script = ["#!/bin/sh", f'[ "$1" = train ] || exec {program} "$@"']
    write(tmp_path / "marian", [*script, f'{program} "$@"', "ulimit -c 0; kill -ABRT $$"]).chmod(0o755)
    arguments = ["--only", "rnn", "--set", "training.updates=20", "--marian", tmp_path, "--out", tmp_path / "out"]
    assert "rnn: score toy: done" in marian.again(*arguments).stderr
