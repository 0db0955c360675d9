"""The base of every group of settings."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict


class Settings(BaseModel):
    """A group of settings, which is validated once and then frozen. An unknown key is an error."""

    # Validators are built when first used, which keeps commands quick to start.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Text(str):
    """A string from a YAML file that remembers the file's folder, so that a relative path can be resolved."""

    folder: Path


def anchored(value: str | Path) -> Path:
    """A path made absolute from the folder of the file that wrote it, or else from the working directory."""
    folder = value.folder if isinstance(value, Text) else Path.cwd()
    return Path(os.path.normpath(folder / os.path.expanduser(value)))  # noqa: PTH111 (pathlib's raises on ~name)


OneOrMore = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
RelativePath = Annotated[
    Path, BeforeValidator(lambda value: anchored(value) if isinstance(value, str | Path) else value)
]
