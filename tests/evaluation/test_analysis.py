import pytest
import sacrebleu

from smtnmt.evaluation.analysis import accuracy_by_frequency, score_by_length, unknown_rate
from smtnmt.evaluation.comparison import Comparison


def test_words_count_in_the_group_of_their_frequency():
    comparison = Comparison({"mine": ["Ala ma ma psa.", "kota"]}, [["Ala ma kota.", "psa"]])
    found = accuracy_by_frequency(comparison, {"ala": 1, "ma": 500})
    assert (found.groups, found.sizes) == (["0", "1", "100–999"], [2, 1, 1])
    assert found.scores["mine"] == pytest.approx([0, 100, 200 / 3])
    assert unknown_rate(["Ala ma 2 koty."], {"ala": 1, "ma": 500}) == pytest.approx(1 / 3)


def test_each_length_is_scored_as_a_corpus():
    references, output = ["a b c d", "a b c d e f", "b c d e f g h"], ["a b c d", "a b c d e x", "b c d e f"]
    found = score_by_length(Comparison({"mine": output}, [references]), "bleu")
    assert (found.groups, found.sizes) == (["0–4", "5–9"], [1, 2])
    assert found.scores["mine"] == pytest.approx([100, sacrebleu.corpus_bleu(output[1:], [references[1:]]).score])


def test_words_of_any_reference_are_right():
    comparison = Comparison({"mine": ["Ala ma psa.", "kot"]}, [["Ala ma kota.", "kot"], ["Ala ma psa.", None]])
    assert accuracy_by_frequency(comparison, {}).scores["mine"] == [100]


def test_han_characters_count_as_words():
    comparison = Comparison({"mine": ["我去上海 by train"]}, [["我去北京 by train"]], language="zh")
    assert score_by_length(comparison, "bleu").groups == ["5–9"]
    assert accuracy_by_frequency(comparison, {}).scores["mine"] == pytest.approx([200 / 3])
