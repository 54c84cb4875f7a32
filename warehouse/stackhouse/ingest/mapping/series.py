"""Sources with times: each unit's readings of each variable in one file, with the span that each stands for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from stackhouse.ingest.mapping.clocks import are_dates
from stackhouse.ingest.mapping.extract import Extract, set_aside
from stackhouse.ingest.mapping.gas_readings import gas_reading
from stackhouse.ingest.mapping.mapped import MappedTable
from stackhouse.ingest.mapping.repeats import one_row_each
from stackhouse.ingest.mapping.spans import HOUR, SLACK, UnevenError, amounts_over, row_spans, shifted, snap
from stackhouse.ingest.mapping.stored import Series, stored
from stackhouse.ingest.raw import Rows
from stackhouse.settings.sources import DAY, MAIN_PLAN, MONTHS, WEEK, Source
from stackhouse.variables import GENERATION, LOAD, OPERATING_TIME

LAST_DAY = re.compile(r"(?i)\b(end|ending|ended|w/e)\b")


def read_series(mapped: MappedTable, extracts: list[Extract]) -> Rows:
    is_dated = all(are_dates(rows.keys["ts"].to_numpy()) for rows in extracts)
    if is_dated and mapped.source.stamp is None and LAST_DAY.search(mapped.source.time[0]):
        # A week ending on Sunday ends with that day.
        interval = mapped.source.interval or ("week" if re.search(r"(?i)week|w/e", mapped.source.time[0]) else None)
        mapped = replace(mapped, source=mapped.source.model_copy(update={"stamp": "end", "interval": interval}))
        for rows in extracts:
            rows.keys["ts"] += np.timedelta64(1, "D")
    for rows in extracts:
        by_variable = defaultdict(list)
        for series in _series_of_units(mapped, one_row_each(mapped, rows, ["entity", "plan", "fuel", "ts", "length"])):
            by_variable[series.variable].append(series)
        for alike in by_variable.values():
            yield from stored(alike)


def _series_of_units(mapped: MappedTable, rows: Extract) -> Iterator[Series]:
    source, keys, entry = mapped.source, rows.keys, mapped.source.model_dump_json(exclude_defaults=True)
    grain, seconds = _grain(source, keys["ts"].to_numpy()), keys["ts"].to_numpy("datetime64[s]").astype(np.int64)
    ends = shifted(seconds, keys["length"].to_numpy() * (source.interval not in MONTHS))
    running = keys["running"].to_numpy() if source.running else np.ones(len(keys))
    whole = Series(entry, grain, seconds, ends, keys["source_row"].to_numpy(), running, running == 0)
    offsets = (keys["ts"] - keys["ts_utc"]).dt.total_seconds() * (1 if grain == "hour" else np.nan)
    units = keys.groupby(["entity", "plan", offsets], observed=True, dropna=False).indices
    for (unit, plan, offset), at in units.items():
        labels = {"unit_id": unit, "label": plan or MAIN_PLAN, "utc_offset": None if np.isnan(offset) else offset}
        yield from _series_of_unit(mapped, rows, at, replace(whole[at], **labels))


def _grain(source: Source, times: np.ndarray) -> str:
    if source.table == "fuel_use" and not are_dates(times) and len(gaps := np.diff(np.unique(times))):
        return "hour" if np.median(gaps) <= np.timedelta64(int(HOUR * SLACK), "s") else "day"
    is_hourly = source.table == "unit_hours" or (source.table == "plans" and not are_dates(times))
    return "hour" if is_hourly else "day"


def _series_of_unit(mapped: MappedTable, rows: Extract, at: np.ndarray, written: Series) -> Iterator[Series]:
    """`written` has the rows `at` as the file times them: they have no length, unless they name a week or a month."""
    source, is_fuel, is_stated = mapped.source, mapped.source.table == "fuel_use", written.lengths > 0
    kinds, is_hourly = {measure.kind for measure in rows.measures.values()}, written.grain == "hour"
    times, place = np.unique(written.starts, return_inverse=True)  # a log has a row for each fuel
    times = snap(times, written.period, source.stamp == "end")
    is_sparse = is_stated.any() or (len(times) > 2 and np.diff(times).min() > HOUR)
    if is_hourly and is_sparse and not source.interval and kinds & {"amount", "rate"}:
        raise mapped.sheet.error(
            "has rows that are all more than one hour apart, so it is not clear what time each covers."
            " Set `interval:` for it under `sources:`, or use `table: unit_days` for daily rows."
        )
    try:
        spans = np.array(row_spans(times, source, written.period))[:, place]
    except UnevenError:
        if kinds - {"counter", "amount" if is_fuel else ""}:
            raise mapped.sheet.error(
                "has unevenly spaced times, so it is not clear how long a reading lasts."
                " Set `interval:` to the longest that one may last, such as 15min, for it under `sources:`."
            ) from None
        spans = np.array([times[place]] * 2)
    starts, ends = np.where(is_stated, [written.starts, written.ends], spans)
    timed, shortest = replace(written, starts=starts, ends=ends), (ends - starts).min()

    # The interval cannot be told from one row, or from two that are days apart. The unit's other files may show it.
    is_pair = len(times) == 2 and not is_hourly and np.ptp(times) >= WEEK and (timed.lengths == DAY).all()
    is_lone = (len(times) == 1 or is_pair) and not is_stated.any() and not source.interval
    may_hold = source.interval not in MONTHS and bool(source.interval or source.between)
    for header, series in _columns(mapped, rows, at, timed):
        if is_fuel and series.kind == "amount" and shortest < (1 if is_hourly else DAY / SLACK):
            instants = written.starts - (source.stamp == "end")
            series = replace(series, kind="entries", starts=instants, ends=instants + 1)
        elif series.kind == "counter" or is_lone or (may_hold and series.kind != "amount"):
            # A meter's count and a held reading both carry on from one file into the next.
            is_exact = series.kind == "counter" and is_hourly
            series = replace(series, is_open=True, starts=written.starts if is_exact else times[place])
        elif series.kind in ("level", "rate" if is_hourly else "") and not source.interval and not is_stated.any():
            series = _clipped(series, source.stamp == "end")
        if not (is_fuel and header):
            yield series
            continue
        fuels = np.asarray(rows.keys["fuel"].array[at])
        for fuel in np.unique(fuels):
            own = replace(series[fuels == fuel], label=source.columns[header].fuel or fuel)
            yield _on_own_spacing(own, source, times[place][fuels == fuel]) if shortest <= DAY else own


def _columns(mapped: MappedTable, rows: Extract, at: np.ndarray, timed: Series) -> Iterator[tuple[str | None, Series]]:
    if mapped.source.running:
        yield None, replace(timed, is_off=timed.is_off & False)
    for header in rows.measures:
        yield header, _series_of_column(mapped, rows, at, header, timed)
        if reading := gas_reading(mapped, rows, at, header, timed):
            yield header, reading


def _series_of_column(mapped: MappedTable, rows: Extract, at: np.ndarray, header: str, series: Series) -> Series:
    source, measure, values = mapped.source, rows.measures[header], rows.values[header].to_numpy()[at]
    name, kind, hours = measure.variable.variable, measure.kind, series.lengths / HOUR
    is_finer, is_daily = hours.min() < series.period / HOUR, series.grain == "day"
    if kind == "rate":
        values = amounts_over(values, hours, measure) / hours
    elif kind == "amount":
        is_log = source.table == "fuel_use" and is_daily
        is_unambiguous = is_log or measure.file_unit or source.columns[header].roll_up or not measure.variable.unit
        # Only for rows of exactly an hour are an amount and its rate per hour the same number.
        if is_finer and not is_unambiguous and np.median(hours) != 1:
            raise mapped.sheet.error(
                f"has a row every {np.median(hours) * 60:g} min, and {header!r} may be each row's amount or a rate."
                " Give it a `unit:` under `sources:`, such as t for an amount or t/h for a rate."
            )
        may_be_a_year = len(hours) == 1 and is_daily and name != OPERATING_TIME
        longest = 366 * 24 if may_be_a_year else np.maximum(np.where(hours, hours, 1), 24 * is_log)
        if (is_implausible := measure.variable.is_implausible(values, longest)).any():
            values = set_aside(mapped, header, values, is_implausible, rows.keys.iloc[at], "impossible_value")

    has_generation = any(column.name == GENERATION for column in source.columns.values())
    if name == LOAD and is_finer and source.table != "plans" and not has_generation:
        # SQL derives load, the average over the running time, from generation.
        kind, name = "rate", GENERATION
        for other, its in rows.measures.items():
            if its.variable.variable == OPERATING_TIME:
                share = amounts_over(rows.values[other].to_numpy()[at], hours, its) / hours
                values = np.where(share == 0, 0, values * share)
    is_off = series.is_off & (kind in ("amount", "rate") or name == LOAD)
    values[is_off & np.isnan(values)] = 0
    return replace(series, variable=name, kind=kind, values=values, is_off=is_off, dial_step=measure.convert.factor)


def _on_own_spacing(series: Series, source: Source, times: np.ndarray) -> Series:
    """A daily log may give one of its fuels only once a week or a month."""
    is_given = ~np.isnan(series.values)
    if series.kind in ("amount", "entries") and series.grain == "day" and is_given.sum() > 2 and not source.interval:
        with suppress(UnevenError):
            starts, ends = row_spans(times[is_given], source, DAY)
            if (ends - starts).min() > DAY * SLACK:
                return replace(series[is_given], kind="amount", starts=starts, ends=ends)
    return series


def _clipped(series: Series, marks_end: bool) -> Series:
    """Limits each reading to one period, since one that is taken once a week says nothing of the days between."""
    if not (is_long := series.lengths > series.period * SLACK).any():
        return series
    lengths = np.where(is_long, series.period, series.lengths)
    return replace(series, starts=series.ends - lengths) if marks_end else replace(series, ends=series.starts + lengths)
