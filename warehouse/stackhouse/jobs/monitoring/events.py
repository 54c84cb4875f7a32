"""The register of what was done to each unit, or will be."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from stackhouse.names import match_names
from stackhouse.settings.events import EventBlock
from stackhouse_ml.monitoring.bands import DAY, Event, Times
from stackhouse_ml.series import Spans
from stackhouse_ml.tables import TEXT, TIME, schema, to_arrow

EVENTS = schema(unit_id=TEXT, ts=TIME, kind=TEXT, name=TEXT, end_ts=TIME)
NEVER = np.datetime64("9999-12-31", "us")


def list_events(events: Sequence[EventBlock], existing: Sequence[str]) -> pa.Table:
    """One row per unit, time and kind. Works done together have their names joined, and end with the last of them."""
    rows = [
        (unit_id, event.start_ts, event.kind, event.name or _default_name(event), event.end)
        for position, event in enumerate(events)
        for unit_id in match_names([event.unit], existing, f"events[{position + 1}].unit")
    ]
    listed = pd.DataFrame(rows, columns=EVENTS.names).astype({"ts": "datetime64[us]", "end_ts": "datetime64[us]"})
    merged = listed.groupby(["unit_id", "ts", "kind"], as_index=False).agg(
        name=("name", lambda names: ", ".join(names.unique())), end_ts=("end_ts", lambda ends: ends.max(skipna=False))
    )
    return to_arrow(merged, EVENTS)


def _default_name(event: EventBlock) -> str:
    return f"{event.kind.replace('_', ' ')} of {event.date:%Y-%m-%d}"


class Events:
    """`unit_events`, by unit. Spans are the rows of a time grid that an event covers wholly, and `step` is its type."""

    def __init__(self, unit_events: DuckDBPyRelation) -> None:
        self._events: dict[str, list[Event]] = defaultdict(list)
        for unit, start, kind, name, end in unit_events.order("ts, kind").select(*EVENTS.names).fetchall():
            self._events[unit].append(Event(kind, name, np.datetime64(start, "us"), end and np.datetime64(end, "us")))

    def of(self, unit: str) -> list[Event]:
        return self._events[unit]

    def dates(self, unit: str, kind: str) -> list[np.datetime64]:
        return [event.ts for event in self.of(unit) if event.kind == kind]

    def stops(self, unit: str, grid: Times, step: np.dtype, ran_at: Times) -> Spans:
        """An outage with no end is over once the unit has run again, a day or more after it began."""
        outages = [
            (start, end if end != NEVER else min(ran_at[ran_at >= start + DAY][:1], default=NEVER))
            for start, end in self._spans(unit, "outage")
        ]
        return _rows(outages + self._spans(unit, "retirement"), grid, step)

    def control_seasons(self, unit: str, grid: Times, step: np.dtype, variable: str) -> Spans:
        """They are seasons of NOx controls, and leave other variables alone."""
        return _rows(self._spans(unit, "control_season"), grid, step) if variable.startswith("nox_") else ()

    def _spans(self, unit: str, kind: str) -> list[tuple[np.datetime64, np.datetime64]]:
        return [(each.ts, NEVER if each.end_ts is None else each.end_ts) for each in self.of(unit) if each.kind == kind]


def _rows(spans: list[tuple[np.datetime64, np.datetime64]], grid: Times, step: np.dtype) -> Spans:
    return tuple((int(grid.searchsorted(start)), int(grid.searchsorted(end.astype(step)))) for start, end in spans)
