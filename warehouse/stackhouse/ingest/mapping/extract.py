"""Takes the keys and the valid values out of a source's table, whether it is wide, tagged or has years across."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stackhouse.ingest.dates import DAY, to_times_of_day
from stackhouse.ingest.findings import VALUE_SET_ASIDE
from stackhouse.ingest.mapping.clocks import standard_times
from stackhouse.ingest.mapping.conditions import Parts, folded, holds, holds_at, is_invalid
from stackhouse.ingest.mapping.mapped import LABEL_KEYS, UNIT_COLUMN, MappedTable, conditions
from stackhouse.ingest.mapping.measures import Measure
from stackhouse.ingest.numbers import to_year
from stackhouse.ingest.sheets import tidy
from stackhouse.ingest.tables import Batch
from stackhouse.settings.sources import MONTH, TABLE_KEYS, Label, Source

KEYS = ["source_row", *LABEL_KEYS, "year", "ts", "ts_utc", "length", "reported_ts"]
PROBLEMS = {
    "impossible_value": "is outside its possible range; check its unit of measure",
    "invalid_reading": "is not valid",
    "no_moisture": "is on a dry basis, and its sample has no moisture",
}


@dataclass(frozen=True)
class Extract:
    """Values that share their rows, in the file's order. `values` has a column for each header, in its variable's unit.

    `keys` has those of KEYS that apply, with absent labels empty, and `running` (1, 0 or NaN) if the source gives it.
    """

    keys: pd.DataFrame
    values: pd.DataFrame
    measures: dict[str, Measure]


def extract(mapped: MappedTable) -> Iterator[Extract]:
    """One extract for a wide table, and one for each tag otherwise."""
    source = mapped.source
    frames = [frame for batch in mapped.table.batches() for frame in _frames(mapped, batch) if len(frame)]
    if not frames:
        return
    labels = {key: _one_spelling([frame.pop(key) for frame in frames]) for key in LABEL_KEYS}
    rows = pd.concat(frames, ignore_index=True).assign(**labels)
    frames.clear()
    if not rows["source_row"].is_monotonic_increasing:
        rows = rows.sort_values("source_row", kind="stable")

    parts: Parts = {}
    for at, part in rows.groupby("tag") if source.tag else [(0, rows)]:
        parts[_tags(source)[at] if source.tag else None] = part if source.is_yearly else _in_standard_time(mapped, part)
    del rows
    for tag, column in source.columns.items():
        if source.tag and tag not in parts and not column.optional:
            mapped.sheet.findings.add("absent_tag", f"no row has the tag {tag!r}", "nothing loaded for it")
    for name, part in parts.items():
        headers = [each for each in source.columns if _value_name(source, each) in part and name in (None, each)]
        # A state that is recorded on change says when the unit stopped, whatever the other tags did then.
        is_state = source.running and source.running.column == name and source.interval
        if len(part) and (headers or is_state):
            keys = part[part.columns.intersection(KEYS)].copy(deep=False)
            if source.running:
                keys["running"] = holds_at(mapped, source.running, part, parts)
            mapped.sheet.findings.keep(keys["source_row"].to_numpy())
            read = {header: _valid_values(mapped, header, part, parts) for header in headers}
            values = pd.DataFrame({header: read[header][0] for header in headers}, part.index, copy=False)
            yield Extract(keys, values, {header: read[header][1] for header in headers})


def _frames(mapped: MappedTable, batch: Batch) -> Iterator[pd.DataFrame]:
    source = mapped.source
    batch = batch.where(batch.source_row >= mapped.first_row)
    for condition in source.where:
        batch = batch.where(holds(mapped, condition, batch, condition.column) == 1) if len(batch) else batch
    columns: dict[str, Any] = {}
    if source.tag and len(batch):
        # Tags often differ only in punctuation, so that counts.
        wanted = pa.array([folded(tag) for tag in _tags(source)])
        tags = pc.index_in(batch.text(source.tag, folded), wanted).fill_null(-1).to_numpy().astype(np.int16)
        batch, columns["tag"] = batch.where(tags >= 0), tags[tags >= 0]
    if not len(batch):
        return
    if UNIT_COLUMN in mapped.table:
        columns["unit"] = batch.text(UNIT_COLUMN, str).to_pandas().array
    keys, keep = _keys(mapped, batch)
    batch, frame = batch.where(keep), pd.DataFrame(keys | columns)[keep]

    for condition in conditions(source):
        if condition.column in batch.table:
            frame[repr(condition)] = holds(mapped, condition, batch, condition.column)
        elif source.value:
            own = frame["tag"].to_numpy() == _tags(source).index(condition.column)
            frame.loc[own, repr(condition)] = holds(mapped, condition, batch.where(own), source.value)
    signal = source.columns.get(source.running.column) if source.running else None
    for condition in [*source.valid, *(signal.valid if signal else ())]:
        if source.running and repr(source.running) in frame and condition.column in batch.table:
            # A zero of bad quality does not show that the unit was off.
            running = frame[repr(source.running)]
            frame[repr(source.running)] = running.mask((running == 0) & (frame[repr(condition)] != 1))

    if source.has_years_across:
        for header in filter(to_year, batch.table.positions):
            yield frame.assign(year=to_year(header), value=batch.number(header))
    elif source.value:
        is_variable = frame["tag"].to_numpy() < len(source.columns)
        yield frame.assign(value=pd.Series(batch.where(is_variable).number(source.value), frame.index[is_variable]))
    else:
        values = {_value_name(source, header): batch.number(header, unit) for header, unit in mapped.file_units.items()}
        yield pd.concat([frame, pd.DataFrame(values, frame.index)], axis=1)


def _keys(mapped: MappedTable, batch: Batch) -> tuple[dict[str, Any], np.ndarray]:
    """Each row's labels and time, and which rows have those that they need."""
    source, time = mapped.source, mapped.source.time[0]
    keys: dict[str, Any] = {"source_row": batch.source_row}
    needed: dict[str, np.ndarray | pa.Array] = {}
    for key in LABEL_KEYS:
        if isinstance(label := getattr(source, key), str | list):
            texts = {header: batch.text(header) for header in ([label] if isinstance(label, str) else label)}
            joined = pc.binary_join_element_wise(*texts.values(), "/")
            keys[key] = joined.fill_null("").dictionary_encode().to_pandas().array
            needed |= texts if key in ("entity", "sector") and source.table != "fuel_samples" else {}
        else:
            keys[key] = pd.Categorical.from_codes(np.zeros(len(batch), np.int8), pd.Index([_constant(mapped, label)]))

    if source.is_yearly:
        if not source.has_years_across:
            keys["year"] = needed[time] = batch.years(time)
        return keys, batch.usable(**needed)
    stamps = batch.stamps(time)
    is_year = (stamps.length == 12 * MONTH).any()
    if len(source.time) == 2 and is_year:  # the column beside a year holds a month, a quarter or a week
        joined = pc.binary_join_element_wise(*map(batch.text, source.time), " ")
        stamps = batch.table.date_reader(time).read(joined)
    keys["clock"] = needed[time] = clock = stamps.clock
    if len(source.time) == 2 and not is_year:
        needed[source.time[1]] = times = to_times_of_day(batch.cells[source.time[1]])
        keys["clock"], has_hour_24 = clock.astype("datetime64[D]") + times, (times == DAY).any()
    else:
        midnights = batch.cells[time].filter(pa.array(clock == clock.astype("datetime64[D]")))
        has_hour_24 = pc.any(pc.match_substring_regex(midnights.cast(pa.string()), r"[T\s,]24:00")).as_py()
        keys |= {"offset": stamps.offset} if not np.isnat(stamps.offset).all() else {}
    keys["length"] = stamps.length.astype(np.int32)
    if has_hour_24 and source.stamp is None and "stamp" in TABLE_KEYS[source.table or ""]:
        raise mapped.sheet.error(
            f"has the hour 24 under {source.time[-1]!r}, which suggests that times mark the end of each period."
            " Set `stamp:` to end or start for it under `sources:`."
        )
    if source.reported:
        keys["reported_ts"] = reported = batch.stamps(source.reported).clock
        # Unlike a blank, an unreadable date must not let the result count from the day of sampling.
        is_unreadable = np.isnat(reported) & np.asarray(batch.text(source.reported).is_valid())
        needed[source.reported] = np.where(is_unreadable, np.nan, 0)
    return keys, batch.usable(**needed) & batch.has_plausible_year(time, clock, pa.array(keys["entity"]))


