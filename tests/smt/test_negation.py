"""Learning which words negate, and counting them."""

import pytest
import toy

from smtnmt.smt.negation import Negation, learn_negation

VERBS = toy.STEMS[:60]
PAIRS = [pair for verb in VERBS for pair in [(f"on {verb}", f"on {verb}"), (f"on ne{verb}", f"on nie {verb}")]]
PAIRS += [pair for verb in VERBS for pair in [(f"nej{verb}ší nebo {verb}", f"naj{verb}szy lub {verb}")]]
PAIRS += [(f"{verb} chybný", f"{verb} nieprawidłowy") for verb in VERBS] + [("správný", "prawidłowy")]
PAIRS += [(f"{verb} neplatný", f"{verb} nieprawidłowy") for verb in VERBS] + [("platný", "ważny")]
PAIRS += [(toy.STEMS[-1], toy.STEMS[-1])]


@pytest.mark.parametrize(
    ("source", "translation", "surplus"),
    [
        ("on je neplatný", "on nie jest ważny", 0),
        ("on je neplatný", "on jest ważny", -1),
        ("on je platný", "on nie jest nieprawidłowy", 2),
        ("neplatný a neplatný", "nie@@ prawidłowy i ważny", -1),
        (f"ne{toy.STEMS[-1]}-li", "jeśli", -1),
        ("nejlepší nebo nic", "najlepszy lub nic", 0),
        ("nejlepší", "nie najlepszy", 1),
        ("chybný", "nieprawidłowy", 0),
        ("chybný", "błędny", 0),
        ("pan Neplatný", "pan Neplatný", 0),
    ],
)
def test_negations_are_counted_on_both_sides(tmp_path, source, translation, surplus):
    learn_negation(PAIRS, ("cs", "pl")).save(tmp_path / "file")
    assert Negation.load(tmp_path / "file").surplus(source, translation) == surplus


def test_a_word_that_always_stands_for_a_negation_keeps_it_but_not_strictly():
    pairs = [(f"{verb} no válido", f"{verb} inválido") for verb in VERBS] + [(verb, verb) for verb in VERBS]
    negation = learn_negation(pairs, ("es", "pt-BR"))
    assert [negation.surplus("no válido", text) for text in ("inválido", "não válido", "válido")] == [0, 0, -1]
    assert negation.surplus("no válido", "inválido", strict=True) == -1


@pytest.mark.parametrize("languages", [("cs", "xx"), ("xx", "pl")])
def test_nothing_is_counted_unless_both_languages_are_known(languages):
    negation = learn_negation(PAIRS, languages)
    assert negation.surplus("ne neplatný", "ważny") == negation.surplus("platný", "nie") == 0
