"""Marian's files, and converting its network to CTranslate2's folder."""

import json
import shutil
from pathlib import Path
from typing import Any

import yaml

from smtnmt.base.errors import ModelError
from smtnmt.nmt.backend import POSITIONS
from smtnmt.nmt.vocabulary import Vocabulary

_MARIANS_EPSILON = 1e-6  # CTranslate2 would take its own default.
_CONFIG = "special:model.yml"


def write_vocabulary(vocabulary: Vocabulary, path: Path) -> Path:
    """Writes a vocabulary as Marian reads it, and returns `path`."""
    path.write_text("".join(f"{name}: {number}\n" for number, name in enumerate(vocabulary.names())))
    return path


def read_config(model: Path) -> dict[str, Any]:
    """The options with which a network was trained."""
    import numpy as np  # Planning a run imports this module, and needs no NumPy.

    with np.load(model) as arrays:
        text = arrays[_CONFIG].tobytes().rstrip(b"\0")
    if b"|" in text:  # Marian runs a file name that ends so as a command.
        raise ModelError(f"{model} holds a command among its settings, so smtnmt did not train it. Train it again.")
    return dict(yaml.safe_load(text))


def _marians_positions(width: int) -> Any:
    """Marian's table of position encodings. CTranslate2 would silently use one with other frequencies."""
    import numpy as np

    frequencies = np.exp(np.arange(width // 2) * -np.log(10_000) / (width / 2 - 1))
    angles = np.arange(POSITIONS)[:, None] * frequencies
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


def convert(model: Path, vocabulary: Vocabulary, out: Path, tmp: Path) -> bool:
    """Writes the CTranslate2 folder `out`. Returns False for an architecture that CTranslate2 does not have."""
    import numpy as np
    from ctranslate2.converters import MarianConverter

    config = read_config(model)
    if config["type"] != "transformer":
        return False
    with np.load(model) as stored:
        arrays = {"Wpos": _marians_positions(config["dim-emb"]), **stored}
    # The converter expects exactly one zero byte at the end.
    arrays[_CONFIG] = np.frombuffer(yaml.safe_dump(config).encode() + b"\0", np.int8)
    np.savez(mended := tmp / "mended.npz", **arrays)
    try:
        MarianConverter(str(mended), [str(write_vocabulary(vocabulary, tmp / "vocabulary.yml"))] * 2).convert(str(out))
    except ValueError, KeyError, AttributeError:
        shutil.rmtree(out, ignore_errors=True)
        return False
    settings = out / "config.json"
    settings.write_text(json.dumps(json.loads(settings.read_bytes()) | {"layer_norm_epsilon": _MARIANS_EPSILON}))
    return True
