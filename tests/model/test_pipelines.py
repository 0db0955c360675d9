"""What a translation keeps of its line, whatever the translator does."""

import random
import re
import tarfile
from pathlib import Path

import pytest
import spans
import toy
from command import require_marian

from smtnmt import load
from smtnmt.model.pipelines import Pipelines
from smtnmt.steps.cleaning import tokenising
from smtnmt.text.bpe import Segmenter
from smtnmt.text.hypothesis import Guess, Hypothesis
from smtnmt.text.pipeline import Pipeline
from smtnmt.text.truecase import Truecaser

WORDS = ["soubor", "plik", "chybí", "brak", "nový", "nowy", "ilk", "ılık", "iyi", "οδός"]
DICTIONARY = {"soubor": "plik", "chybí": "brak", "nový": "nowy", "ılık": "iyi", "okno": "οδός"}
JUNK = ["(", ")", "&#91;", "}", ",", ".", "!", "%d", "&lt;/b&gt;", "vrh.cz", "9▁kg", "⇑⇑", "⇓⇓"]


def pipelines(source="cs", target="pl", tokeniser="smtnmt", more=()):
    def pipeline(language):
        return Pipeline([*tokenising(language, tokeniser).transforms, Truecaser(WORDS, (), language), *more])

    return Pipelines(pipeline(source), pipeline(target))


def word_for_word(lines):
    return [" ".join(DICTIONARY.get(token, token) for token in line.split()) for line in lines]


def hostile(seed):
    """A translator that loses, repeats, shuffles and invents tokens."""
    generator = random.Random(seed)
    return lambda lines: [
        " ".join(generator.choices(line.split() * 2 + JUNK, k=generator.randrange(20))) for line in lines
    ]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("variant", ["words", "subwords", "moses"])
def test_spans_survive_a_hostile_translator(variant, seed):
    more = [Segmenter.learn([toy.NOUNS], 20)] if variant == "subwords" else []
    between, lines = (
        pipelines(tokeniser="moses" if variant == "moses" else "smtnmt", more=more),
        spans.sentences(150, seed),
    )
    translations = between.translate(lines, hostile(seed))
    spans.assert_kept(lines, translations)
    for line, translation in zip(lines, translations, strict=True):
        assert [translation.count(mark) for mark in "()[]{}<>"] == [line.count(mark) for mark in "()[]{}<>"]
        assert translation.endswith(re.search(r"[.?:]*$", line)[0]) and not translation.startswith(",")
        assert not re.search("[￭␣▁⇑⇓]|@@", translation)


@pytest.mark.parametrize("seed", range(3))
def test_every_hypothesis_is_mended_and_its_links_follow(seed):
    def listed(lines, size):
        texts = [hostile(f"{seed} {line}")([line] * size) for line in lines]
        return [list(map(linked, [line] * size, found, strict=True)) for line, found in zip(lines, texts, strict=True)]

    def linked(line, text):
        source, target = tuple(line.split()), tuple(text.split())
        links = tuple((source.index(word), at) for at, word in enumerate(target) if word in source and word.isalpha())
        return Hypothesis(text, 0, {}, source, target, links)

    lines = spans.sentences(40, seed)
    for line, found in zip(lines, pipelines().nbest(lines, listed, 4), strict=True):
        spans.assert_kept([line] * len(found), [each.text for each in found])
        assert all(
            each.source_words[i].lower() == each.target_words[j].lower() for each in found for i, j in each.links
        )


@pytest.mark.parametrize("seed", range(3))
def test_spans_survive_a_phrase_based_model(trained, seed):
    model, lines = load(trained.model), spans.sentences(100, seed)
    translations = model.translate(lines)
    spans.assert_kept(lines, translations)
    assert [found[0].text for found in model.nbest(lines, 3)] == translations
    assert sum("się" in line for line in translations) > 80


