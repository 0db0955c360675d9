"""The translation memory, against a plain dict, and the corrections that a user gives."""

import gzip
import json
import random
from collections import Counter

import pytest
import toy
from command import refusal, smtnmt, write

from smtnmt import CorpusError, MemoryMatch, load
from smtnmt.model.memory_file import TrainingMemory, memory_key, write_memory

(SOURCE, TARGET), (OTHER, OTHER_TARGET) = toy.sentence_pairs(2, seed="memory")
SETTLED = "Tak ma być."


@pytest.mark.parametrize("seed", range(10))
def test_the_file_gives_the_commonest_translation_and_of_those_the_last(tmp_path, seed):
    generator = random.Random(seed)
    sources = [f"věta {number}" for number in range(generator.choice([1, 30, 600]))]
    pairs = [(generator.choice(sources), generator.choice(["", "a", "ż b", "c\td"])) for _ in range(seed * 300)]
    unwanted = generator.sample(sources, len(sources) // 10)
    write_memory(lambda: pairs, [(f" {line.upper()}", "x") for line in unwanted], tmp_path / "memory")
    memory = TrainingMemory(tmp_path / "memory")
    for source in sources:
        taught = [target for key, target in pairs[::-1] if key == source and target and key not in unwanted]
        assert memory.get(source) == max(taught, key=Counter(taught).__getitem__, default=None)


def test_the_sentences_of_a_line_are_taught_unless_they_are_held_out_or_do_not_agree(tmp_path):
    pairs = [
        ("Jedna věta. Druhá věta! Třetí věta.", "Jedno zdanie. Drugie zdanie! Trzecie zdanie."),
        *[("Jedna věta. Pátá věta.", "Jedno zdanie. Piąte zdanie.")] * 2,
        ("Jedna věta.", "Jedno jedyne."),
        ("Tajná věta. Skrytá věta.", "Tajne zdanie. Ukryte zdanie."),
        ("Jiná slova. Další slova.", "Inne słowa. Dalsze słowa."),
        ("Dvě věty. Jeden překlad.", "Dwa zdania, jeden przekład."),
        ("Ano. Tohle je dlouhá věta.", "Tak, to jest długie zdanie. Och."),
    ]
    held_out = [("tajná věta. skrytá věta.", "a"), ("b", "Inne słowa. Dalsze słowa."), ("Třetí věta.", "c")]
    write_memory(lambda: pairs, held_out, tmp_path / "memory")
    memory = TrainingMemory(tmp_path / "memory")
    assert list(map(memory.get, ["Druhá věta!", "Jedna věta."])) == ["Drugie zdanie!", "Jedno jedyne."]
    assert not any(map(memory.get, ["Třetí věta.", "Skrytá věta.", "Další slova.", "Dvě věty.", "Ano."]))


def test_keys_ignore_what_looks_alike_but_not_case_or_tabs():
    assert memory_key(" c\u030caj\u00a0 je\r") == memory_key("čaj je")
    assert len({memory_key(text) for text in ("a b", "A b", "a\tb")}) == 3


@pytest.mark.parametrize(
    "line",
    ["{}", "  {} ", "\t- {}", "<p>{}</p>", "{other} {}", "{}  {other} {other}", "{other} {} {other}", "{}\t{other}"],
)
def test_a_correction_holds_wherever_its_sentence_stands(trained, line):
    model, source = load(trained.model, tm={SOURCE: SETTLED}), line.format(SOURCE, other=OTHER)
    wanted = line.format(SETTLED, other=OTHER_TARGET)
    assert model.translate([OTHER, source, ""]) == [OTHER_TARGET, wanted, ""]
    [[first, *others]] = model.nbest([source], 3)
    assert (first.text, first.memory) == (wanted, (MemoryMatch(SOURCE, SETTLED, "corrections"),))
    assert len(others) == 2 and all(not each.memory and each.score <= first.score for each in others)


def test_nothing_is_looked_up_inside_a_protected_span(trained):
    line = f"`{OTHER} {SOURCE} {OTHER}`"
    assert load(trained.model, tm={SOURCE: SETTLED}).translate([line]) == [line]


TMX = '<tmx><body><tu><tuv xml:lang="pl"><seg>{1}</seg></tuv><tuv xml:lang="cs"><seg>{0}</seg></tuv></tu></body></tmx>'


@pytest.mark.parametrize(
    "files",
    [
        {"a.tsv": "{0}\t{1}\n"},
        {"a.tsv.gz": "{0}\tŹle.\n{0}\tŹle.\n{0}\t{1}\n{0}\t\n"},
        {"a.csv": 'pl,cs\n"{1}","{0}"\n'},
        {"a.tmx": TMX},
        {"a.po": 'msgid "{0}"\nmsgstr "{1}"\n'},
        {"a.cs": "{0}\n", "a.pl": "{1}\n"},
        {"old.tsv": "{0}\tŹle.\n", "cs.po": 'msgid "a"\nmsgstr "{0}"\n', "pl.po": 'msgid "a"\nmsgstr "{1}"\n'},
    ],
)
def test_corrections_come_in_any_corpus_format_and_the_last_wins(trained, tmp_path, files):
    for name, content in files.items():
        data = content.format(SOURCE, SETTLED).encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    assert load(trained.model, tm=[tmp_path / name for name in files]).translate([SOURCE]) == [SETTLED]


def test_the_command_marks_a_correction(trained, tmp_path):
    (path := tmp_path / "tm").write_bytes(f"{SOURCE}\t{SETTLED}\n".encode("utf-16"))
    done = smtnmt("translate", trained.model, "--tm", path, "--format", "json", text=f"{SOURCE}\n{OTHER}\n")
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["memory"] == [{"source": SOURCE, "target": SETTLED, "origin": "corrections"}]
    assert (first["translation"], second["translation"], second["memory"]) == (SETTLED, OTHER_TARGET, [])


def test_a_faulty_file_of_corrections_is_named(trained, tmp_path):
    assert "absent.tsv" in refusal("translate", trained.model, "--tm", tmp_path / "absent.tsv")
    with pytest.raises(CorpusError, match=r"a\.po has no sentence with a translation"):
        load(trained.model, tm=write(tmp_path / "a.po", ['msgid "a"', 'msgstr ""']))
    with pytest.raises(TypeError, match="strings"):
        load(trained.model, tm={SOURCE: [SETTLED]})


def test_the_papers_systems_have_no_memory(trained):
    assert not (trained.model / "memory.bin").exists()
