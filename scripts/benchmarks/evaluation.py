"""Times `smtnmt eval` beside sacreBLEU's own command, on ten outputs made by corrupting a reference."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from smtnmt.base.files import read_lines, write_lines


def corrupted(lines: list[str], seed: int) -> list[str]:
    generator, words = random.Random(seed), " ".join(lines).split()
    return [
        " ".join(w if generator.random() > 0.4 else generator.choice(words) for w in line.split()) for line in lines
    ]


def best_seconds(*arguments: object) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", *map(str, arguments)], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--cases", nargs="+", default=["bleu:bs", "bleu,chrf:bs"], metavar="METRICS:TEST")
    arguments = parser.parse_args()
    lines = list(read_lines(arguments.reference))
    with tempfile.TemporaryDirectory() as folder:
        reference, *outputs = (Path(folder, f"{number}.txt") for number in range(11))
        write_lines(reference, lines)
        for seed, output in enumerate(outputs):
            write_lines(output, corrupted(lines, seed))
        for metrics, test in (case.split(":") for case in arguments.cases):
            paired = f"--paired-{test}"
            ours = best_seconds("smtnmt", "eval", "--ref", reference, *outputs, "--metrics", metrics, paired)
            peer = ["sacrebleu", reference, "-i", *outputs, "-m", *metrics.split(","), paired, "-f", "text"]
            theirs = best_seconds(*peer)
            print(
                f"{len(lines):,} lines, {metrics} {paired}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x"
            )


if __name__ == "__main__":
    main()
