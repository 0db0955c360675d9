"""What a size means, and what a run's table says of its data."""

import json

import pytest
from command import RECIPE, lines_of, smtnmt, write

from smtnmt.nmt.marian.options import marian_options
from smtnmt.nmt.options import NetworkOptions, TrainingOptions
from smtnmt.nmt.schedule import Schedule
from smtnmt.recipe import loading
from smtnmt.recipe.schema import load_recipe


def options_of(recipe, size, system):
    return load_recipe(recipe, size=size)[1][system].options


@pytest.mark.parametrize(("size", "width"), [("smoke", 32), ("cpu", 160), ("paper", 512)])
def test_a_size_holds_for_a_users_own_recipe_unless_that_says_otherwise(tmp_path, size, width):
    recipe = write(tmp_path / "mine.yaml", ["systems: {mine: {translator: neural, network: {layers: 3}}}"])
    mine = options_of(recipe, size, "mine")
    assert (mine.network.width, mine.network.layers) == (width, 3)
    assert mine.training == options_of(RECIPE.with_name("cs-pl-transformer.yaml"), size, "transformer").training


@pytest.mark.parametrize(
    ("size", "settings", "own_marian", "trainer"),
    [
        ("smoke", [], False, "pytorch"),
        ("cpu", [], False, "pytorch"),
        ("paper", [], False, "marian"),
        ("cpu", [], True, "marian"),
        ("cpu", ["training.marian.clip-norm=5"], False, "marian"),
        ("cpu", ["neural.trainer=marian"], False, "marian"),
        ("cpu", ["neural.trainer=pytorch"], True, "pytorch"),
        ("paper", ["neural.trainer=pytorch"], False, "pytorch"),
    ],
)
def test_the_trainer_is_chosen_and_gets_its_own_presets(size, settings, own_marian, trainer):
    recipe = RECIPE.with_name("cs-pl-transformer.yaml")
    options = load_recipe(recipe, [*settings, "training.epochs=7"], size, own_marian)[1]["transformer"].options
    assert (options.neural.trainer, options.training.epochs) == (trainer, 7)
    assert size != "cpu" or (options.training.updates == 38_000) == (trainer == "marian")


@pytest.mark.parametrize("tokens", [50_000, 400_000, 639_000, 3_000_000])
def test_every_point_of_the_papers_curves_outlasts_its_warm_up(tokens):
    training = options_of(RECIPE.with_name("romance-curves.yaml"), "paper", "transformer").training
    schedule = Schedule.of(training, tokens, tokens)
    assert schedule.updates > schedule.warmup == 4000
    assert (schedule.batch_tokens == 8000) == (tokens > 720_000)


def test_marian_gets_the_source_tokens_of_a_batch_of_target_tokens():
    training = TrainingOptions(batch_tokens=600)
    assert (
        marian_options(NetworkOptions(), training, Schedule.of(training, 300_000, 100_000))["mini-batch-words"] == 1800
    )


def test_a_file_that_is_extended_many_times_is_read_once(tmp_path, monkeypatch):
    write(tmp_path / "0.yaml", ["seed: 7"])
    for level in range(1, 13):
        write(tmp_path / f"{level}.yaml", [f"extends: [{level - 1}.yaml, ./{level - 1}.yaml]"])
    parsed, parse = [], loading.parse
    monkeypatch.setattr(loading, "parse", lambda *arguments: parsed.append(1) or parse(*arguments))
    assert loading.read_tree(tmp_path / "12.yaml").plain() == {"seed": "7"} and len(parsed) == 13


def test_the_table_gives_the_sizes_of_the_sets_and_the_papers_figures_for_its_pair_alone(trained, tmp_path):
    assert json.loads((trained.out / "results.json").read_bytes())["sets"]["toy"] == {"lines": 40}
    assert ["(lines)", "30", "40"] in map(str.split, trained.done.stdout.splitlines())
    assert "paper's" in trained.done.stdout
    other = write(trained.folder / "other.yaml", ["source: sk", *lines_of(trained.data)[1:]])
    assert "paper" not in smtnmt("run", RECIPE, "--data", other, "--cache", trained.cache, "--out", tmp_path).stdout
