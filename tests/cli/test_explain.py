import json
import random
from itertools import product

import pytest
import toy
from command import smtnmt

from smtnmt import load
from smtnmt.text.hypothesis import Hypothesis, best_joined

LINES = [source for source, _ in toy.sentence_pairs(6, 3)]
LINES += ["", f"{LINES[0]} {LINES[1]}", f"{LINES[2][:-1]} < Xyz."]


def test_alternatives_are_distinct_and_their_phrases_add_up(trained):
    model = load(trained.model)
    for found, best in zip(model.nbest(LINES, 8), model.translate(LINES), strict=True):
        assert found[0].text == best and len({each.text for each in found}) == len(found) == (8 if best else 1)
        assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
        for each in found if best else ():
            assert sum(phrase.score for phrase in each.phrases) == pytest.approx(each.score, abs=1e-3)
            assert sum(len(phrase.source.split()) for phrase in each.phrases) == len(each.source_words)


def test_json_links_each_word_to_its_translation(trained):
    output = smtnmt("translate", trained.model, "--format", "json", text="\n".join(LINES)).stdout
    rows = list(map(json.loads, output.splitlines()))
    assert [(row["id"], row["source"]) for row in rows] == list(enumerate(LINES))
    for [found] in (row["nbest"] for row in rows):
        linked = {(found["source_words"][i].lower(), found["target_words"][j].lower()) for i, j in found["links"]}
        assert linked >= {(word, toy.respell(word)) for word in toy.NOUNS if word in found["source_words"]}
    assert ("xyz", "xyz") in linked and "<" in found["target_words"]


def test_text_lists_keep_their_ids_in_step(trained):
    listed = smtnmt("translate", trained.model, "--nbest", 2, text=f"{LINES[0]}\n\n{LINES[1]}\n").stdout.splitlines()
    assert [line.split(" ||| ")[0] for line in listed] == ["0", "0", "1", "2", "2"]
    first, head, *phrases = smtnmt("translate", trained.model, "--explain", text=LINES[-1]).stdout.splitlines()
    assert [first] == load(trained.model).translate(LINES[-1:]) and "LM0" in head
    assert any(phrase.startswith("    Xyz (unknown)") for phrase in phrases)


@pytest.mark.parametrize("seed", range(20))
def test_the_lists_of_pieces_join_into_the_best_of_all_combinations(seed):
    generator = random.Random(seed)
    scores = [sorted((generator.random() for _ in range(generator.randint(1, 6))), reverse=True) for _ in range(4)]
    joined = best_joined([[Hypothesis("", score) for score in piece] for piece in scores], 6)
    assert [each.score for each in joined] == pytest.approx(sorted(map(sum, product(*scores)), reverse=True)[:6])


def test_links_join_words_and_not_subwords():
    found = Hypothesis(
        "", 0, {}, ("ko@@", "čka", "&lt;￭", "pes"), ("pies", "ko@@", "t"), ((0, 1), (1, 2), (3, 0))
    ).in_words()
    assert (found.source_words, found.target_words, found.links) == (
        ("kočka", "<", "pes"),
        ("pies", "kot"),
        ((0, 1), (2, 0)),
    )
