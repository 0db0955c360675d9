import random
from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from sacrebleu.metrics import BLEU
from smt.toy_model import SOURCE_WORDS, ToyModel

from smtnmt import _core
from smtnmt.base.errors import TrainingError
from smtnmt.smt.decoder import Decoder
from smtnmt.smt.moses.ini import read_ini
from smtnmt.smt.moses.load import load_model
from smtnmt.smt.options import TuningOptions
from smtnmt.smt.tuning.tuner import tune

TOKEN_BLEU = BLEU(tokenize="none", smooth_method="floor", smooth_value=0.1)


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def random_lists(generator):
    references = [generator.choices("abcd", k=8) for _ in range(4)]

    def hypothesis(reference):
        words = [w if generator.random() < 0.8 else generator.choice("abx") for w in reference]
        # Whole numbers give parallel lines, as the penalties do.
        features = [generator.randint(-2, 2), generator.gauss(0, 1), generator.gauss(0, 3)]
        return _core.Translation(" ".join(words[: generator.randint(5, 8)]), 0, features)

    lists = [[hypothesis(reference) for _ in range(generator.choice([1, 2, 7, 12, 20]))] for reference in references]
    return list(map(" ".join, references)), lists


@pytest.mark.parametrize("seed", range(25))
def test_the_line_search_finds_the_best_step(seed):
    generator = random.Random(seed)
    references, lists = random_lists(generator)
    pool = _core.Pool(references, 3, "", False)
    added, first_bleu = pool.merge(_core.NBestLists(lists), 2)
    assert (added, pool.merge(_core.NBestLists(lists), 2)[0]) == (sum(map(len, lists)), 0)
    assert 100 * first_bleu == pytest.approx(TOKEN_BLEU.corpus_score([t[0].text for t in lists], [references]).score)

    point = [generator.gauss(0, 1) for _ in range(3)]
    search = _core.LineSearch(pool, point)
    for direction in [1, 0, 0], [generator.gauss(0, 1) for _ in range(3)]:
        lines = [[(dot(point, t.features), dot(direction, t.features), t.text) for t in found] for found in lists]

        def choices(step, lines=lines):
            return tuple(max(found, key=lambda line: line[0] + step * line[1])[2] for found in lines)

        pairs = (pair for found in lines for pair in combinations(found, 2))
        crossings = sorted([-1e6, 1e6, *((b[0] - a[0]) / (a[1] - b[1]) for a, b in pairs if a[1] != b[1])])
        outcomes = {choices((a + b) / 2) for a, b in pairwise(crossings)}
        bleu_of = {texts: TOKEN_BLEU.corpus_score(texts, [references]).score for texts in outcomes}
        step, bleu = search.best_step(direction)
        assert 100 * bleu == pytest.approx(max(bleu_of.values())) == bleu_of[choices(step)]
        search.move(direction, step)
        point = [weight + step * slope for weight, slope in zip(point, direction, strict=True)]


def test_tuning_recovers_hidden_weights(tmp_path, resources):
    toy = ToyModel(3)
    hidden = load_model(read_ini(toy.write(tmp_path), {"stack": 30}), resources)
    sources = [" ".join(toy.generator.choices(SOURCE_WORDS, k=6)) for _ in range(60)]
    references = Decoder(hidden, 1).translate(sources)
    guessed = {feature.name: (0.1,) * len(feature.weights) for feature in hidden.features if feature.tuned}
    start = replace(hidden, features=hidden.features.with_weights(guessed))
    one, two = (tune(start, sources, references, TuningOptions(), seed=1, threads=threads) for threads in (1, 2))
    assert one.bleu[0] < 70 and max(one.bleu) > 95
    assert one.model.features == two.model.features
    assert TOKEN_BLEU.corpus_score(Decoder(one.model, 1).translate(sources), [references]).score > 95
    with pytest.raises(TrainingError, match="no pair with text"):
        tune(start, ["", "a"], ["x", ""], TuningOptions(), seed=1, threads=1)


def test_subwords_are_scored_as_whole_words():
    def bleu(text):
        lists = _core.NBestLists([[_core.Translation(text, 0, [0])]])
        return 100 * _core.Pool(["a b@@ c d e fg"], 1, "@@", False).merge(lists, 1)[1]

    assert bleu("a bc d e f@@ g@@") == pytest.approx(100)
    assert bleu("a b@@ x d e fg") == pytest.approx(TOKEN_BLEU.corpus_score(["a bx d e fg"], [["a bc d e fg"]]).score)
