"""The figures and the web page of an analysis of learning curves."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from smtnmt.base.files import write_lines
from smtnmt.evaluation.figures import MARKERS, add_legend, draw_lines, label_axes, literal, render
from smtnmt.evaluation.report import StepFigures, embedded, render_page
from smtnmt.evaluation.results import Correlation, Curve, CurveResults, StudyResults
from smtnmt.experiment.curves.analysis import Values, areas_of
from smtnmt.experiment.curves.steps import FIGURES
from smtnmt.experiment.curves.tables import analysis_tables, by_test, failure_notes, join_rows
from smtnmt.steps.report import REPORT

_PANELS_ACROSS = 3


def write_report(folder: Path, title: str, analysis: CurveResults, tables: Mapping[str, Values]) -> None:
    """Writes the figures and the page of `smtnmt curves`. `tables` are those of intelligibility."""
    section = _section(folder, "", analysis, tables, {})
    write_lines(folder / REPORT, [render_page(title, (), (), study=[section], join=None)])


def write_study_report(
    folder: Path, study: StudyResults, tables: Mapping[str, Values], steps: Sequence[StepFigures]
) -> None:
    """Writes the figures and the page of a study, with a section for each test set."""
    sections = [_section(folder, test, each, tables, study.get("paper", {})) for test, each in by_test(study).items()]
    title, join = f"{study['recipe']}, size {study['size']}", join_rows(study["join"])
    page = render_page(title, failure_notes(study), steps, study=sections, sets=study["sets"], join=join)
    write_lines(folder / REPORT, [page])


def _section(
    folder: Path, test: str, analysis: CurveResults, tables: Mapping[str, Values], paper: Mapping[str, Any]
) -> dict[str, Any]:
    """Saves the figures of one test set, and returns its part of the page."""
    drawn, place = _figures(analysis, tables), folder / FIGURES / test
    place.mkdir(parents=True, exist_ok=True)
    for name, figure in drawn.items():
        for form in "svg", "png":
            (place / f"{name}.{form}").write_bytes(render(figure, form))
    figures = {name: embedded(figure) for name, figure in drawn.items()}
    return {
        "name": test,
        "problems": analysis["problems"],
        "tables": analysis_tables(analysis, paper),
        "figures": figures,
    }


def _figures(analysis: CurveResults, tables: Mapping[str, Values]) -> dict[str, Figure]:
    """The figures by file name: the first source language's curves, a scatter plot a table, and all the curves."""
    curves = [curve for curve in analysis["curves"].values() if curve["relative"]]
    sources = list(dict.fromkeys(curve["source"] for curve in curves))
    languages = list(dict.fromkeys([*sources, *(curve["target"] for curve in curves)]))
    drawn = {"figure-1": _panels(curves, sources[:1], languages)} if curves else {}
    for number, (name, table) in enumerate(tables.items(), 2):
        if name in analysis["correlations"]:
            drawn[f"figure-{number}"] = _scatter(areas_of(analysis), table, name, analysis["correlations"])
    return drawn | ({"all-curves": _panels(curves, sources, languages)} if sources[1:] else {})


def _panels(curves: list[Curve], sources: list[str], languages: list[str]) -> Figure:
    across = min(len(sources), _PANELS_ACROSS)
    down = -(-len(sources) // across)
    figure = Figure(figsize=(0.8 + 4 * across, 3.4 * down), layout="constrained")
    drawn: dict[str, Any] = {}
    for number, source in enumerate(sources, 1):
        axes = figure.add_subplot(down, across, number, sharey=figure.axes[0] if figure.axes else None)
        lines: dict[str, Any] = {f"into {target}": ((), ()) for target in languages}
        lines |= {f"into {c['target']}": (c["percent"], c["relative"]) for c in curves if c["source"] == source}
        drawn |= draw_lines(axes, lines, "Training data, %", "BLEU, relative to the full data's")
        axes.set_title(literal(f"From {source}"), fontsize=9)
    add_legend(figure, drawn)
    return figure


def _scatter(areas: Values, table: Values, name: str, found: Mapping[str, Correlation]) -> Figure:
    figure = Figure(figsize=(4.8, 3.4), layout="constrained")
    axes = figure.subplots()
    pairs = [pair for pair in areas if pair in table]
    for number, source in enumerate(dict.fromkeys(source for source, _ in pairs)):
        points = {target: (areas[source, target], table[source, target]) for start, target in pairs if start == source}
        x, y = zip(*points.values(), strict=True)
        axes.scatter(x, y, 22, f"C{number % 10}", marker=MARKERS[number % len(MARKERS)], label=f"from {source}")
        for target, point in points.items():
            axes.annotate(target, point, (3, 3), textcoords="offset points", fontsize=6.5, color="0.35")
    label_axes(axes, "Area under the learning curve", f"Intelligibility, {name}")
    notes = [
        f"r = {each['pearson']:.3f}{title.removeprefix(name)}"
        for title, each in found.items()
        if title == name or title.startswith(f"{name} without ")
    ]
    axes.set_title("; ".join(notes), fontsize=9)
    axes.legend(fontsize=7.5, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0)
    return figure
