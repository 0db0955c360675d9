"""Beam search against forced scoring, and against trying every translation."""

from itertools import product

import pytest
from tiny_networks import DEVICES, TYPES, random_network, random_pairs

from smtnmt.nmt.pytorch.corpus import UNKNOWN, Corpus
from smtnmt.nmt.pytorch.search import beam_search, score


def mean_scores(networks, pairs):
    columns = [score(network, Corpus.of(pairs, False), 100) for network in networks]
    return [sum(scores) / len(scores) for scores in zip(*columns, strict=True)]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("kind", TYPES)
def test_a_score_depends_neither_on_the_rest_of_the_batch_nor_on_the_device(kind, device):
    network, pairs = random_network(kind, 0), random_pairs(30, 0) + random_pairs(3, 1, longest=70)
    alone = [mean_scores([network], [pair])[0] for pair in pairs]
    assert mean_scores([network.to(device)], pairs) == pytest.approx(alone, rel=1e-3)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize("kind", TYPES)
def test_beam_search_agrees_with_forced_scoring(kind, members, device):
    networks = [random_network(kind, seed).to(device) for seed in range(members)]
    sources = [source for source, _, _ in random_pairs(15, members)]
    limits = [len(source) + 3 for source in sources]
    lists = beam_search(networks, sources, limits, 4, 1)
    pairs = [(source, ids, []) for source, found in zip(sources, lists, strict=True) for ids, _ in found]
    assert [total for found in lists for _, total in found] == pytest.approx(mean_scores(networks, pairs), rel=1e-3)
    for found, limit in zip(lists, limits, strict=True):
        assert len({tuple(ids) for ids, _ in found if len(ids) <= limit and UNKNOWN not in ids}) == 4


@pytest.mark.parametrize("power", [0, 1])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", TYPES)
def test_a_beam_that_holds_everything_ranks_all_translations(kind, seed, power):
    network, source = random_network(kind, seed, vocabulary=5), [2, 4, 3]
    targets = [list(ids) for length in range(4) for ids in product(range(2, 5), repeat=length)]
    scores = mean_scores([network], [(source, target, []) for target in targets])
    ranked = sorted(zip(targets, scores, strict=True), key=lambda each: -each[1] / (len(each[0]) + 1) ** power)
    [found] = beam_search([network], [source], [3], 100, power)
    assert [ids for ids, _ in found] == [ids for ids, _ in ranked]
