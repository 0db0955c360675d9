"""Charts in one style, drawn by matplotlib without a screen."""

import io
import math
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

type Line = tuple[Sequence[float] | Sequence[str], Sequence[float]]

MARKERS = "osD^v"
_MOST_NAMED_LINES = 10 * len(MARKERS)  # Then the styles repeat.
_LONGEST_NAME = 64  # As many characters as fit across a legend.
_LEGEND_ROW_INCHES = 0.16


def printable(text: str) -> str:
    """The text with escapes for the bytes of a file name that are not UTF-8, as the terminal shows them."""
    return text.encode(errors="backslashreplace").decode()


def literal(text: str) -> str:
    """A user's name in a form that matplotlib draws as it is."""
    return printable(text).replace("$", r"\$")


def line_chart(lines: Mapping[str, Line], across: str, up: str, doubtful: Collection[int] = ()) -> Figure:
    """A figure of named lines with a legend. `across` and `up` label its axes."""
    figure = Figure(figsize=(5.2, 3.1), layout="constrained")
    add_legend(figure, draw_lines(figure.subplots(), lines, across, up, doubtful))
    return figure


def draw_lines(
    axes: Axes, lines: Mapping[str, Line], across: str, up: str, doubtful: Collection[int] = ()
) -> dict[str, Line2D]:
    """Draws the lines, and returns them by name. Points at the `doubtful` indices are hollow and unconnected.

    An empty line is left out but uses up its colour, so that a name has the same one in every chart.
    """
    drawn = {}
    for number, (name, (places, values)) in enumerate(lines.items()):
        if not values:
            continue
        style = f"C{number % 10}{MARKERS[number // 10 % len(MARKERS)]}"
        firm = [math.nan if at in doubtful else value for at, value in enumerate(values)]
        [drawn[name]] = axes.plot(places, firm, f"{style}-", markersize=3.5, linewidth=1.4)
        if doubtful:
            hollow = [places[at] for at in doubtful], [values[at] for at in doubtful]
            axes.plot(*hollow, style, markersize=4.5, fillstyle="none", alpha=0.6)
    if not any(isinstance(place, str) for places, _ in lines.values() for place in places):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    label_axes(axes, across, up)
    return drawn


def add_legend(figure: Figure, drawn: Mapping[str, Line2D]) -> None:
    """Names the lines below the axes, where it covers none. The figure grows to make room."""
    if not 0 < len(drawn) <= _MOST_NAMED_LINES:
        return
    names = [printable(name) for name in drawn]
    names = [name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}" for name in names]
    columns = max(1, _LONGEST_NAME // (max(map(len, names)) + 8))  # A line's sample is as wide as 8 characters.
    figure.set_figheight(figure.get_figheight() + _LEGEND_ROW_INCHES * math.ceil(len(names) / columns))
    figure.legend(
        drawn.values(), map(literal, names), loc="outside lower center", ncols=columns, fontsize=7.5, frameon=False
    )


def label_axes(axes: Axes, across: str, up: str) -> None:
    """Labels the axes, and gives them the style of all our charts."""
    axes.set_xlabel(literal(across), fontsize=9)
    axes.set_ylabel(literal(up), fontsize=9)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)


def render(figure: Figure, form: str) -> bytes:
    """The figure as an `svg` or `png` file. The same figure gives the same bytes."""
    file = io.BytesIO()
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "smtnmt"}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # An SVG's text is drawn by its viewer.
        figure.savefig(file, format=form, dpi=160, metadata={"Date": None} if form == "svg" else None)
    return file.getvalue()
