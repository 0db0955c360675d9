import random

import pytest

from smtnmt.text.sentence_split import split_long


@pytest.mark.parametrize(
    "pieces",
    [
        [""],
        ["a b . c , d"],
        ["a b .", "c , d e f g"],
        ["a b . ”", "c , d e f"],
        ["a np .↓ b ,", "c d e"],
        ["a b c d e", "f ￭/￭ g h"],
        ["a b c d e f", "g"],
    ],
)
def test_cuts_at_the_best_boundary(pieces):
    assert split_long(" ".join(pieces), 6) == pieces


@pytest.mark.parametrize("seed", range(20))
def test_pieces_are_short_and_rejoin(seed):
    rng = random.Random(seed)
    line = " ".join(rng.choices(["a", "b", ".", ",", "(", "￭/￭"], k=rng.randint(1, 200)))
    limit = rng.randint(1, 12)
    pieces = split_long(line, limit)
    assert " ".join(pieces) == line
    assert all(1 <= len(piece.split()) <= limit for piece in pieces)