@pytest.mark.parametrize("system", ["best", "pbsmt-bpe-replacement", "rnn", "phoneme-reranked"])
def test_spans_survive_models_that_never_saw_one(tmp_path, system):
    if system in ("rnn", "phoneme-reranked"):
        require_marian()
    with tarfile.open(Path(__file__).parents[1] / "fixtures" / "format-1.tar.xz") as tar:
        tar.extractall(tmp_path, filter="data")
    lines = spans.sentences(40, system)
    spans.assert_kept(lines, load(tmp_path / "out" / system / "model").translate(lines))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("\t- Soubor\tchybí  ", "\t- Plik\tbrak  "),
        ("Soubor –", "Plik –"),
        ("<p>Soubor chybí.</p><p>Nový</p>", "<p>Plik brak.</p><p>Nowy</p>"),
        ("{n, plural, one {# soubor} other {Chybí}}", "{n, plural, one {# plik} other {Brak}}"),
        ("SOUBOR CHYBÍ. Nový SOUBOR PDF chybí.", "PLIK BRAK. Nowy PLIK PDF brak."),
        ("Sou\u200bbor chy\u2060bí no\u200dvý", "Plik brak nowy"),
        ('Soubor „<a b="c">nový</a>“', 'Plik „<a b="c">nowy</a>”'),
    ],
)
def test_layout_and_capitals_follow_the_source(line, expected):
    assert pipelines().translate([line], word_for_word) == [expected]


@pytest.mark.parametrize(
    ("source", "target", "line", "decoded", "expected"),
    [
        ("cs", "pl", "Soubor 2", ", plik ( 2 ) .", "Plik 2"),
        ("cs", "pl", "Soubor %s chybí,", "plik brak .", "Plik %s brak,"),
        ("cs", "pl", "Od 1. 1. 2020 chybí", "od 01.01.2020 brak", "Od 1. 1. 2020 brak"),
        ("cs", "pl", "Soubor %s a %d", "plik %d i %s", "Plik %s i %d"),
        ("cs", "pl", "Soubor {a} a {b}", "plik {b} i {a}", "Plik {b} i {a}"),
        ("cs", "pl", "Soubor (Nový) a (nový)", "plik ( nowy ) i ( Nowy )", "Plik (Nowy) i (nowy)"),
        ("cs", "pl", "„Soubor.“", "„ plik ” .", "„Plik”."),
        ("cs", "fr", "Soubor?", "plik .", "Plik ?"),
        ("cs", "el", "Soubor?", "οδός", "Οδός;"),
        ("cs", "el", "SOUBOR", "οδός", "ΟΔΟΣ"),
        ("hi", "cs", "फ़ाइल।", "soubor", "Soubor."),
        ("cs", "tr", "Soubor", "ilk", "İlk"),
        ("cs", "tr", "SOUBOR", "ilk ılık", "İLK ILIK"),
        ("cs", "uk", "Pan Novák", "пан Novák", "Пан Новак"),
    ],
)
def test_a_faulty_translation_is_mended(source, target, line, decoded, expected):
    assert pipelines(source, target).translate([line], lambda _: [decoded]) == [expected]


def test_a_guess_is_named_as_it_is_transliterated():
    copied = Hypothesis("пан Novák", 0, guessed=(Guess("Novák", "Novák"),))
    [[found]] = pipelines("cs", "uk").nbest(["Pan Novák"], lambda lines, size: [[copied]], 1)
    assert (found.text, found.guessed) == ("Пан Новак", (Guess("Novák", "Новак"),))


def test_no_word_is_moved_across_a_number_or_a_quotation_mark(trained):
    adjective, noun = toy.ADJECTIVES[0], toy.NOUNS[0]
    lines = [f"{adjective} {noun}", f"{adjective} 1999 {noun}", f'{adjective} "{noun}"', f"{adjective} ({noun})"]
    swapped, *others = load(trained.model).translate(lines)
    assert swapped == toy.respell(f"{noun} {adjective}")
    assert [line.replace(" się", "") for line in others] == list(map(toy.respell, lines[1:]))


def test_turkish_capitals_are_read_by_its_own_rules():
    assert pipelines("tr", "az").translate(["Ilık", "İlk ILIK"], word_for_word) == ["İyi", "İlk İYİ"]


def test_a_glossary_may_change_spans_and_brackets(trained):
    noun, terms = toy.NOUNS[0], {toy.NOUNS[0]: "vrh.pl (sp. z o.o.)", "vrh.txt": "wierzch.txt"}
    found = load(trained.model, glossary=terms).translate([noun, "7x vrh.txt"])
    assert found == ["vrh.pl (sp. z o.o.)", "7x wierzch.txt"]
