"""An analysis of learning curves as tables."""

from collections.abc import Mapping
from typing import Any

from smtnmt.corpus.cleaning import describe
from smtnmt.evaluation.run_tables import aligned

type Rows = list[list[str]]


def _matrix(curves: Mapping[str, Any], values: Mapping[str, float | None]) -> Rows:
    cells = {(curves[name]["source"], curves[name]["target"]): value for name, value in values.items()}
    sources = list(dict.fromkeys(source for source, _ in cells))
    targets = list(dict.fromkeys([*sources, *(target for _, target in cells)]))
    rows = [
        [source, *("–" if (v := cells.get((source, target))) is None else f"{v:.2f}" for target in targets)]
        for source in sources
    ]
    return [["From \\ into", *targets], *rows] if rows else []


def _correlation_rows(found: Mapping[str, Any], paper: Mapping[str, Any]) -> Rows:
    rows = [["Intelligibility", "Pairs", "Pearson's r", "p", "95% interval", "Spearman's", "p"]]
    rows[0] += ["r of the paper's tables", "r that it prints"] if paper else []
    for name, each in found.items():
        low, high = each["pearson_interval"]
        rows.append(
            [name, str(each["pairs"]), f"{each['pearson']:.3f}", f"{each['pearson_p']:.2g}", f"{low:.2f} to {high:.2f}"]
        )
        rows[-1] += [f"{each['spearman']:.3f}", f"{each['spearman_p']:.2g}"]
        if paper:
            computed = paper["correlations"].get(name)
            rows[-1] += [f"{computed['pearson']:.3f}" if computed else "", paper["printed"].get(name, "")]
    return rows if found else []


def tables(analysis: Mapping[str, Any], paper: Mapping[str, Any]) -> dict[str, Rows]:
    """By title."""
    curves = analysis["curves"]
    full = {name: curve["bleu"][-1] for name, curve in curves.items() if curve["percent"][-1:] == [100]}
    found = {
        "BLEU on the full data": _matrix(curves, full),
        "Table 3, areas under the curves": _matrix(curves, {name: curve["auc"] for name, curve in curves.items()}),
        "Correlations of the areas": _correlation_rows(analysis["correlations"], paper),
    }
    return {title: rows for title, rows in found.items() if rows}


def by_test(results: Mapping[str, Any]) -> dict[str, Any]:
    """A study's analyses, its main test set's first."""
    return {results.get("test", ""): results, **results.get("further_tests", {})}


def format_curves(results: Mapping[str, Any]) -> str:
    blocks = []
    for test, analysis in by_test(results).items():
        place = f" on {test}, size {results['size']}" if test else ""
        place += f", {results['sets'][test]['lines']:,} lines" if "sets" in results else ""
        blocks += [
            f"{title}{place}\n{aligned(rows)}" for title, rows in tables(analysis, results.get("paper", {})).items()
        ]
        blocks.append("\n".join(analysis["problems"]))
    blocks.append("\n".join(failure_notes(results)))
    return "\n\n".join(filter(None, blocks))


def failure_notes(results: Mapping[str, Any]) -> list[str]:
    """One for each cause, with the systems that it stopped."""
    stopped: dict[str, list[str]] = {}
    for system, message in results.get("failures", {}).items():
        stopped.setdefault(message, []).append(system)
    return [f"Failed: {', '.join(systems)}. {message}" for message, systems in stopped.items()]


def join_rows(join: Mapping[str, Any]) -> Rows:
    columns = {
        "lines": "Lines",
        "empty": "Empty",
        "repeated": "Repeated pivot",
        "unmatched": "Not in all",
        "joined": "Joined",
    }
    return [
        ["Bitext", *columns.values()],
        *([code, *(f"{row[key]:,}" for key in columns)] for code, row in join.items()),
    ]


def format_join(join: Mapping[str, Any], cleaning: Any) -> str:
    return f"{aligned(join_rows(join))}\n\nOf the joined lines, cleaning {describe(cleaning)}."
