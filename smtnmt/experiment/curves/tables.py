"""An analysis of learning curves as tables."""

from collections.abc import Mapping
from typing import Any

from smtnmt.corpus.cleaning import describe
from smtnmt.evaluation.results import Correlation, Curve, CurveResults, StudyResults
from smtnmt.evaluation.run_tables import Rows, aligned

_JOIN_COUNTS = ("lines", "empty", "repeated", "unmatched", "joined")


def _matrix(curves: Mapping[str, Curve], values: Mapping[str, float | None]) -> Rows:
    cells = {(curves[name]["source"], curves[name]["target"]): value for name, value in values.items()}
    sources = list(dict.fromkeys(source for source, _ in cells))
    targets = list(dict.fromkeys([*sources, *(target for _, target in cells)]))
    texts = {pair: f"{value:.2f}" for pair, value in cells.items() if value is not None}
    rows = [[source, *(texts.get((source, target), "–") for target in targets)] for source in sources]
    return [["From \\ into", *targets], *rows] if rows else []


def _correlation_rows(found: Mapping[str, Correlation], paper: Mapping[str, Any]) -> Rows:
    rows = [["Intelligibility", "Pairs", "Pearson's r", "p", "95% interval", "Spearman's", "p"]]
    rows[0] += ["r of the paper's tables", "r that it prints"] if paper else []
    for name, each in found.items():
        low, high = each["pearson_interval"]
        pearson = [f"{each['pearson']:.3f}", f"{each['pearson_p']:.2g}", f"{low:.2f} to {high:.2f}"]
        rows.append([name, str(each["pairs"]), *pearson, f"{each['spearman']:.3f}", f"{each['spearman_p']:.2g}"])
        if paper:
            computed = paper["correlations"].get(name)
            rows[-1] += [f"{computed['pearson']:.3f}" if computed else "", paper["printed"].get(name, "")]
    return rows if found else []


def analysis_tables(analysis: CurveResults, paper: Mapping[str, Any]) -> dict[str, Rows]:
    """The tables of one analysis, by title. Empty ones are left out."""
    curves = analysis["curves"]
    full = {name: curve["bleu"][-1] for name, curve in curves.items() if curve["percent"][-1:] == [100]}
    found = {
        "BLEU on the full data": _matrix(curves, full),
        "Table 3, areas under the curves": _matrix(curves, {name: curve["auc"] for name, curve in curves.items()}),
        "Correlations of the areas": _correlation_rows(analysis["correlations"], paper),
    }
    return {title: rows for title, rows in found.items() if rows}


def by_test(study: StudyResults) -> dict[str, CurveResults]:
    """A study's analyses by test set, the main one first."""
    return {study["test"]: study, **study["further_tests"]}


def format_curves(analysis: CurveResults, place: str = "", paper: Mapping[str, Any] | None = None) -> str:
    """The tables of one analysis as text, with `place` after each title, and then its problems."""
    blocks = [f"{title}{place}\n{aligned(rows)}" for title, rows in analysis_tables(analysis, paper or {}).items()]
    return "\n\n".join(filter(None, [*blocks, "\n".join(analysis["problems"])]))


def format_study(study: StudyResults) -> str:
    """What `run` prints of a study: the analysis of each test set, and the failures."""
    blocks = []
    for test, analysis in by_test(study).items():
        place = f" on {test}, size {study['size']}, {study['sets'][test]['lines']:,} lines"
        blocks.append(format_curves(analysis, place, study.get("paper")))
    return "\n\n".join(filter(None, [*blocks, "\n".join(failure_notes(study))]))


def failure_notes(study: StudyResults) -> list[str]:
    """A message for each cause of failure, with the systems that it stopped."""
    stopped: dict[str, list[str]] = {}
    for system, message in study["failures"].items():
        stopped.setdefault(message, []).append(system)
    return [f"Failed: {', '.join(systems)}. {message}" for message, systems in stopped.items()]


def join_rows(join: Mapping[str, Mapping[str, int]]) -> Rows:
    """How many lines of each language's bitext were joined, and why the others were lost."""
    rows = [[code, *(f"{row[key]:,}" for key in _JOIN_COUNTS)] for code, row in join.items()]
    return [["Bitext", "Lines", "Empty", "Repeated pivot", "Not in all", "Joined"], *rows]


def format_join(join: Mapping[str, Mapping[str, int]], cleaning: Any) -> str:
    """The table of the join, and a line on what cleaning then dropped."""
    return f"{aligned(join_rows(join))}\n\nOf the joined lines, cleaning {describe(cleaning)}."
