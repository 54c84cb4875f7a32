"""Splits a change in emissions per MWh between two periods into causes that add up to it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from stackhouse_ml.monitoring.bands import Bands, to_tonnes
from stackhouse_ml.performance.states import ControlStates
from stackhouse_ml.series import Floats, Rows
from stackhouse_ml.tables import Columns

CAUSES = np.array(["load_mix", "starts_and_stops", "control_state", "performance", "unmeasured_hours"])
COMPARISONS = {"month_before": 1, "year_before": 12}
SURE_HOURS = 12  # in a band, in each period
# Of the later month's generation. A month of little but starts has an intensity that no full month could have had.
LEAST_EARLIER_SHARE = 0.1
DIGITS = 12  # what is smaller is rounding


@dataclass(frozen=True)
class Sums:
    """The amount, the MWh and the hours of each period, in that order."""

    reported: Floats  # 3 by periods
    measured: Floats
    steady: Floats  # 3 by periods by load bands by control states

    @classmethod
    def of(cls, bands: Bands, variable: str, states: ControlStates | None, period: Rows, periods: int) -> Self:
        """`period` numbers each row of `bands`."""
        has_both = ~np.isnan(bands.reported[variable] + bands.generation)
        is_measured = has_both & ~np.isnan(bands.measured[variable])
        is_steady = is_measured & ~np.isnan(bands.band)
        loads, band = np.unique(bands.band[is_steady], return_inverse=True)
        state = states.idle_on(bands.day[is_steady]) if states else 0

        def sums(rows: np.ndarray, cell: Rows, *shape: int) -> Floats:
            columns = (bands.reported[variable], bands.generation, bands.hours)
            totals = [np.bincount(cell, column[rows], math.prod(shape)) for column in columns]
            return np.array(totals, float).reshape(len(columns), *shape)

        return cls(
            sums(has_both, period[has_both], periods),
            sums(is_measured, period[is_measured], periods),
            sums(is_steady, (period[is_steady] * len(loads) + band) * 2 + state, periods, len(loads), 2),
        )

    def split(self, earlier: Rows, later: Rows) -> Columns:
        """A row for each cause, for each pair of periods that both have measured generation."""
        has_generation = (self.measured[1] > 0) & (self.reported[1] > 0)
        pairs = np.array([earlier, later])[:, has_generation[earlier] & has_generation[later]]
        whole, measured, cells = _rate(self.reported[:, pairs]), _rate(self.measured[:, pairs]), self.steady[:, pairs]
        # With no steady hour on one side, there is nothing to compare but starts and stops.
        cells = cells * (cells[1].sum(axis=(2, 3)) > 0).all(axis=0)[:, None, None]
        steady = _rate(cells.sum(axis=(3, 4)))
        same_load, same_state, matched = _like_for_like(cells)
        # Where the loads differ, only a change of state can be told from the change of load. The loads in common may
        # not show it: an SCR does little at low load, whether it is on or not.
        whole_change, whole_same_state, _ = _like_for_like(cells.sum(axis=3, keepdims=True))
        control = matched * (same_load - same_state) + (1 - matched) * (whole_change - whole_same_state)
        steady_change, measured_change = steady[1] - steady[0], measured[1] - measured[0]
        parts = [
            steady_change - control - same_state,
            measured_change - steady_change,
            control,
            same_state,
            whole[1] - whole[0] - measured_change,
        ]
        of_pair = {
            "period": pairs[1],
            "earlier_period": pairs[0],
            "intensity": whole[1],
            "earlier_intensity": whole[0],
            "generation_mwh": self.reported[1, pairs[1]],
            "earlier_generation_mwh": self.reported[1, pairs[0]],
            "matched_share": matched,
        }
        return {name: values.repeat(len(CAUSES)) for name, values in of_pair.items()} | {
            "cause": np.tile(CAUSES, pairs.shape[1]),
            "change": np.column_stack(parts).ravel().round(DIGITS) + 0.0,
        }


def monthly_changes(bands: Bands, states: Mapping[str, ControlStates]) -> Iterator[Columns]:
    months, month = np.unique(bands.day.astype("datetime64[M]"), return_inverse=True)
    later, earlier = np.nonzero(np.isin((months[:, None] - months).astype(int), list(COMPARISONS.values())))
    for variable in bands.measured:
        rows = Sums.of(bands, variable, states.get(variable), month, len(months)).split(earlier, later)
        ts, earlier_ts = months[rows.pop("period")], months[rows.pop("earlier_period")]
        generation = rows["generation_mwh"]
        is_comparable = rows.pop("earlier_generation_mwh") >= LEAST_EARLIER_SHARE * generation
        yield rows | {
            "variable": variable,
            "ts": ts.astype("datetime64[us]"),
            "earlier_ts": earlier_ts.astype("datetime64[us]"),
            "comparison": np.where((ts - earlier_ts).astype(int) == COMPARISONS["month_before"], *COMPARISONS),
            "change_tonnes": np.where(is_comparable, rows["change"] * generation * to_tonnes(variable), np.nan),
        }


def between_periods(bands: Bands, variable: str, states: ControlStates | None, earlier: Rows, later: Rows) -> Columns:
    """The periods are rows of `bands`, and may overlap."""
    rows, period = np.concatenate([earlier, later]), np.repeat([0, 1], [len(earlier), len(later)])
    return Sums.of(bands.take(rows), variable, states, period, 2).split(np.array([0]), np.array([1]))


def _rate(sums: Floats) -> Floats:
    return np.divide(sums[0], sums[1], out=np.zeros(sums.shape[1:]), where=sums[1] != 0)


def _like_for_like(cells: Floats) -> tuple[Floats, Floats, Floats]:
    """The change at the same load, the part of it that is also at the same state, and the share of MWh compared.

    `cells` is (amount, MWh, hours) by (earlier, later) by pairs by bands by states. A band weighs the mean of its two
    shares of generation, and less if either period has few hours in it. What the bands that were compared show is
    scaled up to all generation.
    """
    by_band, totals = cells.sum(axis=4), cells.sum(axis=(3, 4))
    shares = by_band[1] / np.where(totals[1] > 0, totals[1], 1)[..., None]
    weights = shares.mean(axis=0) * np.minimum(by_band[2].min(axis=0) / SURE_HOURS, 1)
    at_same_load = (weights * _rate(by_band)).sum(axis=2)
    # Within a band, only the share that both periods spent in one state compares like with like.
    common = (cells[1] / np.where(by_band[1] > 0, by_band[1], 1)[..., None]).min(axis=0)
    at_same_state = (weights[..., None] * common * np.diff(_rate(cells), axis=0)[0]).sum(axis=(1, 2))
    scale = _rate(np.array([_rate(totals).sum(axis=0), at_same_load.sum(axis=0)]))
    return scale * (at_same_load[1] - at_same_load[0]), scale * at_same_state, shares.min(axis=0).sum(axis=1)
