"""Choosing among the translations of any n-best list, by any scorers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from smtnmt.model.options import FIRST_PASS, WORDS, SystemOptions
from smtnmt.model.translator import Scorer
from smtnmt.text.hypothesis import Hypothesis

type Lists = Sequence[Sequence[Hypothesis]]


def starting_weights(options: SystemOptions) -> dict[str, float]:
    """The weights of reranking before any tuning. Empty for a system that is not reranked."""
    if not options.scorers:
        return {}
    equal = dict.fromkeys([FIRST_PASS, *options.scorers], 1 / (1 + len(options.scorers))) | {WORDS: 0.0}
    return equal | options.rerank.weights if isinstance(options.rerank.weights, dict) else equal


def add_scores(sources: Sequence[str], lists: Lists, scorers: Mapping[str, Scorer]) -> list[list[Hypothesis]]:
    """Adds to each hypothesis a feature for each scorer, one for its score so far, and one for its length."""
    pairs = [(source, each.text) for source, found in zip(sources, lists, strict=True) for each in found]
    columns = {name: iter(scorer(*zip(*pairs, strict=True)) if pairs else []) for name, scorer in scorers.items()}

    def scored(each: Hypothesis) -> Hypothesis:
        added = {FIRST_PASS: each.score, WORDS: len(each.text.split())} | {name: next(c) for name, c in columns.items()}
        return replace(each, features={**each.features, **{name: (float(value),) for name, value in added.items()}})

    return [list(map(scored, found)) for found in lists]


def rerank(lists: Lists, weights: Mapping[str, float]) -> list[list[Hypothesis]]:
    """Sorts lists that have been through `add_scores` by their weighted features. Ties keep their order."""

    def weighed(each: Hypothesis) -> Hypothesis:
        return replace(each, score=sum(weight * each.features[name][0] for name, weight in weights.items()))

    return [sorted(map(weighed, found), key=lambda each: -each.score) for found in lists]
