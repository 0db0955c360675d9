import math

import pytest

from smtnmt.evaluation.figures import line_chart


@pytest.mark.parametrize(("count", "name"), [(2, "a"), (9, "system"), (30, "a/long/path/" * 9), (50, "outputs/mine")])
def test_the_legend_names_every_line_and_covers_none(count, name):
    figure = line_chart({f"{name}{number}": ([0, 1], [number, 0]) for number in range(count)}, "x", "y")
    figure.draw_without_rendering()
    [axes], [legend] = figure.axes, figure.legends
    box = legend.get_window_extent()
    assert len(legend.get_texts()) == count and not box.overlaps(axes.get_tightbbox())
    assert box.x0 >= 0 and box.x1 <= figure.bbox.x1 and axes.bbox.height > 2 * figure.dpi


def test_doubtful_points_are_hollow_and_unconnected():
    line, points = line_chart({"mine": (["a", "b", "c"], [1, 2, 100])}, "x", "y", doubtful=[2]).axes[0].lines
    assert math.isnan(line.get_ydata()[2]) and list(points.get_ydata()) == [100]
    assert (points.get_fillstyle(), points.get_linestyle(), points.get_color()) == ("none", "None", line.get_color())
