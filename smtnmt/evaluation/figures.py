"""Charts in one style, drawn by matplotlib without a screen."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

type Line = tuple[Sequence[float] | Sequence[str], Sequence[float]]

MARKERS = "osD^v"
_MOST_NAMED_LINES = 20


def line_chart(lines: Mapping[str, Line], across: str, up: str) -> Figure:
    figure = Figure(figsize=(5.2, 3.1), layout="constrained")
    draw_lines(figure.subplots(), lines, across, up)
    return figure


def draw_lines(axes: Axes, lines: Mapping[str, Line], across: str, up: str) -> None:
    """An empty line is left out but uses up its colour, so that a name has the same one in every chart."""
    drawn = {
        name: axes.plot(*line, f"C{number % 10}-{MARKERS[number // 10 % len(MARKERS)]}", markersize=3.5, linewidth=1.4)[
            0
        ]
        for number, (name, line) in enumerate(lines.items())
        if line[1]
    }
    if not any(isinstance(place, str) for places, _ in lines.values() for place in places):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    label_axes(axes, across, up)
    if len(drawn) <= _MOST_NAMED_LINES:
        names = [(name if len(name) <= 36 else f"…{name[-35:]}").replace("$", r"\$") for name in drawn]
        axes.legend(drawn.values(), names, fontsize=7.5, frameon=False, ncols=1 + (len(drawn) > 8))


def label_axes(axes: Axes, across: str, up: str) -> None:
    axes.set_xlabel(across, fontsize=9)
    axes.set_ylabel(up, fontsize=9)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)


def render(figure: Figure, form: str) -> bytes:
    """As `svg` or `png`. The same figure gives the same bytes."""
    file = io.BytesIO()
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "smtnmt"}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # An SVG's text is drawn by its viewer.
        figure.savefig(file, format=form, dpi=160, metadata={"Date": None} if form == "svg" else None)
    return file.getvalue()
