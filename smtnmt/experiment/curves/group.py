"""The text of a group of languages, in which every pair has the same sentences, and nested subsets of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from smtnmt.corpus.wheels import WHEELS
from smtnmt.engine import File, Output, Step
from smtnmt.experiment.curves.steps import REPORT, JoinOnPivot, LineUp, ReadCatalogs, ReadIwslt, Subset
from smtnmt.experiment.graph.cleaning import CleanText, tokenise, tuning_texts
from smtnmt.experiment.graph.data import Data, GivenData
from smtnmt.experiment.graph.sources import reader
from smtnmt.model.options import TextOptions
from smtnmt.recipe.data_file import Monolingual
from smtnmt.recipe.group_file import HELD_OUT, TED, GroupFile
from smtnmt.steps.cleaning import Clean
from smtnmt.steps.data import HoldOut, Parallel
from smtnmt.steps.sources import DownloadWheels

type Multi = Mapping[str, Output]
"""One text in each language, line for line."""


def _by_language(step: Step, languages: Sequence[str], prefix: str = "") -> dict[str, Output]:
    return {language: step.output(f"{prefix}{number}") for number, language in enumerate(languages)}


def _joined(name: str, bitexts: Mapping[str, Parallel]) -> tuple[Multi, Output]:
    """The text that bitexts with one pivot language have in common, and the report on what was lost."""
    step = JoinOnPivot(label=f"join {name}", bitexts=bitexts, name=name)
    return _by_language(step, list(bitexts)), step.output(REPORT)


@dataclass(frozen=True)
class GivenGroup:
    """The texts that a group's data file names, before any sentences are held out."""

    name: str | None
    train: Multi
    join_report: Output
    dev: Multi | None
    tests: Mapping[str, Multi]
    has_main_test: bool  # Or one is to be held out, in front of the others.


def given_group(file: GroupFile) -> GivenGroup:
    """The steps that read and join the texts which a group's data file names."""

    def parallel(name: str, entries: dict[str, Monolingual]) -> Multi:
        steps = (reader(entries[code], f"{name}.{code}", (code,), file.encoding) for code in file.languages)
        names = tuple(str(entries[code].path or code) for code in file.languages)
        checked = LineUp(label=f"check {name}", texts=tuple(step.output("target") for step in steps), names=names)
        return _by_language(checked, file.languages)

    dev = parallel("dev", file.dev) if file.dev else None
    tests = {name: parallel(name, entries) for name, entries in file.test.items()}
    if file.iwslt:
        talks = {
            code: ReadIwslt(label=f"read IWSLT {code}", archive=File(file.iwslt), language=code)
            for code in file.languages
        }
        bitexts, *sets = (
            {code: Parallel.of(step, f"{part}.") for code, step in talks.items()} for part in ("train", "dev", "test")
        )
        dev, tests = dev or _joined("dev", sets[0])[0], {TED: _joined("test", sets[1])[0], **tests}
    elif file.catalogs:
        wheels = DownloadWheels(label="download catalogs", wheels=WHEELS).output()
        bitexts = {
            code: Parallel.of(ReadCatalogs(label=f"read catalogs {code}", wheels=wheels, language=code))
            for code in file.languages
        }
    else:
        bitexts = {
            code: Parallel.of(reader(file.train[code], f"train.{code}", (file.pivot, code), file.encoding))
            for code in file.languages
        }
    return GivenGroup(file.name, *_joined("train", bitexts), dev, tests, has_main_test=bool(file.iwslt))


class Group:
    """A group's dev, test and cleaned training text, which all language pairs and shares use."""

    def __init__(self, given: GivenGroup, options: TextOptions, seed: int, dev_size: int, test_size: int) -> None:
        self.given = given
        self.languages = languages = list(given.train)
        drawn = HoldOut(
            label="hold out sentences",
            corpora=(tuple(given.train.values()),),
            dev=not given.dev,
            test=not given.has_main_test,
            most_lines=(0 if given.dev else dev_size, 0 if given.has_main_test else test_size),
            given=tuple(tuple(texts.values()) for texts in (given.dev, *given.tests.values()) if texts),
            seed=seed,
        )
        self.dev = given.dev or _by_language(drawn, languages, "dev.")
        held_out = {} if given.has_main_test else {HELD_OUT: _by_language(drawn, languages, "test.")}
        self.tests = {**held_out, **given.tests}
        self._options = options
        self._tune = self._tokenised("dev", self.dev)
        self._scored = [self._tokenised(name, test) for name, test in self.tests.items()]
        unseen = [self._tune, *self._scored]
        cleaned = Clean(
            label="clean the joined corpus",
            sides=tuple(self._tokenised("train", given.train).values()),
            held_out=tuple(tuple(text[language] for text in unseen) for language in languages),
            max_tokens=options.max_tokens,
            names=tuple(map(str, range(len(languages)))),
        )
        self.cleaning_report = cleaned.output(REPORT)
        self._clean = tuple(_by_language(cleaned, languages).values())
        self._seed = seed
        self._subsets: dict[int, Multi] = {}

    def _tokenised(self, name: str, texts: Multi) -> Multi:
        return {language: tokenise(name, text, language, self._options.tokeniser) for language, text in texts.items()}

    def point(self, source: str, target: str, percent: int) -> tuple[Data, CleanText]:
        """The data and the cleaned text of one language pair, with `percent` of the training lines."""
        if percent not in self._subsets:
            step = Subset(label=f"draw {percent}%", sides=self._clean, percent=percent, seed=self._seed)
            self._subsets[percent] = _by_language(step, self.languages)
        train, name = self._subsets[percent], f"{percent}%"

        def pair(texts: Multi) -> Parallel:
            return Parallel(texts[source], texts[target])

        tests = {test: pair(texts) for test, texts in self.tests.items()}
        dev = pair(self.given.dev) if self.given.dev else None
        given = GivenData(self.given.name, source, target, {name: pair(train)}, {}, dev, tests, {}, is_raw=False)
        tuning = tuning_texts(pair(self._tune), list(map(pair, self._scored)), self._options.max_tokens)
        first, second = ({name: train[code]} | texts for code, texts in zip((source, target), tuning, strict=True))
        data = Data(given, pair(self.dev), pair(self.dev), None, tests)
        return data, CleanText((source, target), first, second, None)
