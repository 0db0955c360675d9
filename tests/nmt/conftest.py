from types import SimpleNamespace

import pytest
import toy
from command import RECIPE, require_marian, smtnmt, write

from smtnmt import run


@pytest.fixture(scope="session")
def neural(tmp_path_factory):
    """The paper's neural systems at their smallest, run once on the toy languages."""
    only = ["rnn", "transformer", "phoneme", "phoneme-reranked", "pbsmt-reranked"]
    return _trained(tmp_path_factory.mktemp("sieć neuronowa"), "pytorch", only)


@pytest.fixture(scope="session")
def marian(tmp_path_factory):
    """Two of them, as Marian trains them."""
    require_marian()
    return _trained(tmp_path_factory.mktemp("sieć Mariana"), "marian", ["rnn", "transformer"])


@pytest.fixture(scope="session", params=["neural", "marian"])
def either(request):
    return request.getfixturevalue(request.param)


def _trained(folder, trainer, only):
    lines = [
        f"extends: {RECIPE.with_name('cs-pl-paper.yaml')}",
        f"neural: {{trainer: {trainer}, beam: 4, min_count: 3}}",
        "systems:",
        "  transformer: {neural: {models: 2, right_to_left: 1}}",
        "  phoneme: &longer {training: {updates: 1500, batch_tokens: 200}, phonemes: {text_path: true}}",
        "  phoneme-reranked: {<<: *longer, rerank: {weights: tuned}}",
        "  pbsmt-reranked: {rerank: {systems: rnn, weights: tuned}}",
    ]
    recipe, data = write(folder / "neural.yaml", lines), toy.write_data(folder)
    pairs = enumerate(toy.sentence_pairs(300, "two"), 100)
    toy.write_corpus(folder, "two", [[f"{side[:-1]} {number}." for side in pair] for number, pair in pairs])
    places = {"data": data, "cache": folder / "cache", "out": folder / "out"}
    results = run(recipe, size="smoke", only=only, quiet=True, **places)

    def again(*arguments, **options):
        return smtnmt(
            "run", recipe, "--size", "smoke", "--data", data, "--cache", places["cache"], *arguments, **options
        )

    return SimpleNamespace(systems=results["systems"], results=results, folder=folder, again=again, **places)
