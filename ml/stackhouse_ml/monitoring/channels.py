"""Reduces a unit's readings to one level a day, with the effect of load and other inputs taken out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stackhouse_ml.monitoring.bands import CO2, HEAT, SO2, Bands, Times, carried, nanmedian, trailing
from stackhouse_ml.series import Floats, Mask, Rows

FEWEST_HOURS = 4  # of a day that counts
LOWEST_LOAD_SHARE = 0.25  # of the highest load so far. Below it a unit is warming up
HELD_ROWS = 4
KNOT_SPACING = 0.15  # in the logarithm of load
CURVE_DAYS, SCALE_DAYS = 120, 7
RIDGE = 0.02
# Gas holds next to no sulphur, so below this rate SO2 moves only by rounding. In kg for each GJ, or each tonne of CO2.
TRACE_SO2 = {HEAT: 0.005, CO2: 0.1}
AIR_SCALE_C = 10
Air = tuple[Times, Floats]  # days, and the ambient temperature on each


@dataclass(frozen=True)
class Channel:
    """The logarithm of a ratio on each operating day. The slopes of a day are learnt from that day and earlier ones."""

    first_ts: Times
    last_ts: Times
    readings: Floats
    hours: Floats
    totals: Floats  # of the variable
    bases: Floats  # of what it is divided by
    logs: Floats
    inputs: Floats  # days by inputs, as are the slopes
    slopes: Floats

    def __len__(self) -> int:
        return len(self.logs)

    @cached_property
    def day(self) -> Times:
        return self.first_ts.astype("datetime64[D]")

    def levels(self, days: Rows, seen_on: Rows) -> Floats:
        """A row for each of `seen_on`: the levels of its row of `days`, by the curve as it was known then."""
        return self.logs[days] - (self.inputs[days] @ self.slopes[seen_on][:, :, None])[..., 0]

    def shifts_from(self, reference: Rows, days: Rows) -> Floats:
        """How far each of `days` lies from the median of the reference days."""
        usual = nanmedian(self.logs[reference] - self.slopes[days] @ self.inputs[reference].T)
        return self.levels(days[:, None], days)[:, 0] - usual

    def between(self, first: np.datetime64, last: np.datetime64) -> Rows:
        return np.arange(self.day.searchsorted(first), self.day.searchsorted(last, side="right"))


def loaded(load: Floats) -> Mask:
    """The highest load is one that was held, so that a single wild reading does not end the watch."""
    known = load > 0
    held = np.fmax.accumulate(trailing(load[known], HELD_ROWS).min(axis=1))
    known[known] = ~(load[known] < LOWEST_LOAD_SHARE * held)
    return known


def load_curve(load: Floats) -> Floats:
    """Columns whose slopes draw a broken line in load. Its knots are fixed, so a later load moves none."""
    if not len(load):
        return np.empty((0, 0))
    position = np.log(load) / KNOT_SPACING
    return np.clip(position[:, None] - np.unique(np.floor(position)), 0, 1)


def amount_channel(bands: Bands, variable: str, per: str | None, air: Air | None = None) -> Channel:
    """A measured amount in steady hours, over another or else over the unit's output."""
    amount, base = bands.measured[variable], bands.measured[per] if per else bands.output
    if variable == SO2 and per:
        amount = np.maximum(amount, TRACE_SO2[per] * base)
    load = (base if np.isnan(bands.output).all() else bands.output) / bands.hours
    keep = loaded(np.where(bands.is_steady & (amount > 0) & (base > 0), load, np.nan))
    times, sizes = (bands.first_ts[keep], bands.last_ts[keep]), (bands.readings[keep], bands.hours[keep])
    inputs = load_curve(load[keep])
    if air:
        inputs = np.column_stack([inputs, carried(*air, bands.day[keep]) / AIR_SCALE_C])
    return daily_channel(*times, *sizes, amount[keep], base[keep], inputs)


def reading_channel(ts: Times, hours: Floats, values: Floats, base: Floats, load: Floats, inputs: Floats) -> Channel:
    """Any other variable, given a column for each input, and the load if the unit has one."""
    has_load = (load > 0).any()
    keep = (values > 0) & ~np.isnan(inputs).any(axis=1) & (loaded(load) | ~has_load)
    ts, inputs = ts[keep], inputs[keep]
    if len(ts):
        # The first days set the scales, so that no later one changes an earlier alert.
        early = inputs[np.unique(ts.astype("datetime64[D]"), return_inverse=True)[1] < SCALE_DAYS]
        scales = np.where(np.ptp(early, axis=0) > 0, early.std(axis=0), np.maximum(np.abs(early[0]), 1))
        inputs = (inputs - early.mean(axis=0)) / scales
    if has_load:
        inputs = np.column_stack([inputs, load_curve(load[keep])])
    return daily_channel(ts, ts, np.ones(len(ts)), hours[keep], values[keep], base[keep], inputs)


def daily_channel(
    first_ts: Times, last_ts: Times, readings: Floats, hours: Floats, amount: Floats, base: Floats, inputs: Floats
) -> Channel:
    """From rows in time order, each with a positive `amount` and `base`."""
    _, day = np.unique(first_ts.astype("datetime64[D]"), return_inverse=True)
    keep = np.bincount(day, hours)[day] >= FEWEST_HOURS
    _, starts, day = np.unique(day[keep], return_index=True, return_inverse=True)
    values, hours = np.column_stack([inputs, np.log(amount / base)])[keep], hours[keep]

    def sums(rows: Floats) -> Floats:
        return np.add.reduceat(rows, starts)

    weights = hours / sums(hours)[day]
    means = sums(values * weights[:, None])
    return Channel(
        first_ts[keep][starts],
        np.maximum.reduceat(last_ts[keep], starts),
        sums(readings[keep]),
        sums(hours),
        sums(amount[keep]),
        sums(base[keep]),
        logs=means[:, -1],
        inputs=means[:, :-1],
        slopes=_slopes(means, (values - means[day]) * np.sqrt(weights)[:, None], day, starts),
    )


def _slopes(means: Floats, deviations: Floats, day: Rows, starts: Rows) -> Floats:
    """Ridge regression on the variation within days and from one day to the next, so a shift hardly bends it."""
    days, size = means.shape
    if not days or size == 1:
        return np.zeros((days, size - 1))
    place = np.arange(len(day)) - starts[day]
    padded = np.zeros((days, place.max() + 1, size))
    padded[day, place] = deviations
    steps = np.diff(means, axis=0, prepend=means[:1])
    scatter = _downweighted(padded.transpose(0, 2, 1) @ padded) + _downweighted(
        steps[:, :, None] * steps[:, None, :] / 2
    )
    scatter = scatter.cumsum(axis=0)
    scatter[CURVE_DAYS:] -= scatter[:-CURVE_DAYS].copy()
    moments, own = scatter[:, :-1, :-1].copy(), np.arange(size - 1)
    moments[:, own, own] += RIDGE
    return np.linalg.solve(moments, scatter[:, :-1, -1:])[..., 0].astype(float)


def _downweighted(scatter: Floats) -> Floats:
    """A day of outliers counts for no more than an ordinary day of changing load."""
    variance = scatter[:, -1, -1]
    usual = 4 * nanmedian(trailing(variance, 30)) + 1e-4
    return scatter * (usual / np.maximum(variance, usual))[:, None, None]
