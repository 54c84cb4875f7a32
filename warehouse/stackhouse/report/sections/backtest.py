"""Predictions beside what was measured."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import plotnine as p9

from stackhouse.report import style
from stackhouse.report.page import Figure, Table
from stackhouse.report.study import Study
from stackhouse.report.words import capital, count, number, split_name, with_unit
from stackhouse.variables import describe

STEPS_SHOWN = {"hour": 7 * 24, "day": 120, "year": 60}
DRAWN = ["actual", "predicted", "lower_bound", "upper_bound"]
LINES = {"Actual": style.INK, "Predicted": style.BLUE, "Forecast": style.ORANGE}
# The window ends at the last step that emitted anything, so a unit that has since stopped still has something to show.
WINDOW = """
with steps as (from predictions where study = $study and entity = $entity and kind != 'gap_fill'),
anchor as (
    select coalesce(max(ts) filter (is_scored and actual != 0), max(ts)) as last, ('1 ' || $grain)::interval as one
    from steps
),
shown as (select steps.* from steps, anchor where ts > last - one * $steps and ts <= last + one * ($steps // 2)),
grid as (select unnest(generate_series(min(ts), max(ts), ('1 ' || $grain)::interval)) as ts from shown)
select ts, kind, actual, predicted, lower_bound, upper_bound from grid left join shown using (ts) order by ts, kind
"""
FORECAST_DAYS = """
from prediction_totals
where study = $study and level = 'unit' and chosen(entity) and kind = 'forecast' and period = 'day'
order by max(ts) over (partition by entity) desc, ts, predicted desc, entity
"""
ERRORS = """
select ts, predicted - actual as error from predictions
where study = $study and entity = $entity and is_scored order by ts
"""


def timeline(study: Study, panels: dict[str, str]) -> Figure:
    """`panels` gives each entity's heading."""
    source = study.source.where(grain=study.grain, steps=STEPS_SHOWN[study.grain])
    frames = {title: source.where(entity=name).frame(WINDOW) for name, title in panels.items()}
    # Each panel has its own unit, so that a small country beside a large one is not drawn in Gt.
    scaled = []
    for title, own in frames.items():
        divisor, label = study.axis(own.predicted)
        own[DRAWN] /= divisor
        scaled.append(own.assign(panel=title, label=label))
    steps = pd.concat(scaled)
    if steps.label.nunique() > 1:
        steps["panel"] += steps.label.str.replace(r".*\(([^\s)]+).*", r", in \1", regex=True)
        label = capital(study.target) + f" per {study.grain}" * describe(study.row.target).adds_up
    steps = steps.assign(
        panel=style.in_order(steps.panel), line=np.where(steps.kind == "forecast", "Forecast", "Predicted")
    )
    steps, marks = clipped(steps, "ts", by="panel")
    measured = steps.dropna(subset="actual").assign(line="Actual")
    # A line and a band need two steps in a row.
    kinds = steps.groupby("panel").kind
    alone = steps[(steps.kind != kinds.shift(1)) & (steps.kind != kinds.shift(-1))].dropna(subset="predicted")
    is_yearly = study.grain == "year"
    band = {"ymin": "lower_bound", "ymax": "upper_bound"}
    figure = (
        style.plot(steps, "ts", "predicted")
        + p9.geom_ribbon(p9.aes(**band, fill="line"), alpha=0.22, show_legend=False)
        + p9.geom_line(p9.aes(color="line"), size=0.6)
        + p9.geom_linerange(p9.aes(**band), alone, size=3, alpha=0.22, color=style.BLUE)
        + p9.geom_point(p9.aes(color="line"), alone, shape="_", size=2, show_legend=False)
        + p9.geom_point(p9.aes(y="actual", color="line"), measured, size=1.3 if study.grain == "hour" else 2, stroke=0)
        + marks
        + p9.facet_wrap("panel", ncol=len(panels) if is_yearly else 1, scales="free")
        + p9.scale_color_manual(LINES, breaks=[name for name in LINES if name in {"Actual", *steps.line}])
        + p9.scale_fill_manual(LINES)
        + (style.time_axis("%Y", most=5) if is_yearly else style.time_axis("%d %b %Y", most=9))
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x="", y=label)
    )
    note = "The last of the test rows. The band is the 90% interval." + style.CLIPPED * bool(marks)
    return Figure("Actual against predicted", figure, note, height=3.2 if is_yearly else 1.3 + 1.5 * len(panels))


def clipped(steps: pd.DataFrame, x: str, by: str | None = None) -> tuple[pd.DataFrame, list[Any]]:
    """Readings, predictions and bounds share an axis, so their outliers are judged together."""
    stacked, marks = style.clip(steps.melt([x, by] if by else [x], DRAWN), x, "value", by)
    return steps.assign(**{name: stacked.value[stacked.variable == name].to_numpy() for name in DRAWN}), marks


def forecast_totals(study: Study) -> Table:
    unit = split_name(study.row.target)[1]
    table = pd.DataFrame(
        {
            "Unit": study.link(row.entity),
            "Day": study.source.day(row.entity, row.ts),
            "Covers": count(row.steps, study.grain),
            with_unit(study.target, unit): row.predicted,
            "90% interval": f"{number(row.lower_bound)} to {number(row.upper_bound)}",
        }
        for row in study.source.rows(FORECAST_DAYS)
    )
    return Table("Forecast by day", table, "prediction_totals", most=6 if study.source.entity is None else None)


def residuals(study: Study, entity: str) -> Iterator[Figure]:
    errors = study.source.where(entity=entity).frame(ERRORS)
    divisor, label = study.axis(errors.error, "Error")
    errors["error"] /= divisor
    is_dense = len(errors) > 200
    shown, marks = style.clip(errors, "ts", "error")
    over_time = (
        style.plot(shown, "ts", "error")
        + p9.geom_hline(yintercept=0, color=style.GREY)
        + p9.geom_point(
            color=style.BLUE, alpha=0.4 if is_dense else 1, size=style.dot_size(len(errors)), stroke=0, raster=is_dense
        )
        + marks
        + style.time_axis("%Y" if study.grain == "year" else "%d %b\n%Y", most=6)
        + p9.scale_y_continuous(labels=style.plain_numbers)
        + p9.labs(x="", y=label)
    )
    yield Figure(
        "Residuals over the test period",
        over_time,
        "Predicted minus actual: above zero is too high." + style.CLIPPED * bool(marks),
        is_wide=not is_dense,
        height=2.8,
    )
    if is_dense:
        spread = (
            style.plot(
                errors.assign(error=errors.error.clip(*errors.error.quantile([0.005, 0.995]))),
                "error",
                p9.after_stat("count"),
            )
            + p9.geom_histogram(bins=40, fill=style.BLUE, color="white", size=0.2)
            + p9.geom_vline(xintercept=0, color=style.INK)
            + p9.labs(x=label, y=f"Number of {study.grain}s")
        )
        yield Figure(
            "Spread of the residuals",
            spread,
            "The outermost bars also hold the most extreme 1%.",
            is_wide=False,
            height=2.8,
        )
