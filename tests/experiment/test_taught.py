"""What the best system was taught comes back, what it is scored on does not, and what it guesses is marked."""

import json
from types import SimpleNamespace

import polib
import pytest
import toy
from command import lines_of, smtnmt, write

from smtnmt import Guess, load

VERB = toy.VERBS[0]
FIXES = {f"Ten okn {verb} na stůl.": f"Poprawka numer {number} jest tu." for number, verb in enumerate(toy.VERBS)}
FAULTY = {f"Ten pes {VERB} na %s.": f"Ten kundel {toy.respell(VERB)}."}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """A model whose dev and test sets are held out. Its main corpus is mostly fragments, beside a few corrections."""
    folder, pairs = tmp_path_factory.mktemp("taught"), toy.inflected_pairs(900, "taught")
    pairs[100:] = [(source[:-1], target[:-1]) for source, target in pairs[100:]]
    main, fixes = toy.write_corpus(folder, "main", pairs), toy.write_corpus(folder, "fixes", (FIXES | FAULTY).items())
    write(folder / "data.yaml", ["source: cs", "target: pl", f"train: {{main: {main}, fixes: {fixes}}}"])
    settings = "--set", "tuning.rounds=1", "--set", "tuning.nbest=10", "--cache", "cache", "--out", "out"
    smtnmt("run", "cs-pl-best", "--data", "data.yaml", *settings, cwd=folder)
    return SimpleNamespace(model=folder / "out/best/model", pairs=pairs, cache=folder / "cache")


def test_corrections_come_back_unless_the_memory_is_off(taught):
    assert load(taught.model).translate(FIXES) == list(FIXES.values())
    text = "".join(f"{source}\n" for source in FIXES)
    done = smtnmt("translate", taught.model, "--no-memory", "--format", "json", text=text)
    assert [json.loads(line)["memory"] for line in done.stdout.splitlines()] == [[]] * len(FIXES)


def test_all_is_remembered_but_the_sentences_that_are_scored(taught):
    files = [path for name in ("test.0", "devtest.source") for path in taught.cache.glob(f"steps/*/out/{name}")]
    scored, sources = {line for path in files for line in lines_of(path)}, [source for source, _ in taught.pairs]
    lists = load(taught.model).nbest(sources, explain=False)
    assert scored and {source for source, [found] in zip(sources, lists, strict=True) if not found.memory} == scored


def test_a_dev_set_of_the_users_is_not_remembered(best):
    unseen = [source for source, _ in {*best.dev, *best.test} - {*best.train}]
    assert unseen and not any(found.memory for [found] in load(best.model).nbest(unseen, explain=False))


def test_a_correction_a_glossary_and_a_placeholder_win_over_what_was_taught(taught):
    source, target = next(iter(FIXES.items()))
    assert load(taught.model, tm={source: "Inaczej."}).translate([source]) == ["Inaczej."]
    assert "okienko" in load(taught.model, glossary={"okn": "okienko"}).translate([source])[0]
    assert load(taught.model, glossary={"okn": "poprawka"}).translate([source]) == [target]
    assert "%s" in load(taught.model).translate(FAULTY)[0]


def test_guessed_words_are_marked(best):
    unknown = toy.STEMS[-1] + "ech"
    lines = [f"Ten {unknown} {VERB} na stůl %s 7.", f"Ten pes {VERB} na stůl 7."]
    [first], [second] = load(best.model).nbest(lines)
    assert (first.guessed, second.guessed) == ((Guess(unknown, guess := first.text.split()[1]),), ())
    record = json.loads(smtnmt("translate", best.model, "--format", "json", text=lines[0]).stdout)
    assert record["guessed"] == record["nbest"][0]["guessed"] == [{"source": unknown, "target": guess}]
    catalog = f'# Mine.\n#, c-format\nmsgid "{lines[0]}"\nmsgstr ""\n\nmsgid "{lines[1]}"\nmsgstr ""\n'
    filled = polib.pofile(smtnmt("translate", best.model, text=catalog).stdout)
    assert [entry.tcomment for entry in filled] == [f"Guessed: {unknown} → {guess}\nMine.", ""]
