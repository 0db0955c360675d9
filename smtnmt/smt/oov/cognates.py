"""Finding the linked words that are spelt alike, and the spelling rules between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from smtnmt import _core
from smtnmt.smt.oov.lexicon import Lexicon
from smtnmt.text.normalise import fold

_LEAST_SIMILARITY = 0.55
_LEAST_CHANCE = 0.2
_SHORTEST = 3
_MOST_PAIRS = 50_000
_LETTER_ROUNDS = 2
_MOST_RULES = 1000

type Pair = tuple[str, str]


def mine_cognates(lexicon: Lexicon) -> list[Pair]:
    """Finds the linked words that are spelt alike, the commonest first.

    Letters are compared through the commonest changes too, so the scripts may differ.
    """
    linked = [
        (word, translation)
        for word in lexicon.counts
        for translation, chance in lexicon.translations.get(word, {}).items()
        if chance >= _LEAST_CHANCE and word != translation and min(len(word), len(translation)) >= _SHORTEST
    ]
    pairs = linked
    for _ in range(_LETTER_ROUNDS):
        table = _letter_table(pairs[:_MOST_PAIRS])
        pairs = [
            (word, translation)
            for word, translation in linked
            if max(_similarity(word, translation), _similarity(word.translate(table), translation)) >= _LEAST_SIMILARITY
        ]
    return pairs[:_MOST_PAIRS]


def _similarity(left: str, right: str) -> float:
    return _core.spelling_similarity(fold(left), fold(right))


def _letter_table(pairs: Sequence[Pair]) -> dict[int, str]:
    """For each letter, the one that stands in its place most, by Dice's coefficient, near the start of a word."""
    met = Counter(letters for word, translation in pairs for letters in zip(word[:4], translation[:4], strict=False))
    sources, targets = Counter[str](), Counter[str]()
    for (source, target), count in met.items():
        sources[source] += count
        targets[target] += count
    ranked = sorted(met, key=lambda letters: met[letters] / (sources[letters[0]] + targets[letters[1]]))
    return {ord(source): target for source, target in ranked}


def spelling_rules(pairs: Sequence[Pair]) -> list[tuple[str, str, int, float]]:
    """The changes between equal letters, commonest first, with their counts and their share of the old letters' uses.

    They are for people to read: the transliterator itself weighs longer contexts.
    """
    counts = Counter(change for pair in pairs for change in _changes(*pair))
    text = " ".join(word for word, _ in pairs)
    uses = cache(text.count)
    common = counts.most_common(_MOST_RULES)
    return [(old, new, count, min(1, count / uses(old))) for (old, new), count in common if count > 1 and old and new]


def _changes(word: str, translation: str) -> Iterator[Pair]:
    from difflib import SequenceMatcher

    blocks = [(0, 0, 0), *SequenceMatcher(None, word, translation, autojunk=False).get_matching_blocks()]
    for (left, right, size), (next_left, next_right, _) in pairwise(blocks):
        old, new = word[left + size : next_left], translation[right + size : next_right]
        yield from zip(old, new, strict=True) if len(old) == len(new) else [(old, new)]
