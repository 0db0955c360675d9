"""Small random Moses models, and their translations by brute force."""

import math
import random
from collections import Counter
from itertools import product

from command import write

SOURCE_WORDS, TARGET_WORDS = "abc", "uvwxy"
ORIENTATIONS = {"msd": (0, 1, 2, 2), "mslr": (0, 1, 2, 3), "monotonicity": (0, 1, 1, 1)}


class BackoffModel:
    def __init__(self, generator, order):
        self.order = order
        self.ngrams = {(word,): None for word in ["<unk>", "<s>", "</s>", *TARGET_WORDS]}
        for _ in range(3):
            words = ["<s>", *generator.choices(TARGET_WORDS, k=order), "</s>"]
            self.ngrams |= {
                tuple(words[i : i + n]): None for n in range(2, order + 1) for i in range(len(words) - n + 1)
            }
        for ngram in self.ngrams:
            backoff = 0 if len(ngram) == order or ngram[-1] == "</s>" else round(generator.uniform(-1, 0.2), 3)
            self.ngrams[ngram] = round(generator.uniform(-2, -0.05), 3), backoff

    def arpa(self):
        sizes = Counter(map(len, self.ngrams))
        yield from ["\\data\\", *(f"ngram {n}={size}" for n, size in sorted(sizes.items()))]
        for n in sorted(sizes):
            yield from ["", f"\\{n}-grams:"]
            for ngram, (score, backoff) in self.ngrams.items():
                if len(ngram) == n:
                    yield f"{score}\t{' '.join(ngram)}" + (f"\t{backoff}" if n < self.order else "")
        yield from ["", "\\end\\"]

    def log10(self, ngram):
        if ngram in self.ngrams:
            return self.ngrams[ngram][0]
        return self.ngrams.get(ngram[:-1], (0, 0))[1] + self.log10(ngram[1:])

    def score(self, words):
        words = ("<s>", *(word if (word,) in self.ngrams else "<unk>" for word in words), "</s>")
        return math.log(10) * sum(self.log10(words[max(0, end - self.order) : end]) for end in range(2, len(words) + 1))


class ToyModel:
    def __init__(self, seed):
        generator = self.generator = random.Random(seed)
        self.limit = generator.choice([0, 2, 3, 6, -1])
        self.kind = generator.choice(list(ORIENTATIONS))
        self.directions = generator.choice(["bidirectional", "bidirectional", "backward", "forward"])
        self.classes = max(ORIENTATIONS[self.kind]) + 1
        self.width = self.classes * (2 if self.directions == "bidirectional" else 1)
        self.languages = [BackoffModel(generator, generator.randint(2, 4)) for _ in range(generator.choice([1, 1, 2]))]
        self.table = {}
        for source in (words for n in (1, 2, 3) for words in product(SOURCE_WORDS, repeat=n)):
            for _ in range(generator.choice([0, 1, 2, 2] if len(source) == 1 else [0, 0, 1, 2])):
                target = tuple(generator.choices(TARGET_WORDS, k=generator.randint(1, 3)))
                reordering = self._probabilities(self.width) if generator.random() < 0.9 else None
                self.table.setdefault(source, {})[target] = self._probabilities(2), reordering
        sizes = {"TM": 2, "LexicalReordering0": self.width, "Distortion0": 1}
        sizes |= {f"LM{k}": 1 for k in range(len(self.languages))} | {"WordPenalty0": 1, "PhrasePenalty0": 1}
        self.weights = {name: [round(generator.uniform(-0.3, 1), 3) for _ in range(n)] for name, n in sizes.items()}
        self.weights["UnknownWordPenalty0"] = [0.05]

    def _probabilities(self, count):
        return [round(self.generator.uniform(0.02, 1), 3) for _ in range(count)]

    def write(self, folder):
        entries = [
            (f"{' '.join(s)} ||| {' '.join(t)} |||", *e) for s, row in self.table.items() for t, e in row.items()
        ]
        write(folder / "phrases", (f"{pair} {' '.join(map(str, scores))}" for pair, scores, _ in entries))
        write(folder / "reordering", (f"{pair} {' '.join(map(str, row))}" for pair, _, row in entries[::-1] if row))
        features = [
            "PhraseDictionaryMemory name=TM num-features=2 path=phrases",
            f"LexicalReordering num-features={self.width} type={self.kind}-{self.directions}-fe path=reordering",
            *("Distortion", "WordPenalty", "PhrasePenalty", "UnknownWordPenalty"),
        ]
        for k, language in enumerate(self.languages):
            features.append(f"KENLM name=LM{k} path={write(folder / f'{k}.arpa', language.arpa()).name}")
        weights = (f"{name}= {' '.join(map(str, values))}" for name, values in self.weights.items())
        return write(
            folder / "moses.ini", ["[distortion-limit]", self.limit, "[feature]", *features, "[weight]", *weights]
        )

    def derivations(self, words, covered=frozenset(), previous_end=0):
        """Every sequence of (begin, end, target, entry) that the distortion limit allows."""
        if len(covered) == len(words):
            yield ()
            return
        gap = min(set(range(len(words))) - covered)
        for begin, end in product(range(len(words)), range(len(words) + 1)):
            too_far = self.limit >= 0 and max(abs(begin - previous_end), (end - gap) * (begin != gap)) > self.limit
            if begin >= end or covered & set(range(begin, end)) or too_far:
                continue
            source = tuple(words[begin:end])
            for target, entry in self.table.get(source, {source: None} if len(source) == 1 else {}).items():
                for rest in self.derivations(words, covered | set(range(begin, end)), end):
                    yield (begin, end, target, entry), *rest

    def features(self, derivation):
        table, reordering, distance = [0, 0], [0] * self.width, 0
        last_begin, last_end, last_row = 0, 0, None
        for begin, end, _, entry in derivation:
            scores, row = entry or ([1, 1], None)
            table = [total + math.log(score) for total, score in zip(table, scores, strict=True)]
            step = 0 if begin == last_end else 1 if end == last_begin else 2 if begin < last_begin else 3
            column = ORIENTATIONS[self.kind][step]
            if row and self.directions != "forward":
                reordering[column] += math.log(row[column])
            if last_row and self.directions != "backward":
                reordering[column - self.classes] += math.log(last_row[column - self.classes])
            distance += abs(begin - last_end)
            last_begin, last_end, last_row = begin, end, row
        words = [word for _, _, target, _ in derivation for word in target]
        unknown = sum(entry is None for *_, entry in derivation)
        languages = [language.score(words) for language in self.languages]
        return " ".join(words), [
            *table,
            *reordering,
            -distance,
            *languages,
            -len(words),
            len(derivation),
            -100 * unknown,
        ]

    def score(self, features):
        weights = [weight for values in self.weights.values() for weight in values]
        return sum(weight * value for weight, value in zip(weights, features, strict=True))
