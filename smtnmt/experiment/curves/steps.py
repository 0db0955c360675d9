"""The steps that read, join and sample the text of a group of languages."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines, require_equal_lines, write_lines
from smtnmt.corpus.archives import Located
from smtnmt.corpus.parallel import count_lines, read_pairs, write_pairs, write_rows
from smtnmt.corpus.pivot import join_on_pivot
from smtnmt.corpus.splitting import subset
from smtnmt.engine import Context, Input, Step, unkeyed
from smtnmt.steps.data import Parallel, numbered, pair_paths

REPORT = "report.json"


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
        write_rows(numbered(context.out, len(self.bitexts)), rows)
        (context.out / REPORT).write_text(json.dumps(report))


@dataclass(frozen=True, kw_only=True, eq=False)
class LineUp(Step):
    texts: tuple[Input, ...]
    names: tuple[str, ...] = unkeyed()

    def run(self, context: Context) -> None:
        paths = list(map(context.path, self.texts))
        for name, path, out in zip(self.names, paths, numbered(context.out, len(paths)), strict=True):
            require_equal_lines(self.names[0], count_lines(paths[0]), name, count_lines(path))
            write_lines(out, read_lines(path))


@dataclass(frozen=True, kw_only=True, eq=False)
class Subset(Step):
    sides: tuple[Input, ...]
    percent: int
    seed: int

    def run(self, context: Context) -> None:
        subset(list(map(context.path, self.sides)), numbered(context.out, len(self.sides)), self.percent, self.seed)
