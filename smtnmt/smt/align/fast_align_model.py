"""A trained word alignment model: its parameters, its file, and its use on other text."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smtnmt import _core
from smtnmt.base.errors import ModelError
from smtnmt.base.files import replacing
from smtnmt.smt.arrays import Rows, starts_of

FORMAT = 1


@dataclass(frozen=True)
class Direction:
    """One direction of a model: p(generated word | given word), with a row for each generated word.

    The last given id is the null word.
    """

    given_words: bytes  # One a line, in the order of their ids.
    generated_words: bytes
    given: Rows
    probabilities: NDArray[np.float32]
    tension: float
    null_probability: float

    def for_words(self, given_words: bytes, generated_words: bytes) -> Direction:
        """The same model under the ids of other vocabularies, without the pairs that it has ruled out."""
        null_word = np.int64(given_words.count(b"\n"))
        given_ids = np.append(_new_ids(self.given_words, given_words), null_word)[self.given.values]
        rows = np.repeat(_new_ids(self.generated_words, generated_words), self.given.lengths)
        # Both vocabularies are sorted alike, so the rows that stay are still in order.
        kept = (given_ids >= 0) & (rows >= 0) & (self.probabilities > np.float32(_core.LEAST_PROBABILITY))
        starts = starts_of(np.bincount(rows[kept], minlength=generated_words.count(b"\n")))
        given, probabilities = Rows(given_ids[kept].astype(np.uint32), starts), self.probabilities[kept]
        return Direction(given_words, generated_words, given, probabilities, self.tension, self.null_probability)


def _new_ids(old_words: bytes, new_words: bytes) -> NDArray[np.int32]:
    ids = {word: number for number, word in enumerate(new_words.split(b"\n"))}
    return np.array([ids.get(word, -1) for word in old_words.split(b"\n")[:-1]], np.int32)


def save_model(directions: dict[str, Direction], path: Path) -> None:
    """Writes the directions, by name, as a NumPy `.npz` file."""
    arrays: dict[str, Any] = {"format": FORMAT}
    for name, whole in directions.items():
        direction = whole.for_words(whole.given_words, whole.generated_words)
        arrays |= {
            f"{name}.given_words": np.frombuffer(direction.given_words, np.uint8),
            f"{name}.generated_words": np.frombuffer(direction.generated_words, np.uint8),
            f"{name}.given": direction.given.values,
            f"{name}.starts": direction.given.starts,
            f"{name}.probabilities": direction.probabilities,
            f"{name}.prior": [direction.tension, direction.null_probability],
        }
    with replacing(path) as file:
        np.savez(file, **arrays)


def load_direction(path: Path, name: str) -> Direction:
    """Reads one direction of a saved model. The zip format's checksums catch damage."""
    try:
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] != FORMAT:
                raise ModelError(f"{path} was written by a later smtnmt. Upgrade to use it.")
            if f"{name}.prior" not in arrays:
                raise ModelError(f"{path} has no {name} direction. Train it with --direction both.")
            return Direction(
                arrays[f"{name}.given_words"].tobytes(),
                arrays[f"{name}.generated_words"].tobytes(),
                Rows(arrays[f"{name}.given"], arrays[f"{name}.starts"]),
                arrays[f"{name}.probabilities"],
                *arrays[f"{name}.prior"].tolist(),
            )
    except FileNotFoundError:
        raise ModelError(f"{path} does not exist. Make it with `smtnmt align --save-model`.") from None
    except OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile:
        raise ModelError(f"{path} is damaged, or is no alignment model. Make it again with --save-model.") from None
