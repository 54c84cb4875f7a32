"""Drivers outside the identity, such as a coal share. Leaving their trend moves energy and carbon intensity."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from stackhouse_ml.forecasters.regional.changes import TEMPERATURE_NAME, WINDOW
from stackhouse_ml.scenarios.moves import PERSISTENCE, Lever, Schedule, bounded, bounds_of, periods
from stackhouse_ml.scenarios.spec import Departure
from stackhouse_ml.scenarios.trends import RecentGrowth
from stackhouse_ml.series import Floats, Rows

LASTING_GROWTH = 0.02  # a year, up or down. Faster growth is a boom or a slump, and the excess fades
# Percent of carbon intensity for a point of coal share: the log of coal's 95 t/TJ over about 50 for other energy.
COAL_EFFECT = 0.65
ELASTICITY_SD = 0.5  # before any data
OUTLIER = 8  # median absolute deviations, beyond which a year's change is not learned from


@dataclass(frozen=True)
class Driver:
    lever: Lever
    years: Rows
    trend: float  # its recent change per year, in logs if the lever is `logged`
    unit: float  # of a change, for a driver that is not `logged`

    @classmethod
    def of(cls, name: str, history: pd.Series, whole: float | None, years: Rows) -> Self:
        """Values missing at the end of `history` are carried on by its trend."""
        values = history.to_numpy(copy=True)
        logged = bool(np.nanmin(values) > 0) and not whole and not TEMPERATURE_NAME.search(name)
        trend = RecentGrowth.of(np.log(values) if logged else values).trend
        last = np.flatnonzero(~np.isnan(values))[-1]
        moved = trend * np.arange(len(values) - last)
        floor, ceiling = 0 if np.nanmin(values) >= 0 else -np.inf, max(whole or np.inf, values[last])
        values[last:] = np.clip(values[last] * np.exp(moved) if logged else values[last] + moved, floor, ceiling)
        return cls(Lever(pd.Series(values, history.index), logged, whole or np.inf), years, trend, (whole or 100) / 100)

    def walk(self, moves: Schedule, deviations: Floats | float, holds: bool) -> Floats:
        """The starting value and then each year's, by draws. `holds` is whether years with no rate keep the value."""
        lasting = np.clip(self.trend, -LASTING_GROWTH, LASTING_GROWTH) * self.lever.logged
        path = [np.array([self.lever.start])]
        for move, rows in periods(moves):
            if move and not isinstance(move.rate, Departure):
                path.extend(move.walk(self.lever, path[-1], self.years[rows], deviations))
                continue
            bounds = bounds_of(self.lever, None)
            for row in range(rows.start, rows.stop):
                value, left = path[-1], PERSISTENCE ** (row + 1)
                trend = (lasting + left * (self.trend - lasting)) * bool(move or not holds)
                step = value * np.expm1(trend) if self.lever.logged else np.array(trend)
                if move and isinstance(move.rate, Departure):
                    extra = move.step(value, 0, 0.0, self.lever.logged) * (left if move.rate.fades else 1)
                    # A share rises more slowly as it nears its whole: a region that is 85% urban has few left to move.
                    step = step + np.where(extra > 0, extra * (1 - value / self.lever.ceiling).clip(min=0), extra)
                path.append(bounded(value, step, *bounds))
        return np.array(np.broadcast_arrays(*path))

    @cached_property
    def trend_changes(self) -> Floats:
        return self.changes(self.walk([None] * len(self.years), 0.0, holds=False))

    def changes(self, values: Floats) -> Floats:
        """From row to row: in percent, in points of a share, or in the driver's own unit."""
        return np.diff(100 * np.log(values) if self.lever.logged else values / self.unit, axis=0)


def effects(
    drivers: Sequence[Driver], histories: Sequence[Floats], quantity: Floats, per: Floats | None, stated: Floats
) -> tuple[Floats, Floats]:
    """The percent by which a unit of each driver's change moves `quantity / per`, and its standard error.

    It is a ridge regression on the region's own yearly changes. `quantity` and `per` are in logs, and an effect that
    is not NaN in `stated` is taken as it is.
    """
    free, effect, error = np.isnan(stated), np.nan_to_num(stated), np.zeros(len(stated))
    if not free.any():
        return effect, error
    moved = np.column_stack([driver.changes(values) for driver, values in zip(drivers, histories, strict=True)])
    base = np.zeros(len(moved)) if per is None else 100 * np.diff(per)
    outcome = 100 * np.diff(quantity) - base - moved @ effect
    rows = np.flatnonzero(~np.isnan(outcome))[-WINDOW:]
    if len(rows) < 4:
        return effect, error
    distance = np.abs(outcome[rows] - np.median(outcome[rows]))
    rows = rows[distance <= OUTLIER * np.median(distance)]

    inputs, outcome = np.column_stack([moved[:, free], base])[rows], outcome[rows]
    inputs, outcome = inputs - inputs.mean(axis=0), outcome - outcome.mean()
    logged = np.append([driver.lever.logged for driver in drivers], True)[np.append(free, True)]
    scale = np.where(
        logged, ELASTICITY_SD, outcome.std() / np.where(np.ptp(inputs, axis=0) > 1e-9, inputs.std(0), np.inf)
    )
    inputs, noise = inputs * scale, outcome.var() + 1e-9
    for _ in range(5):
        covariance = np.linalg.inv(inputs.T @ inputs / noise + np.eye(len(scale)))
        slopes = covariance @ inputs.T @ outcome / noise
        spare = max(len(rows) - 1 - len(scale) + np.trace(covariance), 1)
        noise = ((outcome - inputs @ slopes) ** 2).sum() / spare + 1e-9
    effect[free], error[free] = (scale * slopes)[:-1], (scale * np.sqrt(np.diag(covariance)))[:-1]
    return effect, error
