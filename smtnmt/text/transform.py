"""What every stage of a text pipeline offers."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from smtnmt.base.files import write_lines


class Transform(ABC):
    """A change to text on its way into a model, and its undoing on the way out. One line out for each line in."""

    kind: ClassVar[str]
    """The name under which a pipeline saves it."""

    @abstractmethod
    def forward(self, lines: list[str]) -> list[str]: ...

    @abstractmethod
    def backward(self, lines: list[str], sources: list[str] | None = None) -> list[str]:
        """Accepts whatever a decoder writes. `sources` are the raw lines that `lines` translate, if known."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The constructor's arguments, as JSON values."""

    def save(self, path: Path) -> None:
        write_lines(path, [json.dumps(self.settings(), ensure_ascii=False, indent=0)])

    @classmethod
    def load(cls, path: Path) -> "Transform":
        """Raises OSError, TypeError or ValueError if the file is damaged."""
        return cls(**json.loads(path.read_bytes()))


def primary_language(code: str) -> str:
    """`pt` for `pt`, `pt-BR` and `pt_BR`."""
    return str.lower(code).replace("_", "-").partition("-")[0]
