"""Turns a file's clock into the unit's local standard time."""

from datetime import UTC, datetime, tzinfo

import numpy as np
import pandas as pd

from stackhouse.ingest.findings import ROW_SET_ASIDE
from stackhouse.ingest.mapping.mapped import MappedTable
from stackhouse.settings.sources import to_zone

TICK = np.timedelta64(1, "us")
SHORTEST_DAY = np.timedelta64(22, "h")  # when the clocks go forward, with room for a late stamp


def standard_times(mapped: MappedTable, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Standard time and UTC for the `clock` and `offset` of one series, in the order of its file."""
    source, clock = mapped.source, rows["clock"].to_numpy()
    unknown = np.full(len(rows), np.datetime64("NaT", "us"))
    stated = (rows["clock"] - rows["offset"]).to_numpy() if "offset" in rows else unknown
    is_stated = ~np.isnat(stated)
    if source.timezone is None:
        if is_stated.any():
            raise mapped.sheet.error(
                "has times with UTC offsets, which do not tell the unit's standard time."
                " Set `timezone:` to the unit's zone for it under `sources:`."
            )
        return clock, unknown

    zone = to_zone(source.timezone)
    if is_stated.any():
        clock = np.where(is_stated, _convert_zone(stated, UTC, zone), clock)
    if source.table != "unit_hours" and are_dates(clock):
        return clock, unknown

    utc = stated if is_stated.all() else np.where(is_stated, stated, _to_utc(mapped, rows, clock, zone))
    problem = f"this time does not exist in {source.timezone}; if the file has no daylight saving, give a UTC offset"
    mapped.sheet.findings.add("skipped_time", problem, ROW_SET_ASIDE, rows["source_row"].to_numpy()[np.isnat(utc)])
    unit_zone = to_zone(source.unit_timezone or source.timezone)
    if source.table in ("unit_days", "fuel_use") and (np.diff(np.sort(clock)) > SHORTEST_DAY).all():
        # In standard time, a summer day that is stamped just after midnight would fall on the day before.
        return _convert_zone(utc, UTC, unit_zone), utc
    return utc + _standard_offsets(clock, unit_zone), utc


def are_dates(times: np.ndarray) -> bool:
    return bool((times == times.astype("datetime64[D]")).all())


def _to_utc(mapped: MappedTable, rows: pd.DataFrame, clock: np.ndarray, zone: tzinfo) -> np.ndarray:
    readings = [_convert_zone(clock, zone, UTC, is_summer) for is_summer in (True, False)]
    if mapped.source.stamp == "end":
        # A period that ends as the clocks change may be stamped by the old clock or by the new one.
        readings += [_convert_zone(clock - TICK, zone, UTC, is_summer) + TICK for is_summer in (True, False)]
    utc, late = np.fmin.reduce(readings), np.fmax.reduce(readings)

    twice = np.flatnonzero(utc < late)
    twice = twice[::-1] if clock[0] > clock[-1] else twice
    is_repeated, is_again = pd.Index(clock[twice]).duplicated(False), pd.Index(clock[twice]).duplicated()
    for place, at in enumerate(twice):
        # A time that the file has only once is the second if the row before it is already past the first.
        is_overtaken = place > 0 and utc[at] <= utc[twice[place - 1]] <= late[at]
        if is_again[place] if is_repeated[place] else is_overtaken:
            utc[at] = late[at]

    nights = pd.Series(utc[twice] == late[twice]).groupby(clock[twice].astype("datetime64[D]")).transform("any")
    once = rows["source_row"].to_numpy()[twice[~nights.to_numpy(bool)]]
    problem = "the clocks went back, and the file has this time only once"
    mapped.sheet.findings.add("repeated_time", problem, "read as the first of the two", once)
    return utc


def _convert_zone(times: np.ndarray, old: tzinfo, new: tzinfo, is_summer: bool = False) -> np.ndarray:
    """From one zone's clock to another's. `is_summer` says which of the two is meant when an hour repeats."""
    local = pd.DatetimeIndex(times).tz_localize(old, ambiguous=np.full(len(times), is_summer), nonexistent="NaT")
    return local.tz_convert(new).tz_localize(None).to_numpy()


def _standard_offsets(clock: np.ndarray, zone: tzinfo) -> np.ndarray:
    """The zone's UTC offset in winter. Its own daylight saving flag is no guide: Ireland calls summer time standard."""
    years = clock.astype("datetime64[Y]").astype(int) + 1970
    every_year = range(years.min(), years.max() + 1)
    offsets = [[zone.utcoffset(datetime(year, month, 15)) for month in (1, 7)] for year in every_year]
    return np.array(offsets, "timedelta64[us]").min(axis=1)[years - years.min()]
