"""How figures look."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9
from matplotlib.dates import AutoDateLocator, date2num, num2date

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PINK, SKY, RED = PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
INK, GREY, FAINT = "#1F2933", "#9AA5B1", "#E4E7EB"
LARGE_NUMBERS = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"))
OTHER = "Other"
FEWEST_TO_CLIP, TAIL_SHARE = 6, 0.02
CLIPPED = " A triangle marks a value beyond the axis."
GAP = "\N{NO-BREAK SPACE}"
FONT = "DejaVu Sans"

THEME = p9.theme_minimal(base_size=9, base_family=FONT) + p9.theme(
    text=p9.element_text(color=INK),
    axis_text=p9.element_text(color="#52606D", size=8.3),
    axis_title=p9.element_text(size=8.8),
    axis_ticks=p9.element_blank(),
    panel_grid_major=p9.element_line(color=FAINT, size=0.6),
    panel_grid_minor=p9.element_blank(),
    strip_text=p9.element_text(weight="bold", size=8.8),
    legend_position="top",
    legend_text=p9.element_text(size=8.3),
    legend_title=p9.element_blank(),
    legend_key_size=11,
    legend_box_spacing=0.012,
    legend_key_spacing_x=12,
    panel_spacing=0.02,
    plot_caption=p9.element_text(color=RED, size=8.3),
)
HEAT_MAP = p9.theme(
    axis_text_x=p9.element_text(rotation=30, ha="right"),
    panel_grid_major=p9.element_blank(),
)


class fitted_legend(p9.guide_legend):
    """In as few rows as the figure's width allows."""

    def train(self, scale: Any, aesthetic: str | None = None) -> Any:
        if (trained := super().train(scale, aesthetic)) is not None:
            widths = [0.36 + 0.066 * len(str(label)) for label in self.key["label"]]  # in inches
            room = self.theme.getp("figure_size")[0] - 0.8

            def width(rows: int) -> float:
                return sum(max(widths[at : at + rows]) for at in range(0, len(widths), rows))

            self.nrow = next((rows for rows in range(1, len(widths)) if width(rows) <= room), len(widths))
        return trained


def plot(frame: pd.DataFrame, x: str, y: str, **aesthetics: str) -> p9.ggplot:
    return p9.ggplot(frame, p9.aes(x, y, **aesthetics)) + THEME + p9.guides(color=fitted_legend(), fill=fitted_legend())


def clip(
    frame: pd.DataFrame, x: str, y: str, by: str | None = None, also: Sequence[str] = (), from_zero: bool = True
) -> tuple[pd.DataFrame, list[Any]]:
    """The frame with the outliers of `y` moved to the edge of the rest, and the layers that mark them, if any.

    `by` names the panels, where each has its own scale. The columns in `also`, such as a band, are cut at that edge.
    """
    frame = frame.reset_index(drop=True).astype(dict.fromkeys([y, *also], float))
    marks = []
    for _, rows in frame.groupby(by, observed=True) if by else [(None, frame.copy())]:
        low, high = _edges(rows[y], from_zero)
        frame.loc[rows.index, [y, *also]] = rows[[y, *also]].clip(low, high)
        for shape, beyond in (("^", rows[rows[y] > high]), ("v", rows[rows[y] < low])):
            if len(beyond):
                moved = frame.loc[beyond.index]
                look = {"shape": shape, "size": 2.6, "color": INK, "fill": "white", "stroke": 0.6}
                marks.append(p9.geom_point(p9.aes(x, y), moved, inherit_aes=False, **look))
    return frame, marks


def _edges(values: pd.Series, from_zero: bool) -> tuple[float, float]:
    """An outlier is further from the bulk of the values than twice the bulk's own range."""
    # Zeros are left out, or every running hour of a unit that seldom runs would be an outlier.
    ranked = np.sort(values[values.notna() & (values != 0)])
    if len(ranked) < FEWEST_TO_CLIP:
        return -np.inf, np.inf
    tail = max(1, round(len(ranked) * TAIL_SHARE))
    low, high = ranked[tail], ranked[-1 - tail]
    if from_zero or (values == 0).any():
        low, high = min(low, 0), max(high, 0)
    if low == high:
        return -np.inf, np.inf
    kept = values[values.between(low - 2 * (high - low), high + 2 * (high - low))]
    margin = 0.15 * (max(kept.max(), high) - min(kept.min(), low))
    return (
        kept.min() - margin if kept.min() > values.min() else -np.inf,
        kept.max() + margin if kept.max() < values.max() else np.inf,
    )


def colour_bar(aesthetic: str) -> list[Any]:
    """plotnine's smooth one takes megabytes of SVG."""
    bar = p9.guides(**{aesthetic: p9.guide_colorbar(display="rectangles", nbin=40)})
    title = p9.element_text(size=8.3, margin={"b": 8})
    return [bar, p9.theme(legend_position="right", legend_title=title, legend_key_height=45, legend_key_width=8)]


def in_order(values: pd.Series, order: Iterable[Any] | None = None) -> pd.Categorical:
    """Keeps plotnine from sorting by name. A vertical axis starts at the bottom."""
    return pd.Categorical(values, list(dict.fromkeys(values if order is None else order)))


def largest(names: pd.Series, sizes: pd.Series) -> pd.Categorical:
    """The names in order of size. Those that the palette has no colour for become one."""
    order = list(sizes.abs().groupby(names).sum().sort_values(ascending=False, kind="stable").index)
    if len(order) > len(PALETTE):
        order = [*order[: len(PALETTE) - 1], OTHER]
    return in_order(names.where(names.isin(order), OTHER), order)


def colours(names: Iterable[str]) -> dict[str, str]:
    named = [name for name in dict.fromkeys(names) if name != OTHER]
    return {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(named)} | {OTHER: GREY}


def shortened(names: Iterable[str], most: int = 32) -> list[str]:
    return [name if len(name) <= most else f"{name[: most - 13]}…{name[-12:]}" for name in names]


def plain_numbers(breaks: Sequence[float]) -> list[str]:
    size = max(map(abs, breaks), default=0)
    divisor, word = next(((divisor, word) for divisor, word in LARGE_NUMBERS if size >= divisor), (1, ""))
    return [f"{round(value / divisor, 10):z,.10g}{word}" for value in breaks]


def time_axis(label_format: str, most: int = 8) -> p9.scale_x_datetime:
    def breaks(limits: Sequence[Any]) -> list[Any]:
        ticks = AutoDateLocator(minticks=2, maxticks=most).tick_values(*limits)
        days = [tick for tick in num2date(ticks) if date2num(tick) % 1 == 0]
        return days or list(num2date(ticks))

    return p9.scale_x_datetime(breaks=breaks, date_labels=label_format)


def dot_size(dots: int) -> float:
    return 1 if dots > 500 else 1.8 if dots > 60 else 2.8


def whole_axis() -> p9.scale_x_continuous:
    return p9.scale_x_continuous(labels=lambda breaks: [f"{value:.0f}" if value % 1 == 0 else "" for value in breaks])


def hour_axis() -> p9.scale_x_continuous:
    hours = [0, 6, 12, 18]
    return p9.scale_x_continuous(limits=(0, 23), breaks=hours, labels=[f"{hour:02}:00" for hour in hours])


def month_axis(months: pd.Series) -> p9.scale_x_datetime:
    every = pd.date_range(months.min(), months.max(), freq="MS")
    step = -(-len(every) // 4)
    return p9.scale_x_datetime(breaks=list(every[:: step if step < 7 else -(-step // 12) * 12]), date_labels="%b\n%Y")
