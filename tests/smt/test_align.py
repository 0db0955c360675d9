import math
import random
from collections import defaultdict

import pytest
from command import lines_of, write

from smtnmt.base.errors import CorpusError, ModelError
from smtnmt.base.machine import Resources
from smtnmt.smt.align.aligner import align
from smtnmt.smt.align.fast_align_model import load_direction
from smtnmt.smt.options import AlignOptions, Heuristic


def links_of(*arguments, **options):
    return [parse(line) for line in b"".join(align(*arguments, **options)).decode().split("\n")[:-1]]


def parse(line):
    return {tuple(map(int, link.split("-"))) for link in line.split()}


def random_corpus(folder, seed, size=40):
    generator = random.Random(seed)
    sources = [[f"s{generator.randrange(12)}" for _ in range(generator.randint(1, 8))] for _ in range(size)]
    targets = [[word.upper() for word in words if generator.random() < 0.85] + ["."] for words in sources]
    for words in targets:
        words.insert(generator.randrange(len(words)), words.pop(generator.randrange(len(words))))
    files = write(folder / "source", map(" ".join, sources)), write(folder / "target", map(" ".join, targets))
    return files, list(zip(sources, targets, strict=True))


def digamma(x):
    return (math.lgamma(x * 1.00001) - math.lgamma(x * 0.99999)) / (x * 0.00002)


def slow_model(pairs, options):
    """The equations of Dyer et al. 2013, cell by cell."""
    table, tension = defaultdict(lambda: 1.0), options.tension
    tokens = sum(len(target) for _, target in pairs)

    def prior(j, m, n):
        weights = [math.exp(-tension * abs((i + 1) / n - (j + 1) / m)) for i in range(n)]
        return [weight / sum(weights) for weight in weights]

    def posterior(source, target, j):
        joint = [(1 - options.null_probability) * p for p in prior(j, len(target), len(source))]
        joint = [p * table[word, target[j]] for p, word in zip(joint, source, strict=True)]
        joint.append(options.null_probability * table[None, target[j]])
        return [p / sum(joint) for p in joint]

    def distance(probabilities, place, n):
        return sum(probabilities[i] * abs((i + 1) / n - place) for i in range(n)) / tokens

    cells = [(source, target, j) for source, target in pairs for j in range(len(target))]
    for iteration in range(options.iterations):
        counts, totals, seen = defaultdict(lambda: options.alpha), defaultdict(float), 0
        for source, target, j in cells:
            probabilities = posterior(source, target, j)
            seen += distance(probabilities, j / len(target), len(source))
            for word, probability in zip([*source, None], probabilities, strict=True):
                counts[word, target[j]] += probability
        for (word, _), count in counts.items():
            totals[word] += count
        table = {pair: math.exp(digamma(count) - digamma(totals[pair[0]])) for pair, count in counts.items()}
        for _ in range(8 if iteration else 0):
            expected = sum(distance(prior(j, len(t), len(s)), (j + 1) / len(t), len(s)) for s, t, j in cells)
            tension = min(max(tension + 20 * (expected - seen), 0.1), 14)
    return tension, [[posterior(source, target, j) for j in range(len(target))] for source, target in pairs]


@pytest.mark.parametrize("seed", range(8))
def test_training_follows_the_equations(tmp_path, resources, seed):
    files, pairs = random_corpus(tmp_path, seed)
    links = links_of(*files, AlignOptions(), resources, directions="forward", save=tmp_path / "model")
    tension, posteriors = slow_model(pairs, AlignOptions())
    assert load_direction(tmp_path / "model", "forward").tension == pytest.approx(tension, abs=0.003)
    for found, sentence in zip(links, posteriors, strict=True):
        sources = {j: i for i, j in found}
        for j, probabilities in enumerate(sentence):
            assert probabilities[sources.get(j, -1)] == pytest.approx(max(probabilities), rel=1e-3)


def slow_symmetrize(forward, reverse, heuristic):
    if heuristic in ("union", "intersection"):
        return forward | reverse if heuristic == "union" else forward & reverse
    links = forward & reverse

    def unlinked(i, j):
        return all(i != a for a, _ in links) + all(j != b for _, b in links)

    def touches(i, j):
        return any(
            abs(i - a) + abs(j - b) == 1 or (heuristic != "grow" and abs(i - a) == abs(j - b) == 1) for a, b in links
        )

    before = None
    while before != links:
        before = set(links)
        for link in sorted(forward | reverse):
            if unlinked(*link) and touches(*link):
                links.add(link)
    for link in [*sorted(forward), *sorted(reverse)] if "final" in heuristic else []:
        if unlinked(*link) >= (2 if heuristic.endswith("and") else 1):
            links.add(link)
    return links


@pytest.mark.parametrize("heuristic", Heuristic.__args__)
def test_heuristics_follow_their_definitions(tmp_path, resources, heuristic):
    files, _ = random_corpus(tmp_path, heuristic, size=300)
    options = AlignOptions(heuristic=heuristic, iterations=1)
    forward, reverse, both = (
        links_of(*files, options, resources, directions=d) for d in ("forward", "reverse", "both")
    )
    assert both == [slow_symmetrize(*pair, heuristic) for pair in zip(forward, reverse, strict=True)]


def test_links_do_not_depend_on_threads_or_memory(tmp_path):
    files, _ = random_corpus(tmp_path, 1, size=2000)
    results = [links_of(*files, AlignOptions(), Resources(*limits, tmp_path)) for limits in [(1, 1 << 30), (5, 1000)]]
    assert results[0] == results[1]


def test_a_saved_model_aligns_new_text(tmp_path, resources):
    files, _ = random_corpus(tmp_path, 1, size=500)
    model = tmp_path / "model"
    trained = links_of(*files, AlignOptions(), resources, save=model)
    assert links_of(*files, AlignOptions(), resources, model=model) == trained
    new = write(tmp_path / "a", ["s3 s7 new", "", "s1"]), write(tmp_path / "b", ["S7 S3 NEW", "S1", ""])
    assert links_of(*new, AlignOptions(), resources, model=model) == [{(0, 1), (1, 0), (2, 2)}, set(), set()]
    model.write_bytes(model.read_bytes()[:-30])
    with pytest.raises(ModelError, match="damaged"):
        links_of(*new, AlignOptions(), resources, model=model)


def test_only_spaces_and_tabs_part_words(tmp_path, resources):
    source, target = write(tmp_path / "a", ["v\u00a0Praze\tje \ufeff tak"]), write(tmp_path / "b", ["a b c d"])
    assert links_of(source, target, AlignOptions(), resources) == [{(0, 0), (1, 1), (2, 2), (3, 3)}]


def test_an_enormous_line_is_refused(tmp_path, resources):
    files = write(tmp_path / "a", ["a", "a " * 10_001]), write(tmp_path / "b", ["b", "b"])
    with pytest.raises(CorpusError, match="line 2: 10,001 words"):
        links_of(*files, AlignOptions(), resources)


@pytest.mark.parametrize("direction", ["forward", "reverse", "both"])
def test_links_agree_with_fast_align(shared, resources, direction):
    folder = shared / "data" / "moses"
    ours = links_of(folder / "train.cs.gz", folder / "train.pl.gz", AlignOptions(), resources, directions=direction)
    theirs = list(map(parse, lines_of(folder / f"{direction}.links.gz")))
    common = sum(len(a & b) for a, b in zip(ours, theirs, strict=True))
    assert 2 * common / sum(map(len, ours + theirs)) >= 0.99
