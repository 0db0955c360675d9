import pytest

from smtnmt.text import truecase
from smtnmt.text.truecase import Truecaser

TEXT = ["Kot to kot .", "Kot lubi Kraków .", "Kot śpi . Kot je , a pies nie .", "Otwórz PDF", "KOT KOT KOT"]


@pytest.fixture
def truecaser():
    return Truecaser.learn([TEXT])


@pytest.mark.parametrize(
    ("text", "truecased"),
    [
        ("Kot śpi . Pies je ! „ Kot ” nie", "kot śpi . pies je ! „ kot ” nie"),
        ("– Kot i Pies", "– kot i Pies"),
        ("Kraków . Nieznany . PDF", "Kraków . Nieznany . PDF"),
        ("Kot , np . pies ␣? ” nie", "kot , np .↓ pies ␣?↓ ” nie"),
        ("iPhone . %s . example.org", "iPhone . %s . example.org"),
        ("", ""),
    ],
)
def test_sentence_starts(truecaser, text, truecased):
    assert truecaser.forward([text]) == [truecased]
    assert truecaser.backward([truecased]) == [text]


def test_a_line_in_capitals_gets_the_usual_forms(truecaser):
    text = "OTWÓRZ %s &amp; KOT , KRAKÓW PDF http://example.org/a"
    assert truecaser.forward([text]) == ["Otwórz %s &amp; kot , Kraków PDF http://example.org/a"]
    assert truecaser.backward(truecaser.forward([text]), ["OTEVŘI %(name)s"]) == [text]


@pytest.mark.parametrize(
    ("source", "expected"),
    [("Kočka", "Kot . Je"), ("„kočka", "kot . Je"), ("%s spí", "Kot . Je"), ("5 V", "Kot . Je"), ("ANO", "KOT . JE")],
)
def test_the_source_decides_the_first_letter(truecaser, source, expected):
    assert truecaser.backward(["kot . je"], [source]) == [expected]


def test_capitals_at_sentence_starts_are_no_evidence():
    assert Truecaser.learn([["Kot .", "Kot .", "Kot . Kot .", "A kot ."]]).forward(["Kot"]) == ["kot"]
    assert Truecaser.learn([["A Kot .", "A Kot .", "A kot ."]]).forward(["Kot"]) == ["Kot"]


def test_learning_keeps_the_commonest_words_whatever_the_batches(monkeypatch):
    monkeypatch.setattr(truecase, "_LINES_AT_ONCE", 7)
    monkeypatch.setattr(truecase, "_MAX_COUNTED", 20)
    lines = [f"Oto kot w{i}" for i in range(100)]
    assert Truecaser.learn([lines]).settings() == Truecaser.learn([line] for line in lines).settings()
    assert Truecaser.learn([lines], max_words=2).settings()["words"] == ["Oto", "kot"]
