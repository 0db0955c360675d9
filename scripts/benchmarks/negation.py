"""How often a model loses or adds a negation, judged by the reference and by fixed patterns that the model never sees.

Each corpus is `NAME=SOURCE,REFERENCE`. Corpora of one name are pooled. The model's translation memory is off.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

from smtnmt import load
from smtnmt.corpus.parallel import Pair, read_pairs

# Any negative word, less the commonest words that only begin like one.
NEGATIVE = {
    "cs": r"ne(?!bo\b|bo[ťl]|ž\b|j(?!s[eimot]|d[eo]|ed|en\b)|ch[aáť]|děl[eiíou]\b|mocn|přát|přít|w|t\b|tto)\w*"
    r"|nikoliv?",
    "pl": r"nie(?!j\b|go\b|mu\b|ch\b|któr|kied|biesk|bo\b|m[ci][eyz]|dziel|co\b|mal\b|stety|gdyś)\w*",
    "hsb": r"nje\w+|nic",
    "dsb": r"nje\w+|nic",
    "es": r"no",
    "pt": r"não",
}
# A sentence is only free of negation if no word even begins like one.
BEGINNING = {"cs": r"n[ei]\w*", "pl": r"nie\w*"}
# A sentence only counts as negated by these, where a language has a particle that is never anything else.
PARTICLE = {"pl": "nie"}


def count(pattern: str, text: str) -> int:
    return len(re.findall(rf"\b(?:{pattern})\b", text, re.IGNORECASE))


def fewest(patterns: list[str], pair: Pair) -> int:
    return min(map(count, patterns, pair, strict=True))


def sample(pairs: list[Pair], size: int) -> list[Pair]:
    return random.Random(1).sample(pairs, min(size, len(pairs)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--most", type=int, default=1000, help="sentences of each kind to take from a corpus")
    parser.add_argument("--show", action="store_true", help="print each faulty translation")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    model, corpora = load(arguments.model, arguments.threads, memory=False), defaultdict[str, list[Pair]](list)
    for corpus in arguments.corpora:
        name, _, files = corpus.partition("=")
        corpora[name] += read_pairs(*map(Path, files.split(",")))
    languages = model.manifest.source, model.manifest.target
    strict = [PARTICLE.get(language, NEGATIVE[language]) for language in languages]
    widest = [BEGINNING.get(language, NEGATIVE[language]) for language in languages]
    for name, pairs in corpora.items():
        negated = sample([pair for pair in pairs if fewest(strict, pair)], arguments.most)
        plain = sample([pair for pair in pairs if not any(map(count, widest, pair, strict=True))], arguments.most)
        outputs = model.translate([source for source, _ in negated + plain])
        found = {
            pair: count(NEGATIVE[languages[1]], output) for pair, output in zip(negated + plain, outputs, strict=True)
        }
        faults = {
            "lost": (negated, [pair for pair in negated if not found[pair]]),
            "fewer": (negated, [pair for pair in negated if 0 < found[pair] < fewest(strict, pair)]),
            "added": (plain, [pair for pair in plain if found[pair]]),
        }
        for kind, (tried, faulty) in faults.items():
            print(f"{name}: {kind} in {len(faulty)} of {len(tried):,} ({len(faulty) / max(1, len(tried)):.1%})")
            for pair in faulty if arguments.show else ():
                print(f"    {pair[0]}\n  > {outputs[(negated + plain).index(pair)]}")


if __name__ == "__main__":
    main()
