"""Marian as a `Trainer`."""

from collections.abc import Sequence
from pathlib import Path

from smtnmt.base.errors import TrainingError
from smtnmt.corpus.parallel import FilePair
from smtnmt.nmt.backend import CONVERTED, Backend
from smtnmt.nmt.ctranslate2 import keep_if_alike
from smtnmt.nmt.marian import conversion
from smtnmt.nmt.marian.backend import MarianBackend
from smtnmt.nmt.marian.checkpoints import MODEL
from smtnmt.nmt.marian.environment import LIBRARIES, install, require, status
from smtnmt.nmt.marian.training import train
from smtnmt.nmt.options import is_prenorm
from smtnmt.nmt.runtime import Runtime
from smtnmt.nmt.vocabulary import Vocabulary

__all__ = ["CPU_RATES", "LIBRARIES", "SHARES_A_GPU", "convert", "install", "open_backend", "require", "status", "train"]

CPU_RATES = {"transformer": 4e9, "rnn": 1e9}
SHARES_A_GPU = False  # It reserves gigabytes, however small the network.


def open_backend(folders: Sequence[Path], vocabulary: Vocabulary, runtime: Runtime) -> Backend:
    """Loads the networks in these folders as one ensemble."""
    return MarianBackend([folder / MODEL for folder in folders], vocabulary, runtime)


def convert(folder: Path, vocabulary: Vocabulary, sample: FilePair, runtime: Runtime, tmp: Path) -> None:
    """Adds the network's conversion, if it scores the sample as Marian does: the converter ignores unknown options."""
    config, converted = conversion.read_config(folder / MODEL), folder / CONVERTED
    if conversion.convert(folder / MODEL, vocabulary, converted, tmp):
        original = open_backend([folder], vocabulary, runtime)
        if keep_if_alike(converted, original, config["right-left"], sample, runtime):
            return
    if is_prenorm(config):
        raise TrainingError(
            "Marian decodes pre-norm models wrongly, and CTranslate2 cannot run this one. In training.marian, use "
            "`transformer-preprocess: n`, `transformer-postprocess: da` and `transformer-postprocess-top: n` alone."
        )
