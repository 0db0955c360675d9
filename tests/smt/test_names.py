from command import write

from smtnmt.smt.decoder.model import open_table
from smtnmt.smt.options import PhraseOptions
from smtnmt.smt.phrases import build_table
from smtnmt.text.tokenise import invariant


def table_of(pairs, folder, resources):
    sides = [*zip(*pairs, strict=True), ["0-0 1-1"] * len(pairs)]
    files = [write(folder / name, side) for name, side in zip(("source", "target", "links"), sides, strict=True)]
    build_table(*files, folder / "table", PhraseOptions(), resources, invariant=invariant)
    return open_table(folder / "table")


def test_a_name_needs_several_sentences_to_become_an_unlike_word(tmp_path, resources):
    pairs = [("do Brna", "do Kalisza")] * 2 + [("do Itálie", "do Włoch")] * 5
    pairs += [("do Prahy", "do Pragi"), ("do Ostravy", "до Острави"), ("Klavír hraje", "Fortepian gra")]
    pairs += [("Jan Novák", "Петро Коваль"), ("do Plzně", "do pożyczki"), ("do Curychu", "do Zurychu")]
    table = table_of(pairs, tmp_path, resources)
    assert all(map(table.translates, ["do", "Itálie", "Prahy", "Ostravy", "Klavír", "Curychu"]))
    assert not any(map(table.translates, ["Brna", "Jan", "Novák", "Plzně"]))
    assert b"Kalisz" not in table.moses_lines(0, table.source_phrases)[0]


def test_the_capitalised_nouns_of_german_are_no_names(tmp_path, resources):
    pairs = [("die Datei", "het bestand")] * 200 + [("das Fahrrad", "de fiets")]
    assert table_of(pairs, tmp_path, resources).translates("Fahrrad")
