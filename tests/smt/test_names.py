from command import write

from smtnmt.smt.decoder.model import open_table
from smtnmt.smt.options import PhraseOptions
from smtnmt.smt.phrases import build_table
from smtnmt.text.tokenise import invariant


def test_a_name_needs_several_sentences_to_become_an_unlike_one(tmp_path, resources):
    pairs = [("do Brna", "do Kalisza")] * 2 + [("do Itálie", "do Włoch")] * 5
    pairs += [("do Prahy", "do Pragi"), ("do Ostravy", "до Острави"), ("Klavír hraje", "Fortepian gra")]
    sides = [*zip(*pairs, strict=True), ["0-0 1-1"] * len(pairs)]
    files = [write(tmp_path / name, side) for name, side in zip(("source", "target", "links"), sides, strict=True)]
    build_table(*files, tmp_path / "table", PhraseOptions(), resources, invariant=invariant)
    table = open_table(tmp_path / "table")
    assert all(map(table.translates, ["do", "Itálie", "Prahy", "Ostravy", "Klavír"]))
    assert not table.translates("Brna") and b"Kalisz" not in table.moses_lines(0, table.source_phrases)[0]
