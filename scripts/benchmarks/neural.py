"""Times CTranslate2 beside Marian's own decoder, on the first network of a transformer's model folder."""

import argparse
import time
from pathlib import Path

from smtnmt.base.files import read_lines
from smtnmt.base.machine import available_cores
from smtnmt.evaluation.comparison import Comparison
from smtnmt.model import manifest
from smtnmt.nmt.backend import CONVERTED
from smtnmt.nmt.ctranslate2 import CTranslate2Backend
from smtnmt.nmt.marian.backend import MarianBackend
from smtnmt.nmt.marian.checkpoints import MODEL
from smtnmt.nmt.runtime import Runtime
from smtnmt.nmt.vocabulary import Vocabulary
from smtnmt.text.pipeline import Pipeline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "model", "source", "reference":
        parser.add_argument(name, type=Path)
    parser.add_argument("--patience", type=float, default=1, help="neural.beam_patience, which Marian does not have")
    parser.add_argument("--length-power", type=float, default=1)
    arguments = parser.parse_args()
    folder, runtime = arguments.model, Runtime(available_cores())
    options, network = manifest.read_manifest(folder).recipe.neural, folder / manifest.network(1, False)
    vocabulary = Vocabulary.load(folder / manifest.VOCABULARY)
    forward, backward = (Pipeline.load(folder / side) for side in manifest.PIPELINES)
    lines, references = list(read_lines(arguments.source)), list(read_lines(arguments.reference))
    encoded = list(map(vocabulary.encode, forward.forward(lines)))
    sources = [each.names for each in encoded]
    engines = {"Marian": MarianBackend([network / MODEL], vocabulary, runtime)}
    engines |= {
        precision: CTranslate2Backend(network / CONVERTED, False, precision, runtime, arguments.patience)
        for precision in ("float32", "int8")
    }
    peer = None
    for name, engine in engines.items():
        engine.search(sources[:1], options.beam, arguments.length_power)  # Loading is not timed.
        start = time.perf_counter()
        best = [found[0] for found in engine.search(sources, options.beam, arguments.length_power)]
        seconds = time.perf_counter() - start
        texts = [" ".join(vocabulary.decode(names, source)) for (names, _), source in zip(best, encoded, strict=True)]
        bleu = Comparison({"": backward.backward(texts, lines)}, [references]).scores()[""]["bleu"]
        peer = peer or (seconds, best)
        gaps = [abs(ours[1] - theirs[1]) for ours, theirs in zip(best, peer[1], strict=True) if ours[0] == theirs[0]]
        print(
            f"{name:8} {seconds:6.2f} s, {peer[0] / seconds:4.1f}x, BLEU {bleu:.2f}; "
            f"{len(gaps):,} of {len(best):,} translations are Marian's, with scores within {max(gaps):.5f}"
        )


if __name__ == "__main__":
    main()
