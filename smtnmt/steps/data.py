"""The steps that hold out and split dev and test sets, and how steps name the sides of a parallel text."""

from dataclasses import dataclass
from pathlib import Path

from smtnmt.corpus.parallel import FilePair
from smtnmt.corpus.splitting import MAX_DEV, MAX_TEST, hold_out, split_dev
from smtnmt.engine import Context, Input, Output, Step


@dataclass(frozen=True)
class Parallel:
    """The two sides of a parallel text, as outputs of steps."""

    source: Output
    target: Output

    @classmethod
    def of(cls, step: Step, prefix: str = "") -> Parallel:
        return cls(step.output(f"{prefix}source"), step.output(f"{prefix}target"))

    @property
    def swapped(self) -> Parallel:
        return Parallel(self.target, self.source)

    @property
    def sides(self) -> tuple[Output, Output]:
        return self.source, self.target

    def paths(self, context: Context) -> FilePair:
        return context.path(self.source), context.path(self.target)


def numbered(folder: Path, count: int, prefix: str = "") -> list[Path]:
    """The files of a text with `count` sides."""
    return [folder / f"{prefix}{number}" for number in range(count)]


def pair_paths(folder: Path, prefix: str) -> FilePair:
    """The files of a parallel text in a step's folder."""
    return folder / f"{prefix}source", folder / f"{prefix}target"


class HoldOut(Step):
    """Draws the sets that the user lacks from corpora with any number of sides, into `dev.N` and `test.N`."""

    version = 2

    corpora: tuple[tuple[Input, ...], ...]
    given: tuple[tuple[Input, ...], ...]  # The user's own sets.
    dev: bool
    test: bool
    most_lines: tuple[int, int] = MAX_DEV, MAX_TEST
    seed: int

    def run(self, context: Context) -> None:
        corpora, given = ([list(map(context.path, sides)) for sides in texts] for texts in (self.corpora, self.given))
        dev, test = (numbered(context.out, len(corpora[0]), prefix) for prefix in ("dev.", "test."))
        hold_out(corpora, dev if self.dev else None, test if self.test else None, self.seed, *self.most_lines, given)


class SplitDev(Step):
    """Splits a dev set into a tuning set and `devtest`."""

    dev: Parallel
    seed: int

    def run(self, context: Context) -> None:
        parts = pair_paths(context.out, "tune."), pair_paths(context.out, "devtest.")
        split_dev(self.dev.paths(context), *parts, self.seed)
