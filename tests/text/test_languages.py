import subprocess
import sys

import pytest

from smtnmt.text.languages import best_code, same_language
from smtnmt.text.normalise import Normaliser
from smtnmt.text.quotes import match_quotes
from smtnmt.text.tokenise import Tokeniser


@pytest.mark.parametrize(
    ("codes", "expected"),
    [("fr fra fre FR_ca", "« a »"), ("ro ron rum", "„a”"), ("pl pol", "„a”"), ("cs ces cze", "„a“"), ("es spa", "«a»")],
)
def test_every_code_of_a_language_has_its_conventions(codes, expected):
    def conventions(code):
        return Tokeniser(code).forward(Normaliser(code).forward(["l'eau \u0163ar"]))

    for code in codes.split():
        assert match_quotes("„a“", "„a“", code) == expected
        assert conventions(code) == conventions(codes[:2])


@pytest.mark.parametrize(
    "pair", ["pl-PL pol", "iw he", "sr@latin sr-Latn-RS", "sh sr-Latn", "zh-TW zh_Hant", "xx xx-Latn"]
)
def test_codes_of_one_language(pair):
    assert same_language(*pair.split())


@pytest.mark.parametrize("pair", ["cs sk", "sr-Latn sr-Cyrl", "sr@latin sr", "zh-CN zh-TW", "zh zh-Hant"])
def test_codes_of_two_languages(pair):
    assert not same_language(*pair.split())


def test_the_closest_variety_is_chosen():
    assert best_code(["pt-PT", "pt", "por_BR"], "pt-BR") == "por_BR"
    assert best_code(["pt-PT", "pt"], "pt-BR") == "pt"
    assert best_code(["pt-BR"], "pt", ["pt", "pt-BR"]) is None


def test_two_letter_codes_need_no_babel():
    script = "import sys; from smtnmt.text import languages as l; l.quotation_marks('pt-BR'); print(*sys.modules)"
    assert "babel" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()
