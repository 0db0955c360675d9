"""How well a model respells the words of a list of `source TAB target TAB meaning TAB 1 if cognate` lines."""

import argparse
from pathlib import Path
from statistics import mean

from smtnmt import Cognates
from smtnmt.base.files import read_lines
from smtnmt.text.replace import Replacer, read_rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("words", type=Path)
    parser.add_argument("--rules", type=Path, help="a fixed table to compare with")
    arguments = parser.parse_args()
    learned, rows = Cognates(arguments.model), [line.split("\t") for line in read_lines(arguments.words)]
    cognates, mined = {word: other for word, other, _, label in rows if label == "1"}, set(learned.pairs())
    listed = [label == "1" for word, other, _, label in rows if (word, other) in mined]
    print(f"{len(mined):,} mined pairs; {len(listed)} are in the list, and {sum(listed)} of those are cognates there")
    unseen = {word: other for word, other in cognates.items() if (word, other) not in mined}
    for name, pairs in ("all", cognates), ("not mined", unseen):
        guesses = {"copy": [[word] for word in pairs]}
        if arguments.rules:
            guesses["table"] = [[word] for word in Replacer(read_rules(arguments.rules)).forward(list(pairs))]
        guesses |= {f"best {size}": list(map(list, learned.respell(list(pairs), size))) for size in (1, 5)}
        shares = {
            how: mean(map(list.__contains__, lists, pairs.values(), strict=True)) for how, lists in guesses.items()
        }
        print(f"{len(pairs)} cognates, {name}:", ", ".join(f"{how} {share:.0%}" for how, share in shares.items()))


if __name__ == "__main__":
    main()
