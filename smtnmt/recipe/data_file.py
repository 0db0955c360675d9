"""What a data file may hold."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from smtnmt.base.settings import OneOrMore, RelativePath, Settings
from smtnmt.corpus.archives import is_archive
from smtnmt.formats.registry import CORPUS_FORMATS
from smtnmt.recipe.names import DEVTEST, safe_name

CATALOGS = "catalogs"


def enclosing_archive(path: Path) -> Path | None:
    return next((parent for parent in path.parents if is_archive(parent.name) and parent.is_file()), None)


def existing(path: Path) -> Path:
    if not path.is_file() and not enclosing_archive(path):
        raise ValueError(f"{path} {'is not a file' if path.exists() else 'does not exist'}. Check the path")
    return path


Name = Annotated[str, safe_name()]


class Location(Settings):
    """One file. A bare value stands for its `path`."""

    path: Annotated[RelativePath, AfterValidator(existing)] | None = None
    url: Annotated[str, StringConstraints(pattern="^https?://")] | None = None
    sha256: Annotated[str, StringConstraints(pattern="^[0-9a-fA-F]{64}$", to_lower=True)] | None = None
    member: OneOrMore = ()
    format: Literal[*CORPUS_FORMATS] | None = None  # type: ignore[valid-type]
    encoding: str | None = None
    columns: OneOrMore = ()
    header: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_bare_path(cls, value: object) -> object:
        if isinstance(value, str) and "://" in value:
            raise ValueError("write an address as `{url: ..., sha256: ...}`")
        return value if isinstance(value, dict | Location) else {"path": value}

    def _places(self) -> dict[str, object]:
        return {"`path`": self.path, "`url`": self.url}

    @model_validator(mode="after")
    def _has_one_place(self) -> Location:
        if sum(place is not None for place in self._places().values()) != 1:
            raise ValueError(f"give exactly one of: {', '.join(self._places())}")
        if (self.url is None) != (self.sha256 is None):
            raise ValueError("`url` and `sha256` go together. `sha256sum FILE` gives the checksum")
        return self


class Monolingual(Location):
    mtdata: str | None = None

    def _places(self) -> dict[str, object]:
        if self.mtdata and (self.member or self.format or self.columns or self.header is not None):
            raise ValueError("mtdata's index says how to read its corpora. Only `encoding` may stand beside `mtdata`")
        return super()._places() | {"`mtdata`": self.mtdata}


class Corpus(Monolingual):
    source: Location | None = None
    target: Location | None = None

    def _places(self) -> dict[str, object]:
        if (self.source is None) != (self.target is None):
            raise ValueError(f"`{'target' if self.source else 'source'}` is missing")
        if self.source and (self.member or self.columns or self.header is not None):
            raise ValueError("`member`, `columns` and `header` belong inside `source` and `target`")
        return {"`source` with `target`": self.source} | super()._places()


class DataFile(Settings):
    name: str | None = None
    source: Name
    target: Name
    train: dict[Annotated[str, safe_name("dev")], Corpus] = Field({})
    mono: dict[Name, Monolingual] = Field({})
    dev: Corpus | None = None
    test: dict[Annotated[str, safe_name(DEVTEST)], Corpus] = Field({})
    lexicons: dict[Name, Annotated[RelativePath, AfterValidator(existing)]] = Field({})
    catalogs: bool = False
    encoding: str | None = None

    @model_validator(mode="after")
    def _is_usable(self) -> DataFile:
        if not self.train and not self.catalogs:
            raise ValueError("there is no corpus. Add one, as in `train: {main: {source: a.cs, target: a.pl}}`")
        if self.source == self.target:
            raise ValueError("source and target are the same. Give each a code of its own, such as pt and pt-BR")
        if strangers := self.lexicons.keys() - {self.source, self.target}:
            raise ValueError(f"there is a lexicon for {min(strangers)}. Name each for {self.source} or {self.target}")
        if self.catalogs and CATALOGS in {*self.train, *self.mono}:
            raise ValueError(f"`catalogs: true` takes the name {CATALOGS}. Give your corpus another")
        return self
