"""What the data file of a group of languages may hold, and the steps that read it."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from smtnmt.base.settings import RelativePath, Settings
from smtnmt.corpus.wheels import WHEELS
from smtnmt.engine import File
from smtnmt.recipe.data_file import Corpus, Monolingual, Name, existing
from smtnmt.recipe.names import safe_name
from smtnmt.systems.data import Parallel
from smtnmt.systems.group import HELD_OUT, GivenGroup, Multi, ReadCatalogs, ReadIwslt, joined, lined_up
from smtnmt.systems.sources import DownloadWheels

TED = "ted"
MOST_LANGUAGES = 20


class GroupFile(Settings):
    name: str | None = None
    languages: tuple[Name, ...] = Field(min_length=2, max_length=MOST_LANGUAGES)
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

    def given(self) -> GivenGroup:
        def parallel(name: str, entries: dict[str, Monolingual]) -> Multi:
            steps = {code: entries[code].reader(f"{name}.{code}", (code,), self.encoding) for code in self.languages}
            return lined_up(
                name, {code: (step.output("target"), str(entries[code].path or code)) for code, step in steps.items()}
            )

        dev = parallel("dev", self.dev) if self.dev else None
        tests = {name: parallel(name, entries) for name, entries in self.test.items()}
        if self.iwslt:
            talks = {
                code: ReadIwslt(label=f"read IWSLT {code}", archive=File(self.iwslt), language=code)
                for code in self.languages
            }
            bitexts, *sets = (
                {code: Parallel.of(step, f"{part}.") for code, step in talks.items()}
                for part in ("train", "dev", "test")
            )
            dev, tests = dev or joined("dev", sets[0])[0], {TED: joined("test", sets[1])[0], **tests}
        elif self.catalogs:
            wheels = DownloadWheels(label="download catalogs", wheels=WHEELS).output()
            bitexts = {
                code: Parallel.of(ReadCatalogs(label=f"read catalogs {code}", wheels=wheels, language=code))
                for code in self.languages
            }
        else:
            bitexts = {
                code: Parallel.of(self.train[code].reader(f"train.{code}", (self.pivot, code), self.encoding))
                for code in self.languages
            }
        return GivenGroup(self.name, *joined("train", bitexts), dev, tests, has_main_test=bool(self.iwslt))
