import pytest

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines
from smtnmt.corpus.parallel import count_lines, read_pairs
from smtnmt.corpus.splitting import hold_out, split_dev


def sentences(count):
    return [(f"Toto je věta {i}.", f"To jest zdanie {i}.") for i in range(count)]


def test_dev_is_split_by_seed_in_order(files):
    dev = files("dev", [(str(i), str(i)) for i in range(9)])

    def split(seed):
        assert split_dev(dev, files("tune"), files("devtest"), seed) == (6, 3)
        return ["".join(read_lines(files(name)[1])) for name in ("tune", "devtest")]

    assert split(1) == ["013478", "256"]
    assert split(2) != split(1)


def test_held_out_pairs_are_distinct_full_sentences(files):
    fragments = [(f"slovo {i}", f"słowo {i}") for i in range(100)]
    corpora = [files("a", fragments + sentences(100) + [("", "Puste zdanie jest tu.")]), files("b", sentences(100))]
    hold_out(corpora, files("dev"), files("test"), seed=1)
    dev, test = (list(read_pairs(*files(name))) for name in ("dev", "test"))
    assert (len(dev), len(test), len({*dev, *test})) == (15, 5, 20)
    assert {*dev, *test} <= set(sentences(100))


def test_a_large_corpus_gives_sets_of_the_full_size(files):
    def draw(pairs, seed):
        hold_out([files("all", pairs)], files("dev"), files("test"), seed, 30, 10)
        assert [count_lines(files(name)[0]) for name in ("dev", "test")] == [30, 10]
        return list(read_pairs(*files("test")))

    assert draw(sentences(3000), 1) == draw(sentences(3000)[::-1], 1) != draw(sentences(3000), 2)


@pytest.mark.parametrize("sizes", [{"dev": 3, "test": 1}, {"dev": 3}, {"test": 1}])
def test_twenty_lines_are_enough(files, sizes):
    hold_out(
        [files("all", sentences(20))],
        *(files(name) if name in sizes else None for name in ("dev", "test")),
        1,
    )
    assert {name: count_lines(files(name)[0]) for name in sizes} == sizes


def test_too_few_distinct_pairs(files):
    with pytest.raises(CorpusError, match=r"there are 4\. Add more text"):
        hold_out([files("all", sentences(4) * 50)], files("dev"), None, seed=1)


def test_a_drawn_set_shares_no_sentence_with_a_given_one(files):
    given = sentences(100)[::2]
    hold_out([files("all", sentences(100))], None, files("test"), 1, given=[files("dev", given)])
    assert not set(read_pairs(*files("test"))) & set(given) and count_lines(files("test")[0])


def test_a_small_corpus_keeps_its_sentences_even_where_a_large_one_repeats_them(files):
    fixes, fragments = sentences(20), [(f"slovo {i}", f"słowo {i}") for i in range(500)]
    hold_out([files("a", fragments + fixes[:10]), files("fixes", fixes)], files("dev"), files("test"), seed=1)
    held = {*read_pairs(*files("dev")), *read_pairs(*files("test"))}
    assert len(held) > 45 and held <= set(fragments)


def test_no_corpus_gives_more_than_a_fifth(files):
    fragments = [(f"slovo {i}", f"słowo {i}") for i in range(700)]
    hold_out([files("a", fragments), files("b", sentences(300))], files("dev"), files("test"), seed=1)
    held = {*read_pairs(*files("dev")), *read_pairs(*files("test"))}
    assert (len(held), len(held - set(fragments))) == (100, 60)
