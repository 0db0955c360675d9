"""Whole systems on the real trainers."""

import json
import shlex
import shutil
from types import SimpleNamespace

import psutil
import pytest
import toy
from command import RECIPE, lines_of, refusal, smtnmt, write

from smtnmt import load
from smtnmt.nmt.marian import environment
from smtnmt.nmt.multiway import Multiway
from smtnmt.text.hypothesis import Hypothesis
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.replace import Replacer

SOURCES, TARGETS = map(list, zip(*toy.sentence_pairs(20, "new"), strict=True))


@pytest.mark.parametrize(
    ("fixture", "name"),
    [
        *(("neural", name) for name in ("rnn", "transformer", "phoneme", "phoneme-reranked", "pbsmt-reranked")),
        *(("marian", name) for name in ("rnn", "transformer")),
    ],
)
def test_the_system_learns_and_its_moved_folder_translates_alike(request, fixture, name, tmp_path):
    neural = request.getfixturevalue(fixture)
    assert neural.systems[name]["scores"]["toy"]["bleu"] > (40 if "phoneme" in name else 90)  # It has four tasks.
    model = load(shutil.copytree(neural.out / name / "model", tmp_path / "moved"))
    assert model.translate(lines_of(neural.folder / "test.cs")) == lines_of(neural.out / name / "toy.pl")


def test_stages_paths_curves_and_the_size_are_reported(neural):
    transformer = neural.systems["transformer"]
    assert [stage["scores"]["toy"]["bleu"] > 80 for stage in transformer["stages"].values()] == [True, True]
    assert list(transformer["stages"]) == ["single", "ensemble"] and neural.results["size"] == "smoke"
    assert transformer["validation_loss"][-1][0] == 400 and transformer["validation_loss"][-1][1] < 1
    assert sum(neural.systems["phoneme"]["paths"]["toy"].values()) == pytest.approx(1)
    assert not list(neural.cache.rglob("*optimizer*"))


def test_paths_are_pooled_by_their_scores_summed_over_the_hops():
    scores = {
        "<source-ipa> <2target-text>": -0.6,
        "<source-ipa> <2target-ipa>": -0.2,
        "<target-ipa> <2target-text>": -0.3,
        "<source-text> <2target-text>": -0.7,
    }
    networks = SimpleNamespace(
        hypotheses=lambda lines, size, tags: [[Hypothesis(f"{line} {scores[tags]}", scores[tags])] for line in lines]
    )
    [pooled] = Multiway(networks, Pipeline([Replacer({"ch": "x"})]), Pipeline([])).hypotheses(["ach"], 5)
    assert [(each.text, each.score, each.path) for each in pooled] == [
        ("ax -0.2 -0.3", -0.5, "source-ipa > target-ipa > target-text"),
        ("ax -0.6", -0.6, "source-ipa > target-text"),
        ("ach -0.7", -0.7, "source-text > target-text"),
    ]


@pytest.mark.parametrize(
    ("fixture", "name"),
    [*(("neural", name) for name in ("rnn", "transformer", "transformer/single", "phoneme")), ("marian", "rnn")],
)
def test_no_line_is_dropped_or_cut_short(request, fixture, name):
    neural = request.getfixturevalue(fixture)
    long = ", ".join(source[:-1].lower() for source, _ in toy.sentence_pairs(200, 1))
    lines = [SOURCES[0], "", long, " ".join(f"x{number}" for number in range(40)), "null ~ <2pl> </s> |||", SOURCES[1]]
    output = smtnmt("translate", neural.out / name / "model", text="\n".join(lines)).stdout.split("\n")
    assert [bool(line) for line in output] == [True, False, True, True, True, True, False]
    assert len(output[2]) > 100 and "@@" not in "".join(output)


def test_the_network_learns_to_carry_unknown_numbers_over(either):
    model = load(either.out / "transformer" / "single" / "model", precision="int8")
    translations = model.translate(f"{source[:-1]} 98765." for source in SOURCES)
    assert sum(line.endswith(" 98765.") for line in translations) > len(SOURCES) / 2


def test_marian_stays_loaded_between_calls_and_ends_with_its_model(marian):
    before = set(psutil.Process().children())
    model = load(marian.out / "rnn" / "model")
    singly = [model.translate([source])[0] for source in SOURCES[:3]]
    [decoder] = set(psutil.Process().children()) - before
    assert model.translate(SOURCES)[:3] == singly and set(psutil.Process().children()) - before == {decoder}
    del model
    assert not decoder.is_running()


def test_a_users_own_marian_is_used_and_missing_text_is_announced(marian, tmp_path):
    script = ["#!/bin/sh", f'echo "$1" >>"{tmp_path}/calls"', f'exec {shlex.join(environment.command())} "$@"']
    write(tmp_path / "marian", script).chmod(0o755)
    data = write(marian.folder / "parallel.yaml", [line for line in lines_of(marian.data) if "mono" not in line])
    settings = ["--set", "neural={models: 1, right_to_left: 0}", "--set", "training.updates=20"]
    done = marian.again(
        "--only", "transformer", "--marian", tmp_path, "--data", data, *settings, "--out", tmp_path / "out"
    )
    assert lines_of(tmp_path / "calls") == ["train", "score"] and "back-translation is skipped" in done.stderr


def test_a_prenorm_model_never_reaches_marians_decoder(marian, tmp_path):
    prenorm = "training.marian={transformer-preprocess: n, transformer-postprocess: da, transformer-postprocess-top: n}"
    arguments = ["--only", "transformer", "--set", f"systems.transformer.{prenorm}", "--out", tmp_path]
    assert "pre-norm" in marian.again(*arguments, code=2).stderr
    marian.again(*arguments, "--set", "neural={models: 1, right_to_left: 0, back_translation: 0}")
    assert json.loads((tmp_path / "results.json").read_bytes())["systems"]["transformer"]["scores"]["toy"]["bleu"] > 80


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("training.marian.valid-script-path=run.sh", "names a file or a script"),
        ("training.marian.task=touch x|", "names a file or a script"),
        ("training.learning_rate=1e30", "Lower training.learning_rate"),
        ("training.warmup=4000", "inside its warm-up"),
        ("systems.rnn.rerank.systems=[rnn]", "in a circle"),
        ("systems.rnn.rerank.systems=[pbsmt]", "only a neural system"),
    ],
)
def test_a_faulty_setting_gives_one_message(neural, setting, expected, tmp_path):
    message = neural.again("--only", "rnn", "--set", setting, "--out", tmp_path, code=2).stderr
    assert expected in message.partition("Error: ")[2] and "Traceback" not in message


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("training.marian.no-such-option=1", "no-such-option"),
        ("training.learning_rate=1e30", "Lower training.learning_rate"),
    ],
)
def test_a_failure_of_marian_gives_one_message(marian, setting, expected, tmp_path):
    message = marian.again("--only", "rnn", "--set", setting, "--out", tmp_path, code=2).stderr
    assert expected in message.partition("Error: ")[2] and "Traceback" not in message


def test_paper_size_without_a_gpu_says_how_long_it_takes(neural, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    recipe = RECIPE.with_name("cs-pl-paper.yaml")
    done = smtnmt("run", recipe, "--size", "paper", "--data", neural.data, "--cache", neural.cache, "--dry-run")
    assert "There is no GPU. At size paper, training 20 networks" in done.stderr
    assert "0 GPUs are visible" in refusal("translate", neural.out / "rnn" / "model", "--device", "cuda")
