"""Works out each unit's control states, intensity changes, heat-rate curves and avoidable emissions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from stackhouse.jobs.monitoring.bands import for_each_unit, read_bands
from stackhouse.jobs.monitoring.events import Events
from stackhouse.jobs.sources import write_source
from stackhouse_ml.monitoring.bands import Bands
from stackhouse_ml.performance.avoidable import UnexplainedAlert, avoidable_rows, curve_rows, heat_rate_curve, years
from stackhouse_ml.performance.changes import monthly_changes
from stackhouse_ml.performance.states import ControlStates, control_states
from stackhouse_ml.tables import FLAG, NUMBER, TEXT, TIME, Columns, Results, schema

KEY = {"unit_id": TEXT, "ts": TIME, "variable": TEXT}
SCHEMAS = {
    "control_states": schema(**KEY, state=TEXT, rate=NUMBER, per=TEXT),
    "intensity_changes": schema(
        **KEY,
        comparison=TEXT,
        cause=TEXT,
        earlier_ts=TIME,
        **dict.fromkeys(["change", "change_tonnes", "intensity", "earlier_intensity", "matched_share"], NUMBER),
    ),
    "heat_rate_curves": schema(
        **KEY,
        **dict.fromkeys(["gross_load_mw", "operating_time_hours", "typical_per_mwh", "best_per_mwh"], NUMBER),
        is_best_load=FLAG,
        best_from_ts=TIME,
        best_to_ts=TIME,
    ),
    "avoidable_emissions": schema(
        **KEY, cause=TEXT, **dict.fromkeys(["avoidable_tonnes", "doubtful_tonnes", "measured_tonnes"], NUMBER)
    ),
}


def analyse_units(
    session: DuckDBPyConnection, bands: DuckDBPyRelation, alerts: DuckDBPyRelation, events: DuckDBPyRelation
) -> pa.Table:
    """Fills the source `performance`, and returns the names of its tables."""
    happened, unexplained, results = Events(events), _unexplained(alerts), Results()
    units = ((unit, (own, happened.dates(unit, "retrofit"), unexplained[unit])) for unit, own in read_bands(bands))
    for unit_id, tables in for_each_unit("performance", analyse_unit, units, bands):
        for table, rows in tables:
            results.add(table, rows, unit_id=unit_id)
    write_source(session, "performance", SCHEMAS, results.tables())
    return pa.table({"table_name": list(SCHEMAS)})


def analyse_unit(
    bands: Bands, retrofits: Sequence[np.datetime64], unexplained: Sequence[UnexplainedAlert]
) -> list[tuple[str, Columns]]:
    states = control_states(bands)
    unit = [(year, heat_rate_curve(year)) for year in years(bands, retrofits, unexplained)]
    tables = {
        "control_states": _state_rows(bands, states),
        "intensity_changes": monthly_changes(bands, states),
        "heat_rate_curves": (curve_rows(year, curve) for year, curve in unit if curve),
        "avoidable_emissions": avoidable_rows(unit, states),
    }
    return [(table, rows) for table, parts in tables.items() for rows in parts]


def _state_rows(bands: Bands, states: Mapping[str, ControlStates]) -> Iterator[Columns]:
    per = bands.fuel or ("steam_tonnes" if np.isnan(bands.generation).all() else "generation_mwh")
    for variable, own in states.items():
        state = "single" if own.is_idle is None else np.array(["on", "idle"], object)[own.is_idle.astype(int)]
        yield {
            "ts": own.day.astype("datetime64[us]"),
            "variable": variable,
            "state": state,
            "rate": own.rate,
            "per": per,
        }


def _unexplained(alerts: DuckDBPyRelation) -> dict[str, list[UnexplainedAlert]]:
    unexplained = defaultdict(list)
    # Suspect readings are in no benchmark to begin with.
    rows = alerts.filter("is_from_works is not true and kind != 'suspect'").select(
        "entity, concat_ws(', ', variable, also_moved), start_ts, end_ts, observed < expected, likely_cause"
    )
    for unit_id, variables, start_ts, end_ts, is_fall, cause in rows.order("all").fetchall():
        span = np.datetime64(start_ts), np.datetime64(end_ts)
        # Controls that go on to a level seen before are no reason to doubt it.
        unexplained[unit_id].append(
            UnexplainedAlert(tuple(variables.split(", ")), *span, is_fall and cause != "controls_on", cause)
        )
    return unexplained
