"""Why a unit's emissions per MWh differ between two periods."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from duckdb import CatalogException, ColumnExpression, ConstantExpression, DuckDBPyConnection

from stackhouse.errors import UserError
from stackhouse.jobs.monitoring.bands import read_bands
from stackhouse.names import choices, unit_ids
from stackhouse_ml.monitoring.bands import Bands
from stackhouse_ml.performance.changes import between_periods
from stackhouse_ml.performance.states import control_states
from stackhouse_ml.series import Rows
from stackhouse_ml.tables import Columns

USUAL_DAYS = 30
PERIOD = re.compile(r"[12]\d{3}(-?[Qq][1-4]|-\d\d(-\d\d)?)?")


@dataclass(frozen=True)
class Period:
    name: str
    first: np.datetime64
    last: np.datetime64

    def rows(self, bands: Bands) -> Rows:
        return np.flatnonzero((bands.day >= self.first) & (bands.day <= self.last) & (bands.generation > -np.inf))


def compare(
    database: DuckDBPyConnection, unit_id: str, periods: Sequence[str], variables: Sequence[str] = ()
) -> tuple[Period, Period, dict[str, Columns]]:
    """The two periods, and each variable's change by cause. One period alone is compared with the days before it."""
    bands = _bands_of(database, unit_id)
    earlier, later = _periods(bands, unit_id, periods)
    for variable in variables:
        if variable not in bands.measured:
            raise UserError(f"{unit_id} has no measured '{variable}'. {choices(variable, bands.measured)}")
    states, rows = control_states(bands), (earlier.rows(bands), later.rows(bands))
    changes = {name: between_periods(bands, name, states.get(name), *rows) for name in variables or bands.measured}
    return earlier, later, changes


def _bands_of(database: DuckDBPyConnection, unit_id: str) -> Bands:
    if unit_id not in (existing := unit_ids(database.table("units"))):
        raise UserError(f"There is no unit '{unit_id}'. {choices(unit_id, existing)}")
    try:
        rows = database.table("unit_load_bands").filter(ColumnExpression("unit_id") == ConstantExpression(unit_id))
    except CatalogException:
        raise UserError("The output is from an earlier version. Run `stackhouse build` again.") from None
    for _, bands in read_bands(rows):
        if bands.measured and (bands.generation > 0).any():
            return bands
    raise UserError(f"{unit_id} has no emissions per MWh: that needs generation, and a measured mass or heat input.")


def _periods(bands: Bands, unit_id: str, texts: Sequence[str]) -> list[Period]:
    if len(texts) > 2:
        raise UserError("Give at most two periods. Write a range with no spaces, as 2024-04-01..2024-04-15.")
    days = np.unique(bands.day[bands.generation > 0])
    periods = [_parse(text) for text in texts or [str(days[-1])]]
    for period in periods:
        if not ((days >= period.first) & (days <= period.last)).any():
            raise UserError(f"{unit_id} generated nothing in {period.name}. It ran between {days[0]} and {days[-1]}.")
    if len(periods) == 2:
        return periods
    if not len(usual := days[days < periods[0].first][-USUAL_DAYS:]):
        raise UserError(f"{unit_id} has no operating day before {periods[0].name}. Give a second period.")
    return [Period(f"its usual ({usual[0]}..{usual[-1]})", usual[0], usual[-1]), *periods]


def _parse(text: str) -> Period:
    ends = text.split("..")
    try:
        if len(ends) > 2 or not all(map(PERIOD.fullmatch, ends)):
            raise ValueError
        first, last = pd.Period(ends[0].upper()).start_time, pd.Period(ends[-1].upper()).end_time
    except ValueError:
        raise UserError(f"'{text}' is no period. Write 2024, 2024-Q2, 2024-04, 2024-04-15, or FIRST..LAST.") from None
    if last < first:
        raise UserError(f"'{text}' ends before it begins.")
    return Period(text, np.datetime64(first.date()), np.datetime64(last.date()))
