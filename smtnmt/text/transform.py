"""What every stage of a text pipeline offers."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from smtnmt.base.files import write_lines

_MOST_CACHED = 200_000
_LONGEST_CACHED = 100


class Transform(ABC):
    """A change to text on its way into a model, and its undoing on the way out. One line out for each line in."""

    kind: ClassVar[str]
    """The name under which a pipeline saves it."""

    @abstractmethod
    def forward(self, lines: list[str]) -> list[str]:
        """Changes lines on their way into a model."""

    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        """Undoes the change in whatever a decoder writes. By default nothing is undone.

        `sources` are the raw lines that `lines` translate, if known.
        """
        return lines

    def settings(self) -> dict[str, Any]:
        """The constructor's arguments, as JSON values. By default they are the public attributes."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def save(self, path: Path) -> None:
        write_lines(path, [json.dumps(self.settings(), ensure_ascii=False, indent=0)])

    @classmethod
    def load(cls, path: Path) -> Transform:
        """Raises OSError, TypeError or ValueError if the file is damaged."""
        return cls(**json.loads(path.read_bytes()))


class TokenCache(dict[str, str]):
    """Remembers a function's results in bounded memory. Unlike `lru_cache`, a hit is a bare dict look-up."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, key: str) -> str:
        value = self._function(key)
        if len(key) <= _LONGEST_CACHED:
            if len(self) >= _MOST_CACHED:
                self.clear()
            self[key] = value
        return value

    def map_lines(self, lines: list[str]) -> list[str]:
        """Applies the function to each stretch between white space."""
        look_up = self.__getitem__
        return [" ".join(map(look_up, line.split())) for line in lines]
