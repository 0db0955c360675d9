import pytest
import toy
from command import RECIPE

from smtnmt import load, run
from smtnmt.text.moses import MosesTokeniser, MosesTruecaser
from smtnmt.text.pipeline import Pipeline


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("cs", "Zadejte číslo od 0 do 255.", "Zadejte číslo od 0 do 255 ."),
        ("cs", "Řekl „ano“ a [ne].", "Řekl „ ano “ a &#91; ne &#93; ."),
        ("pl", "Mówi „tak”, potem „nie”.", "Mówi „ tak ” , potem „ nie ” ."),
        ("fr", 'Il dit "l\'eau".', "Il dit &quot; l&apos; eau &quot; ."),
        ("pl", "", ""),
    ],
)
def test_tokens_are_moses_and_come_back(language, text, tokens):
    tokeniser = MosesTokeniser(language)
    assert tokeniser.forward([text]) == [tokens]
    assert tokeniser.backward([tokens]) == [text]


def test_the_truecaser_keeps_known_forms_and_survives_saving(tmp_path):
    Pipeline([MosesTruecaser.learn([["a dům v Praze"] * 2, ["a Dům"]])]).save(tmp_path)
    pipeline = Pipeline.load(tmp_path)
    assert pipeline.forward(["Dům a Dům v PRAZE", ""]) == ["dům a Dům v Praze", ""]
    assert pipeline.backward(["dům v Praze . dům", ""]) == ["Dům v Praze . Dům", ""]


def test_a_system_learns_with_them(trained, tmp_path):
    places = {"data": trained.data, "cache": tmp_path / "cache", "out": tmp_path}
    results = run(RECIPE, set={"text.tokeniser": "moses"}, quiet=True, **places)
    assert results["systems"]["pbsmt"]["scores"]["toy"]["bleu"] > 90
    kinds = [transform.kind for transform in Pipeline.load(tmp_path / "pbsmt/model/source").transforms]
    assert kinds == ["normalise", "moses-tokenise", "moses-truecase"]
    [(source, target)] = toy.sentence_pairs(1, seed="translate")
    assert load(tmp_path / "pbsmt/model").translate([source, ""]) == [target, ""]
