"""Loads units' hours or days as records, a batch of facilities at a time, and keeps each facility's results."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from stackhouse.jobs.workers import in_parallel
from stackhouse.progress import track
from stackhouse.store.code import code_key
from stackhouse.store.fits import stored_cache
from stackhouse.variables import GENERATION, LOAD, describe, is_emission, names_of
from stackhouse_ml.cache import Cache
from stackhouse_ml.readings.record import BASES, BLANK, STEAM, Record
from stackhouse_ml.tables import Columns, Results, to_arrow

HOURS = {"hour": 1, "day": 24}
MONTHS_PER_BATCH = 1200  # of one unit: about a million hours
Facility = dict[str, Record]  # by unit
FacilityKey = tuple[str, str]  # a grain and a facility's ID
Work = Callable[[Facility, Cache], Iterator[Columns]]


@dataclass(frozen=True)
class Periods:
    """`wide` has each grain's table with a column for each amount, and `long` has the other readings."""

    session: DuckDBPyConnection
    wide: Mapping[str, DuckDBPyRelation]
    long: DuckDBPyRelation

    def records(self, grain: str, units: Sequence[str], with_mean_load: bool) -> dict[str, Record]:
        members = self.session.from_arrow(pa.table({"unit_id": units, "member": np.arange(len(units))}))
        step = f"epoch_us(ts) // {HOURS[grain] * 3_600_000_000} as step"
        bases = {name: describe(name).basis_column for name in (GENERATION, *names_of("heat", "pollutant"))}
        bases |= {LOAD: bases[GENERATION]} if with_mean_load else {}
        amounts = ", ".join(f"{name}, {_code(basis)} as {name}_code" for name, basis in bases.items())
        operating = f"coalesce(operating_time_hours / {HOURS[grain]}, is_running::int) as operating"
        operating += ", operating_time_hours is not null as is_timed"
        periods = self.wide[grain].filter(f"is_running is not false or greatest({', '.join(bases)}) > 0")
        periods = periods.join(members, "unit_id").select(f"member, {step}, {operating}, {amounts}")
        readings = self.long.filter(f"grain = '{grain}'").join(members, "unit_id")
        lists = readings.select(f"member, variable, {step}, value, {_code('basis')} as code").aggregate(
            "member, variable, list(step) as steps, list(value) as values, list(code) as codes"
        )
        others = defaultdict(list)
        for member, *reading in zip(*lists.order("member, variable").to_arrow_table().columns, strict=True):
            others[member.as_py()].append(reading)

        table = periods.order("member, step").to_arrow_table()
        columns = {name: table[name].to_numpy() for name in table.column_names}
        spans = pairwise(columns["member"].searchsorted(np.arange(len(units) + 1)))
        return {
            units[member]: _record({name: own[start:end] for name, own in columns.items()}, others[member], grain)
            for member, (start, end) in enumerate(spans)
            if end > start
        }


def for_each_facility(
    name: str,
    periods: Periods,
    keys: DuckDBPyRelation,
    work: Work,
    settings_of: Callable[[str], object],
    schema: pa.Schema,
    with_mean_load: bool = False,
) -> pa.Table:
    """`keys` has a `key` and the `months` of each `unit_id` and `grain`. Only a changed facility is loaded.

    `work` gets a cache of the facility's own, for the pieces of its work that the change does not reach.
    """
    members: dict[FacilityKey, dict[str, Any]] = defaultdict(dict)
    sizes: dict[FacilityKey, int] = defaultdict(int)
    for grain, unit_id, key, months in keys.select("grain, unit_id, key, months").order("all").fetchall():
        members[facility := grain, unit_id.partition("/")[0]][unit_id] = key, settings_of(unit_id)
        sizes[facility] += months

    with stored_cache(name) as cache:
        inputs = {facility: (facility, units) for facility, units in members.items()}
        pieces = {facility: cache.get((facility, code_key()), dict[str, bytes]) for facility in members}
        new = [facility for facility in members if not cache.has(inputs[facility])]
        numbers = np.cumsum([sizes[facility] for facility in new]) // MONTHS_PER_BATCH
        batches = defaultdict(list)
        for number, facility in zip(numbers, new, strict=True):
            batches[facility[0], number].append(facility)

        def load(grain: str, batch: list[FacilityKey]) -> dict[FacilityKey, tuple[Any, ...]]:
            loaded = periods.records(grain, [unit for each in batch for unit in members[each]], with_mean_load)
            return {
                each: (grain, {unit: loaded[unit] for unit in members[each] if unit in loaded}, Cache(pieces[each]))
                for each in batch
            }

        tasks = (load(grain, batch) for (grain, _), batch in batches.items())
        # A small input is not worth starting processes.
        done = in_parallel(partial(_results, work, schema), tasks, most_processes=len(set(numbers)))
        for facility, (table, used) in track(done, len(new), name):
            cache.put(inputs[facility], table)
            cache.put((facility, code_key()), used)
        tables = [cache.get(inputs[facility], schema.empty_table) for facility in members]
    return pa.concat_tables([schema.empty_table(), *filter(len, tables)]).combine_chunks()


def _results(
    work: Work, schema: pa.Schema, grain: str, facility: Facility, cache: Cache
) -> tuple[pa.Table, dict[str, bytes]]:
    results = Results()
    for rows in work(facility, cache):
        results.add("rows", rows | {"ts": (rows["step"] * HOURS[grain]).astype("datetime64[h]").astype("M8[us]")})
    return to_arrow(results.tables().get("rows"), schema, grain=grain), cache.used


def _code(basis: str) -> str:
    cases = " ".join(f"when '{name}' then {code}" for code, name in enumerate(BASES))
    return f"(case {basis} {cases} else {BLANK} end)::tinyint"


def _record(columns: dict[str, Any], readings: list[list[Any]], grain: str) -> Record:
    steps = columns["step"]
    codes = {name.removesuffix("_code"): own for name, own in columns.items() if name.endswith("_code")}
    reported = {name: columns[name] for name in codes if not np.isnan(columns[name]).all()}
    masses = tuple(name for name in names_of("pollutant") if name in reported)
    sensors = []
    for variable, *lists in readings:
        at, values, bases = (each.values.to_numpy(zero_copy_only=False) for each in lists)
        rows = np.minimum(steps.searchsorted(at), len(steps) - 1)
        if (is_kept := steps[rows] == at).any():
            sensors.append(name := variable.as_py())
            reported[name], codes[name] = np.full(len(steps), np.nan), np.full(len(steps), BLANK, np.int8)
            reported[name][rows[is_kept]], codes[name][rows[is_kept]] = values[is_kept], bases[is_kept]
    # The fuel log is not used as a sensor, because the ledger has a method of its own for it.
    sensors = [name for name in sensors if name != STEAM and not name.startswith(("fuel_", "lab_"))]
    concentrations = tuple(filter(is_emission, sensors))
    record = Record.of(
        steps, HOURS[grain], columns["operating"], reported, codes, masses, tuple(sensors), concentrations
    )
    return replace(record, has_operating_time=bool(columns["is_timed"].any()))
