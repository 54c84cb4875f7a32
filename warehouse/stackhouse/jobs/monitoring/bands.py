"""Reads `unit_load_bands` and other tables one unit at a time, and keeps the results of each unit."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyRelation

from stackhouse.jobs.workers import in_parallel
from stackhouse.store.code import code_key
from stackhouse.store.fits import stored_cache
from stackhouse.variables import describe, names_of
from stackhouse_ml.monitoring.bands import Bands

BATCH_ROWS, UNITS_PER_BATCH = 500_000, 100  # they bound the memory
ROWS_PER_PROCESS = 150_000  # fewer rows of bands take less time than starting a process
Arrays = dict[str, np.ndarray]


def by_unit(rows: DuckDBPyRelation, order: str) -> Iterator[tuple[str, Arrays]]:
    """Each unit's other columns. A null number is NaN."""
    sizes, batch = rows.aggregate("unit_id, count(*)").order("unit_id").fetchall(), []
    for unit_id, size in sizes:
        batch.append((unit_id, size))
        if sum(size for _, size in batch) < BATCH_ROWS and unit_id != sizes[-1][0]:
            continue
        wanted = ColumnExpression("unit_id").between(ConstantExpression(batch[0][0]), ConstantExpression(unit_id))
        table = rows.filter(wanted).order(f"unit_id, {order}").select("* exclude (unit_id)").to_arrow_table()
        columns, end = {name: table[name].to_numpy() for name in table.column_names}, 0
        for name, length in batch:
            end += length
            yield name, {column: values[end - length : end] for column, values in columns.items()}
        batch = []


def read_bands(bands: DuckDBPyRelation) -> Iterator[tuple[str, Bands]]:
    amounts = names_of("heat", "pollutant")
    columns = [
        "unit_id, first_ts, last_ts, is_steady, load_band::double as band, readings::double as readings",
        "operating_time_hours as hours, generation_mwh as generation, steam_tonnes as steam",
    ]
    for name in amounts:
        # As in `unit_months`, a suspect amount or load is no part of an intensity.
        basis, sound = describe(name).basis_column, f"if(generation_basis = 'suspect', null, {name})"
        columns.append(f"if({basis} = 'suspect', null, {sound}) as {name}")
        columns.append(f"if({basis} = 'measured', {sound}, null) as measured_{name}")
    for unit_id, rows in by_unit(bands.select(", ".join(columns)), "first_ts"):
        reported = {name: rows.pop(name) for name in amounts}
        measured = {name: values for name in amounts if ((values := rows.pop(f"measured_{name}")) > 0).any()}
        yield unit_id, Bands(**rows, reported=reported, measured=measured)


def for_each_unit(
    name: str, work: Callable[..., list[Any]], units: Iterator[tuple[str, tuple[Any, ...]]], bands: DuckDBPyRelation
) -> Iterator[tuple[str, list[Any]]]:
    """Calls `work` with each unit's arguments, unless the last build had the same ones."""
    keys: dict[str, tuple[str, str]] = {}
    with stored_cache(name) as cache:

        def changed() -> Iterator[tuple[str, tuple[Any, ...]]]:
            for unit_id, arguments in units:
                keys[unit_id] = code_key(), hashlib.sha256(pickle.dumps(arguments)).hexdigest()
                if not cache.has(keys[unit_id]):
                    yield unit_id, arguments

        tasks = changed()
        batches = iter(lambda: dict(islice(tasks, UNITS_PER_BATCH)), {})
        for unit_id, result in in_parallel(work, batches, most_processes=len(bands) // ROWS_PER_PROCESS):
            cache.put(keys[unit_id], result)
        for unit_id, key in keys.items():
            yield unit_id, cache.get(key, list)
