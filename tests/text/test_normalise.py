import sys
import unicodedata

import pytest

from smtnmt.text.normalise import Normaliser, normalise
from smtnmt.text.whitespace import SPACES


def test_white_space_is_unicodes_and_the_controls():
    everything = map(chr, range(sys.maxunicode + 1))
    assert set(SPACES) == {char for char in everything if char.isspace() or unicodedata.category(char) == "Cc"}


def test_any_white_space_parts_words():
    for space in SPACES:
        assert normalise(f"{space}kot{space}{space}pies{space}") == "kot pies"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("cs", "c\u030caj", "čaj"),
        ("cs", "\ufeffpře\u00adklad \u00ad c\u00ad\u030caj", "překlad čaj"),
        ("cs", "c\u030caj " * 5000, " ".join(["čaj"] * 5000)),
        ("ro", "\u0163ară s\u0327i", "\u021bară \u0219i"),
        ("tr", "\u015fey", "\u015fey"),
    ],
    ids=["decomposed", "invisible", "long", "romanian", "turkish"],
)
def test_one_spelling(language, text, expected):
    assert Normaliser(language).forward([text]) == [expected]
