import pytest

from smtnmt.text.scripts import between, need_learned_spellings


@pytest.mark.parametrize(
    ("source", "target", "line", "expected"),
    [
        ("cs", "uk", "Пан Dvořák і Chalupa у Brně, ČEZ", "Пан Дворжак і Халупа у Брнє, ЧЕЗ"),
        ("cs", "uk", "Linux, PDF, iPhone, grep, <b>, a.cz/Žába", "Linux, PDF, iPhone, grep, <b>, a.cz/Žába"),
        ("pl", "ru", "Szczecin, Poznań", "Щецин, Познань"),
        ("hr", "sr", "Ljubljana", "Љубљана"),
        ("uk", "cs", "Pan Шевченко, Харків", "Pan Ševčenko, Charkiv"),
        ("ru", "pl", "Чехов", "Czechow"),
        ("ru", "sr-Latn", "Чехов", "Čehov"),
        ("el", "es", "Παπαδόπουλος", "Papadopulos"),
    ],
)
def test_unknown_names_take_the_targets_script(source, target, line, expected):
    assert between(source, target).transliterate(line, {"Linux"}.__contains__) == expected


def test_other_pairs_have_no_rules():
    assert [between(*pair) for pair in [("cs", "pl"), ("ru", "uk"), ("cs", "ka"), ("cs", "sr-Latn")]] == [None] * 4
    assert [need_learned_spellings("dům", word) for word in ("dom", "дім", "სახლი")] == [False, False, True]
