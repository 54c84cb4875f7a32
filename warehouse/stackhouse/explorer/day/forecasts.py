"""What each study predicted for a day, and why."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
import plotnine as p9

from stackhouse.api.forecasts import Forecasts
from stackhouse.errors import UserError
from stackhouse.report import style
from stackhouse.report.page import Block, Choice, Figure, Section, Table, Text
from stackhouse.report.sections import accuracy, backtest, explanations
from stackhouse.report.source import Source
from stackhouse.report.study import Study, studies
from stackhouse.report.words import capital, count, day, number, quantity, split_name
from stackhouse.workspace import Workspace

KINDS = {"backtest": "Backtest", "forecast": "Forecast", "random_split": "Random split"}
ON_THE_DAY = "chosen(entity) and ts >= $day and ts < $day + interval 1 day and kind != 'gap_fill'"
STEPS = f"from predictions where {ON_THE_DAY} order by ts, kind"
TOTALS = f"from prediction_totals where {ON_THE_DAY} and level = 'unit' and period = 'day' order by kind"
SHAP = f"select ts, feature, shap_value from shap_values where study = $study and {ON_THE_DAY} order by all"
FITS = """
select study, status, message, (select min(ts) from predictions as own
    where own.study = fits.study and chosen(own.entity) and kind != 'gap_fill') as first
from fits where chosen(entity) order by study
"""


def blocks(source: Source, workspace: Workspace) -> Iterator[Block]:
    steps, totals = source.frame(STEPS), source.frame(TOTALS)
    found = [study for study in studies(source) if study.row.study in set(steps.study)]
    # A target that does not add up has no total, but a daily study's one step is the day's figure.
    daily = {study.row.study for study in found if study.grain == "day"} - set(totals.study)
    totals = pd.concat([totals, steps[steps.study.isin(daily)].assign(steps=1)])
    table = pd.DataFrame(
        _total(study, row) for study in found for row in totals[totals.study == study.row.study].itertuples()
    )
    note = (
        "A backtest is what the model would have predicted, from what was known at the time. A total is the expected"
        " value, so it can differ from the figures below, which are close to the median."
    )
    yield Section.of(
        "Predictions",
        [Table("The day's predicted totals", table, "prediction_totals, predictions", note), _absent(source, steps)],
    )
    for study in found:
        yield Choice(study.name, partial(_study, study, steps[steps.study == study.row.study], workspace))


def _total(study: Study, row: Any) -> dict[str, str]:
    unit = split_name(study.row.target)[1]
    return {
        "Study": study.name,
        "Predicts": capital(study.target),
        "Covers": f"{count(int(row.steps), study.grain)} ({KINDS[row.kind].lower()})",
        "Predicted": quantity(row.predicted, unit),
        "90% interval": f"{number(row.lower_bound)} to {quantity(row.upper_bound, unit)}",
        "Measured": quantity(row.actual, unit),
    }


def _absent(source: Source, steps: pd.DataFrame) -> Block:
    by_name = {study.row.study: study for study in studies(source)}

    def reason(row: Any) -> str:
        if pd.isna(row.first):
            return "It has none for this unit." if pd.isna(row.message) else by_name[row.study].in_words(row.message)
        if row.first.date() > source.subject.day:
            return f"Its predictions start on {day(row.first)}."
        return "The day is beyond its horizon, or lacks one of its inputs."

    absent = [row for row in source.rows(FITS) if row.study not in set(steps.study)]
    rows = [{"Study": row.study, "Reason": reason(row)} for row in absent]
    title = "Studies with no prediction for this day"
    if len(steps):
        return Section.of(title, [Table("The reason for each", pd.DataFrame(rows), "fits")], is_folded=True)
    return Table(title, pd.DataFrame(rows), "fits")


def _study(study: Study, steps: pd.DataFrame, workspace: Workspace) -> Iterator[Block]:
    yield Text(study.describe())
    if study.is_random:
        yield Text(accuracy.RANDOM_SPLIT, "warning")
    if steps.is_fallback.any():
        yield Text("A simple model stood in, because none had been fitted by then.", "notice")
    if study.grain == "hour":
        yield _hours(study, steps)
    if not steps.predicted.any():
        return
    if study.row.explain == "none":  # often because its models are slow to explain
        yield Text("There are no SHAP values, because the study has “explain: none”.")
        return
    try:
        shap = _shap_values(study, steps, workspace)
    except UserError as error:
        yield Text(f"The build stored no SHAP values for this day, and they cannot be computed now. {error}")
        return
    if shap.shap_value[shap.feature != explanations.BASELINE].any():
        yield _reasons(study, shap)


def _shap_values(study: Study, steps: pd.DataFrame, workspace: Workspace) -> pd.DataFrame:
    """Those that the build stored, if they cover the day. Otherwise they are computed with the build's models."""
    stored = study.source.frame(SHAP)
    if set(stored.ts) == set(steps.ts) or (study.is_random and len(stored)):
        return stored
    plan = pd.DataFrame({"unit_id": steps.entity, "ts": steps.ts})
    with study.source.database.cursor() as database:
        return Forecasts(workspace, database, study.row.study, plan).explanations()


def _hours(study: Study, steps: pd.DataFrame) -> Figure:
    divisor, label = study.axis(steps.predicted)
    steps = steps.assign(hour=steps.ts.dt.hour, **{name: steps[name] / divisor for name in backtest.DRAWN})
    steps, marks = backtest.clipped(steps, "hour")
    figure = (
        style.plot(steps.assign(line="Predicted"), "hour", "predicted", color="line")
        + p9.geom_linerange(p9.aes(ymin="lower_bound", ymax="upper_bound"), size=4, alpha=0.25, show_legend=False)
        + p9.geom_point(size=2.6, stroke=0)
    )
    if len(measured := steps.dropna(subset="actual")):
        figure += p9.geom_point(p9.aes(y="actual"), measured.assign(line="Actual"), size=1.6, stroke=0)
    figure += [
        *marks,
        p9.scale_color_manual(backtest.LINES),
        style.hour_axis(),
        p9.scale_y_continuous(labels=style.plain_numbers),
        p9.labs(x="", y=label),
    ]
    note = "A bar is the 90% interval." + style.CLIPPED * bool(marks)
    return Figure("Predicted, hour by hour", figure, note, is_wide=False)


def _reasons(study: Study, shap: pd.DataFrame) -> Figure:
    steps = shap.ts.nunique()
    parts = shap.groupby("feature").shap_value.sum() / steps
    note = f"The mean of {count(steps, study.grain)}. " * (steps > 1) + "What the model uses need not be a cause."
    return Figure("Why it predicted that (SHAP)", explanations.waterfall(study, parts), note, is_wide=False)
