"""A language that negates with a prefix, and one that does so with a word."""

import random
import re

import numpy as np
import pytest
import toy
from command import lines_of, smtnmt, write

from smtnmt import load
from smtnmt.smt.align.particles import AlignedSide, attach_particles
from smtnmt.smt.arrays import Rows, starts_of
from smtnmt.smt.decoder.model import open_table
from smtnmt.smt.moses.tables import write_tables
from smtnmt.smt.options import PhraseOptions
from smtnmt.smt.phrases import build_table

VERBS, NEVER_NEGATED = toy.STEMS[:120], toy.STEMS[:10]
MEANINGS = dict(zip(VERBS, map(toy.respell, toy.STEMS[200:]), strict=False))
ENDINGS = {"uje": "uje", "ujte": "ujcie", "oval": "ował"}


def pair(verb, ending, negated, noun):
    target = f"{'nie ' * negated}{MEANINGS[verb]}{ENDINGS[ending]} {toy.respell(noun)}."
    return f"{'ne' * negated}{verb}{ending} {noun}.".capitalize(), target.capitalize()


def test_a_negation_that_the_corpus_lacks_is_kept(tmp_path):
    generator = random.Random(0)
    pairs = [
        pair(verb, generator.choice([*ENDINGS]), verb not in NEVER_NEGATED and generator.random() < 0.3, noun)
        for verb, noun in zip(generator.choices(VERBS, k=3000), generator.choices(toy.NOUNS, k=3000), strict=True)
    ]
    toy.write_corpus(tmp_path, "c", pairs)
    smtnmt("init", "c.cs", "c.pl", cwd=tmp_path)
    smtnmt("run", "recipe.yaml", "--size", "smoke", "--cache", "cache", cwd=tmp_path)
    sources, targets = zip(*(pair(verb, "ujte", True, toy.NOUNS[0]) for verb in NEVER_NEGATED), strict=True)
    name = sources[0].split()[0]
    *found, named = load(tmp_path / "runs/recipe/best/model").translate([*sources, f"{toy.NOUNS[0]} {name}."])
    assert name in named
    assert all(line.startswith("Nie ") for line in found) and len(set(found) & set(targets)) >= 7


@pytest.fixture(scope="module", params=[1, -1], ids=["cs-pl", "pl-cs"])
def careless(request, tmp_path_factory):
    """A model whose translators left out every negation of some verbs, and most negations of some others."""
    folder, generator, step = tmp_path_factory.mktemp("careless"), random.Random(1), request.param
    pairs = []
    for verb, noun in zip(generator.choices(VERBS, k=2000), generator.choices(toy.NOUNS, k=2000), strict=True):
        pairs.append(pair(verb, "uje", verb not in VERBS[:10] and generator.random() < 0.4, noun)[::step])
    for verb, times in zip(VERBS[:10], [0] * 5 + [1] * 5, strict=True):
        negated, plain = (pair(verb, "uje", each, toy.NOUNS[0])[::step] for each in (True, False))
        pairs += [(negated[0], plain[1])] * (1 + times) + [negated] * times
    toy.write_corpus(folder, "c", [each[::step] for each in pairs])
    smtnmt("init", *["c.cs", "c.pl"][::step], cwd=folder)
    smtnmt("run", "recipe.yaml", "--size", "smoke", "--cache", "cache", cwd=folder)
    return folder / "runs/recipe/best/model", step


def test_a_translation_that_loses_a_negation_gives_way(careless):
    folder, step = careless
    model, marker = load(folder, memory=False), re.compile(r"(?i)\bni?e")
    lines = [pair(verb, "uje", negated, toy.NOUNS[0])[::step][0] for verb in VERBS[:10] for negated in (True, False)]
    lines += [f"{first[:-1]}, {second.lower()}" for first, second in zip(lines, lines[2:], strict=False)]
    for line, best, found in zip(lines, model.translate(lines), model.nbest(lines, 5), strict=True):
        assert {len(marker.findall(text)) for text in (best, found[0].text)} == {len(marker.findall(line))}
        assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


