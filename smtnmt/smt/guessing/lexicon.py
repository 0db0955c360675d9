"""The words that a corpus links one to one, in lower case."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.machine import Resources
from smtnmt.text.replace import is_plain_word

LONGEST_WORD = 30
_MOST_WORDS, _MOST_TRANSLATIONS = 200_000, 4
_LEAST_SHARE = 0.1
_SENTENCES_AT_ONCE = 200_000


def is_ordinary(word: str) -> bool:
    """Neither a number, a code, an acronym nor a word of mixed case."""
    return len(word) <= LONGEST_WORD and word[1:] == word[1:].lower() and is_plain_word(word)


@dataclass(frozen=True)
class Lexicon:
    counts: dict[str, int]  # Of the commonest source words.
    translations: dict[str, dict[str, float]]  # Their likeliest ones, with their probabilities.

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(vars(self), ensure_ascii=False), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        return cls(**json.loads(path.read_bytes()))


def learn_lexicon(source: Path, target: Path, links: Path, resources: Resources) -> Lexicon:
    import numpy as np

    from smtnmt.smt.arrays import Scratch
    from smtnmt.smt.bitext import encode_pair, read_links

    scratch = Scratch(resources, resources.memory // 2)
    texts = encode_pair(source, target, scratch, resources.threads, "utf-8")
    rows = read_links(links, *texts, scratch)
    lengths, pairs = rows.lengths, Counter[int]()
    for first in range(0, len(rows), _SENTENCES_AT_ONCE):
        last = min(first + _SENTENCES_AT_ONCE, len(rows))
        packed = rows.values[rows.span(first, last)]
        places = [
            np.repeat(text.sentences.starts[first:last], lengths[first:last]) + positions
            for text, positions in zip(texts, (packed >> 16, packed & 0xFFFF), strict=True)
        ]
        alone = np.ones(len(packed), bool)
        for side in places:
            _, inverse, repeats = np.unique(side, return_inverse=True, return_counts=True)
            alone &= repeats[inverse] == 1
        left, right = (text.sentences.values[side[alone]] for text, side in zip(texts, places, strict=True))
        keys, repeats = np.unique(left.astype(np.int64) << 32 | right, return_counts=True)
        pairs.update(dict(zip(keys.tolist(), repeats.tolist(), strict=True)))

    sources, targets = ([word.lower() if is_ordinary(word) else "" for word in text.word_list()] for text in texts)
    counts = Counter[str]()
    for word, count in zip(sources, np.bincount(texts[0].sentences.values).tolist(), strict=False):
        counts[word] += count * bool(word)
    kept = dict((+counts).most_common(_MOST_WORDS))
    linked: dict[str, Counter[str]] = defaultdict(Counter)
    for key, count in sorted(pairs.items()):
        if sources[key >> 32] in kept and (translation := targets[key & 0xFFFFFFFF]):
            linked[sources[key >> 32]][translation] += count
    translations = {
        word: {
            translation: round(count / (kept[word] + 0.5), 3)
            for translation, count in found.most_common(_MOST_TRANSLATIONS)
            if count >= _LEAST_SHARE * kept[word]
        }
        for word, found in linked.items()
    }
    return Lexicon(kept, {word: found for word, found in translations.items() if found})
