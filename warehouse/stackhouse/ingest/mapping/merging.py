"""Puts each unit's series from all its files together, as the rows of the raw tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds

from stackhouse import store
from stackhouse.ingest.mapping.counters import counted_steps
from stackhouse.ingest.mapping.gas_products import Derivation
from stackhouse.ingest.mapping.rollup import Layer, Overlay
from stackhouse.ingest.mapping.spans import HOUR, SLACK, lone_spans
from stackhouse.ingest.mapping.stored import GAS_READING, Series, restored
from stackhouse.ingest.raw import FINDINGS, FUEL_USE, PLANS, READINGS, SERIES, TOTALS, UNIT_LABELS, Rows
from stackhouse.settings.sources import DAY
from stackhouse.variables import OPERATING_TIME, describe

MIN_COVERAGE = 0.9  # the default of `min_coverage`: a period with a smaller share of valid readings is an estimate


def sharing_units(entries: list[Path]) -> list[list[Path]]:
    """Groups of files that have no unit in common, so that a new file has only its own group merged again."""
    groups: dict[tuple[Path, ...], set[str]] = {}
    for entry in entries:
        if units := set(store.read(SERIES.name, pa.schema({"unit_id": pa.string()}), [entry])[0].to_pylist()):
            joined = [files for files, own in groups.items() if own & units]
            groups[sum(joined, (entry,))] = units.union(*map(groups.pop, joined))
    return list(map(sorted, groups))


def merge_series(entries: list[Path]) -> store.Tables:
    """Only one variable is in memory at a time, except that those of `flue_gas:` are needed together."""
    stored = ds.dataset(list(map(str, store.files_of(SERIES.name, entries))), SERIES.schema)
    variables, derived = set(stored.to_table(["variable"])["variable"].to_pylist()), defaultdict(list)
    gas_readings = {name for name in variables if name.startswith(GAS_READING)}
    for stack in _stacks(stored, gas_readings) if gas_readings else ():
        for series, problems in stack.series():
            derived[series.variable].append(series)
            for kind, problem, action, rows in problems:
                found = _finding(series, kind, problem, action, rows[0]) | {"row_count": len(rows)}
                yield FINDINGS.name, FINDINGS.arrow(found)
    for variable in sorted((variables - gas_readings) | derived.keys()):
        by_key, pieces = defaultdict(list), defaultdict(list)
        for series in chain(
            restored(stored.to_table(filter=ds.field("variable") == variable)), derived.pop(variable, [])
        ):
            source = series.source
            holds = (source.table or "").partition("_")[0], bool(source.entities), series.kind == "entries"
            for unit in source.entities or [series.unit_id]:
                by_key[holds, unit, series.label, series.grain, series.utc_offset].append(replace(series, unit_id=unit))
        for written in by_key.values():
            for table, columns in _merged(sorted(written, key=_precedence)):
                pieces[table, *columns].append(columns)
        yield from ((table.name, table.arrow(table.stack(alike))) for (table, *_), alike in pieces.items())


def _stacks(stored: ds.Dataset, variables: set[str]) -> Iterator[Derivation]:
    stacks: dict[tuple[Any, ...], dict[str, list[Series]]] = defaultdict(lambda: defaultdict(list))
    for series in sorted(restored(stored.to_table(filter=ds.field("variable").isin(variables))), key=_precedence):
        stacks[series.entry, series.unit_id, series.utc_offset][series.variable.removeprefix(GAS_READING)].append(
            series
        )
    for by_header in stacks.values():
        if layers := {header: own for header, written in by_header.items() if (own := _layers(written))}:
            yield Derivation(layers)


def _precedence(series: Series) -> tuple[str, int]:
    return series.file_order, len(series.rows)


def _layers(written: list[Series]) -> list[Layer]:
    return sorted(_with_spans(written), key=lambda layer: layer[0].file_order)


def _merged(written: list[Series]) -> Rows:
    last, source = written[-1], written[-1].source
    is_fuel, is_own = source.table == "fuel_use", source.table != "plans" and not source.entities
    keys = {name: getattr(last, name) for name in ("unit_id", "variable", "grain", "file", "file_order")}
    keys |= {"plan": last.label, "is_shared": bool(source.entities), "is_fuel": is_fuel}
    keys |= {"fuel": last.label} if is_fuel else {}
    layers, times = [], []
    for series, slope in _layers(written):
        is_valid, file = ~np.isnan(series.values), {"file": series.file, "file_order": series.file_order}
        if series.kind == "counter" and not is_valid.all():
            problem = f"the meter of {series.variable} jumps or goes back, and did not roll over"
            yield FINDINGS, _finding(series, "meter_reset", problem, "step left unknown", series.rows[~is_valid])
        # SQL spreads a week's or a month's total, since it knows which of its days other files have.
        has_totals = is_own and series.grain == "day" and series.kind in ("amount", "rate") and not series.is_open
        is_total = has_totals & (series.lengths > DAY * SLACK)
        if (is_total & is_valid).any():
            totals = series[is_total & is_valid]
            values = totals.values * (totals.lengths / HOUR if series.kind == "rate" else 1)
            ts, end_ts = (np.array([totals.starts, totals.ends]) // DAY * DAY).astype("datetime64[s]")
            yield TOTALS, keys | file | {"source_row": totals.rows, "ts": ts, "end_ts": end_ts, "value": values}
            times += [ts[0], end_ts[-1] - np.timedelta64(1, "D")]
        if not is_total.all():
            layers.append((series[~is_total] if is_total.any() else series, slope))

    if layers:
        overlay = Overlay(layers)
        periods = overlay.periods()
        times += [*periods["ts"][:1], *periods["ts"][-1:]]
        yield from _period_rows(keys | periods, last)
        yield from _conflicts(overlay)
    if times and is_own:
        is_timed = bool(source.running) or any(column.name == OPERATING_TIME for column in source.columns.values())
        labels = {"layout": "source", "first_ts": min(times), "last_ts": max(times), "has_operating_time": is_timed}
        yield UNIT_LABELS, keys | labels


def _period_rows(rows: dict[str, Any], series: Series) -> Rows:
    source, coverage = series.source, rows["coverage"].round(6)
    if series.utc_offset is not None:
        rows["ts_utc"] = rows["ts"] - np.timedelta64(int(series.utc_offset), "s")
    if series.variable == OPERATING_TIME:
        rows["value"] = rows["value"].round(9)
    if source.table == "plans":
        yield PLANS, rows
    elif source.table != "fuel_use":
        is_estimate = rows["is_spread"] | (coverage < (source.min_coverage or MIN_COVERAGE))
        yield READINGS, rows | {"basis": np.where(is_estimate, "estimated", "measured")}
    else:
        # Shifts and deliveries add up as they are: a day with fewer of them is not a partly covered one.
        hours = np.ceil(series.period // HOUR * (coverage if series.kind == "counter" else 1)).astype(int)
        value = rows["value" if series.kind == "rate" else "total"]
        yield FUEL_USE, rows | {"value": value, "hours": hours, "is_apportioned": rows["is_spread"]}
        if series.kind == "rate" and len(partial := np.flatnonzero(coverage < 1)):
            problem = f"valid readings of {series.variable} cover only part of the {series.grain}"
            first = {key: rows[key][partial[0]] for key in ("file", "source_row", "ts")} | {"row_count": len(partial)}
            action = f"scaled to the whole {series.grain}"
            yield FINDINGS, _finding(series, "partial_period", problem, action, 0) | first


def _conflicts(overlay: Overlay) -> Rows:
    for winner, loser, periods in overlay.differences():
        # The tags of one file may each give a slightly different running time, which is no conflict.
        if (winner.file, winner.entry) != (loser.file, loser.entry):
            unit, changes = f" {describe(winner.variable).unit or ''}".rstrip(), periods["new"] - periods["old"]
            net = "" if winner.kind == "level" else f"{changes.sum():+.6g}{unit} in all, and "
            size = f"{net}up to {changes.abs().max():.6g}{unit}"
            problem = f"{winner.variable} in {winner.file} differs from {loser.file} by {size}"
            found = _finding(winner, "conflict", problem, "this file wins", periods["row"].iloc[0])
            yield FINDINGS, found | {"ts": np.datetime64(int(periods["start"].min()), "s"), "row_count": len(periods)}


def _with_spans(written: list[Series]) -> Iterator[Layer]:
    """Gives every row its start and end. Series that depend on other files (`is_open`) are treated as one file."""
    yield from ((series, None) for series in _with_shared_edges([each for each in written if not each.is_open]))
    for entry in dict.fromkeys(series.entry for series in written if series.is_open):
        own = [series for series in written if series.entry == entry and series.is_open]
        source, seconds = own[0].source, np.unique(np.concatenate([series.starts for series in own]))
        places, values = [np.searchsorted(seconds, series.starts) for series in own], np.full(len(seconds), np.nan)
        for series, at in zip(own, places, strict=True):
            values[at] = np.where(np.isnan(series.values), values[at], series.values)
        if own[0].kind == "counter":
            ends, steps = counted_steps(seconds, values, own[0].dial_step)
            for series, at in zip(own, places, strict=True):
                if (has_step := ends[at] > seconds[at]).any():
                    yield replace(series, ends=ends[at], values=steps[at])[has_step], None
            continue
        timed = [(each.starts, each.ends) for each in written if each.entry == entry and not each.is_open]
        starts, ends = lone_spans(seconds, source, own[0].period, timed)
        slopes = None
        if source.between == "line" and source.stamp != "end":
            slopes = np.append(np.nan_to_num(np.diff(values) / np.diff(seconds)) * (ends[:-1] == starts[1:]), 0)
        is_held = own[0].kind != "amount" and bool(source.interval or source.between)
        for series, at in zip(own, places, strict=True):
            held = replace(series, starts=starts[at], ends=ends[at], is_open=is_held)
            yield held, None if slopes is None else slopes[at]


def _finding(series: Series, kind: str, problem: str, action: str, rows: np.ndarray | int) -> dict[str, Any]:
    where = {"file": series.file, "file_order": series.file_order, "source_row": rows, "entity": series.unit_id}
    return where | {"kind": kind, "problem": problem, "action": action}


def _with_shared_edges(files: list[Series]) -> Iterator[Series]:
    """The length of a file's first or last row is a guess. It is taken from a file that has the same row inside."""
    firsts, lasts = np.array([(each.starts[0], each.ends[-1]) for each in files]).reshape(-1, 2).T
    for series in files:
        stamps, bound, edge = ("ends", "starts", 0) if series.source.stamp == "end" else ("starts", "ends", -1)
        stamp = getattr(series, stamps)[edge]
        for other in (files[at] for at in np.flatnonzero((firsts <= stamp) & (stamp <= lasts))):
            row = getattr(other, stamps).searchsorted(stamp)
            is_inner = 0 < row < len(other.rows) if edge == 0 else row < len(other.rows) - 1
            is_same = is_inner and (getattr(other, stamps)[row], other.values[row]) == (stamp, series.values[edge])
            if is_same and other.entry == series.entry and series.kind == "amount":
                bounds = getattr(series, bound).copy()
                bounds[edge] = getattr(other, bound)[row]
                series = replace(series, **{bound: bounds})
        yield series
