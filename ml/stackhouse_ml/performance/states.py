"""Tells the days on which a unit's controls were on from those on which they were idle, by its emission rate."""

from dataclasses import dataclass

import numpy as np

from stackhouse_ml.monitoring.bands import CO2, HEAT, Bands, Times, carried
from stackhouse_ml.monitoring.channels import amount_channel
from stackhouse_ml.series import Floats, Mask

LEAST_RATIO = 1.8  # of the idle rate to the rate with controls on
LEAST_SEPARATION = 3.5  # the gap between the states, in the sum of their median absolute deviations
FEWEST_DAYS_ON, FEWEST_DAYS_IDLE = 14, 3
OTHER_FUEL = 0.05  # a day whose CO2 per GJ is this far from the unit's median
MOST_LOAD_SHARE = 0.5  # of the gap, that load may explain


@dataclass(frozen=True)
class ControlStates:
    """The days that have steady measured hours on the unit's main fuel. `is_idle` is None if it has but one state."""

    day: Times
    rate: Floats
    is_idle: Mask | None

    def idle_on(self, days: Times) -> Mask:
        return np.zeros(len(days), bool) if self.is_idle is None else carried(self.day, self.is_idle, days)


def control_states(bands: Bands) -> dict[str, ControlStates]:
    """By pollutant."""
    if not (bands.fuel or (bands.output > 0).any()):
        return {}
    states, other_fuel = {}, other_fuel_days(bands)
    for variable in bands.controlled:
        channel = amount_channel(bands, variable, bands.fuel)
        days = np.flatnonzero(~np.isin(channel.day, other_fuel))
        if len(days):
            at_one_load = channel.logs[days] - channel.inputs[days] @ np.median(channel.slopes, axis=0)
            rates = (channel.totals / channel.bases)[days]
            states[variable] = ControlStates(channel.day[days], rates, _idle_days(channel.logs[days], at_one_load))
    return states


def other_fuel_days(bands: Bands) -> Times:
    if not {CO2, HEAT} <= bands.measured.keys():
        return bands.day[:0]
    co2, heat = bands.measured[CO2], bands.measured[HEAT]
    both = bands.is_steady & (co2 > 0) & (heat > 0)
    days, day = np.unique(bands.day[both], return_inverse=True)
    factors = np.bincount(day, co2[both]) / np.bincount(day, heat[both])
    return days[np.abs(factors / np.median(factors) - 1) > OTHER_FUEL] if len(days) else days


def _idle_days(logs: Floats, at_one_load: Floats) -> Mask | None:
    """Otsu's split into two classes, kept only if they stand well apart and load is not the reason."""
    ordered, sizes = np.sort(logs), np.arange(FEWEST_DAYS_ON, len(logs) - FEWEST_DAYS_IDLE + 1)
    if not len(sizes):
        return None
    between = (ordered - ordered.mean()).cumsum()[sizes - 1] ** 2 / (sizes * (len(logs) - sizes))
    is_idle = logs > ordered[sizes[between.argmax()] - 1]
    if is_idle.sum() < FEWEST_DAYS_IDLE:
        return None
    on, idle = np.median(logs[~is_idle]), np.median(logs[is_idle])
    spread = np.median(np.abs(logs[~is_idle] - on)) + np.median(np.abs(logs[is_idle] - idle))
    like_for_like = np.median(at_one_load[is_idle]) - np.median(at_one_load[~is_idle])
    is_apart = idle - on >= max(np.log(LEAST_RATIO), LEAST_SEPARATION * spread)
    return is_idle if is_apart and like_for_like >= (1 - MOST_LOAD_SHARE) * (idle - on) else None
