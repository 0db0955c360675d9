"""init, doctor, cache and completion."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import toy
from command import RECIPE, refusal, smtnmt, write

from smtnmt import load
from smtnmt.engine import Store
from smtnmt.recipe.data_file import DataFile
from smtnmt.recipe.loading import load_settings


@pytest.mark.parametrize("stem", ["corpus", "my: [odd], 'name' #1", "null"])
def test_init_writes_files_that_load_from_any_folder(tmp_path, stem):
    files = [write(tmp_path / f"{stem}.{ending}", ["a"]) for ending in ("no", "pt-BR.txt")]
    smtnmt("init", *(file.name for file in files), "--mono", files[1], "--out", "new/project", cwd=tmp_path)
    data = load_settings(tmp_path / "new/project/data.yaml", DataFile)
    assert (data.source, data.target, data.mono["extra"].path) == ("no", "pt-BR", files[1])
    assert data.train["main"].source.path == files[0]
    assert "best: tune" in smtnmt("run", tmp_path / "new/project/recipe.yaml", "--dry-run", "--cache", tmp_path).stdout


def test_init_asks_for_what_it_cannot_know_and_replaces_nothing(tmp_path):
    assert "--source" in refusal("init", "a.txt", "b.txt", cwd=tmp_path)
    assert "a.cs does not exist" in refusal("init", "a.cs", "a.pl", cwd=tmp_path)
    assert "swapped" in refusal("init", "a.cs", "a.pl", "--dev", "b.pl", "b.cs", cwd=tmp_path)
    assert not any(tmp_path.iterdir())
    assert "2 lines" in refusal("init", write(tmp_path / "a.cs", "ab"), write(tmp_path / "a.pl", "a"), cwd=tmp_path)
    smtnmt("init", "--source", "sk", "--target", "cs", cwd=tmp_path)
    assert "corpus.sk does not exist" in refusal("run", "recipe.yaml", cwd=tmp_path)
    assert "exists" in refusal("init", "--source", "es", "--target", "pt", cwd=tmp_path)
    assert "source: sk" in (tmp_path / "data.yaml").read_text()


def test_init_takes_sets_in_one_file_several_texts_and_an_encoding(tmp_path):
    for name in "a.tsv", "b.tsv", "one.pl", "two.pl":
        (tmp_path / name).write_text("žena\tżona\n" * 3, encoding="cp1250")
    arguments = ["init", "a.tsv", "--dev", "b.tsv", "--source", "cs", "--target", "pl", "--test", "b.tsv"]
    assert "--encoding" in refusal(*arguments, cwd=tmp_path)
    smtnmt(*arguments, "--mono", "one.pl", "--mono", "two.pl", "--encoding", "cp1250", cwd=tmp_path)
    data = load_settings(tmp_path / "data.yaml", DataFile)
    assert data.dev.path == data.test["test"].path == tmp_path / "b.tsv"
    assert [text.path.name for text in data.mono.values()] == ["one.pl", "two.pl"]
    assert "is a data file" in refusal("run", "data.yaml", cwd=tmp_path)
    assert "is a recipe" in refusal("data", "check", "recipe.yaml", cwd=tmp_path)


def test_doctor_names_each_missing_extra(tmp_path):
    write(tmp_path / "sitecustomize.py", ["import sys", "sys.modules.update(ctranslate2=None, espeakng_loader=None)"])
    report = smtnmt("doctor", "--cache", tmp_path / "cache", env=os.environ | {"PYTHONPATH": str(tmp_path)}).stdout
    assert "cs-pl-best: ready; its own data is downloaded" in report and "romance-curves-pbsmt: ready" in report
    needs = report.partition("cs-pl-ipa: not ready")[2].partition("cs-pl-paper")[0]
    assert "'.[nmt]'" in needs and "'.[ipa]'" in needs


def test_pruning_takes_the_unused_first_and_spares_models_and_strangers(trained, tmp_path):
    cache = shutil.copytree(trained.cache, tmp_path / "cache")
    stranger = write(cache / "steps" / "notes.txt", ["mine"])
    for path in cache.rglob("*"):
        os.utime(path, (long_ago := time.time() - 40 * 86_400, long_ago))
    arguments = ["run", RECIPE, "--data", trained.data, "--cache", cache, "--out", tmp_path / "out"]
    smtnmt(*arguments, "--set", "lm.combine=concatenate", "--set", "tuning.rounds=1")
    assert "Interpolate" in smtnmt("cache", "--cache", cache).stdout
    assert "Would remove" in smtnmt("cache", "prune", "--cache", cache, "--all", "--dry-run").stdout
    smtnmt("cache", "prune", "--cache", cache)
    listed = smtnmt("cache", "list", "--cache", cache).stdout
    assert "Interpolate" not in listed and "BuildTable" in listed

    (running := Store(cache)).hold()
    assert "A run is using" in refusal("cache", "prune", "--cache", cache, "--all")
    del running
    smtnmt("cache", "prune", "--cache", cache, "--max-size", "1")
    assert list((cache / "steps").iterdir()) == [stranger]
    [(source, target)] = toy.sentence_pairs(1, seed="translate")
    assert load(tmp_path / "out" / "pbsmt" / "model").translate([source]) == [target]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tra", "translate"), ("run cs-pl-be", "cs-pl-best"), ("run min", "mine.yaml"), ("run x --size sm", "smoke")],
)
def test_bash_completes(tmp_path, typed, offered):
    (tmp_path / "mine.yaml").touch()
    script = f'eval "$(smtnmt completion bash)"; COMP_WORDS=(smtnmt {typed}); COMP_CWORD={len(typed.split())}; '
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-c", script + '_smtnmt_completion smtnmt; echo "${COMPREPLY[@]}"']
    assert (
        subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout == f"{offered}\n"
    )
