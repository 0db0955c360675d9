"""The raw text of a run: what the user gave, and what is held out where something is absent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from smtnmt.corpus.parallel import FilePair
from smtnmt.corpus.splitting import hold_out, split_dev
from smtnmt.engine import Context, Input, Output, Step

DEVTEST = "devtest"
HELD_OUT_TEST = "test"


@dataclass(frozen=True)
class Parallel:
    source: Output
    target: Output

    @classmethod
    def of(cls, step: Step, prefix: str = "") -> Parallel:
        return cls(step.output(f"{prefix}source"), step.output(f"{prefix}target"))

    @property
    def swapped(self) -> Parallel:
        return Parallel(self.target, self.source)

    def paths(self, context: Context) -> FilePair:
        return context.path(self.source), context.path(self.target)


def pair_paths(folder: Path, prefix: str) -> FilePair:
    return folder / f"{prefix}source", folder / f"{prefix}target"


@dataclass(frozen=True)
class GivenData:
    name: str | None
    source: str
    target: str
    train: Mapping[str, Parallel]
    mono: Mapping[str, Output]
    dev: Parallel | None
    tests: Mapping[str, Parallel]
    skipped: Mapping[str, Output]  # What reading left out of NAME, mono/NAME, dev and test/NAME.
    lexicons: Mapping[str, Input] = field(default_factory=dict)  # Pronunciations, by language.

    def complete(self, seed: int) -> Data:
        drawn = HoldOut(
            label="hold out sentences",
            corpora=tuple(self.train.values()),
            dev=self.dev is None,
            test=not self.tests,
            given=(self.dev,) if self.dev else tuple(self.tests.values()),
            seed=seed,
        )
        dev = self.dev or Parallel.of(drawn, "dev.")
        tests = self.tests or {HELD_OUT_TEST: Parallel.of(drawn, "test.")}
        split = SplitDev(label="split dev", dev=dev, seed=seed)
        return Data(self, dev, Parallel.of(split, "tune."), Parallel.of(split, "devtest."), tests)


@dataclass(frozen=True)
class Data:
    """The training corpora still hold any sentences that were drawn from them. Cleaning takes those out."""

    given: GivenData
    dev: Parallel
    tune: Parallel
    devtest: Parallel | None
    tests: Mapping[str, Parallel]

    @property
    def scored(self) -> dict[str, Parallel]:
        return ({DEVTEST: self.devtest} if self.devtest else {}) | dict(self.tests)

    @property
    def drawn(self) -> tuple[Parallel, ...]:
        """The sets that come from the training corpora."""
        return (*([] if self.given.dev else [self.dev]), *([] if self.given.tests else self.tests.values()))


@dataclass(frozen=True, kw_only=True, eq=False)
class HoldOut(Step):
    corpora: tuple[Parallel, ...]
    dev: bool
    test: bool
    given: tuple[Parallel, ...]
    seed: int

    def run(self, context: Context) -> None:
        hold_out(
            [corpus.paths(context) for corpus in self.corpora],
            pair_paths(context.out, "dev.") if self.dev else None,
            pair_paths(context.out, "test.") if self.test else None,
            self.seed,
            given=[pair.paths(context) for pair in self.given],
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class SplitDev(Step):
    dev: Parallel
    seed: int

    def run(self, context: Context) -> None:
        parts = pair_paths(context.out, "tune."), pair_paths(context.out, "devtest.")
        split_dev(self.dev.paths(context), *parts, self.seed)
