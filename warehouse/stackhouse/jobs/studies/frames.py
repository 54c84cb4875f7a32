"""Loads entities' series from the feature views. The columns depend on the study, so ibis pivots the long views."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from duckdb import ColumnExpression, ConstantExpression, DuckDBPyConnection, DuckDBPyRelation

from stackhouse.jobs.monitoring.events import Events
from stackhouse.jobs.studies.plan import PlannedStudy
from stackhouse.settings.sources import MAIN_PLAN
from stackhouse.store import key_of
from stackhouse_ml.series import SINCE_START_UP, Floats, Series, ramps_and_z_scores, steps_since_start_up
from stackhouse_ml.study import HOURS_PER_STEP

BATCH_STEPS = 500_000  # about 57 unit-years; it bounds the memory
ENTITY_STEPS = 1000  # what an entity costs beside its rows
RUNNING, MAINTENANCE = "(running)", "hours_since_maintenance"
Arrays = dict[str, Floats]
Wide = tuple[list[str], DuckDBPyRelation]  # series_id, ts, and a column for each of the names


@dataclass(frozen=True)
class FeatureViews:
    """The dbt models that series are read from."""

    session: DuckDBPyConnection
    series: DuckDBPyRelation
    values: DuckDBPyRelation
    periods: DuckDBPyRelation
    lags: DuckDBPyRelation
    rolling: DuckDBPyRelation
    calendar: DuckDBPyRelation
    maintenance: DuckDBPyRelation
    scales: DuckDBPyRelation
    events: DuckDBPyRelation


class SeriesReader:
    def __init__(self, views: FeatureViews, planned: PlannedStudy) -> None:
        self.views, self.planned, self.study = views, planned, planned.study
        self.spans = (
            where(views.series, "study", self.study.name).df().set_index(["plan", "entity"]).sort_values("series_id")
        )
        self.spans["first"] = self._steps(self.spans.first_ts.to_numpy())
        self.spans["length"] = self._steps(self.spans.end_ts.to_numpy()) - self.spans["first"] + 1
        self._lags, self._windows, self._cycles = planned.recipe.features.at(self.study.grain)
        self._scales: dict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
        scales = where(views.scales, "study", self.study.name).select("entity, variable, mean, std")
        for entity, variable, mean, std in scales.fetchall():
            self._scales[entity][variable] = mean, std or 1.0
        self._events = Events(views.events.limit(0) if self.study.grain == "year" else views.events)

    def batches(self) -> Iterator[list[list[str]]]:
        """The study's groups, as many at a time as may be held in memory."""
        lengths, size = self.spans.length[MAIN_PLAN].to_dict(), 0
        batch = []
        for group in self.planned.groups:
            batch.append(group)
            size += sum(lengths[entity] + ENTITY_STEPS for entity in group)
            if size >= BATCH_STEPS or group is self.planned.groups[-1]:
                yield batch
                batch, size = [], 0

    def load(self, groups: Sequence[Sequence[str]], plan: str = MAIN_PLAN) -> dict[str, Series]:
        """By entity, for those that have `plan`. `groups` are neighbours in the study."""
        spans = self.spans[self.spans.index.isin([(plan, entity) for group in groups for entity in group])]
        if spans.empty:
            return {}
        # Units that are fitted together need the same columns.
        maintained = {entity for group in groups if any(map(self._had_maintenance, group)) for entity in group}
        upkeep_frame = [([MAINTENANCE], self.views.maintenance)] if maintained else []
        base, past = self._read(spans, self._base + upkeep_frame), self._read(spans, self._past)
        first, calendar = self._calendar
        loaded, end = {}, 0
        for (_, entity), start, length, last_ts in spans[["first", "length", "last_ts"]].itertuples():
            rows, end = slice(end, end + length), end + length
            ts = np.arange(start, start + length).astype(self.study.step_type).astype("datetime64[us]")
            known = {name: base[name][rows] for name in self.study.known}
            running = np.ones(length) if self.study.grain == "year" else base[RUNNING][rows].copy()
            timing = {name: values[start - first :][:length] for name, values in calendar.items()}
            upkeep = {MAINTENANCE: base[MAINTENANCE][rows]} if entity in maintained else {}
            reported = int(ts.searchsorted(last_ts.to_datetime64(), side="right"))
            loaded[entity] = Series(
                entity,
                ts,
                base[self.study.target][rows].copy(),
                running,
                known=_frame(known, length),
                ahead=_frame(self._ahead(entity, known, timing, running) | upkeep, length),
                past=_frame({name: values[rows] for name, values in past.items()}, length),
                scales=self._scales[entity],
                retrofits=tuple(int(ts.searchsorted(day)) for day in self._events.dates(entity, "retrofit")),
                planned_from=reported,
                stops=self._events.stops(entity, ts, self.study.step_type, ts[:reported][running[:reported] == 1]),
                control_seasons=self._events.control_seasons(entity, ts, self.study.step_type, self.study.target),
            )
        return loaded

    def _ahead(self, entity: str, known: Arrays, timing: Arrays, running: Floats) -> Arrays:
        features, derived = self.planned.recipe.features, ramps_and_z_scores(known, self._scales[entity])
        kinds = ("_ramp",) * features.ramps + ("_scaled",) * features.scaled
        ahead = {name: values for name, values in derived.items() if name.endswith(kinds)} | timing
        if features.start_up and self.study.off_is_known:
            ahead[SINCE_START_UP] = steps_since_start_up(running) * HOURS_PER_STEP[self.study.grain]
        return ahead

    @cached_property
    def _base(self) -> list[Wide]:
        """What is known of each step itself. A unit's own columns are wide already, and often nothing else is used."""
        names, periods = [self.study.target, *self.study.known], self.views.periods
        wide = set() if self.study.grain == "year" else set(periods.columns) - {"series_id", "ts", "is_running"}
        own = [name for name in names if name in wide]
        frames = [([RUNNING, *own], periods.select("series_id", "ts", "is_running", *own))]
        others, ids = self.views.values.filter("not is_in_periods"), self.planned.variables.index
        if own != names or (self.study.known and (self.spans.end_ts > self.spans.last_ts).any()):
            frames.append(self._pivot(others, "variable_id", {name: ("value", ids(name)) for name in names}))
        return frames

    @cached_property
    def _past(self) -> list[Wide]:
        """What is known of the steps before each."""
        frames = []
        for name in dict.fromkeys([self.study.target, *self.planned.recipe.features.observed]):
            lags = {f"{name}_lag_{n}": ("value", n) for n in self._lags}
            windows = {f"{name}_{kind}_{n}": (kind, n) for n in self._windows for kind in ("mean", "std")}
            for view, columns in [(self.views.lags, lags), (self.views.rolling, windows)]:
                if name in self.planned.variables and columns:
                    own = where(view, "variable_id", self.planned.variables.index(name))
                    frames.append(self._pivot(own, "steps", columns))
        return frames

    def _pivot(self, long: DuckDBPyRelation, key: str, columns: Mapping[str, tuple[str, int]]) -> Wide:
        """Each of `columns` is a column of `long`, in the rows where `key` has that value."""
        import ibis

        name = f"long_{key_of(long.sql_query())}"
        self.views.session.register(name, long)
        table = ibis.table(ibis.Schema.from_pyarrow(long.limit(0).to_arrow_table().schema), name)
        values = (table[column].max(where=table[key] == wanted) for column, wanted in columns.values())
        # DuckDB would confuse names that differ only in case.
        wide = table.group_by("series_id", "ts").aggregate(**{f"c{n}": each for n, each in enumerate(values)})
        return list(columns), self.views.session.sql(str(wide.to_sql(dialect="duckdb", pretty=False)))

    def _read(self, spans: pd.DataFrame, frames: Sequence[Wide]) -> Arrays:
        """The series end to end, with NaN in their gaps. Placing rows here is cheaper than a spine and a SQL sort."""
        filled = {name: np.full(spans.length.sum(), np.nan) for names, _ in frames for name in names}
        offsets, first = (spans.length.cumsum() - spans.length - spans["first"]).to_numpy(), spans.series_id.min()
        for names, frame in frames:
            # A literal filter reaches below a view's joins and windows, so the cost is that of these series alone.
            rows = frame.filter(f"series_id between {first} and {spans.series_id.max()}").to_arrow_table()
            places = offsets[rows["series_id"].to_numpy() - first] + self._steps(rows["ts"].to_numpy())
            for name, column in zip(names, rows.columns[2:], strict=True):
                values = column.cast("double").to_numpy()
                present = ~np.isnan(values)
                filled[name][places[present]] = values[present]
        return filled

    @cached_property
    def _calendar(self) -> tuple[int, Arrays]:
        """Its first step, and its columns from there on."""
        if not self._cycles:
            return 0, {}
        rows = where(self.views.calendar, "grain", self.study.grain).order("ts").fetchnumpy()
        names = [f"{cycle}_{wave}" for cycle in self._cycles for wave in ("sin", "cos")]
        return self._steps(np.asarray(rows["ts"]))[0], {name: np.asarray(rows[name]) for name in names}

    def _had_maintenance(self, entity: str) -> bool:
        return any(ts < self.study.test_from for ts in self._events.dates(entity, "maintenance"))

    def _steps(self, ts: np.ndarray) -> np.ndarray:
        return ts.astype(self.study.step_type).astype(np.int64)


def where(relation: DuckDBPyRelation, column: str, value: str | int) -> DuckDBPyRelation:
    return relation.filter(ColumnExpression(column) == ConstantExpression(value))


def _frame(columns: Arrays, length: int) -> pd.DataFrame:
    """In one block, which `to_numpy` need not copy."""
    values = np.array(list(columns.values())).reshape(len(columns), length)
    return pd.DataFrame(values.T, columns=_labels(*columns), copy=False)


@cache
def _labels(*names: str) -> pd.Index:
    """Making an index costs more than the rest of a frame."""
    return pd.Index(names)
