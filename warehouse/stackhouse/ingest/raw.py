"""The raw tables: what reading a file gives, and what SQL starts from. Values are in their variable's own unit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from stackhouse.variables import catalogue
from stackhouse_ml.tables import COUNT, FLAG, NUMBER, TEXT, TIME, schema

# Columns by name. Each is an array or one value for all rows; those left out are null.
Columns: TypeAlias = Mapping[str, Any] | pd.DataFrame
ARRAYS = (pa.Array, pa.ChunkedArray, np.ndarray, pd.Series, list)
BIG, CODED = pa.int64(), pa.dictionary(pa.int8(), TEXT)


@dataclass(frozen=True, eq=False)
class RawTable:
    """Where rows overlap, the one with the last `file_order` wins."""

    name: str
    columns: pa.Schema

    @cached_property
    def schema(self) -> pa.Schema:
        name = CODED if CODED in self.columns.types else TEXT
        return pa.schema([("file", name), ("file_order", name), ("source_row", BIG), *self.columns])

    def arrow(self, columns: Columns, **defaults: Any) -> pa.Table:
        given = defaults | dict(columns.items())
        length = next((len(values) for values in given.values() if isinstance(values, ARRAYS)), 1)
        return pa.table([_column(given.get(field.name), field.type, length) for field in self.schema], self.schema)

    def stack(self, pieces: Sequence[Columns]) -> dict[str, np.ndarray]:
        """Concatenates pieces that have the same columns. An Arrow table for each of many small ones would be slow."""
        names = [name for name in self.schema.names if name in pieces[0]]
        columns = zip(*(np.broadcast_arrays(*(piece[name] for name in names)) for piece in pieces), strict=True)
        return {name: np.concatenate(column, axis=None) for name, column in zip(names, columns, strict=True)}


Rows = Iterable[tuple[RawTable, Columns]]
_WIDE = [variable for variable in catalogue().values() if variable.has_column]
_PERIOD = schema(unit_id=TEXT, grain=TEXT, ts=TIME, ts_utc=TIME, variable=TEXT, value=NUMBER)
_LABELS = schema(unit_id=TEXT, facility_name=TEXT, state=TEXT, primary_fuel=TEXT, unit_type=TEXT)


def _table(name: str, /, *shared: pa.Field, **columns: pa.DataType) -> RawTable:
    return RawTable(name, pa.schema([*shared, *columns.items()]))


# EPA's hourly files are too large for a row per variable, so they stay wide, and their text is dictionary-encoded.
HOURS = _table(
    "hours",
    unit_id=TEXT,
    ts=TIME,
    ts_utc=TIME,
    **{variable.variable: NUMBER for variable in _WIDE},
    **{variable.basis_column: CODED for variable in _WIDE if variable.has_basis},
)
# `unit_id` is a pattern if `is_shared`. `value` is for the whole period, of which valid readings cover `coverage`.
# `is_beside_hours` marks the columns of EPA's hours that HOURS lacks.
READINGS = _table("readings", *_PERIOD, is_shared=FLAG, basis=TEXT, coverage=NUMBER, is_beside_hours=FLAG)
PLANS = _table("plans", *_PERIOD, is_shared=FLAG, plan=TEXT)
# Amounts for a week, a month or a year, which stops just before `end_ts`.
TOTALS = _table("totals", unit_id=TEXT, fuel=TEXT, ts=TIME, end_ts=TIME, variable=TEXT, value=NUMBER, is_fuel=FLAG)
# `ts` is the half hour's start in Greenwich Mean Time, which is both UTC and British standard time.
HALF_HOURS = _table("elexon_half_hours", unit_id=TEXT, ts=TIME, run=TEXT, generation_mwh=NUMBER)
UNIT_LABELS = _table("unit_labels", *_LABELS, layout=TEXT, first_ts=TIME, last_ts=TIME, has_operating_time=FLAG)
ATTRIBUTES = _table("unit_attributes", *_LABELS, year=NUMBER, latitude=NUMBER, longitude=NUMBER)
EGRID = _table(
    "egrid", level=TEXT, code=TEXT, member=TEXT, year=COUNT, name=TEXT, co2_tonnes=NUMBER, net_generation_mwh=NUMBER
)
FUEL_USE = _table("fuel_use", *_PERIOD, fuel=TEXT, hours=COUNT, is_apportioned=FLAG)
# A sample with no unit stands for every unit.
FUEL_SAMPLES = _table(
    "fuel_samples", unit_id=TEXT, ts=TIME, reported_ts=TIME, fuel=TEXT, variable=TEXT, value=NUMBER, lot_tonnes=NUMBER
)
_REGION = schema(dataset=TEXT, region=TEXT, year=COUNT)
# `code` joins a region that files name differently. Where `is_aggregate` is null, SQL decides.
REGION_VALUES = _table("region_values", *_REGION, code=TEXT, variable=TEXT, value=NUMBER, is_aggregate=FLAG)
# A sector's value includes those of the sectors that have it as their `parent`.
SECTOR_VALUES = _table(
    "sector_values", *_REGION, sector=TEXT, parent=TEXT, fuel=TEXT, co2_tonnes=NUMBER, is_aggregate=FLAG
)

FILES = _table("files", layout=TEXT, status=TEXT, reason=TEXT, rows_read=BIG, rows_kept=BIG, sha256=TEXT)
FINDINGS = _table("findings", entity=TEXT, ts=TIME, kind=TEXT, problem=TEXT, action=TEXT, row_count=BIG)
VARIABLES = _table(
    "variables", variable=TEXT, kind=TEXT, unit=TEXT, roll_up=TEXT, minimum=NUMBER, maximum=NUMBER, is_expected=FLAG
)
FOR_SQL = [HOURS, READINGS, PLANS, TOTALS, HALF_HOURS, UNIT_LABELS, ATTRIBUTES, EGRID, FUEL_USE, FUEL_SAMPLES]
FOR_SQL += [REGION_VALUES, SECTOR_VALUES, FINDINGS, VARIABLES]

# How each column is read. Variables of different datasets need not agree.
COLUMNS = _table("columns", dataset=TEXT, header=TEXT, file_unit=TEXT, variable=TEXT, unit=TEXT, roll_up=TEXT, how=TEXT)
_SERIES = schema(entry=TEXT, unit_id=TEXT, label=TEXT, variable=TEXT, grain=TEXT, kind=TEXT, is_open=FLAG)
_ARRAYS = dict.fromkeys(["starts", "ends", "rows", "values", "is_off"], pa.large_binary())
SERIES = _table("series", *_SERIES, utc_offset=NUMBER, dial_step=NUMBER, **_ARRAYS)
# The size of a series at the start and the end of a file, to compare with the next file of the same entry.
SIZES = _table("sizes", entry=TEXT, entity=TEXT, variable=TEXT, start=NUMBER, first_size=NUMBER, last_size=NUMBER)


def unit_rows(layout: str, table: RawTable, columns: Mapping[str, Any]) -> Rows:
    """The rows of `table`, and the labels that put their units in `units`. `columns` may hold those of both."""
    yield table, columns
    labels = UNIT_LABELS.arrow({"first_ts": columns["ts"], "last_ts": columns["ts"], **columns})
    keys = [name for name in _LABELS.names if name == "unit_id" or isinstance(columns.get(name), ARRAYS)]
    ends = {"source_row": "min", "first_ts": "min", "last_ts": "max"}
    spans = labels.group_by(keys, use_threads=False).aggregate(list(ends.items()))
    constants = {name: value for name, value in columns.items() if not isinstance(value, ARRAYS)}
    found = {key: spans[key] for key in keys} | {name: spans[f"{name}_{end}"] for name, end in ends.items()}
    yield UNIT_LABELS, constants | found | {"layout": layout}


def _column(values: Any, kind: pa.DataType, length: int) -> pa.Array:
    if kind == CODED and isinstance(values, str):
        return pa.DictionaryArray.from_arrays(np.zeros(length, np.int8), [values])
    if not isinstance(values, ARRAYS):
        return pa.nulls(length, kind) if values is None else pa.repeat(pa.scalar(values, kind), length)
    return (values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values, from_pandas=True)).cast(kind)
