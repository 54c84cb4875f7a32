"""Lays overlapping series over one another, reading by reading, and rolls the result up into hours or days."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from stackhouse.ingest.mapping.spans import HOUR, SLACK
from stackhouse.ingest.mapping.stored import Series

# A series, and its rows' change per second if they are joined by lines.
Layer = tuple[Series, np.ndarray | None]


class Pieces(NamedTuple):
    """The reading that applies between each two cuts. `layer` is -1 where there is none."""

    value: np.ndarray  # a level, or an amount per hour
    layer: np.ndarray
    row: np.ndarray
    is_off: np.ndarray
    row_seconds: np.ndarray


def cuts_of(layers: Sequence[Layer]) -> np.ndarray:
    period = layers[0][0].period
    starts, ends = (np.concatenate([getattr(each, end) for each, _ in layers]) for end in ("starts", "ends"))
    counts = (ends - 1) // period - starts // period
    crossed = np.repeat(starts // period - counts.cumsum() + counts, counts) + np.arange(counts.sum()) + 1
    cuts = np.sort(np.concatenate([starts, ends, crossed * period]), kind="stable")
    return cuts[np.diff(cuts, prepend=cuts[0] - 1) > 0]


class Overlay:
    """Time is cut wherever a row or a period starts or ends. Each piece takes the last valid reading that covers it."""

    def __init__(self, layers: Sequence[Layer], cuts: np.ndarray | None = None) -> None:
        """With `cuts`, which must hold the layers' own, several variables have the same pieces."""
        self.layers, self.period = [series for series, _ in layers], layers[0][0].period
        (only, slope), *others = layers
        self._overruled: list[pd.DataFrame] = []
        if cuts is None and not others and slope is None and _is_in_pieces(only):
            # Most series have one file, whose rows are already the pieces.
            self._from, self._seconds, self._value = only.starts, only.lengths, only.values * _to_period(only)
            self._layer, self._row = np.zeros(len(only.rows), int), only.rows
            self._is_off, self._row_seconds = only.is_off, self._seconds
            return
        cuts = cuts_of(layers) if cuts is None else cuts
        self._from, self._seconds = cuts[:-1], np.diff(cuts)
        self._value = np.full(len(self._from), np.nan)  # what a whole period would have, at this piece's rate
        self._layer, self._row, self._row_seconds = np.full((3, len(self._from)), -1)
        self._is_off = np.zeros(len(self._from), bool)
        for number, layer in enumerate(layers):
            self._add_layer(number, *layer)

    def pieces(self) -> Pieces:
        value = self._value * (1 if self.layers[0].kind == "level" else HOUR / self.period)
        return Pieces(value, self._layer, self._row, self._is_off, self._row_seconds)

    def periods(self) -> dict[str, np.ndarray]:
        """`value` stands for the whole period, and `total` for the part that valid readings cover."""
        periods, is_valid, is_off = self._from // self.period, ~np.isnan(self._value), self._is_off
        edges, seconds = np.flatnonzero(np.append(True, periods[1:] > periods[:-1])), self._seconds * (self._layer >= 0)
        shares = seconds / self.period
        added, weighted = partial(np.add.reduceat, indices=edges), np.where(is_valid, self._value, 0) * shares
        covered, on_time = added(seconds * is_valid), added(seconds * ~is_off)
        with np.errstate(invalid="ignore", divide="ignore"):
            # Missing readings are made up for only from the other readings of running time.
            scale = np.where(on_time > 0, on_time / added(seconds * (is_valid & ~is_off)), 0)
            whole = (added(weighted * ~is_off) * scale + added(weighted * is_off)) / (added(seconds) / self.period)
        first = np.minimum.reduceat(np.where(is_valid, np.arange(len(periods)), len(periods) - 1), edges)
        is_estimate = np.array([each.is_estimate for each in self.layers])[self._layer]
        is_spread = is_estimate | (self._row_seconds > self.period * SLACK)
        rolled = {
            "ts": (periods[edges] * self.period).astype("datetime64[s]"),
            "value": whole,
            "total": added(weighted),
            "coverage": covered / self.period,
            "is_spread": 2 * added(seconds * (is_valid & is_spread)) > covered,
            "source_row": self._row[first],
            "file": np.array([each.file for each in self.layers], object)[self._layer[first]],
            "file_order": np.array([each.file_order for each in self.layers], object)[self._layer[first]],
        }
        return {name: column[~np.isnan(whole)] for name, column in rolled.items()}

    def differences(self) -> Iterator[tuple[Series, Series, pd.DataFrame]]:
        """Each winner and loser that disagree, with the `start`, first `row`, `new` and `old` of each such period."""
        if self._overruled:
            pieces = pd.concat(self._overruled).groupby(["winner", "loser", "start"], as_index=False)
            periods = pieces.agg({"new": "sum", "old": "sum", "row": "first"})
            differing = periods[~np.isclose(periods["new"], periods["old"], 1e-6, 0)]
            for (winner, loser), own in differing.groupby(["winner", "loser"]):
                yield self.layers[winner], self.layers[loser], own

    def _add_layer(self, number: int, layer: Series, slope: np.ndarray | None) -> None:
        at = np.arange(*np.searchsorted(self._from, [layer.starts[0], layer.ends.max()]))
        row = np.searchsorted(layer.starts, self._from[at], side="right") - 1
        inside = self._from[at] < layer.ends[row]
        at, row = at[inside], row[inside]
        value, lengths = layer.values[row], layer.lengths[row]
        if slope is not None:
            value = value + slope[row] * (self._from[at] + self._seconds[at] / 2 - layer.starts[row])
        value = value * np.broadcast_to(_to_period(layer), len(layer.rows))[row]

        is_valid, was_valid = ~np.isnan(value), ~np.isnan(self._value[at])
        if (both := is_valid & was_valid).any():
            share, start = self._seconds[at[both]] / self.period, self._from[at[both]] // self.period * self.period
            sizes = {"new": value[both] * share, "old": self._value[at[both]] * share, "row": layer.rows[row[both]]}
            keys = {"winner": number, "loser": self._layer[at[both]], "start": start}
            self._overruled.append(pd.DataFrame(keys | sizes))
        wins = is_valid | ~was_valid
        at, row = at[wins], row[wins]
        self._value[at], self._layer[at], self._row[at] = value[wins], number, layer.rows[row]
        self._is_off[at], self._row_seconds[at] = layer.is_off[row], lengths[wins]


def _is_in_pieces(series: Series) -> bool:
    is_inside = (series.ends - 1) // series.period == series.starts // series.period
    return bool(is_inside.all() and (series.starts[1:] >= series.ends[:-1]).all())


def _to_period(series: Series) -> np.ndarray | float:
    """The factor from a row's value to what a whole period would have at the same rate."""
    return 1 if series.kind == "level" else series.period / (HOUR if series.kind == "rate" else series.lengths)
