"""The schema of the data file for a group of languages, which learning curves use."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from smtnmt.base.settings import RelativePath, Settings
from smtnmt.recipe.data_file import Corpus, Monolingual, Name, existing
from smtnmt.recipe.names import safe_name

HELD_OUT, TED = "heldout", "ted"  # The names of test sets that are drawn, or are IWSLT's.
MAX_LANGUAGES = 20


class GroupFile(Settings):
    """The languages of a group, and their text: a corpus for each that is parallel with the pivot language."""

    name: str | None = None
    languages: tuple[Name, ...] = Field(min_length=2, max_length=MAX_LANGUAGES)
    pivot: Name = "en"
    train: dict[Name, Corpus] = Field({})
    iwslt: Annotated[RelativePath, AfterValidator(existing)] | None = None
    catalogs: bool = False
    dev: dict[Name, Monolingual] | None = None
    test: dict[Annotated[str, safe_name(HELD_OUT, TED, "dev")], dict[Name, Monolingual]] = Field({})
    encoding: str | None = None

    @model_validator(mode="after")
    def _is_usable(self) -> GroupFile:
        if len({*self.languages, self.pivot}) <= len(self.languages):
            raise ValueError("name each of the `languages` once, and leave the pivot out of them")
        if bool(self.train) + bool(self.iwslt) + self.catalogs != 1:
            raise ValueError("give exactly one of `train`, `iwslt` and `catalogs: true`")
        if self.pivot != "en" and not self.train:
            raise ValueError("the pivot of `iwslt` and `catalogs` is en")
        sets: dict[str, Mapping[str, object]] = {f"test.{name}": texts for name, texts in self.test.items()}
        sets |= {name: texts for name, texts in (("train", self.train), ("dev", self.dev)) if texts}
        for name, texts in sets.items():
            if missing := [code for code in self.languages if code not in texts]:
                raise ValueError(f"{name} has no text for {missing[0]}. Add one, or take it out of `languages`")
        return self
