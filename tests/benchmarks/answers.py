"""Reads raw files with pandas alone, so that no mistake in Stackhouse's readers can reach the right answers.

Each reader returns a row for each `entity` and `ts`, with its columns named as in Stackhouse's tables. A value that was
not measured is missing.
"""

import zipfile
from pathlib import Path

import pandas as pd

LOAD, HOURS, GENERATION = "gross_load_mw", "operating_time_hours", "generation_mwh"
# Each column's header in EPA's current files, and in its older ones.
EPA_HEADERS = {
    "facility": ("Facility ID", "ORISPL_CODE"),
    "unit": ("Unit ID", "UNITID"),
    "date": ("Date", "OP_DATE"),
    "hour": ("Hour", "OP_HOUR"),
    HOURS: ("Operating Time", "OP_TIME"),
    LOAD: ("Gross Load (MW)", "GLOAD (MW)"),
    "co2_tonnes": ("CO2 Mass (short tons)", "CO2_MASS (tons)"),
    "co2_flag": ("CO2 Mass Measure Indicator", "CO2_MASS_MEASURE_FLG"),
    "nox_kg": ("NOx Mass (lbs)", "NOX_MASS (lbs)"),
    "nox_flag": ("NOx Mass Measure Indicator", "NOX_MASS_MEASURE_FLG"),
    "nox_rate_flag": ("NOx Rate Measure Indicator", "NOX_RATE_MEASURE_FLG"),
}
# The factor to metric units, and the indicators that must all say that a value was measured.
EPA_TARGETS = {"co2_tonnes": (0.90718474, ["co2_flag"]), "nox_kg": (0.45359237, ["nox_flag", "nox_rate_flag"])}
TURBINE_SENSORS = {
    "AT": "ambient_temperature_c",
    "AP": "ambient_pressure_mbar",
    "AH": "ambient_humidity_pct",
    "AFDP": "air_filter_pressure_drop_mbar",
    "GTEP": "exhaust_pressure_mbar",
    "TIT": "turbine_inlet_temperature_c",
    "TAT": "turbine_outlet_temperature_c",
    "TEY": "turbine_energy_yield_mwh",
    "CDP": "compressor_discharge_pressure_bar",
}


def epa_headers(file):
    """The header that this file has for each column."""
    present = {header.lower(): header for header in pd.read_csv(file, nrows=0)}
    return {
        name: present[header.lower()]
        for name, headers in EPA_HEADERS.items()
        for header in headers
        if header.lower() in present
    }


def epa_hours(files, target):
    factor, flags = EPA_TARGETS[target]
    types = dict.fromkeys(["facility", "unit", "date", *flags], str) | dict.fromkeys(
        ["hour", HOURS, LOAD, target], float
    )
    frames = []
    for file in files:
        headers = epa_headers(file)
        names = {headers[name]: name for name in types}
        rows = pd.read_csv(file, usecols=list(names), dtype={header: types[name] for header, name in names.items()})
        rows = rows.rename(columns=names)
        is_off, is_measured = rows[HOURS] == 0, rows[flags].isin(["Measured", "Calculated"]).all(axis=1)
        hours = {
            "entity": rows.facility + "/" + rows.unit,
            "ts": pd.to_datetime(rows.date) + pd.to_timedelta(rows.hour, unit="h"),
            target: (factor * rows[target]).where(is_measured & rows[HOURS].notna()).mask(is_off, 0),
            LOAD: rows[LOAD].mask(is_off, 0),
            HOURS: rows[HOURS],
        }
        frames.append(pd.DataFrame(hours))
    return pd.concat(frames, ignore_index=True)


def epa_days(files, target):
    """A day has a value only if all its hours do."""
    hours = epa_hours(files, target)
    hours[GENERATION] = hours.pop(LOAD) * hours[HOURS]
    return hours.assign(ts=hours.ts.dt.normalize()).groupby(["entity", "ts"]).sum(min_count=24).reset_index()


def csv_files(files):
    """The name and rows of each CSV file, whether it is loose or in a zip."""
    for file in files:
        if file.suffix != ".zip":
            yield file.stem, pd.read_csv(file)
            continue
        with zipfile.ZipFile(file) as archive:
            for member in archive.namelist():
                if member.endswith(".csv") and not member.startswith("__MACOSX"):
                    yield Path(member).stem, pd.read_csv(archive.open(member))


def turbine_hours(files):
    """The files have no times, so each year's rows count as hours from 1 January."""
    rows = pd.concat(
        rows.assign(entity="gt", ts=pd.date_range(name.removeprefix("gt_"), periods=len(rows), freq="h"))
        for name, rows in csv_files(files)
    )
    return rows.rename(columns=TURBINE_SENSORS | {"CO": "co_mg_per_m3", "NOX": "nox_mg_per_m3"})


def region_years(files):
    """A table with `region`, `year` and `co2` in Mt, or the countries in Our World in Data's file."""
    ((_, rows),) = csv_files(files)
    if "iso_code" in rows:
        rows = rows[rows.iso_code.notna() & (rows.country != "World") & (rows.year >= 1950)]
    rows = rows.rename(columns={"country": "region", "province": "region"})
    return rows.assign(entity=rows.region, ts=pd.to_datetime(rows.year.astype(str)), co2_tonnes=1e6 * rows.co2)
