"""How many training sentences a model gives back as taught, and what the translation memory of a large corpus costs.

Each corpus is `SOURCE,TARGET`. The large one is made of theirs: each of its pairs joins two random pairs.
"""

import argparse
import random
import resource
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from smtnmt import load
from smtnmt.corpus.parallel import Pair, read_pairs
from smtnmt.model.memory_file import TrainingMemory, memory_key, write_memory


def report_taught(model: Path, pairs: list[Pair], size: int, threads: int | None) -> None:
    taught = defaultdict[str, Counter[str]](Counter)
    for source, target in pairs:
        taught[source][target] += 1
    sources = random.Random(1).sample(list(taught), min(size, len(taught)))
    for memory in True, False:
        found = zip(sources, load(model, threads, memory=memory).translate(sources), strict=True)
        right = sum(taught[source][text] == max(taught[source].values()) for source, text in found)
        print(f"memory {'on' if memory else 'off'}: {right:,} of {len(sources):,} get a commonest translation")


def report_cost(pairs: list[Pair], size: int) -> None:
    def read() -> Iterator[Pair]:
        generator = random.Random(1)
        for _ in range(size):
            first, second = generator.choices(pairs, k=2)
            yield f"{first[0]} {second[0]}", f"{first[1]} {second[1]}"

    with tempfile.TemporaryDirectory() as folder:
        start, path = time.process_time(), Path(folder, "memory")
        write_memory(read, [], path)
        seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"{size:,} pairs: {path.stat().st_size >> 20} MiB, written in {seconds:.0f} CPU s and {peak} MiB")
        start, memory = time.process_time(), TrainingMemory(path)
        print(f"opened in {1000 * (time.process_time() - start):.1f} ms")
        keys, start = [memory_key(pair[0]) for pair, _ in zip(read(), range(10_000), strict=False)], time.process_time()
        assert all(map(memory.get, keys))
        print(f"{len(keys) / (time.process_time() - start):,.0f} matches a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--model", type=Path, help="one that was trained on the corpora")
    parser.add_argument("--sample", type=int, default=2000, help="sentences for it to translate")
    parser.add_argument("--pairs", type=int, help="the size of the large corpus")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    pairs = [pair for corpus in arguments.corpora for pair in read_pairs(*map(Path, corpus.split(",")))]
    if arguments.pairs:
        report_cost(pairs, arguments.pairs)
    if arguments.model:
        report_taught(arguments.model, pairs, arguments.sample, arguments.threads)


if __name__ == "__main__":
    main()
