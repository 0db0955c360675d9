"""Marian as a `Trainer`."""

import shutil
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from smtnmt.base.errors import TrainingError
from smtnmt.base.files import read_lines
from smtnmt.corpus.parallel import FilePair
from smtnmt.nmt.backend import CONVERTED, POSITIONS, Backend
from smtnmt.nmt.ctranslate2 import CTranslate2Backend
from smtnmt.nmt.marian import conversion
from smtnmt.nmt.marian.backend import MarianBackend
from smtnmt.nmt.marian.checkpoints import MODEL
from smtnmt.nmt.marian.environment import LIBRARIES, install, require, status
from smtnmt.nmt.marian.training import train
from smtnmt.nmt.options import is_prenorm
from smtnmt.nmt.runtime import Runtime
from smtnmt.nmt.vocabulary import Vocabulary

__all__ = ["LIBRARIES", "convert", "install", "open_backend", "require", "status", "train"]

_CHECKED_PAIRS = 30


def open_backend(folders: Sequence[Path], vocabulary: Vocabulary, runtime: Runtime) -> Backend:
    """Loads the networks in these folders as one ensemble."""
    return MarianBackend([folder / MODEL for folder in folders], vocabulary, runtime)


def convert(folder: Path, vocabulary: Vocabulary, sample: FilePair, runtime: Runtime, tmp: Path) -> None:
    """Adds the network's conversion, if it scores the sample as Marian does: the converter ignores unknown options."""
    config, converted = conversion.read_config(folder / MODEL), folder / CONVERTED
    rows = zip(*(map(str.split, read_lines(side)) for side in sample), strict=True)
    sides = list(zip(*islice((row for row in rows if max(map(len, row)) < POSITIONS), _CHECKED_PAIRS), strict=True))
    if sides and conversion.convert(folder / MODEL, vocabulary, converted, tmp):
        ours = CTranslate2Backend(converted, config["right-left"], "float32", runtime).score(*sides)
        theirs = open_backend([folder], vocabulary, runtime).score(*sides)
        if all(abs(fast - slow) < 1e-3 * max(1, -slow) for fast, slow in zip(ours, theirs, strict=True)):
            return
        shutil.rmtree(converted)
    if is_prenorm(config):
        raise TrainingError(
            "Marian decodes pre-norm models wrongly, and CTranslate2 cannot run this one. In training.marian, use "
            "`transformer-preprocess: n`, `transformer-postprocess: da` and `transformer-postprocess-top: n` alone."
        )
