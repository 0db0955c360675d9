import json
import re
import subprocess
import sys
from statistics import mean

import pytest
from command import RECIPE, lines_of

from smtnmt import load, run

pytestmark = pytest.mark.slow


def test_the_default_run_beats_copying(tmp_path):
    out, cache = tmp_path / "out", tmp_path / "cache"
    systems = run(RECIPE, out=out, cache=cache, quiet=True)["systems"]
    assert systems["pbsmt"]["scores"]["test"]["chrf"] > systems["copy"]["scores"]["test"]["chrf"] + 10
    assert load(out / "pbsmt" / "model").translate(["Soubor nebyl nalezen."]) != ["Soubor nebyl nalezen."]

    assert sum(wheel.stat().st_size for wheel in cache.rglob("*.whl")) <= 150_000_000
    sides = [lines_of(next(cache.rglob(f"train.{side}"))) for side in ("source", "target")]
    assert len(set(zip(*sides, strict=True))) >= 12_000
    held_out = lines_of(out / "held-out" / "test.cs") + lines_of(out / "held-out" / "devtest.cs")
    assert all(len(line.split()) >= 4 for line in held_out)
    trained_on = {"".join(line.split()).lower() for line in sides[0]}
    assert not trained_on & {"".join(line.split()).lower() for line in held_out}


def test_quality_matches_moses_on_the_software_corpus(shared, tmp_path):
    places = {"data": shared / "data" / "cs-pl.yaml", "out": tmp_path / "out", "cache": tmp_path / "cache"}
    runs = [run(RECIPE, set={"seed": seed}, quiet=True, **places) for seed in (1, 2, 3)]
    scores = [results["systems"]["pbsmt"]["scores"]["software"] for results in runs]
    assert mean(score["bleu"] for score in scores) >= 34.3
    assert mean(score["chrf"] for score in scores) >= 58.7


def test_the_variants_match_moses_on_the_software_corpus(shared, tmp_path):
    recipe, data = RECIPE.with_name("cs-pl-pbsmt-variants.yaml"), shared / "data" / "cs-pl.yaml"
    systems = run(recipe, data=data, out=tmp_path / "out", cache=tmp_path / "cache", quiet=True)["systems"]
    moses = {"pbsmt": 34.67, "pbsmt-bpe": 32.55, "pbsmt-replacement": 34.45, "pbsmt-bpe-replacement": 32.59}
    for name, bleu in moses.items():
        assert systems[name]["scores"]["software"]["bleu"] >= bleu - 0.5


@pytest.fixture(scope="module")
def software(shared, tmp_path_factory):
    """The baseline and the best system, trained on the software corpus: their results and models."""
    folder = tmp_path_factory.mktemp("software")
    places = {"data": shared / "data" / "cs-pl.yaml", "cache": folder / "cache"}
    return {
        name: (run(f"cs-pl-{name}", quiet=True, out=folder / name, **places), folder / name / name / "model")
        for name in ("pbsmt", "best")
    }


def test_the_best_system_beats_moses_by_3_bleu_in_domain_and_7_chrf_on_news(software):
    scores = software["best"][0]["systems"]["best"]["scores"]
    assert scores["software"]["bleu"] >= 37.7 and scores["news"]["chrf"] >= 37.0


@pytest.mark.parametrize(("name", "memory"), [("pbsmt", True), ("best", True), ("best", False)])
def test_spans_layout_and_negations_come_through(shared, software, name, memory):
    cases = map(json.loads, lines_of(shared / "cases" / "translations.jsonl"))
    cases = [case for case in cases if name == "best" or case["kind"] != "negation"]
    found = load(software[name][1], memory=memory).translate(case["source"] for case in cases)
    assert [text for case, text in zip(cases, found, strict=True) if not re.search(case["must_match"], text)] == []


def test_the_best_system_seldom_loses_or_adds_a_negation(shared, software):
    script, folder = RECIPE.parents[1] / "scripts" / "benchmarks" / "negation.py", shared / "data" / "cs-pl"
    corpora = [f"unseen={folder / name}.cs.gz,{folder / name}.pl.gz" for name in ("dev", "test")]
    report = subprocess.check_output([sys.executable, script, software["best"][1], *corpora], text=True)
    shares = list(map(float, re.findall(r"\(([\d.]+)%\)", report)))
    assert len(shares) == 3 and max(shares) <= 1
