"""The steps of a study: reading, joining and sampling the text of a group of languages, and the analysis."""

import json
from collections.abc import Mapping

from smtnmt.base.errors import CorpusError
from smtnmt.base.files import read_lines, require_equal_lines, write_lines
from smtnmt.corpus.archives import Located
from smtnmt.corpus.parallel import count_lines, read_pairs, write_rows
from smtnmt.corpus.pivot import join_on_pivot
from smtnmt.corpus.splitting import subset
from smtnmt.engine import Context, Input, Step, unkeyed
from smtnmt.evaluation.results import StudyResults, StudyScores, as_json
from smtnmt.experiment.curves.analysis import analyse, correlations
from smtnmt.formats.pair_table import PairTable, read_values
from smtnmt.steps.data import Parallel, numbered, pair_paths
from smtnmt.steps.report import RESULTS

REPORT, FIGURES = "report.json", "figures"


class ReadIwslt(Step):
    """Reads one language's training, dev and test bitexts with English from the IWSLT archive."""

    version = 2

    archive: Input
    language: str

    def run(self, context: Context) -> None:
        from smtnmt.corpus.iwslt import read_iwslt

        path = context.path(self.archive)
        for part, rows in read_iwslt(Located(path, str(path)), self.language, context.resources.tmp):
            write_rows(pair_paths(context.out, f"{part}."), rows)


class ReadCatalogs(Step):
    """Reads one language's bitext with English from the gettext catalogs in Python wheels."""

    version = 2
    libraries = ("polib",)

    wheels: Input
    language: str

    def run(self, context: Context) -> None:
        from smtnmt.corpus.catalogs import english_bitext

        wheels = sorted(context.path(self.wheels).iterdir())
        write_rows(pair_paths(context.out, ""), english_bitext(wheels, self.language))


class JoinOnPivot(Step):
    """Joins each language's bitext with a pivot language into one text in all the languages."""

    bytes_per_input_byte = 6

    bitexts: Mapping[str, Parallel]
    name: str = unkeyed()

    def run(self, context: Context) -> None:
        pairs = {language: read_pairs(*pair.paths(context)) for language, pair in self.bitexts.items()}
        rows, report = join_on_pivot(pairs)
        if not rows:
            counts = ", ".join(f"{language} {each['lines']:,}" for language, each in report.items())
            raise CorpusError(
                f"{self.name}: no pivot sentence is in all the bitexts, whose lines are: {counts}. "
                "Check that each has the pivot first, or take a language out."
            )
        write_rows(numbered(context.out, len(self.bitexts)), rows)
        (context.out / REPORT).write_text(json.dumps(report))


class LineUp(Step):
    """Copies one text's translations, after checking that they have as many lines."""

    texts: tuple[Input, ...]
    names: tuple[str, ...] = unkeyed()

    def run(self, context: Context) -> None:
        paths = list(map(context.path, self.texts))
        for name, path, out in zip(self.names, paths, numbered(context.out, len(paths)), strict=True):
            require_equal_lines(self.names[0], count_lines(paths[0]), name, count_lines(path))
            write_lines(out, read_lines(path))


class Subset(Step):
    """Draws a share of the lines. With one seed, a smaller share is part of every larger one."""

    sides: tuple[Input, ...]
    percent: int
    seed: int

    def run(self, context: Context) -> None:
        subset(list(map(context.path, self.sides)), numbered(context.out, len(self.sides)), self.percent, self.seed)


class AnalyseCurves(Step):
    """Analyses a study's learning curves, and writes `results.json`, the figures and the report."""

    version = 2
    libraries = ("smtnmt", "scipy", "matplotlib")

    results: StudyScores
    pairs: tuple[tuple[str, str], ...]
    percent: tuple[int, ...]
    intelligibility: Mapping[str, Input]
    without_source: str | None
    paper_areas: Input | None
    paper_prints: Mapping[str, str]
    steps: tuple[tuple[str, float, int], ...]  # Label, seconds, peak memory.

    def run(self, context: Context) -> None:
        from smtnmt.experiment.curves.report import write_study_report

        tables = {name: read_values(context.path(file)) for name, file in self.intelligibility.items()}
        tests = list(self.results["sets"])  # The main one first.
        analyses = {test: analyse(self._scores(test), tables, self.without_source, self.percent) for test in tests}
        study: StudyResults = {**self.results, "test": tests[0], **analyses.pop(tests[0]), "further_tests": analyses}
        published = read_values(context.path(self.paper_areas)) if self.paper_areas else {}
        if published.keys() & self.pairs:  # A study of other languages has nothing to compare with them.
            computed = correlations(published, tables, self.without_source)
            study["paper"] = {"correlations": computed, "printed": self.paper_prints}
        write_lines(context.out / RESULTS, [as_json(study)])
        write_study_report(context.out, study, tables, self.steps)

    def _scores(self, test: str) -> PairTable:
        table: PairTable = {pair: {} for pair in self.pairs}
        for system in self.results["systems"].values():
            table[system["source"], system["target"]][system["percent"]] = system["scores"][test]["bleu"]
        return table
