"""Line charts."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.figure import Figure

PANEL_WIDTH_INCHES = 4.2
PANEL_HEIGHT_INCHES = 3.6
MARKERS = "os^vDx+*<>"


def plot_line_panels(
    points: Sequence[Mapping[str, Any]], x: str, y: str, line: str, panel: str, log_scale: bool = False
) -> Figure:
    """Plot the field `y` of `points` against the field `x`, on a logarithmic y-axis if `log_scale` is set.

    Each value of the field `line` gets a line, and each value of the field `panel` gets a subplot.
    """
    titles = list(dict.fromkeys(point[panel] for point in points))
    labels = list(dict.fromkeys(point[line] for point in points))
    figure = Figure(figsize=(PANEL_WIDTH_INCHES * len(titles), PANEL_HEIGHT_INCHES), layout="constrained")
    for axes, title in zip(figure.subplots(1, len(titles), squeeze=False)[0], titles, strict=True):
        for label, marker in zip(labels, cycle(MARKERS)):
            series = [point for point in points if point[panel] == title and point[line] == label]
            x_values = [point[x] for point in series]
            y_values = [point[y] for point in series]
            axes.plot(x_values, y_values, marker=marker, fillstyle="none", label=label)
        axes.set(title=title, xlabel=x, ylabel=y, yscale="log" if log_scale else "linear")
    figure.axes[0].legend(fontsize="small")
    return figure
