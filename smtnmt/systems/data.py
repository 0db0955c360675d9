"""The raw text of a run: what the user gave, and what is made where something is absent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import require_equal_lines, write_lines
from smtnmt.corpus.parallel import FilePair, count_lines, write_pairs
from smtnmt.corpus.splitting import hold_out, split_dev
from smtnmt.corpus.wheels import WHEELS, Wheel, download_wheels
from smtnmt.engine import Context, File, Input, Step

DEVTEST = "devtest"
HELD_OUT_TEST = "test"
CATALOGS = "catalogs"


@dataclass(frozen=True)
class Parallel:
    source: Input
    target: Input
    encoding: str = "utf-8"

    def paths(self, context: Context) -> FilePair:
        return context.path(self.source), context.path(self.target)


@dataclass(frozen=True)
class Monolingual:
    text: Input
    encoding: str = "utf-8"


def pair_paths(folder: Path, name: str) -> FilePair:
    return folder / f"{name}.source", folder / f"{name}.target"


def pair_output(step: Step, name: str) -> Parallel:
    return Parallel(step.output(f"{name}.source"), step.output(f"{name}.target"))


@dataclass(frozen=True)
class GivenData:
    source: str
    target: str
    train: Mapping[str, Parallel]
    mono: Mapping[str, Monolingual]
    dev: Parallel | None
    tests: Mapping[str, Parallel]

    def checks(self) -> list["CheckFiles"]:
        pairs = {**{f"train {name}": pair for name, pair in self.train.items()}, "dev": self.dev}
        pairs |= {f"test {name}": pair for name, pair in self.tests.items()}
        groups = {name: ((pair.source, pair.target), pair.encoding) for name, pair in pairs.items() if pair}
        texts = {f"mono {name}": ((mono.text,), mono.encoding) for name, mono in self.mono.items()}
        return [
            CheckFiles(label=f"check {name}", files=files, encoding=encoding, least_lines=3 if name == "dev" else 1)
            for name, (inputs, encoding) in (groups | texts).items()
            if (files := tuple(file for file in inputs if isinstance(file, File)))
        ]

    def with_catalogs(self) -> "GivenData":
        wheels = DownloadWheels(label="download catalogs", wheels=WHEELS)
        joined = JoinCatalogs(label="join catalogs", wheels=wheels.output(), source=self.source, target=self.target)
        return replace(
            self,
            train={**self.train, CATALOGS: pair_output(joined, "pairs")},
            mono={**self.mono, CATALOGS: Monolingual(joined.output("mono"))},
        )

    def complete(self, seed: int) -> "Data":
        drawn = HoldOut(
            label="hold out sentences",
            corpora=tuple(self.train.values()),
            dev=self.dev is None,
            test=not self.tests,
            seed=seed,
        )
        dev = self.dev or pair_output(drawn, "dev")
        tests = self.tests or {HELD_OUT_TEST: pair_output(drawn, "test")}
        split = SplitDev(label="split dev", dev=dev, seed=seed)
        return Data(self, dev, pair_output(split, "tune"), pair_output(split, DEVTEST), tests)


@dataclass(frozen=True)
class Data:
    """The training corpora still hold any sentences that were drawn from them. Cleaning takes those out."""

    given: GivenData
    dev: Parallel
    tune: Parallel
    devtest: Parallel
    tests: Mapping[str, Parallel]

    @property
    def scored(self) -> dict[str, Parallel]:
        return {DEVTEST: self.devtest, **self.tests}


@dataclass(frozen=True, kw_only=True, eq=False)
class CheckFiles(Step):
    """Reads a corpus's files once, so that a fault in them is named before any training starts."""

    files: tuple[File, ...]
    encoding: str
    least_lines: int

    def run(self, context: Context) -> None:
        self.check()

    def check(self) -> None:
        paths = [file.path for file in self.files]
        counts = [count_lines(path, self.encoding) for path in paths]
        require_equal_lines(paths[0], counts[0], paths[-1], counts[-1])
        if counts[0] < self.least_lines:
            raise CorpusError(
                f"{paths[0]} has {counts[0]} lines, and needs at least {self.least_lines}. "
                "Add text, or take it out of the data file."
            )


@dataclass(frozen=True, kw_only=True, eq=False)
class DownloadWheels(Step):
    wheels: tuple[Wheel, ...]

    def run(self, context: Context) -> None:
        for wheel in download_wheels(context.checkpoints, self.wheels, context.progress):
            wheel.rename(context.out / wheel.name)


@dataclass(frozen=True, kw_only=True, eq=False)
class JoinCatalogs(Step):
    libraries = ("polib",)

    wheels: Input
    source: str
    target: str

    def run(self, context: Context) -> None:
        from smtnmt.corpus.catalogs import join_catalogs

        joined = join_catalogs(sorted(context.path(self.wheels).iterdir()), self.source, self.target)
        write_pairs(*pair_paths(context.out, "pairs"), joined.pairs)
        write_lines(context.out / "mono", joined.monolingual)


@dataclass(frozen=True, kw_only=True, eq=False)
class HoldOut(Step):
    corpora: tuple[Parallel, ...]
    dev: bool
    test: bool
    seed: int

    def run(self, context: Context) -> None:
        hold_out(
            [(*corpus.paths(context), corpus.encoding) for corpus in self.corpora],
            pair_paths(context.out, "dev") if self.dev else None,
            pair_paths(context.out, "test") if self.test else None,
            self.seed,
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class SplitDev(Step):
    dev: Parallel
    seed: int

    def run(self, context: Context) -> None:
        parts = pair_paths(context.out, "tune"), pair_paths(context.out, DEVTEST)
        split_dev(self.dev.paths(context), *parts, self.seed, self.dev.encoding)