def test_a_long_sentence_keeps_it_though_its_whole_list_loses_it(careless, monkeypatch):
    folder, step = careless
    monkeypatch.setattr("smtnmt.smt.negation_search._ALTERNATIVES", 3)
    clauses = [pair(verb, "uje", False, toy.NOUNS[1])[::step][0][:-1].lower() for verb in VERBS[20:32]]
    lines = [", ".join([pair(verb, "uje", True, toy.NOUNS[0])[::step][0][:-1], *clauses]) for verb in VERBS[5:10]]
    for line, [found] in zip(lines, load(folder, memory=False).nbest(lines), strict=True):
        assert re.match("Ni?e", found.text) and len(re.findall(r"(?i)\bni?e", found.text)) == 1
        assert " ".join(found.source_words).lower() == line.replace(",", " ,").lower()


def test_a_glossary_may_drop_a_negation(careless):
    folder, step = careless
    line = pair(VERBS[20], "uje", True, toy.NOUNS[0])[::step][0]
    [found] = load(folder, glossary={line.rpartition(" ")[0]: "Stop"}, memory=False).translate([line])
    assert found.startswith("Stop ") and len(found.split()) == 2


@pytest.mark.parametrize("backwards", [False, True])
def test_no_phrase_pair_drops_the_particle(tmp_path, resources, backwards):
    lines = [(f"ne{verb}", f"nie {verb}", ["00", "01"]) for verb in VERBS]
    lines += [("on snad", "on nie chyba", ["00", "12"]), ("on ví", "on to wie", ["00", "12"])]
    sources, targets, links = zip(*lines, strict=True)
    step = -1 if backwards else 1
    columns = [*(sources, targets)[::step], [" ".join("-".join(link[::step]) for link in row) for row in links]]
    files = [write(tmp_path / name, column) for name, column in zip("abc", columns, strict=True)]
    build_table(*files, tmp_path / "table", PhraseOptions(keep_negation=True), resources)
    write_tables(open_table(tmp_path / "table"), tmp_path, threads=1)
    pairs = {tuple(line.split(" ||| ")[:2][::step]) for line in lines_of(tmp_path / "phrase-table.gz")}
    assert {("on", "on to"), ("snad", "chyba"), (sources[0], targets[0])} <= pairs
    assert all(source.startswith("ne") for source, target in pairs if "nie" in target.split())


def rows(lists):
    return Rows(np.array([x for row in lists for x in row], np.uint32), starts_of(np.array(list(map(len, lists)))))


def side(sentences, partners):
    ids = {}
    numbered = [[ids.setdefault(word, len(ids)) for word in sentence] for sentence in sentences]
    flat = np.array([partner for sentence in partners for partner in sentence], np.uint16)
    return AlignedSide(rows(numbered), rows([list(map(ord, word)) for word in ids]), flat)


@pytest.mark.parametrize("seed", range(5))
def test_only_a_prefixs_own_particle_is_attached(seed):
    generator, examples = random.Random(seed), []
    for verb in generator.choices(VERBS, k=400):
        # The source and its partners; the target, its partners, and those that it should get.
        examples.append(
            generator.choice(
                [
                    (["a", f"ne{verb}"], [1, 3], ["i", "nie", verb], [1, 0, 2], [1, 2, 2]),
                    ([f"ne{verb}"], [1], ["nie", verb], [1, 0], [1, 1]),
                    ([f"ne{verb}"], [1], ["nie", "."], [1, 0], [1, 0]),
                    ([f"ne{verb}"], [1], ["nie"], [1], [1]),
                    ([verb], [2], ["się", verb], [0, 1], [0, 1]),
                    ([f"ne{verb}", "a"], [2, 1], ["nie", verb], [2, 1], [2, 1]),
                ]
            )
        )
    sources, of_sources, targets, of_targets, wanted = zip(*examples, strict=True)
    attach_particles(side(sources, of_sources), target := side(targets, of_targets))
    assert target.partners.tolist() == [partner for row in wanted for partner in row]
