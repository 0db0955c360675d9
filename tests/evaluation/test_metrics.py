import random
import re

import pytest
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

from smtnmt import evaluate
from smtnmt.evaluation.comparison import Comparison
from smtnmt.evaluation.metric_names import TITLES
from smtnmt.evaluation.metrics import metric

PEERS = {"bleu": BLEU, "chrf": CHRF, "chrf++": lambda: CHRF(word_order=2), "ter": TER}
WORDS = re.split(" ", "a a a kot kot Kot pies żółw 😀 1,5 2-3 3. .5 , . ... (x) „a” a.b &amp; <skipped> x- - \n")
WORDS += ["", "\t", "v\u00a0Praze", "c\u030caj", "a\u2028b", "\0", "北京", "好。"]


def texts(generator, count, lines, longest=9):
    return [
        [" ".join(generator.choices(WORDS, k=generator.randint(0, longest))) for _ in range(lines)]
        for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(40))
def test_scores_and_signatures_are_sacrebleus(seed):
    """Our metrics call private methods of sacreBLEU. This holds them to its public ones."""
    generator, language = random.Random(seed), ["pl", "zh"][seed % 2]
    lines = generator.choice([1, 2, 30])
    outputs, (first, *others) = texts(generator, 2, lines), texts(generator, generator.randint(1, 3), lines)
    references = [first, *([line if generator.random() < 0.8 else None for line in text] for text in others)]
    scores = Comparison(dict(enumerate(outputs)), references, threads=2, language=language).scores(list(TITLES))
    for name, peer in ({name: make() for name, make in PEERS.items()} | {"bleu": BLEU(trg_lang=language)}).items():
        for system, output in enumerate(outputs):
            assert scores[system][name] == peer.corpus_score(output, references).score
            assert scores[system]["signatures"][name] == str(peer.get_signature())


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("name", TITLES)
def test_any_sample_of_sentences_is_scored_as_by_sacrebleu(name, seed):
    """As the bootstrap and the report score them: from sums of statistics, also of single sentences."""
    generator = random.Random(seed)
    output, *references = texts(generator, generator.randint(2, 4), 12)
    [statistics] = Comparison({"mine": output}, references).statistics(name)
    for size in 1, 1, 3, 20:
        sample = generator.choices(range(12), k=size)
        lines, *wanted = ([text[at] for at in sample] for text in (output, *references))
        [score] = metric(name).scores(statistics[sample].sum(axis=0, keepdims=True))
        assert score == pytest.approx(PEERS[name]().corpus_score(lines, wanted).score, abs=1e-9)


def test_each_sentences_chrf_is_sacrebleus():
    output, *references = texts(random.Random(3), 3, 30)
    [statistics] = Comparison({"mine": output}, references).statistics("chrf")
    expected = [CHRF().sentence_score(line, wanted).score for line, *wanted in zip(output, *references, strict=True)]
    assert metric("chrf").scores(statistics) == expected


@pytest.mark.parametrize("test", ["bs", "ar"])
def test_intervals_and_p_values_are_sacrebleus(test, monkeypatch):
    monkeypatch.setattr("smtnmt.evaluation.significance._WEIGHTS_AT_ONCE", 10_000)
    generator = random.Random(1)
    [reference] = texts(generator, 1, 101, 20)
    outputs = {
        f"loses {share}": [" ".join(w for w in line.split(" ") if generator.random() > share) for line in reference]
        for share in (0.3, 0.31, 0.33, 0.5)
    }
    metrics = {"bleu": BLEU(), "chrf": CHRF()}
    signatures, theirs = PairedTest(list(outputs.items()), metrics, [reference], test)()
    ours = evaluate(outputs, reference, paired=test, quiet=True)["systems"]
    for name, title in ("bleu", "BLEU"), ("chrf", "chrF2"):
        for system, peer in zip(outputs, theirs[title], strict=True):
            entry = ours[system]["scores"]["test"]
            assert entry.get("p_values", {}).get(name) == peer.p_value
            if test == "bs":  # sacreBLEU resamples in single precision.
                interval = entry["intervals"][name]
                assert (interval["mean"], (interval["high"] - interval["low"]) / 2) == pytest.approx(
                    (peer.mean, peer.ci), abs=1e-4
                )
                assert entry["signatures"][name] == str(signatures[title])


@pytest.mark.parametrize("test", ["bs", "ar"])
def test_one_sentence_or_none_makes_no_significant_difference(test):
    reference, output = texts(random.Random(2), 2, 50)
    systems = {"first": output, "same": output, "almost": [reference[0] + " kot", *output[1:]]}
    results = evaluate(systems, reference, paired=test, quiet=True)["systems"]
    assert results["same"]["scores"]["test"]["p_values"] == {"bleu": 1, "chrf": 1}
    assert min(results["almost"]["scores"]["test"]["p_values"].values()) > 0.05
