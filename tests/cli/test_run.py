import json
import os
import shutil
import subprocess

import pytest
import sacrebleu
import toy
from command import RECIPE, SMTNMT, lines_of, refusal, results_in, smtnmt, write

from smtnmt import SmtnmtError, load, run


def test_the_system_learns_and_is_scored_by_sacrebleu(trained):
    systems = json.loads((trained.out / "results.json").read_bytes())["systems"]
    assert systems["pbsmt"]["scores"]["toy"]["bleu"] > 90 > 20 > systems["copy"]["scores"]["toy"]["bleu"]
    references = {"toy": trained.folder / "test.pl", "devtest": trained.out / "held-out" / "devtest.pl"}
    for name, test in ((name, test) for name in systems for test in references):
        texts = lines_of(trained.out / name / f"{test}.pl"), [lines_of(references[test])]
        scores = systems[name]["scores"][test]
        assert (scores["bleu"], scores["chrf"]) == (
            sacrebleu.corpus_bleu(*texts).score,
            sacrebleu.corpus_chrf(*texts).score,
        )
        assert f"{scores['chrf']:.2f}" in trained.done.stdout
    assert len(lines_of(references["devtest"])) == 30
    assert "case:mixed" in trained.done.stdout


def test_a_second_run_does_no_work(trained, tmp_path):
    again = smtnmt(*trained.arguments, "--threads", 1, cwd=tmp_path)
    assert "started" in trained.done.stderr and "started" not in again.stderr
    assert results_in(tmp_path / "runs" / "cs-pl-pbsmt") == results_in(trained.out)


def test_a_cached_run_imports_no_large_library(trained, tmp_path):
    log = smtnmt(*trained.arguments, "--out", tmp_path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "cached steps reused" in log and not {"numpy", "scipy", "matplotlib", "sacrebleu"} & set(log.split())


def test_a_killed_run_resumes_to_the_same_bytes_on_one_thread(trained, tmp_path):
    arguments = ["run", RECIPE, "--data", trained.data, "--cache", tmp_path / "cache", "--out", tmp_path / "out"]
    with subprocess.Popen([*SMTNMT, *arguments, "--threads", "1"], stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "pbsmt: tune: started" in line)
        process.kill()
    resumed = smtnmt(*arguments, "--threads", 1).stderr
    assert "pbsmt: tune: started" in resumed and "align: started" not in resumed
    assert results_in(tmp_path / "out") == results_in(trained.out)


def test_a_dry_run_says_what_would_run_and_why(trained, tmp_path):
    lines = smtnmt(*trained.arguments, "--dry-run", "--set", "phrases.max_length=3", cwd=tmp_path).stdout.splitlines()
    assert "cached  pbsmt: align" in lines
    assert any(line.startswith("to run  pbsmt: extract phrases") and "max_length" in line for line in lines)
    assert "to run  pbsmt: tune: waits on pbsmt: extract phrases" in lines
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("pairs", [toy.sentence_pairs(20, 1), toy.sentence_pairs(200, 1) * 2], ids=["tiny", "doubled"])
def test_one_corpus_is_enough(tmp_path, pairs):
    pairs = [*pairs, ("", "Sam."), ("<s> a ||| [1] &amp; null", "<s> b ||| [1] &amp; null")]
    data = write(
        tmp_path / "data.yaml",
        ["source: cs", "target: no", f"train: {{all: {toy.write_corpus(tmp_path, 'all', pairs)}}}"],
    )
    results = run(RECIPE, data=data, out=tmp_path / "out", cache=tmp_path / "cache", set={"lm.order": 3}, quiet=True)
    scores = {name: system["scores"]["test"]["chrf"] for name, system in results["systems"].items()}
    assert scores["pbsmt"] > scores["copy"] or len(pairs) < 100
    assert set(lines_of(tmp_path / "out" / "held-out" / "test.no")) <= {target for _, target in pairs}
    assert load(tmp_path / "out" / "pbsmt" / "model").translate([pairs[-1][0]]) == [pairs[-1][1]]


@pytest.mark.parametrize("dry_run", [[], ["--dry-run"]])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("test.pl", None, "test.pl does not exist"),
        ("test.pl", b"one\n", "test.cs has 40 lines but"),
        ("mono.pl", b"dobrze\n\xbf\xf3\xb3w\n", "mono.pl, line 2"),
        ("data.yaml", b"source: cs\ntarget: pl\ntrian: {}\n", "data.yaml, line 3"),
    ],
)
def test_faulty_data_stops_the_run_before_its_first_step(tmp_path, name, content, expected, dry_run):
    data = toy.write_data(tmp_path)
    (tmp_path / name).write_bytes(content) if content else (tmp_path / name).unlink()
    message = refusal("run", RECIPE, "--data", data, "--cache", tmp_path / "cache", *dry_run, cwd=tmp_path)
    assert expected in message and len(message.splitlines()) == 1


def test_a_misspelt_key_loses_no_finished_work(trained, tmp_path):
    out = shutil.copytree(trained.out, tmp_path / "out")
    recipe = write(tmp_path / "mine.yaml", [f"extends: {RECIPE}", "phrases:", "  max_lenght: 4"])
    message = refusal("run", recipe, *trained.arguments[2:], "--out", out)
    assert "mine.yaml, line 3" in message and "max_length" in message
    assert "pbsmt" in refusal(*trained.arguments, "--only", "pbsnt", "--out", out)
    assert "no system pbsnt" in refusal(*trained.arguments, "--set", "systems.pbsnt.lm.order=3", "--out", out)
    with pytest.raises(SmtnmtError, match="order"):
        run(RECIPE, data=trained.data, set=["lm.order=11"], out=out)
    assert results_in(out) == results_in(trained.out)


def test_a_results_file_of_the_users_is_kept(trained, tmp_path):
    write(tmp_path / "results.json", ["mine"])
    assert "did not write it" in refusal(*trained.arguments, "--out", tmp_path)
    assert lines_of(tmp_path / "results.json") == ["mine"]


def test_each_corpus_may_have_its_own_encoding(trained, tmp_path):
    data = toy.write_data(tmp_path)
    for name in "two.cs", "two.pl", "mono.pl":
        (tmp_path / name).write_bytes((tmp_path / name).read_text(encoding="utf-8").encode("latin2"))
    text = data.read_text().replace("two.pl", "two.pl, encoding: latin2")
    data.write_text(text.replace("mono.pl", "{path: mono.pl, encoding: latin2}"))
    smtnmt("run", RECIPE, "--data", data, "--cache", trained.cache, "--out", tmp_path / "out")
    assert (tmp_path / "out" / "results.json").read_bytes() == (trained.out / "results.json").read_bytes()
