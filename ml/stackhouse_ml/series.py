"""One entity's data for a study, and the steps of it that are to be predicted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stackhouse_ml.cache import digest
from stackhouse_ml.study import OPERATING_TIME, Study

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]
Scales = Mapping[str, tuple[float, float]]  # by known column: the mean and standard deviation behind its z-score
Spans = tuple[tuple[int, int], ...]  # each a first row, and the row after the last
SINCE_START_UP = "hours_since_start_up"
HASHED_ROWS = 1024  # at a time


@dataclass(frozen=True)
class Series:
    """A gapless time grid: row r + 1 is one step after row r, and whatever is missing is NaN.

    A prediction may read `ts`, `known` and `ahead` up to its own row, `target` and `running` before its
    `Steps.seen`, and `past` up to and including its `Steps.seen`.
    """

    entity: str
    ts: NDArray[np.datetime64]
    target: Floats  # measured values only
    running: Floats  # 1 or 0
    known: pd.DataFrame
    ahead: pd.DataFrame  # features of the calendar and of the known columns
    past: pd.DataFrame  # row r summarises the rows before r: lags, rolling means and spreads
    scales: Scales = field(default_factory=dict)
    retrofits: tuple[int, ...] = ()  # rows at which the unit became a different one
    planned_from: int | None = None  # the row after the last reading, if the grid goes on past it
    stops: Spans = ()  # outages and retirement, which count only after the last reading
    control_seasons: Spans = ()

    def __len__(self) -> int:
        return len(self.ts)

    def row_at(self, ts: np.datetime64) -> int:
        """The first row at or after `ts`."""
        return int(np.searchsorted(self.ts, ts))

    def before(self, row: int) -> Self:
        return replace(
            self,
            ts=self.ts[:row],
            target=self.target[:row],
            running=self.running[:row],
            known=self.known.iloc[:row],
            ahead=self.ahead.iloc[:row],
            past=self.past.iloc[:row],
        )

    def hiding(self, rows: Rows | slice) -> Self:
        """The same series with no target at `rows`, so that nothing is fitted to them."""
        target = self.target.copy()
        target[rows] = np.nan
        return replace(self, target=target)

    def with_known(self, known: pd.DataFrame) -> Self:
        """A what-if: other known values, with their ramps, z-scores and start-ups to match."""
        values, running = {name: known[name].to_numpy(float) for name in known}, self.running
        derived = ramps_and_z_scores(values, self.scales)
        if OPERATING_TIME in values and len(self) > 1:
            hours = values[OPERATING_TIME]
            running = np.where(np.isnan(hours) | (hours == self.inputs[OPERATING_TIME]), running, hours > 0)
            step_hours = (self.ts[1] - self.ts[0]) / np.timedelta64(1, "h")
            derived[SINCE_START_UP] = steps_since_start_up(running) * step_hours
        changed = {name: values for name, values in derived.items() if name in self.ahead}
        return replace(self, known=known, running=running, ahead=self.ahead.assign(**changed))

    @property
    def reported(self) -> int:
        """How many rows lie in the past. The others are to be forecast."""
        return len(self) if self.planned_from is None else min(self.planned_from, len(self))

    @cached_property
    def inputs(self) -> dict[str, Floats]:
        """The known columns as arrays, which are much quicker to reach than a frame's."""
        return dict(zip(self.known.columns.tolist(), self.known.to_numpy(float).T, strict=True))

    @cached_property
    def known_off(self) -> Mask:
        """Where the known columns say that the unit is off, or it is to be stopped."""
        rows = np.arange(len(self))
        is_stopped = within(rows, self.stops) & (rows >= self.reported)
        return (self.inputs.get(OPERATING_TIME, np.ones(len(self))) == 0) | is_stopped

    @cached_property
    def predictable(self) -> Mask:
        """Where every known value exists."""
        return ~np.isnan(self.known.to_numpy(float)).any(axis=1)

    @cached_property
    def usable(self) -> Mask:
        """The rows that are trained on and scored."""
        return ~np.isnan(self.target) & self.predictable & ~self.known_off

    @cached_property
    def readings(self) -> Rows:
        """The usable rows at which the unit ran."""
        return np.flatnonzero(self.usable & (self.running != 0))

    def fingerprint(self, rows: int | None = None) -> str:
        """A hash of the first `rows` rows, or of all. Later rows leave it alone."""
        rows = len(self) if rows is None else rows
        return digest(self._block_hashes[rows // HASHED_ROWS], self._values(rows - rows % HASHED_ROWS, rows))

    @cached_property
    def _block_hashes(self) -> list[str]:
        hashes = [
            digest(self.entity, self.ts[:1], [own.columns.tolist() for own in (self.known, self.ahead, self.past)])
        ]
        for end in range(HASHED_ROWS, len(self) + 1, HASHED_ROWS):
            hashes.append(digest(hashes[-1], self._values(end - HASHED_ROWS, end)))
        return hashes

    @cached_property
    def _columns(self) -> list[Floats]:
        frames = (frame.to_numpy(float).T for frame in (self.known, self.ahead, self.past))
        return [self.target[None], self.running[None], *frames]

    def _values(self, start: int, end: int) -> Floats:
        return np.concatenate([values[:, start:end] for values in self._columns])


class Aligned:
    """A dataclass whose fields are arrays with the same rows, which are selected together."""

    def __getitem__(self, selection: Mask | Rows | slice) -> Self:
        return type(self)(*(values[selection] for values in vars(self).values()))


@dataclass(frozen=True)
class Steps(Aligned):
    """Rows to predict, in order of cutoff and then of row."""

    row: Rows
    cutoff: Rows
    seen: Rows  # readings before this row had arrived by the cutoff

    @classmethod
    def at(cls, row: Rows, cutoff: Rows, study: Study) -> Self:
        return cls(row, cutoff, np.maximum(cutoff - study.delay, 0))

    @classmethod
    def rolling(cls, row: Rows, first_cutoff: int, study: Study) -> Self:
        """Cutoffs at `first_cutoff`, and every `horizon` steps on either side of it."""
        blocks = np.zeros_like(row) if study.horizon is None else (row - first_cutoff) // study.horizon * study.horizon
        return cls.at(row, first_cutoff + blocks, study)

    def __len__(self) -> int:
        return len(self.row)

    @property
    def distance(self) -> Rows:
        """Steps since the newest reading that could have arrived: 1 for the first step with no delay."""
        return self.row - self.seen + 1


def within(rows: Rows, spans: Spans) -> Mask:
    inside = np.zeros(len(rows), dtype=bool)
    for start, end in spans:
        inside |= (start <= rows) & (rows < end)
    return inside


def ramps_and_z_scores(known: Mapping[str, Floats], scales: Scales) -> dict[str, Floats]:
    derived: dict[str, Floats] = {}
    for name, values in known.items():
        mean, std = scales.get(name, (np.nan, 1.0))
        derived |= {f"{name}_ramp": np.diff(values, prepend=np.nan), f"{name}_scaled": (values - mean) / std}
    return derived


def steps_since_start_up(running: Floats) -> Floats:
    """NaN unless the unit runs. A gap is not a stop: the unit is taken to be as it was last seen."""
    rows, steps = np.flatnonzero(~np.isnan(running)), np.full(len(running), np.nan)
    is_start_up = np.diff(running[rows], prepend=0) > 0
    steps[rows] = rows - np.maximum.accumulate(np.where(is_start_up, rows, 0))
    return np.where(running == 1, steps, np.nan)
