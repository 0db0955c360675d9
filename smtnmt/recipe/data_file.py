"""What a data file may hold, and the steps that read it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from smtnmt.base.addresses import public_address
from smtnmt.base.settings import OneOrMore, RelativePath, Settings
from smtnmt.corpus.archives import is_archive
from smtnmt.corpus.documents import Format, Reading
from smtnmt.corpus.wheels import WHEELS
from smtnmt.engine import File, Input
from smtnmt.recipe.names import safe_name
from smtnmt.systems.data import DEVTEST, GivenData, Parallel
from smtnmt.systems.sources import Document, Download, DownloadWheels, ImportText, JoinCatalogs, ReadFiles, ReadPublic

CATALOGS = "catalogs"
_LEAST_DEV_LINES = 3


def _enclosing_archive(path: Path) -> Path | None:
    return next((parent for parent in path.parents if is_archive(parent.name) and parent.is_file()), None)


def existing(path: Path) -> Path:
    if not path.is_file() and not _enclosing_archive(path):
        raise ValueError(f"{path} {'is not a file' if path.exists() else 'does not exist'}. Check the path")
    return path


Name = Annotated[str, safe_name()]


class Location(Settings):
    """One file. A bare value stands for its `path`."""

    path: Annotated[RelativePath, AfterValidator(existing)] | None = None
    url: Annotated[str, StringConstraints(pattern="^https?://")] | None = None
    sha256: Annotated[str, StringConstraints(pattern="^[0-9a-fA-F]{64}$", to_lower=True)] | None = None
    member: OneOrMore = ()
    format: Format | None = None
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

    def document(self, encoding: str | None) -> Document:
        file: Input
        members = self.member
        if self.path:
            path = _enclosing_archive(self.path) or self.path
            members = members if path == self.path else (self.path.relative_to(path).as_posix(),)
            file, shown = File(path), str(path)
        else:
            shown = public_address(str(self.url))
            file = Download(label=f"download {Path(shown).name}", url=str(self.url), sha256=str(self.sha256)).output(
                "file"
            )
        reading = Reading(self.format, self.encoding or encoding, members, self.columns, self.header)
        return Document(file, Path(shown).name, reading, shown)


class Monolingual(Location):
    mtdata: str | None = None

    def _places(self) -> dict[str, object]:
        if self.mtdata and (self.member or self.format or self.columns or self.header is not None):
            raise ValueError("mtdata's index says how to read its corpora. Only `encoding` may stand beside `mtdata`")
        return super()._places() | {"`mtdata`": self.mtdata}

    def documents(self, encoding: str | None) -> tuple[Document, ...]:
        return (self.document(encoding),)

    def reader(self, name: str, languages: tuple[str, ...], encoding: str | None, least_lines: int = 1) -> ImportText:
        kind: Callable[..., ImportText] = (
            partial(ReadPublic, identifier=self.mtdata, encoding=self.encoding)
            if self.mtdata
            else partial(ReadFiles, documents=self.documents(encoding))
        )
        return kind(label=f"read {name}", languages=languages, least_lines=least_lines)


class Corpus(Monolingual):
    source: Location | None = None
    target: Location | None = None

    def _places(self) -> dict[str, object]:
        if (self.source is None) != (self.target is None):
            raise ValueError(f"`{'target' if self.source else 'source'}` is missing")
        if self.source and (self.member or self.columns or self.header is not None):
            raise ValueError("`member`, `columns` and `header` belong inside `source` and `target`")
        return {"`source` with `target`": self.source} | super()._places()

    def documents(self, encoding: str | None) -> tuple[Document, ...]:
        sides = [
            side.model_copy(update={"format": side.format or self.format})
            for side in (self.source, self.target)
            if side
        ]
        return tuple(side.document(self.encoding or encoding) for side in sides) or super().documents(encoding)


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

    def given(self) -> GivenData:
        skipped = {}

        def read(name: str, entry: Monolingual, least_lines: int = 1) -> ImportText:
            languages = (self.source, self.target) if isinstance(entry, Corpus) else (self.target,)
            step = entry.reader(name, languages, self.encoding, least_lines)
            skipped[name] = step.output("skipped.json")
            return step

        train = {name: Parallel.of(read(name, entry)) for name, entry in self.train.items()}
        mono = {name: read(f"mono/{name}", entry).output("target") for name, entry in self.mono.items()}
        if self.catalogs:
            wheels = DownloadWheels(label="download catalogs", wheels=WHEELS).output()
            joined = JoinCatalogs(label="join catalogs", wheels=wheels, languages=(self.source, self.target))
            train[CATALOGS], mono[CATALOGS] = Parallel.of(joined), joined.output("mono")
        dev = Parallel.of(read("dev", self.dev, _LEAST_DEV_LINES)) if self.dev else None
        tests = {name: Parallel.of(read(f"test/{name}", entry)) for name, entry in self.test.items()}
        lexicons = {language: File(path) for language, path in self.lexicons.items()}
        return GivenData(self.name, self.source, self.target, train, mono, dev, tests, skipped, lexicons)