def _valid_values(mapped: MappedTable, header: str, rows: pd.DataFrame, parts: Parts) -> tuple[np.ndarray, Measure]:
    source, written = mapped.source, rows[_value_name(mapped.source, header)].to_numpy()
    values, invalid = np.empty(len(rows)), np.empty(len(rows), bool)
    has_units = "unit" in rows and (source.tag or header == mapped.main_column)
    stated = [unit for unit in rows["unit"][~np.isnan(written)].unique() if unit] if has_units else []
    first = mapped.measure(header, stated[0] if stated else None, overrule=len(stated) > 1)
    for unit in stated if len(stated) > 1 else [None]:
        measure = mapped.measure(header, unit, overrule=True) if unit else first
        if (measure.kind, measure.variable) != (first.kind, first.variable):
            raise mapped.sheet.error(f"has {header!r} in both {stated[0]} and {unit}. Choose one with `where:`.")
        own = (rows["unit"] == unit).to_numpy() if unit else slice(None)
        to_first_rate = (first.convert.per_hours or 1) / (measure.convert.per_hours or 1)
        values[own] = measure.convert(written[own]) * to_first_rate
        invalid[own] = is_invalid(mapped, header, measure, written[own])
    invalid |= np.isnan(values) > np.isnan(written)
    for condition in [*source.valid, *source.columns[header].valid]:
        invalid |= (holds_at(mapped, condition, rows, parts) != 1) & ~np.isnan(written)
    values = set_aside(mapped, header, values, invalid, rows, "invalid_reading")
    is_implausible = first.is_implausible(values) & (not source.is_yearly)
    return set_aside(mapped, header, values, is_implausible, rows, "impossible_value"), first


