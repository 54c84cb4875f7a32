"""Watches every unit's amounts, its other emission readings, its studies' own targets and its sensors."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, repeat
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyRelation

from stackhouse.jobs.monitoring.bands import Arrays, by_unit, for_each_unit, read_bands
from stackhouse.jobs.monitoring.events import Events
from stackhouse.variables import GENERATION, describe, is_emission, names_of
from stackhouse_ml.monitoring import sensors
from stackhouse_ml.monitoring.alerts import ALERTS, Watch, amount_watches, shift_alerts, with_status
from stackhouse_ml.monitoring.bands import Bands, Event
from stackhouse_ml.monitoring.channels import reading_channel
from stackhouse_ml.monitoring.seasons import OZONE_SEASON_STATES
from stackhouse_ml.monitoring.suspects import suspect_alerts
from stackhouse_ml.tables import Columns, to_arrow

STEAM, AIR = "steam_tonnes", "ambient_temperature_c"
# An emission that no study gives inputs to takes those that came with its first readings.
MOST_INPUTS, FIRST_READINGS = 20, 24
USABLE = ["measured", "estimated"]
Inputs = Mapping[str, list[str]]  # by target


def find_alerts(
    bands: DuckDBPyRelation,
    readings: DuckDBPyRelation,
    study_variables: DuckDBPyRelation,
    units: DuckDBPyRelation,
    events: DuckDBPyRelation,
    fills: DuckDBPyRelation,
) -> pa.Table:
    happened, studied = Events(events), _studied(study_variables)
    in_us = units.filter("layout like 'epa%'").select("unit_id, state").fetchall()
    seasonal = {unit_id for unit_id, state in in_us if state is None or state in OZONE_SEASON_STATES}
    tables = [read_bands(bands), by_unit(readings, "grain, ts, variable"), by_unit(_suspects(fills), "ts, variable")]
    arguments = (
        (unit_id, (*own, studied[unit_id], happened.of(unit_id), unit_id in seasonal))
        for unit_id, own in _joined(tables)
    )
    found = for_each_unit("alerts", unit_alerts, arguments, bands)
    return to_arrow(pd.DataFrame([row | {"entity": unit_id} for unit_id, rows in found for row in rows]), ALERTS)


def unit_alerts(
    bands: Bands | None,
    readings: Arrays | None,
    suspects: Arrays | None,
    studied: Inputs,
    events: Sequence[Event],
    has_ozone_season: bool,
) -> list[Columns]:
    alerts: list[Columns] = []
    watches, air, operating_days = list[Watch](), None, np.empty(0, "datetime64[D]")
    if readings:
        rows = pd.DataFrame(readings)
        operating_days, watches = np.unique(rows.ts.to_numpy("datetime64[D]")), list(_reading_watches(rows, studied))
        alerts += _sensor_alerts(rows, {watch.variable for watch in watches})
        if len(days := rows[(rows.variable == AIR) & (rows.grain == "day") & rows.basis.isin(USABLE)]):
            air = days.ts.to_numpy("datetime64[D]"), days.value.to_numpy()
    if bands:
        operating_days, watches = np.unique(bands.day), amount_watches(bands, air) + watches
    alerts += shift_alerts(watches, events, has_ozone_season)
    if suspects:
        alerts += suspect_alerts(pd.DataFrame(suspects), operating_days)
    return [with_status(alert, events) for alert in alerts]


def _joined(tables: Sequence[Iterator[tuple[str, Any]]]) -> Iterator[tuple[str, list[Any]]]:
    """Each unit's rows of every table, or None where it has none. The tables come in the order of their units."""
    merged = heapq.merge(*(zip(table, repeat(place)) for place, table in enumerate(tables)), key=lambda it: it[0][0])
    for unit_id, found in groupby(merged, key=lambda it: it[0][0]):
        rows = {place: own for (_, own), place in found}
        yield unit_id, [rows.get(place) for place in range(len(tables))]


def _suspects(fills: DuckDBPyRelation) -> DuckDBPyRelation:
    """Sensors have alerts of their own, and readings that the user has excluded need none."""
    suspects = fills.filter("reason not in ('blank', 'substituted', 'excluded')")
    amounts = {GENERATION, *names_of("heat", "pollutant")}
    emissions = {name for (name,) in suspects.select("variable").distinct().fetchall() if is_emission(name)}
    return suspects.filter(ColumnExpression("variable").isin(*map(ConstantExpression, amounts | emissions)))


def _studied(study_variables: DuckDBPyRelation) -> dict[str, Inputs]:
    """Of each unit: the targets of its studies, with all the inputs that those give them."""
    studies = study_variables.filter("plan = 'main' and grain != 'year'").aggregate(
        "entity, max(variable) filter (role = 'target'), list(variable) filter (role = 'known')", "study, entity"
    )
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for unit_id, target, known in studies.fetchall():
        found[unit_id][target] = sorted({*found[unit_id].get(target, []), *(known or [])})
    return defaultdict(dict, found)


def _reading_watches(rows: pd.DataFrame, studied: Inputs) -> Iterator[Watch]:
    emissions = {name for name in rows.variable[rows.is_reported].unique() if is_emission(name)}
    for target in sorted({*studied, *emissions}):
        own = rows[(rows.variable == target) & (rows.basis == "measured")]
        if own.empty:
            continue
        grain = own.grain.max()  # hours, if it has any
        own = own[(own.grain == grain) & ((own.hours == 1) | (grain == "day"))]
        usable = rows[(rows.grain == grain) & rows.basis.isin(USABLE)]
        inputs = usable.pivot(index="ts", columns="variable", values="value").ffill().reindex(own.ts)
        if studied.get(target):
            names = [name for name in studied[target] if name in inputs]
        else:
            names = [name for name in inputs if name != target and not is_emission(name)]
            names = [name for name in names if inputs[name].head(FIRST_READINGS).notna().any()][:MOST_INPUTS]
        ts, hours, values, load = (own[name].to_numpy() for name in ("ts", "hours", "value", "load"))
        base = hours if describe(target).adds_up else np.ones(len(own))
        yield Watch(target, "reading", reading_channel(ts, hours, values, base, load, inputs[names].to_numpy(float)))


def _sensor_alerts(rows: pd.DataFrame, targets: set[str]) -> Iterator[Columns]:
    # A unit may well hold one steam load for days.
    reported = rows[
        rows.basis.isin(["measured", "suspect"]) & ~rows.variable.isin([*targets, STEAM]) & rows.is_reported
    ]
    for variable, own in reported.groupby("variable"):
        own = own[own.grain == own.grain.max()]
        ts, values = own.ts.to_numpy(), own.value.to_numpy()
        stuck = list(sensors.stuck(ts, values))
        for alert in [*stuck, *sensors.out_of_range(ts, values)]:
            # A sensor that sticks beyond its range has one fault.
            if not any(each is not alert and each["start_ts"] == alert["start_ts"] for each in stuck):
                yield alert | {"variable": variable}
