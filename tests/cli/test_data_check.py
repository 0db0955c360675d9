import json
import random

import pytest
from command import RECIPE, lines_of, refusal, smtnmt, write
from toy import sentence_pairs, write_corpus, write_data

from smtnmt.corpus.audit import audit_corpus

CZECH = ["Příliš žluťoučký kůň běžel přes řeku.", "Soubor nebyl nalezen, zkuste to později.", "Děkuji vám."]
POLISH = ["Zażółć gęślą jaźń przez rzekę.", "Nie znaleziono pliku, spróbuj później.", "Dziękuję państwu."]


def test_each_fault_is_counted(tmp_path):
    real = list(zip(CZECH, POLISH, strict=True))
    faulty = [*real, real[0], ("Linux", "Linux"), ("", "Pusto."), ("a " * 101, "b " * 101), ("Ano", "to " * 9)]
    corpora = {"main": faulty, "swapped": [pair[::-1] for pair in real], "dev": [("jedna", "jeden")] * 3}
    corpora["test"] = [real[2], ("soubor neznámý", "plik nieznany")]
    sets = {name: write_corpus(tmp_path, name, pairs) for name, pairs in corpora.items()}
    text = "source: cs\ntarget: pl\ntrain: {{main: {main}, swapped: {swapped}}}\ndev: {dev}\ntest: {{news: {test}}}"
    data = write(tmp_path / "data.yaml", [text.format(**sets), "mono: {right: main.pl, wrong: main.cs}"])
    arguments = ["data", "check", data, "--cache", tmp_path / "cache"]
    audit = json.loads(smtnmt(*arguments, "--format", "json").stdout)
    main = audit["corpora"]["main"]
    assert [main[key] for key in ("lines", "duplicates", "untranslated", "odd_ratio", "kept")] == [8, 1, 1, 1, 5]
    assert {why: tally["first_lines"] for why, tally in main["dropped"].items()} == {
        "held_out": [3],
        "empty": [6],
        "too_long": [7],
    }
    assert [name for name, corpus in audit["corpora"].items() if corpus["swapped"]] == ["swapped", "mono/wrong"]
    assert audit["corpora"]["mono/right"]["dropped"]["held_out"]["count"] == 1
    news = audit["sets"]["test/news"]
    assert (news["in_training"], news["unknown_rate"]) == (1, 3 / 5)

    log = smtnmt("run", RECIPE, "--data", data, "--cache", tmp_path / "cache", "--out", tmp_path / "out").stderr
    for finding in "swapped: the two languages seem to be swapped", "test/news: 1 of 2 lines are also in the training":
        assert finding in smtnmt(*arguments).stdout
        assert log.index(finding) < log.index("align: started")


@pytest.mark.parametrize("lost", [0, 600, None])
def test_sides_that_are_out_of_step_are_noticed(tmp_path, lost):
    generator = random.Random(0)
    sources = ["slovo " * generator.randint(2, 30) for _ in range(1000)]
    targets = [line.replace("v", "w") + "tak " * generator.randint(0, 3) for line in sources]
    if lost is not None:
        targets.append(targets.pop(lost))
    found = audit_corpus([write(tmp_path / "a", sources), write(tmp_path / "b", targets)], ("cs", "pl"))
    assert found["out_of_step"] == (None if lost is None else pytest.approx(lost, abs=200))


def test_a_new_test_set_retrains_nothing(trained, tmp_path):
    data = write_data(tmp_path)
    added = write_corpus(tmp_path, "new", [(f"{a} 1", f"{b} 1") for a, b in sentence_pairs(5, "new")])
    write(data, [*lines_of(data), f"  new: {added}"])
    log = smtnmt("run", RECIPE, "--data", data, "--cache", trained.cache, "--out", tmp_path / "out").stderr
    started = {line.split(" ", 1)[1] for line in log.splitlines() if line.endswith(": started") and "pbsmt" in line}
    assert started == {"pbsmt: translate new: started", "pbsmt: score new: started"}


def test_the_papers_data_file_says_what_is_missing():
    message = refusal("data", "check", RECIPE.parent / "data" / "wmt19-cs-pl.yaml")
    assert "wmt19/dev.cs does not exist" in message
