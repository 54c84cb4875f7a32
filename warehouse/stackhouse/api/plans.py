"""Checks a plan that comes as a frame, and gives it the shape of the table `plans`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from stackhouse.errors import UserError
from stackhouse.names import choices
from stackhouse.variables import GENERATION, LOAD, OPERATING_TIME, describe
from stackhouse_ml.study import HOURS_PER_STEP, Grain, Study

KEYS = ["unit_id", "ts"]
DISPATCH = [LOAD, GENERATION, OPERATING_TIME]  # a plan that has some of them implies the others
STEAM = "steam_tonnes"  # it tells whether a unit with no load runs
MOST_YEARS = {"hour": 5, "day": 5, "year": 100}  # after the last reading, as in `study_series`


@dataclass(frozen=True)
class Plan:
    steps: pd.DataFrame  # unit_id and ts: each period of the study that is asked for, in order
    values: pd.DataFrame  # unit_id, grain, ts, variable and value
    inputs: list[str]  # the known columns that the plan sets. The others come from the data


def check_plan(database: DuckDBPyConnection, study: Study, given: pd.DataFrame) -> Plan:
    """Regions take the place of units, and their years that of times."""
    rows = _with_keys(database, study, given)
    usable = {*study.known, *([*DISPATCH, STEAM] if {*DISPATCH} & {*study.known} else [])}
    inputs = [name for name in rows if name in usable]
    # Load, generation and operating time must agree, so none of them comes from the data if the plan has another.
    own = [name for name in study.known if name in inputs or (name in DISPATCH and {*DISPATCH} & {*inputs})]
    _refuse_misspelt(database, study, rows, own)
    if study.grain == "year":
        rows["ts"] = _start_of_step(study, rows.ts)
    rows = rows[KEYS].assign(**{name: _numbers(rows, name) for name in inputs}).drop_duplicates()
    _refuse(rows, rows.duplicated(KEYS), "is given twice, with different values")
    grain = _grain(study, rows)
    values = rows.melt(KEYS, inputs, "variable").dropna().assign(grain=grain).astype({"variable": str, "value": float})
    _refuse_impossible(values, grain)
    steps = rows[KEYS].assign(ts=_start_of_step(study, rows.ts))
    if grain != study.grain:
        is_part = steps.groupby(KEYS).ts.transform("size") < 24
        _refuse(steps, is_part, f"lacks some hours, and '{study.name}' predicts whole days")
    return Plan(steps.drop_duplicates().sort_values(KEYS, ignore_index=True), values, own)


def standard_times(database: DuckDBPyConnection, units: pd.Series, utc: pd.Series) -> pd.Series:
    """NaT for a unit whose time zone the warehouse does not know."""
    query = "select unit_id, max(ts - ts_utc) from unit_hours where unit_id in ? group by all"
    offsets = dict(database.execute(query, [list(units.unique())]).fetchall())
    return utc + pd.to_timedelta(units.astype(object).map(offsets))


def _start_of_step(study: Study, times: pd.Series) -> np.ndarray:
    return times.to_numpy().astype(study.step_type).astype("datetime64[us]")


def _with_keys(database: DuckDBPyConnection, study: Study, given: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(given, pd.DataFrame):
        raise UserError(f"A plan is a pandas frame, not a {type(given).__name__}. For an ibis table, add .to_pandas().")
    entity, time = ("region", "year") if study.grain == "year" else KEYS
    levels = [name for name in (entity, time) if name in given.index.names and name not in given]
    rows = (given.reset_index(levels) if levels else given).reset_index(drop=True)
    if not {entity, time} <= {*rows} or rows.empty or rows.columns.has_duplicates:
        wanted = ", ".join([entity, time, *study.known])
        raise UserError(f"A plan for '{study.name}' needs some rows, and these columns once each: {wanted}.")
    if rows[[entity, time]].isna().any(axis=None):
        raise UserError(f"The plan has a row with no {entity} or no {time}.")
    units = rows.pop(entity).astype(str).str.strip()
    try:
        texts = rows.pop(time)
        texts = texts if pd.api.types.is_datetime64_any_dtype(texts) else texts.astype(str).str.removesuffix(".0")
        times = pd.to_datetime(texts, format="ISO8601")
    except ValueError:
        raise UserError(
            f"The plan's {time} must be times, or text such as 2024-07-01 13:00 with at most one offset from UTC."
            " Other spellings can mean two dates: convert them with pandas.to_datetime."
        ) from None
    if times.dt.tz:
        times = standard_times(database, units, times.dt.tz_convert(None))
        if times.isna().any():
            unit = units[times.isna()].iloc[0]
            raise UserError(f"The time zone of '{unit}' is not known. Give ts in local standard time, with no zone.")
    return rows.assign(unit_id=units, ts=times.astype("datetime64[us]"))


def _refuse_misspelt(database: DuckDBPyConnection, study: Study, rows: pd.DataFrame, inputs: list[str]) -> None:
    """A known column that is left out comes from the data, which must not hide a slip in its name."""
    implied = {*inputs} if {LOAD, GENERATION} & {*rows} else {*rows}
    variables = {name for (name,) in database.sql("select variable from variables").fetchall()}
    strange = [str(name) for name in rows if name not in {*variables, *KEYS, *study.known}]
    if strange and (absent := [name for name in study.known if name not in implied]):
        raise UserError(f"'{study.name}' has no input '{strange[0]}'. {choices(strange[0], absent)}")


def _numbers(rows: pd.DataFrame, name: str) -> pd.Series:
    numbers = pd.to_numeric(rows[name], errors="coerce").astype(float)
    _refuse(rows, rows[name].notna() & ~np.isfinite(numbers), f"has a {name} that is no number")
    return numbers


def _grain(study: Study, rows: pd.DataFrame) -> Grain:
    is_daily = bool((rows.ts == rows.ts.dt.normalize()).all())
    if study.grain == "hour" and is_daily and rows.unit_id.duplicated().any():
        raise UserError(f"The plan is by the day, and '{study.name}' predicts hours. Give hours, or use a daily study.")
    _refuse(rows, rows.ts != rows.ts.dt.floor("h"), "is not on the hour. Give one row for each hour")
    return study.grain if is_daily or study.grain == "year" else "hour"


def _refuse_impossible(values: pd.DataFrame, grain: Grain) -> None:
    for name, own in values.groupby("variable"):
        is_impossible = describe(name).is_implausible(own.value, HOURS_PER_STEP[grain])
        _refuse(own, is_impossible, f"has a {name} outside its plausible range")


def _refuse(rows: pd.DataFrame, is_wrong: pd.Series, problem: str) -> None:
    if is_wrong.any():
        first = rows[is_wrong].iloc[0]
        raise UserError(f"In the plan, '{first.unit_id}' at {first.ts} {problem}.")
