"""Draws a figure as SVG, at the width of a page or of a phone."""

import io
import re
import textwrap
import warnings
from itertools import pairwise

import matplotlib
import pandas as pd
import plotnine as p9
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from plotnine.exceptions import PlotnineWarning
from plotnine.scales.scale_continuous import scale_continuous

from stackhouse.report.page import Figure
from stackhouse.report.style import FONT

# The layout is measured in matplotlib's own font. Verdana has nearly its widths, for browsers that lack it.
FONTS = "'DejaVu Sans', Verdana, sans-serif"
# The narrow width is half a page, and also a phone: at 390 px its smallest text is 10 px.
WIDE_INCHES, NARROW_INCHES = 8.6, 4.1
DPI, LABEL_GAP_INCHES = 180, 0.1
AXIS_LABEL_WIDTH, PANEL_TITLE_WIDTH = 22, 40  # in characters, on a narrow figure
# Text stays text, so the browser draws scripts that matplotlib has no font for. A $ in a name is not mathematics.
SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "stackhouse", "text.parse_math": False}


def draw(figure: Figure, is_demo: bool, for_phone: bool = False) -> str:
    """A demo's figures carry their own mark, because figures get copied into slides."""
    is_narrow = for_phone or not figure.is_wide
    plot, height = _stacked(figure) if for_phone else (figure.plot, figure.height)
    plot = plot + p9.theme(figure_size=(NARROW_INCHES if is_narrow else WIDE_INCHES, height), dpi=DPI)
    if is_demo:
        plot += p9.labs(caption="Simulated data")
    # The theme hides minor ticks, but matplotlib would still build each one.
    for scale in plot.scales:
        if isinstance(scale, scale_continuous):
            scale.minor_breaks = None
    matplotlib.use("svg")
    svg = io.StringIO()
    with warnings.catch_warnings(), matplotlib.rc_context(SETTINGS):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        warnings.simplefilter("ignore", PlotnineWarning)
        drawn = plot.draw()
        with matplotlib.rc_context(plot.theme.rcParams):
            for axes in drawn.axes:
                _share_markers(axes)
                if is_narrow:
                    _wrap_labels(axes)
            # Left to itself, matplotlib would draw everything once more just to lay it out.
            if engine := drawn.get_layout_engine():
                engine.execute(drawn)
            drawn.set_layout_engine(None)
            for axes in drawn.axes:
                _thin_labels(axes)
            drawn.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return _compact(svg.getvalue()).replace(f"'{FONT}'", FONTS)


def _stacked(figure: Figure) -> tuple[p9.ggplot, float]:
    """The plot with its panels one under another, and the height that it then needs."""
    plot, facet = figure.plot, figure.plot.facet
    data = pd.DataFrame(plot.data)
    upright = data.get(plot.mapping.get("x" if isinstance(plot.coordinates, p9.coord_flip) else "y", ""))
    names = [] if upright is None or pd.api.types.is_numeric_dtype(upright) else list(map(str, upright.unique()))
    lines = max((name.count("\n") + 1 for name in _wrapped(names)), default=1)
    rows_height = len(names) * (0.1 + 0.12 * lines)
    if not isinstance(facet, p9.facet_wrap):
        return plot, max(min(figure.height, 3.2), 1.3 + rows_height)
    scales = "free" if all(facet.free.values()) else "free_x" if facet.free["x"] else "free_y"
    column = p9.facet_wrap(
        facet.vars,
        ncol=1,
        scales=scales if any(facet.free.values()) else "fixed",
        labeller=lambda title: "\n".join(textwrap.fill(line, PANEL_TITLE_WIDTH) for line in str(title).splitlines()),
    )
    spacing = p9.theme(panel_spacing_y=0.035)
    return plot + column + spacing, 1.2 + len(data[list(facet.vars)].drop_duplicates()) * max(1.6, 0.3 + rows_height)


def _wrapped(names: list[str]) -> list[str]:
    return [textwrap.fill(name, AXIS_LABEL_WIDTH, max_lines=3, placeholder="…") for name in names]


def _wrap_labels(axes: Axes) -> None:
    texts = [label.get_text() for label in axes.get_yticklabels()]
    if (shorter := _wrapped(texts)) != texts:
        axes.set_yticks(axes.get_yticks(), shorter)
    for label in axes.get_yticklabels():
        label.set_multialignment("right")


def _thin_labels(axes: Axes) -> None:
    """Keeps every second label of the horizontal axis, or every third, where they would touch."""
    labels = [label for label in axes.get_xticklabels() if label.get_text() and not label.get_rotation()]
    boxes = [label.get_window_extent() for label in labels]
    for step in range(1, len(labels) + 1):
        if all(right.x0 - left.x1 > LABEL_GAP_INCHES * DPI for left, right in pairwise(boxes[::step])):
            for position, label in enumerate(labels):
                label.set_visible(position % step == 0)
            return


def _share_markers(axes: Axes) -> None:
    """plotnine gives each dot a size of its own, and the SVG then spells out every circle."""
    for dots in axes.collections:
        if isinstance(dots, PathCollection) and len(set(dots.get_sizes())) == 1:
            dots.set_sizes(dots.get_sizes()[:1])


def _compact(svg: str) -> str:
    """A hundredth of a point is exact enough for a shape."""

    def shorter(shape: re.Match[str]) -> str:
        return re.sub(r"\s+", " ", re.sub(r"(?<=\.\d\d)\d+", "", shape[0]))

    return re.sub(r">\n\s*<", "><", re.sub(r"<(?:path|use) [^>]*>", shorter, svg))
