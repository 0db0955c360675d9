import json
import re
import statistics

import pytest
from command import RECIPE, smtnmt, write

from smtnmt import SmtnmtError, load
from smtnmt.recipe.schema import load_recipe


def variants(folder, lines, *overrides):
    return load_recipe(write(folder / "r.yaml", [f"extends: {RECIPE}", *lines]), overrides)[1]


def test_a_sweep_makes_a_grid_of_every_system(tmp_path):
    lines = ["systems: {other: {lm: {order: 9}}}", "sweep:", "  lm.order: [3, 4]", "  text: {truecase: [yes, no]}"]
    grid = variants(tmp_path, lines)
    last = grid["other@lm.order=4@text.truecase=no"]
    assert len(grid) == 8 and last.settings == {"lm.order": 4, "text.truecase": False}
    assert (last.options.lm.order, last.options.text.truecase, last.options.phrases.max_length) == (4, False, 5)
    assert {each.options.lm.order for each in variants(tmp_path, lines, "lm.order=2").values()} == {2}
    assert "other@text.truecase=no" in variants(tmp_path, lines, "systems.other.lm={order: 2}")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("lm.order: [3, 11]", r"line 3: sweep.lm.order\[1\] is"),
        ("lm.ordr: [3]", "line 3.*Did you mean order"),
        ("lm.order: 3", "line 3.*should list values"),
        (f"seed: {list(range(1001))}", "limit is 1,000"),
    ],
)
def test_a_faulty_sweep_is_refused_with_its_line(tmp_path, line, expected):
    with pytest.raises(SmtnmtError, match=expected):
        variants(tmp_path, ["sweep:", f"  {line}"])


def test_seeds_repeat_only_what_depends_on_them(trained, tmp_path):
    settings = ["--set", "seeds=[1, 2, 3]", "--set", "sweep.search.stack_size=[1, 40]"]
    done = smtnmt(*trained.arguments, *settings, "--out", tmp_path)
    assert all(re.search("tune|pack|translate|score", step) for step in re.findall("(.*): started", done.stderr))
    system = json.loads((tmp_path / "results.json").read_bytes())["systems"]["pbsmt@search.stack_size=1"]
    each = [seed["scores"]["devtest"]["chrf"] for seed in system["seeds"].values()]
    overall = system["scores"]["devtest"]
    assert (len(each), overall["chrf"], overall["spread"]["chrf"]) == (3, statistics.mean(each), statistics.stdev(each))
    assert system["settings"] == {"search.stack_size": 1} and f"± {overall['spread']['chrf']:.2f}" in done.stdout
    assert load(tmp_path / "pbsmt@search.stack_size=1" / "seed-3" / "model").manifest.recipe.seed == 3
    edited = write(tmp_path / "pbsmt@search.stack_size=1" / "seed-2" / "toy.pl", ["Mine."])
    smtnmt(*trained.arguments, *settings[2:], "--out", tmp_path)
    assert [path for seed in tmp_path.glob("*/seed-*") for path in seed.glob("[!.]*")] == [edited]
