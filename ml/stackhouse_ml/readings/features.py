"""What is known of each period without the variable that is to be filled."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from stackhouse_ml.readings.record import HEAT, LOAD, LOADED, STEAM, Record, quantile
from stackhouse_ml.series import Floats, Rows

IDLE_SHARE = 0.05  # a boiler burns fuel before it makes any power or steam
LOAD_KNOTS = 11
READINGS_FOR_A_CURVE = 200
# Deviations are in units of their usual size, and of a few percent in the rate that they explain.
DEVIATION_SCALE = 0.1


@dataclass(frozen=True)
class Activity:
    """How hard a unit worked, as a share of its usual most, by one of its channels."""

    amount: Floats  # what a total is in proportion to; NaN where the channel is missing
    load: Floats  # while running
    ramp: Floats


@lru_cache(maxsize=64)
def activity_of(record: Record, channel: str | None) -> Activity:
    operating = np.where(np.isnan(record.operating), 1, record.operating)
    values = np.maximum(record.values[channel], 0) if channel else operating
    amount = values / (quantile(values[values > 0], 0.99) if (values > 0).any() else 1)
    whole = bridged(record.steps, amount)
    load = np.minimum(whole / np.maximum(operating, 0.01), 1.1)
    ramp = whole - record.at(whole, record.steps - 1)
    return Activity(amount + IDLE_SHARE * operating * (channel in (LOAD, STEAM)), load, ramp)


def bridged(steps: Rows, values: Floats) -> Floats:
    """With a straight line across each gap."""
    is_gap, whole = np.isnan(values), values.copy()
    whole[is_gap] = 0 if is_gap.all() else np.interp(steps[is_gap], steps[~is_gap], values[~is_gap])
    return whole


def linear_splines(load: Floats, knots: int) -> Floats:
    """A basis of piecewise linear curves from 0 to 1."""
    return np.maximum(1 - np.abs(np.minimum(load, 1) * (knots - 1) - np.arange(knots)[:, None]), 0)


@lru_cache(maxsize=8)
def operation(record: Record, channel: str | None) -> list[Floats]:
    """The load curve, ramps, starts, stops and the time of day or week."""
    steps, operating, load = record.steps, np.nan_to_num(record.operating, nan=1), activity_of(record, channel).load
    level = load * operating
    scale, total = level + 0.1, np.r_[0, level.cumsum()]
    before, after = record.at(operating, steps - 1), record.at(operating, steps + 1)
    since_start = steps - np.maximum.accumulate(np.where(before == 0, steps, steps[0])) + 1
    ramps = [(level - record.at(level, steps - lag)) / scale for lag in (1, -1, 2, -2, 4)]
    ramps += [np.abs(ramp) for ramp in ramps[:2]]
    recent = [(total[1:] - total[steps.searchsorted(steps - span, "right")]) / span for span in (12, 48)]
    cycle = 24 if record.hours == 1 else 7
    angles = 2 * np.pi * np.arange(cycle) / cycle
    return [
        *linear_splines(load, LOAD_KNOTS),
        np.log(load + 0.03),
        1 - operating,
        *ramps,
        *(ramp * load for ramp in (*ramps[:2], *ramps[-2:])),
        *((level - mean) / scale for mean in recent),
        *(np.exp(-since_start / span) for span in (2, 8, 48)),
        *(0.3 * wave(turns * angles)[steps % cycle] for wave in (np.sin, np.cos) for turns in (1, 2)),
        *(mask.astype(float) for mask in (level == 0, before == 0, after == 0, before < 1, after < 1)),
    ]


def deviation(record: Record, variable: str, channel: str | None, steps: Rows) -> Floats | None:
    """How far a unit's rate is from its own load curve, at `steps`."""
    if variable not in record.values or (channel and channel not in record.values):
        return None
    activity, values = activity_of(record, channel), record.values[variable]
    is_steady = (activity.amount > LOADED) & (values > 0) & ~(record.operating < 1)
    if is_steady.sum() < READINGS_FOR_A_CURVE:
        return None
    rate, basis = values[is_steady] / activity.amount[is_steady], linear_splines(activity.load[is_steady], 6)
    logs = np.log(rate + 0.4 * rate.mean())
    logs -= np.linalg.solve(basis @ basis.T + 1e-6 * np.eye(len(basis)), basis @ logs) @ basis
    return np.interp(steps, record.steps[is_steady], _scaled(logs, 3))


def covariates(record: Record, sisters: list[Record], variable: str, channel: str | None) -> list[Floats]:
    """Units of one plant share their fuel and weather, and a boiler's excess air shows in its heat rate."""
    pairs = [(sister, variable, channel) for sister in sisters]
    if channel == HEAT and variable != LOAD:
        pairs.append((record, HEAT, LOAD))
    return [found for pair in pairs if (found := deviation(*pair, record.steps)) is not None]


def sister_loads(record: Record, sisters: list[Record]) -> list[Floats]:
    loads = [sister.at(activity_of(sister, LOAD).load, record.steps) for sister in sisters if LOAD in sister.values]
    return [*loads, *((load > 0).astype(float) for load in loads)]


def sensor(record: Record, variable: str) -> Floats:
    values = record.values[variable]
    is_known = ~np.isnan(values)
    centred = values[is_known] - quantile(values[is_known], 0.5)
    return np.interp(record.steps, record.steps[is_known], _scaled(centred, 4))


def _scaled(centred: Floats, most: float) -> Floats:
    return np.clip(centred / (quantile(np.abs(centred), 0.9) + 1e-9), -most, most)
