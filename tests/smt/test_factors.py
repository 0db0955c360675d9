import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from smtnmt import _core
from smtnmt.smt.arrays import Rows, starts_of


def likelihood(sentences, classes):
    rows = [[-1, *(classes[word] for word in sentence), -1] for sentence in sentences]
    pairs, sizes = Counter(pair for row in rows for pair in pairwise(row)), Counter(c for row in rows for c in row[1:])
    return sum(n * math.log(n) for n in pairs.values()) - 2 * sum(n * math.log(n) for n in sizes.values())


@pytest.mark.parametrize("seed", range(10))
def test_no_single_move_improves_the_classes(seed):
    generator = random.Random(seed)
    sentences = [generator.choices(range(12), range(1, 13), k=generator.randint(0, 8)) for _ in range(40)]
    values = np.array([word for sentence in sentences for word in sentence], np.uint32)
    classes = _core.word_classes(Rows(values, starts_of(np.array(list(map(len, sentences))))), 12, 3, 100)
    moves = ([*classes[:word], new, *classes[word + 1 :]] for word in range(12) for new in range(3))
    assert max(likelihood(sentences, moved) for moved in moves) <= likelihood(sentences, classes) + 1e-5


def test_views_give_one_token_for_each_target_word():
    line = ("červený dům", "czerwony ten dom w", "0-0 1-2 0-2")
    endings = _core.Factor(b"", 2)
    assert _core.View(endings, endings).lines([line]).decode().split() == ["ny|ný", "en", "om|ný|ům", "w"]
    assert _core.View(_core.Factor(b"dom 1\nny 2\n", 2), None).lines([line]).split() == [b"2", b"?", b"1", b"?"]
