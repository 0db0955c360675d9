import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines
from smtnmt.corpus import splitting
from smtnmt.corpus.parallel import read_pairs
from smtnmt.corpus.splitting import drop_held_out, hold_out, split_dev


def sentences(count):
    return [(f"Toto je věta {i}.", f"To jest zdanie {i}.") for i in range(count)]


def test_dev_is_split_by_seed_in_order(files):
    dev = files("dev", [(str(i), str(i)) for i in range(9)])

    def split(seed):
        assert split_dev(dev, files("tune"), files("devtest"), seed) == (6, 3)
        return ["".join(read_lines(files(name)[1])) for name in ("tune", "devtest")]

    assert split(1) == ["013478", "256"]
    assert split(2) != split(1)


def test_held_out_sentences_leave_every_corpus(files):
    fragments = [(f"slovo {i}", f"słowo {i}") for i in range(100)]
    repeats = [(source.upper(), "x") for source, _ in sentences(100)]
    repeats += [("y", target.replace(" ", "\u00a0 ")) for _, target in sentences(100)]
    corpora = [files("a", fragments + sentences(100) * 2 + [("", "Puste zdanie jest tu.")]), files("b", repeats)]
    train = [files("train-a"), files("train-b")]
    sizes = hold_out(corpora, train, files("dev"), files("test"), seed=1)
    assert sizes == {"train": [261, 160], "dev": 15, "test": 5, "repeats": 60}
    held = {*read_pairs(*files("dev")), *read_pairs(*files("test"))}
    assert len(held) == 20
    assert held <= set(sentences(100)) - set(read_pairs(*train[0]))


def test_a_large_corpus_gives_sets_of_the_full_size(files, monkeypatch):
    for name, value in {"MAX_DEV": 30, "MAX_TEST": 10, "_FULL_SIZE_CORPUS": 400}.items():
        monkeypatch.setattr(splitting, name, value)

    def draw(pairs, seed):
        sizes = hold_out([files("all", pairs)], [files("train")], files("dev"), files("test"), seed)
        assert sizes == {"train": [2960], "dev": 30, "test": 10, "repeats": 0}
        return list(read_pairs(*files("test")))

    assert draw(sentences(3000), 1) == draw(sentences(3000)[::-1], 1) != draw(sentences(3000), 2)


@pytest.mark.parametrize(("dev", "test"), [(3, 1), (3, 0), (0, 1)])
def test_twenty_lines_are_enough(files, dev, test):
    wanted = files("dev") if dev else None, files("test") if test else None
    sizes = hold_out([files("all", sentences(20))], [files("train")], *wanted, seed=1)
    assert sizes == {"train": [20 - dev - test], "dev": dev, "test": test, "repeats": 0}


def test_too_few_distinct_pairs(files):
    with pytest.raises(CorpusError, match=r"all\.cs: .* there are 4\. Add more text"):
        hold_out([files("all", sentences(4) * 50)], [files("train")], files("dev"), None, seed=1)


def test_monolingual_text_loses_held_out_lines(files, tmp_path):
    drop_held_out(files("mono", sentences(3))[1], tmp_path / "out", [files("dev", sentences(2))[1]])
    assert list(read_lines(tmp_path / "out")) == ["To jest zdanie 2."]
