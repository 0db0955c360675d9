"""No command writes over one of its inputs, or over a result that the user has edited."""

import shutil
import subprocess

import pytest
from command import RECIPE, SMTNMT, lines_of, refusal, results_in, smtnmt, write


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copytree(trained.model, folder / "model")
    smtnmt("export", "model", "--moses", ".", cwd=folder)
    for name, line in {"a": "x y", "b": "u v", "links": "0-0"}.items():
        write(folder / name, [line])
    (folder / "soft").symlink_to("a")
    (folder / "hard").hardlink_to(folder / "a")
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "lm a --out a",
        "lm b a --out model/../a",
        "lm soft --out a",
        "lm a --out hard",
        "lm b b --tune a --out soft",
        "lm - --out a < a",
        "align a b --save-model b",
        "align a b >> a",
        "extract a b links --out links",
        "extract a b links --moses-out new --out new/../a",
        "extract phrase-table.gz b links --moses-out .",
        "decode -f moses.ini -n-best-list a 2 < a",
        "decode -f moses.ini -i a -n-best-list lm.kenlm 2",
        "tune -f moses.ini a b --out b",
        "tune -f moses.ini a b --out moses.ini",
        "export model --moses model",
        "tokenize model < a >> a",
    ],
)
def test_an_input_is_no_output(folder, command):
    before = results_in(folder)
    shell = ["sh", "-c", f'"$@" {command}', "sh", *SMTNMT]
    done = subprocess.run(shell, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and "would replace it" in done.stderr and results_in(folder) == before


def test_a_run_keeps_edits_and_says_so(trained, tmp_path):
    smtnmt(*trained.arguments, "--out", tmp_path)
    names = ["pbsmt/toy.pl", "pbsmt/model/manifest.json", "results.json", "report.html"]
    edited = [write(tmp_path / name, ["mine"]) for name in names]
    log = smtnmt(*trained.arguments, "--out", tmp_path).stderr
    assert all(lines_of(file) == ["mine"] and f"{file} was edited" in log for file in edited)
    assert lines_of(tmp_path / "pbsmt/toy.pl.new") == lines_of(trained.out / "pbsmt/toy.pl")
    assert results_in(tmp_path / "pbsmt/model.new") == results_in(trained.model)


def test_a_run_does_not_replace_its_own_data(trained, tmp_path):
    out = shutil.copytree(trained.out, tmp_path / "out")
    text = f"{{source: '{trained.folder}/test.cs', target: out/pbsmt/toy.pl}}"
    data = write(
        tmp_path / "data.yaml", ["source: cs", "target: pl", f"train: {{a: {text}}}", f"test: {{toy: {text}}}"]
    )
    assert "toy.pl is an input" in refusal("run", RECIPE, "--data", data, "--out", out, "--cache", tmp_path / "cache")