def set_aside(
    mapped: MappedTable, header: str, values: np.ndarray, which: np.ndarray, keys: pd.DataFrame, kind: str
) -> np.ndarray:
    def words(at: int) -> str:
        return f"{header!r}, read as a {mapped.source.columns[header].name} of {wrong[at]:g}, {PROBLEMS[kind]}"

    if not len(wrong := values[which]):
        return values
    keys = keys.loc[which, keys.columns.intersection(KEYS)]
    mapped.sheet.findings.add(kind, words, VALUE_SET_ASIDE, keys["source_row"].to_numpy(), keys)
    return np.where(which, np.nan, values)


def _in_standard_time(mapped: MappedTable, rows: pd.DataFrame) -> pd.DataFrame:
    ts, utc = (np.empty(len(rows), "datetime64[us]") for _ in range(2))
    times = rows[rows.columns.intersection(["source_row", "clock", "offset"])]
    groups = rows.groupby(list(LABEL_KEYS), observed=True).indices.values() if mapped.source.timezone else [slice(None)]
    for at in groups:
        ts[at], utc[at] = standard_times(mapped, times.iloc[at])
    return rows.drop(columns=["clock", "offset"], errors="ignore").assign(ts=ts, ts_utc=utc)[~np.isnat(ts)]


def _constant(mapped: MappedTable, label: Label | None) -> str:
    stem = PurePosixPath(mapped.sheet.part.file_name).stem
    return tidy(label.value or (mapped.sheet.title if label.name_of == "sheet" else None) or stem) if label else ""


def _one_spelling(pieces: list[pd.Series]) -> pd.Categorical:
    """Joins the pieces, and gives each label its commonest spelling."""
    labels = pd.api.types.union_categoricals(pieces)
    commonest: dict[str, str] = {}
    for at in np.argsort(-np.bincount(labels.codes, minlength=len(labels.categories)), kind="stable"):
        commonest.setdefault(folded(labels.categories[at]), labels.categories[at])
    return pd.Categorical([commonest[folded(label)] for label in labels.categories]).take(labels.codes)


def _tags(source: Source) -> list[str]:
    """The variables' tags, then any others that conditions may name."""
    return list(dict.fromkeys([*source.columns, *(each.column for each in conditions(source))]))


def _value_name(source: Source, header: str) -> str:
    return "value" if source.tag or source.has_years_across else f"value of {header}"
