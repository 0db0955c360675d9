"""What recipes and data files may hold."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from smtnmt.base.settings import Settings
from smtnmt.engine import File
from smtnmt.recipe.loading import RelativePath
from smtnmt.systems.compose import COPY
from smtnmt.systems.data import CATALOGS, DEVTEST, GivenData, Monolingual, Parallel
from smtnmt.systems.options import SystemOptions

HELD_OUT_FOLDER = "held-out"


def _name(*taken: str) -> AfterValidator:
    """Names become names of files."""

    def check(name: str) -> str:
        if not re.fullmatch(r"\w[\w .+@()-]{0,99}", name):
            raise ValueError("use letters, digits, dots and hyphens, and start with a letter or a digit")
        if name.lower() in taken:
            raise ValueError(f"smtnmt uses the name {name} itself; choose another")
        return name

    return AfterValidator(check)


class Recipe(SystemOptions):
    """The system settings at the top are defaults for each of the `systems`."""

    data: RelativePath | None = Field(None, description="The data file to use without --data.")
    systems: dict[Annotated[str, _name(COPY, HELD_OUT_FOLDER, "results.json")], SystemOptions] = Field(
        min_length=1, description="The systems by name, each with the settings in which it differs."
    )


def _existing(path: RelativePath) -> RelativePath:
    if not path.is_file():
        raise ValueError(f"{path} {'is not a file' if path.exists() else 'does not exist'}. Check the path")
    return path


Text = Annotated[RelativePath, AfterValidator(_existing)]
Name = Annotated[str, _name()]


class Corpus(Settings):
    source: Text
    target: Text
    encoding: str | None = None


class MonolingualText(Settings):
    path: Text
    encoding: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_bare_path(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"path": value}


class DataFile(Settings):
    source: Name = Field(description="The code of the source language.")
    target: Name = Field(description="The code of the target language.")
    train: dict[Name, Corpus] = Field({}, description="Parallel corpora by name.")
    mono: dict[Name, MonolingualText] = Field({}, description="More text in the target language, by name.")
    dev: Corpus | None = Field(None, description="Two thirds tune the system; the rest is the blind `devtest`.")
    test: dict[Annotated[str, _name(DEVTEST)], Corpus] = Field({}, description="Test sets by name.")
    catalogs: bool = Field(False, description="Adds the gettext catalogs of four wheels as a corpus.")
    encoding: str = Field("utf-8", description="Of every corpus that names none of its own.")

    @model_validator(mode="after")
    def _is_usable(self) -> "DataFile":
        if not self.train and not self.catalogs:
            raise ValueError("there is no corpus. Add one, as in `train: {main: {source: a.cs, target: a.pl}}`")
        if self.source == self.target:
            raise ValueError("source and target are the same. Give each a code of its own, such as pt and pt-BR")
        if self.catalogs and CATALOGS in {*self.train, *self.mono}:
            raise ValueError(f"`catalogs: true` takes the name {CATALOGS}. Give your corpus another")
        return self

    def given(self) -> GivenData:
        def parallel(corpus: Corpus) -> Parallel:
            return Parallel(File(corpus.source), File(corpus.target), corpus.encoding or self.encoding)

        data = GivenData(
            self.source,
            self.target,
            {name: parallel(corpus) for name, corpus in self.train.items()},
            {name: Monolingual(File(m.path), m.encoding or self.encoding) for name, m in self.mono.items()},
            parallel(self.dev) if self.dev else None,
            {name: parallel(corpus) for name, corpus in self.test.items()},
        )
        return data.with_catalogs() if self.catalogs else data
