"""The text of a group of languages, in which every pair has the same sentences, and nested subsets of it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines, require_equal_lines, write_lines
from smtnmt.corpus.archives import Located
from smtnmt.corpus.parallel import count_lines, read_pairs, write_pairs, write_rows
from smtnmt.corpus.pivot import join_on_pivot
from smtnmt.corpus.splitting import hold_out, subset
from smtnmt.engine import Context, Input, Output, Step, unkeyed
from smtnmt.systems.cleaning import Clean, CleanText, tokenise, tuning_texts
from smtnmt.systems.data import Data, GivenData, Parallel, pair_paths
from smtnmt.systems.options import TextOptions

HELD_OUT = "heldout"
REPORT = "report.json"

type Multi = Mapping[str, Output]
"""One text in each language, line for line."""


def _by_language(step: Step, languages: Sequence[str], prefix: str = "") -> dict[str, Output]:
    return {language: step.output(f"{prefix}{number}") for number, language in enumerate(languages)}


def _numbered(folder: Path, count: int, prefix: str = "") -> list[Path]:
    return [folder / f"{prefix}{number}" for number in range(count)]


def joined(name: str, bitexts: Mapping[str, Parallel]) -> tuple[Multi, Output]:
    step = JoinOnPivot(label=f"join {name}", bitexts=bitexts, name=name)
    return _by_language(step, list(bitexts)), step.output(REPORT)


def lined_up(name: str, texts: Mapping[str, tuple[Output, str]]) -> Multi:
    """`texts` has what the user calls each file too."""
    step = LineUp(
        label=f"check {name}",
        texts=tuple(text for text, _ in texts.values()),
        names=tuple(name for _, name in texts.values()),
    )
    return _by_language(step, list(texts))


@dataclass(frozen=True)
class GivenGroup:
    name: str | None
    train: Multi
    join_report: Output
    dev: Multi | None
    tests: Mapping[str, Multi]
    has_main_test: bool  # Or one is to be held out, in front of the others.


class Group:
    """The steps that all pairs and sizes share."""

    def __init__(self, given: GivenGroup, options: TextOptions, seed: int, dev_size: int, test_size: int) -> None:
        self.given = given
        self.languages = languages = list(given.train)
        drawn = HoldOutRows(
            label="hold out sentences",
            sides=tuple(given.train.values()),
            dev=0 if given.dev else dev_size,
            test=0 if given.has_main_test else test_size,
            given=tuple(tuple(texts.values()) for texts in (given.dev, *given.tests.values()) if texts),
            seed=seed,
        )
        self.dev = given.dev or _by_language(drawn, languages, "dev.")
        held_out = {} if given.has_main_test else {HELD_OUT: _by_language(drawn, languages, "test.")}
        self.tests = {**held_out, **given.tests}
        self._tokeniser = options.tokeniser
        self._tune = self._tokenised("dev", self.dev)
        self._scored = [self._tokenised(name, test) for name, test in self.tests.items()]
        self._max_tokens = options.max_tokens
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
        return {language: tokenise(name, text, language, self._tokeniser) for language, text in texts.items()}

    def point(self, source: str, target: str, percent: int) -> tuple[Data, CleanText]:
        """Of the training text, these hold the subset alone."""
        if percent not in self._subsets:
            step = Subset(label=f"draw {percent}%", sides=self._clean, percent=percent, seed=self._seed)
            self._subsets[percent] = _by_language(step, self.languages)
        train, name = self._subsets[percent], f"{percent}%"

        def pair(texts: Multi) -> Parallel:
            return Parallel(texts[source], texts[target])

        tests = {test: pair(texts) for test, texts in self.tests.items()}
        dev = pair(self.given.dev) if self.given.dev else None
        given = GivenData(self.given.name, source, target, {name: pair(train)}, {}, dev, tests, {})
        tuning = tuning_texts(pair(self._tune), list(map(pair, self._scored)), self._max_tokens)
        first, second = ({name: train[code]} | texts for code, texts in zip((source, target), tuning, strict=True))
        data = Data(given, pair(self.dev), pair(self.dev), None, tests)
        return data, CleanText((source, target), first, second, None)


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadIwslt(Step):
    version = 2

    archive: Input
    language: str

    def run(self, context: Context) -> None:
        from smtnmt.corpus.iwslt import read_iwslt

        path = context.path(self.archive)
        for part, rows in read_iwslt(Located(path, str(path)), self.language, context.resources.tmp):
            write_rows(pair_paths(context.out, f"{part}."), rows)


@dataclass(frozen=True, kw_only=True, eq=False)
class ReadCatalogs(Step):
    version = 2
    libraries = ("polib",)

    wheels: Input
    language: str

    def run(self, context: Context) -> None:
        from smtnmt.corpus.catalogs import english_bitext

        write_pairs(
            *pair_paths(context.out, ""), english_bitext(sorted(context.path(self.wheels).iterdir()), self.language)
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class JoinOnPivot(Step):
    bitexts: Mapping[str, Parallel]
    name: str = unkeyed()

    def memory(self, input_bytes: int) -> int:
        return (256 << 20) + 6 * input_bytes

    def run(self, context: Context) -> None:
        rows, report = join_on_pivot(
            {language: read_pairs(*pair.paths(context)) for language, pair in self.bitexts.items()}
        )
        if not rows:
            counts = ", ".join(f"{language} {each['lines']:,}" for language, each in report.items())
            raise CorpusError(
                f"{self.name}: no pivot sentence is in all the bitexts, whose lines are: {counts}. "
                "Check that each has the pivot first, or take a language out."
            )
        write_rows(_numbered(context.out, len(self.bitexts)), rows)
        (context.out / REPORT).write_text(json.dumps(report))


@dataclass(frozen=True, kw_only=True, eq=False)
class LineUp(Step):
    texts: tuple[Input, ...]
    names: tuple[str, ...] = unkeyed()

    def run(self, context: Context) -> None:
        paths = list(map(context.path, self.texts))
        for name, path, out in zip(self.names, paths, _numbered(context.out, len(paths)), strict=True):
            require_equal_lines(self.names[0], count_lines(paths[0]), name, count_lines(path))
            write_lines(out, read_lines(path))


@dataclass(frozen=True, kw_only=True, eq=False)
class HoldOutRows(Step):
    sides: tuple[Input, ...]
    dev: int  # The most lines.
    test: int
    given: tuple[tuple[Input, ...], ...]
    seed: int

    def run(self, context: Context) -> None:
        dev, test = (_numbered(context.out, len(self.sides), prefix) for prefix in ("dev.", "test."))
        sides = list(map(context.path, self.sides))
        wanted = dev if self.dev else None, test if self.test else None
        given = [list(map(context.path, texts)) for texts in self.given]
        hold_out([sides], *wanted, self.seed, self.dev, self.test, given)


@dataclass(frozen=True, kw_only=True, eq=False)
class Subset(Step):
    sides: tuple[Input, ...]
    percent: int
    seed: int

    def run(self, context: Context) -> None:
        subset(list(map(context.path, self.sides)), _numbered(context.out, len(self.sides)), self.percent, self.seed)
