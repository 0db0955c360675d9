import json
from types import SimpleNamespace

import numpy as np
import pytest
import toy
from command import RECIPE, lines_of, refusal, smtnmt, write
from pydantic import TypeAdapter

from smtnmt import CurveResults, StudyResults, curves

STUDY = RECIPE.with_name("romance-curves-pbsmt.yaml")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    arguments = ["--data", toy.write_group(folder), "--size", "smoke", "--cache", folder / "cache"]
    arguments += ["--set", "curves.percent=[10,50]"]
    done = smtnmt("run", STUDY, *arguments, "--out", folder / "out")
    results = json.loads((folder / "out" / "results.json").read_bytes())
    return SimpleNamespace(folder=folder, out=folder / "out", arguments=arguments, done=done, results=results)


def test_every_pair_gets_a_rising_curve_and_its_area(study):
    assert len(study.results["curves"]) == 6
    for curve in study.results["curves"].values():
        first, middle, last = curve["bleu"]
        assert curve["percent"] == [10, 50, 100] and first < last
        assert curve["auc"] == pytest.approx((40 * (first + middle) + 50 * (middle + last)) / 2 / last)
    assert study.results["correlations"]["written"]["pairs"] == 6
    assert {path.suffix for path in (study.out / "figures" / "heldout").iterdir()} == {".svg", ".png"}
    assert "image/svg" in (study.out / "report.html").read_text(encoding="utf-8")
    assert study.done.stderr.count(": align: started") == 3 * 3


def test_the_results_are_as_their_types_say(study):
    TypeAdapter(StudyResults).validate_python(study.results, strict=True, extra="forbid")
    analysis = curves(RECIPE.parent / "data" / "romance" / "paper-areas.csv")
    TypeAdapter(CurveResults).validate_python(analysis, strict=True, extra="forbid")


def test_no_system_sees_a_test_sentence_or_more_than_its_share(study):
    tests = {
        line.lower().replace(" ", "")
        for file in (study.out / "held-out").iterdir()
        if file.is_file()
        for line in lines_of(file)
    }
    subsets = sorted((lines_of(path) for path in study.folder.glob("cache/steps/Subset-*/out/0")), key=len)
    assert not tests & {line.lower().replace(" ", "") for line in subsets[-1]}
    assert set(subsets[0]) < set(subsets[1]) < set(subsets[2])
    planned = smtnmt("run", STUDY, *study.arguments, "--only", "es-pt-10", "--dry-run").stdout
    assert "draw 10%" in planned and "100%" not in planned and "50%" not in planned


def test_a_failed_point_stops_no_other_and_is_named(study, tmp_path):
    recipe = RECIPE.with_name("romance-curves.yaml")
    settings = ["--set", "training={warmup: 30, epochs: 2, least_updates: 0, batch_tokens: 60}", "--only", "es-pt"]
    smtnmt("run", recipe, *study.arguments, *settings, "--out", tmp_path, code=1)
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert "es-pt-100" in results["systems"] and "inside its warm-up" in results["failures"]["es-pt-10"]
    assert "Failed: es-pt-10" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_papers_own_tables_give_their_correlations():
    found = curves(RECIPE.parent / "data" / "romance" / "paper-areas.csv")["correlations"]
    values = [found[name]["pearson"] for name in ("written", "spoken", "spoken without ro")]
    assert np.round(values, 3).tolist() == [0.796, 0.492, 0.775]
    assert found["written"]["pearson_interval"][0] < values[0] < found["written"]["pearson_interval"][1]


def test_scores_become_areas_and_a_zero_is_explained(tmp_path):
    rows = ["source;target;percent;bleu", "es;pt;20;10,0", "es;pt;100;20", "pt;es;20;0", "pt;es;100;0"]
    analysis = json.loads(smtnmt("curves", write(tmp_path / "scores.csv", rows), "--format", "json").stdout)
    assert analysis["curves"]["es-pt"]["auc"] == 60 and analysis["curves"]["pt-es"]["auc"] is None
    assert "full data is 0" in analysis["problems"][0]
    assert "header should be" in refusal("curves", write(tmp_path / "bad.csv", ["source,target,bleu", "es,pt,30"]))
    assert "line 3" in refusal("curves", write(tmp_path / "bad.csv", [*rows[:2], "es;pt;100;high"]))
