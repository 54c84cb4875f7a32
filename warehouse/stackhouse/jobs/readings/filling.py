"""Fills every pollutant's and target's gaps, and every suspect reading."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from stackhouse.jobs.readings.records import Facility, Periods, for_each_facility
from stackhouse.variables import LOAD, describe
from stackhouse_ml.cache import Cache
from stackhouse_ml.readings.filling import fill
from stackhouse_ml.readings.record import BASES, SUSPECT
from stackhouse_ml.readings.totals import joint_margins
from stackhouse_ml.tables import NUMBER, TEXT, TIME, Columns, schema

MOST_SISTERS = 4
MARGINS = [f"{period}_{side}" for period in ("day", "month") for side in ("below", "above")]
FILLS = schema(
    unit_id=TEXT,
    grain=TEXT,
    ts=TIME,
    variable=TEXT,
    basis=TEXT,
    method=TEXT,
    **dict.fromkeys(["reported_value", "value", "lower_bound", "upper_bound", *MARGINS], NUMBER),
)


def fill_gaps(periods: Periods, keys: DuckDBPyRelation, targets: Collection[str]) -> pa.Table:
    return for_each_facility(
        "filling",
        periods,
        keys,
        partial(fills, targets=targets),
        lambda _: sorted(targets),
        FILLS,
        LOAD in targets,
    )


def fills(facility: Facility, cache: Cache | None = None, targets: Collection[str] = ()) -> Iterator[Columns]:
    units = list(facility)
    for place, (unit_id, record) in enumerate(facility.items()):
        # Units that share a stack or a steam turbine are mostly numbered together.
        nearest = np.argsort(np.abs(np.arange(len(units)) - place), kind="stable")[1 : MOST_SISTERS + 1]
        sisters = [facility[units[other]] for other in nearest]
        for variable, values in record.values.items():
            is_whole = variable in (*record.masses, *record.concentrations, *targets)
            wanted = np.isnan(values) if is_whole else record.bases[variable] == SUSPECT
            for found in fill(record, variable, wanted, describe(variable).adds_up, sisters, cache):
                margins = [side for unit in "DM" for side in joint_margins(record, found, unit)]
                yield {
                    "unit_id": unit_id,
                    "step": record.steps[found.rows],
                    "variable": variable,
                    "basis": np.take(BASES, record.bases[variable][found.rows]),
                    "method": found.method,
                    "reported_value": record.reported[variable][found.rows],
                    "value": found.value,
                    "lower_bound": found.lower,
                    "upper_bound": found.upper,
                    **dict(zip(MARGINS, margins, strict=True)),
                }
