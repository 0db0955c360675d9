import json
from types import SimpleNamespace

import pytest
import toy
from command import smtnmt


@pytest.fixture(scope="session")
def best(tmp_path_factory):
    """The best recipe on inflected toy languages, started as a new user would."""
    folder = tmp_path_factory.mktemp("best")
    sets = {"train": toy.inflected_pairs(1500, "train"), "dev": toy.inflected_pairs(150, "dev", unseen=0.15)}
    sets["test"] = toy.inflected_pairs(60, "test", unseen=0.3)
    sets["dev"] += sets["test"][:1] * 5
    for name, pairs in sets.items():
        toy.write_corpus(folder, name, pairs)
    smtnmt("init", "train.cs", "train.pl", "--dev", "dev.cs", "dev.pl", "--test", "test.cs", "test.pl", cwd=folder)
    arguments = ["run", "recipe.yaml", "--set", "tuning.rounds=2", "--set", "tuning.nbest=20"]
    smtnmt(*arguments, "--cache", "cache", "--out", "out", "--threads", 2, cwd=folder)
    scores = json.loads((folder / "out" / "results.json").read_bytes())["systems"]["best"]["scores"]
    return SimpleNamespace(folder=folder, model=folder / "out/best/model", scores=scores, arguments=arguments, **sets)
