"""The US EPA's emissions, from hours to years, and its facility attributes."""

import re
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stackhouse.ingest.dates import DAY, to_times_of_day
from stackhouse.ingest.layout import Layout, with_aliases
from stackhouse.ingest.raw import ATTRIBUTES, HOURS, READINGS, REGION_VALUES, TOTALS, Rows, unit_rows
from stackhouse.ingest.sheets import Sheet
from stackhouse.ingest.tables import Batch, Table
from stackhouse.variables import OPERATING_TIME, describe

LABELS = ("facility_name", "state", "primary_fuel", "unit_type")
ATTRIBUTE_KEYS = ["facility_id", "unit", "year", "latitude"]
WHOLE_FACILITY = "all"
HOUR = np.timedelta64(1, "h")
OZONE_SEASON_HOURS = 3672  # May to September
BASES = pa.array(["measured", "substituted", "estimated"])
QUANTITY = r"(?i)((co2|nox|so2)[ _]mass|heat[ _]input|gross load) ?\("
STEAM = "steam_tonnes"


def read_hours(table: Table) -> Rows:
    for whole in _with_epa_dates(table).batches():
        day, hour = _days(whole), to_times_of_day(whole.cells["hour"])
        if (hour == DAY).any():
            raise table.sheet.error("has an hour 24, but EPA's hours run from 0 to 23. Correct the file.")
        hour[hour % HOUR != np.timedelta64(0)] = np.timedelta64("NaT")
        batch, columns = _unit_columns(whole, day + hour, date=day, hour=hour)
        yield from hour_rows("epa_hourly", batch, columns)


def hour_rows(layout: str, batch: Batch, columns: dict[str, Any]) -> Rows:
    """`columns` has the keys and labels of the batch's rows."""
    values = {name: batch.reading(name) for name in batch.table.variables}
    codes = {name: _basis_codes(batch, f"{name}_indicator") for name in values}
    # NOx mass reads Calculated even when the rate that it came from was not measured.
    if "nox_kg" in values:
        codes["nox_kg"] = np.where(codes["nox_kg"], codes["nox_kg"], _basis_codes(batch, "nox_rate_indicator", blank=0))
    # Older files have no indicator for heat input, which comes from the same monitors as CO2.
    if "heat_input_gj_indicator" not in batch.table and "co2_tonnes" in values:
        codes["heat_input_gj"] = np.where(np.isnan(values["co2_tonnes"]), 0, codes["co2_tonnes"])
    coded = {name: pa.DictionaryArray.from_arrays(codes[name].astype(np.int8), BASES) for name in values}
    bases = {describe(name).basis_column: coded[name] for name in values if describe(name).has_basis}
    yield from unit_rows(layout, HOURS, columns | values | bases)

    for name in (name for name in values if not describe(name).has_column):
        value = values[name] * values.get(OPERATING_TIME, np.nan) if name == STEAM else values[name]  # a rate
        rows = {"grain": "hour", "variable": name, "value": value, "basis": coded[name]}
        at, rows = np.flatnonzero(~np.isnan(value)), columns | rows | {"is_beside_hours": True}
        yield READINGS, rows | {key: cells.take(at) for key, cells in rows.items() if hasattr(cells, "take")}


def find_periods(keys: list[str], sheet: Sheet) -> Table | None:
    table = with_aliases(["epa", "epa_totals"], keys)(sheet)
    return table if table and table.variables else None


def read_days(table: Table) -> Rows:
    hourly = with_aliases(["epa", "epa_hourly"], ["facility_id", "date"])(table.sheet)
    if hourly and set(hourly.positions.values()) - set(table.positions.values()):
        raise table.sheet.error("has EPA's hourly columns, but not both Unit ID and Hour. Download it with those two.")
    for whole in _with_epa_dates(table).batches():
        batch, columns = _unit_columns(whole, day := _days(whole), date=day)
        for name in table.variables:
            reading = {"grain": "day", "variable": name, "value": batch.reading(name, hours=24)}
            yield from unit_rows("epa_daily", READINGS, columns | reading)


