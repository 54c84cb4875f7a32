"""Turns frames into Arrow tables with declared types."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

TEXT, NUMBER, COUNT, FLAG, TIME = pa.string(), pa.float64(), pa.int32(), pa.bool_(), pa.timestamp("us")
ARRAYS = (np.ndarray, pd.Series, pa.Array)
Columns = dict[str, Any]  # each an array, or one value for every row; far cheaper to make than a frame


class Results:
    """Gathers rows for several tables. Give many small parts as `Columns`, which become one frame at the end."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Any]] = defaultdict(list)

    def add(self, table: str, rows: pd.DataFrame | Columns, **labels: Any) -> None:
        self._parts[table].append(rows.assign(**labels) if isinstance(rows, pd.DataFrame) else rows | labels)

    def collect(self, part: Any, **labels: Any) -> None:
        """A fitted part may offer rows of its own, as `tables_`."""
        for table, rows in getattr(part, "tables_", {}).items():
            self.add(table, rows, **labels)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {table: pd.concat(_frames(parts), ignore_index=True) for table, parts in self._parts.items()}


def _frames(parts: list[Any]) -> Iterator[pd.DataFrame]:
    for run in (list(run) for _, run in groupby(parts, type)):
        yield from [_stacked(run)] if isinstance(run[0], dict) else run


def _stacked(parts: list[Columns]) -> pd.DataFrame:
    lengths, columns = [_length(part) for part in parts], {}
    for name in dict.fromkeys(name for part in parts for name in part):
        values = (part.get(name, np.nan) for part in parts)
        arrays = (np.asarray(each, object if isinstance(each, str) else None) for each in values)
        columns[name] = np.concatenate(list(map(_stretched, arrays, lengths)))
    return pd.DataFrame(columns).infer_objects()


def _stretched(values: np.ndarray, length: int) -> np.ndarray:
    """Several times quicker than `np.broadcast_to`, which counts over a fleet's many small parts."""
    return values.repeat(length) if values.size == 1 else values


def _length(columns: Columns) -> int:
    return next((len(values) for values in columns.values() if isinstance(values, ARRAYS)), 1)


def schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns.items())


def to_arrow(rows: pd.DataFrame | Columns | None, declared: pa.Schema, **constants: object) -> pa.Table:
    """The declared columns of `rows`. An absent column is null, and so are NaN and infinity, which poison sums."""
    if rows is None or (isinstance(rows, pd.DataFrame) and rows.empty):
        return declared.empty_table()
    columns = {name: rows[name] for name in declared.names if name in rows} | constants
    length = len(rows) if isinstance(rows, pd.DataFrame) else _length(columns)
    return pa.table([_column(columns.get(field.name), field.type, length) for field in declared], schema=declared)


def _column(values: Any, kind: pa.DataType, length: int) -> pa.Array:
    if not isinstance(values, ARRAYS):
        return pa.repeat(pa.scalar(values, kind), length)
    if kind == NUMBER:
        values = np.asarray(values, float)
        is_finite = np.isfinite(values)
        return pa.array(values, kind, mask=None if is_finite.all() else ~is_finite)
    return pa.array(values, from_pandas=True).cast(kind)