def read_totals(table: Table) -> Rows:
    part = next((name for name in ("month", "quarter") if name in table), None)
    first, months = (0, {"month": 1, "quarter": 3}[part]) if part else _season(table)
    for whole in table.batches():
        years, number = whole.years("year"), whole.number(part) if part else np.ones(len(whole))
        number = np.where(np.isin(number, range(1, 12 // months + 1)), number, np.nan)
        starts = np.nan_to_num((years - 1970) * 12 + first + (number - 1) * months).astype(int).astype("datetime64[M]")
        keys = {"year": years} | ({part: number} if part else {})
        batch, columns = _unit_columns(whole, starts, **keys)
        ends = (columns["ts"].astype("datetime64[M]") + months).astype("datetime64[us]")
        for name in table.variables:
            total = {"variable": name, "value": batch.reading(name, (ends - columns["ts"]) / HOUR), "end_ts": ends}
            yield from unit_rows("epa_totals", TOTALS, columns | total | {"last_ts": ends - DAY})


def read_states(table: Table) -> Rows:
    if table.positions.keys() & {"date", "month", "quarter"} or _season(table) != (0, 12):
        raise table.sheet.error("has a state's totals for part of a year. Download it by unit or facility, or by year.")
    for whole in table.batches():
        batch = whole.having(state=whole.text("state"), year=whole.years("year"))
        keys = {"source_row": batch.source_row, "dataset": "epa_states", "region": batch.text("state")}
        for name in table.variables:
            yield REGION_VALUES, keys | {"year": batch.years("year"), "variable": name, "value": batch.number(name)}


def read_attributes(table: Table) -> Rows:
    for whole in table.batches():
        batch, columns = _unit_columns(whole, np.zeros(len(whole), "datetime64[us]"))
        yield ATTRIBUTES, columns | {name: batch.number(name) for name in ("year", "latitude", "longitude")}


def facility_id(text: str) -> str | None:
    """A spreadsheet may have made 4158 into 4,158 or 4158.0."""
    digits = re.sub(r"[.,]00?$|[., ](?=\d{3})", "", text)
    return str(int(digits)) if digits.isdecimal() else None


def _season(table: Table) -> tuple[int, int]:
    """The months before the period, and in it. Annual and ozone-season downloads have the same header."""
    name = table.sheet.part.file_name.lower()
    if "ozone" in name:
        return 4, 5
    hours = (batch.number(OPERATING_TIME) for batch in table.batches(quietly=True) if "unit" in table)
    if "annual" not in name and not any((each > OZONE_SEASON_HOURS).any() for each in hours):
        raise table.sheet.error("may hold EPA's years or its ozone seasons. Put `annual` or `ozone` in its name.")
    return 0, 12


def _basis_codes(batch: Batch, name: str, blank: int = 2) -> np.ndarray:
    """Each row's basis, as a position in BASES. A file without the indicator has only measured values."""
    if name not in batch.table:
        return np.zeros(len(batch), np.int8)
    coded = batch.cells[name].cast(pa.string()).dictionary_encode(null_encoding="encode")
    flags = [(flag or "").strip(' "').lower() for flag in coded.dictionary.to_pylist()]
    codes = [1 if "substitute" in flag else {"measured": 0, "calculated": 0, "": blank}.get(flag, 2) for flag in flags]
    return np.array(codes, np.int8)[coded.indices]


def _with_epa_dates(table: Table) -> Table:
    """EPA's own 01-02-2017 is month first. Any other spelling came from a spreadsheet, whose language is unknown."""
    at = table.positions["date"]
    if any(re.fullmatch(r"\d\d-\d\d-\d{4}", "".join(row[at : at + 1])) for row in table.sheet.head):
        table.usual_date_order = "month_first"
    return table


def _days(batch: Batch) -> np.ndarray:
    return batch.stamps("date").clock.astype("datetime64[D]").astype("datetime64[us]")


def _unit_columns(batch: Batch, ts: np.ndarray, **keys: np.ndarray) -> tuple[Batch, dict[str, Any]]:
    """The rows that have all their keys, and the columns that name, date and describe each one's unit."""
    for at, header in enumerate(batch.table.header):
        if re.match(QUANTITY, header) and at not in batch.table.positions.values():
            raise batch.table.sheet.error(f"has {header!r}, which is not in EPA's unit. Describe it under `sources:`.")
    facility = batch.text("facility_id", facility_id)
    unit = batch.text("unit") if "unit" in batch.table else pa.repeat(WHOLE_FACILITY, len(batch))
    unit_id = pc.binary_join_element_wise(facility, unit, "/")
    keep = batch.usable(facility_id=facility, unit=unit, **keys)
    if "date" in keys:
        keep &= batch.has_plausible_year("date", ts, unit_id)
    unit_id, ts = unit_id.filter(pa.array(keep)), ts[keep].astype("datetime64[us]")
    batch = batch.where(keep).about(unit_id, ts)
    labels = {name: batch.text(name, _label) for name in LABELS if name in batch.table}
    row = {"source_row": batch.source_row, "unit_id": unit_id, "ts": ts}
    return batch, row | labels | {"has_operating_time": OPERATING_TIME in batch.table}


def _label(text: str) -> str | None:
    return re.sub(r" \((Started|Ended) [^)]*\)", "", text) or None


LAYOUTS = [
    Layout("epa_hourly", with_aliases(["epa", "epa_hourly"], ["facility_id", "unit", "date", "hour"]), read_hours),
    Layout("epa_daily", partial(find_periods, ["facility_id", "date"]), read_days),
    Layout("epa_attributes", with_aliases(["epa", "epa_attributes"], ATTRIBUTE_KEYS), read_attributes),
    Layout("epa_totals", partial(find_periods, ["facility_id", "year"]), read_totals),
    Layout("epa_states", partial(find_periods, ["state", "year", "heat_input_gj"]), read_states),
    Layout("epa_caveats", with_aliases(["epa", "epa_attributes"], ["facility_id", "caveat"])),
]
