"""Carries what a regression leaves unexplained across a gap, from the readings on both sides."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from stackhouse_ml.readings.features import Activity
from stackhouse_ml.readings.record import LOADED, Record
from stackhouse_ml.series import Floats, Rows

# Lags and time scales are in periods. tests/benchmarks/gap_fills.py scores the constants of this module.
TIME_SCALES = np.array([1.5, 8, 60, 500])
VARIOGRAM_LAGS = np.array([1, 2, 4, 8, 24, 48, 96, 240, 480])
LONGEST_LAG = 4000
# The Gaussian process sees each of the nearest readings, and ever fewer of those beyond.
NEIGHBOURS = np.r_[np.arange(12), 12 + np.linspace(1, 14, 20).round().astype(int).cumsum()]
MEDIAN_READINGS = 160
MEDIAN_WEIGHT = 0.55
LEVEL_READINGS = 400
HALF_FADED = 300
# A level that lasts this long, and differs by this much in logarithms, is another state.
STATE_HOURS, STATE_CHANGE = 72, 0.25
LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Bridge:
    record: Record
    activity: Activity
    covariates: list[Floats]
    residuals: Floats
    known: Rows

    def across(self, rows: Rows, first: int, last: int) -> tuple[Floats, Floats]:
        """The residual and its variance at `rows`, which lie between known[first - 1] and known[last]."""
        around = np.concatenate([first - 1 - NEIGHBOURS[::-1], np.arange(first, last), last + NEIGHBOURS])
        mean, variance = self._process(rows, self.known[around[(around >= 0) & (around < len(self.known))]])
        median = self._median(rows, self.known[max(first - MEDIAN_READINGS, 0) : last + MEDIAN_READINGS])
        middle, distance = mean + MEDIAN_WEIGHT * (median - mean), self.distance(rows)
        if distance.max() > 6:
            # Far from any reading, a fill tends to the mean of the nearest weeks, so that its total is right.
            middle += (self._level(rows, rows[distance.argmax()]) - middle) * distance / (distance + HALF_FADED)
        return middle, variance + (median - mean) ** 2

    def distance(self, rows: Rows) -> Rows:
        """In periods, to the nearest reading."""
        steps, places = self.record.steps, self.known.searchsorted(rows)
        return np.minimum(
            *(np.abs(steps[rows] - steps[self.known.take(places - side, mode="clip")]) for side in (0, 1))
        )

    def _level(self, rows: Rows, centre: int) -> Floats:
        """Each side's mean, as far as its state lasts. The nearer side counts for more."""
        before, after = np.split(self.known, [self.known.searchsorted(centre)])
        levels, nearness = [], []
        for side in filter(len, (before[::-1][: 3 * LEVEL_READINGS], after[: 3 * LEVEL_READINGS])):
            residuals, weights = self.residuals[side], self.activity.amount[side] + 1e-9
            spans = np.arange(0, len(side), self.record.periods(STATE_HOURS))
            means = np.add.reduceat(residuals * weights, spans) / np.add.reduceat(weights, spans)
            changes = spans[np.abs(means - np.median(means[:3])) > STATE_CHANGE]
            end = next((change for change in changes if change > spans[:2].max()), len(side))
            weights = weights[:end] * np.exp(-np.arange(end) / LEVEL_READINGS)
            levels.append(np.log(np.average(np.exp(residuals[:end]), weights=weights)))
            nearness.append(1 / np.abs(self.record.steps[rows] - self.record.steps[side[0]]))
        return np.array(levels) @ nearness / np.sum(nearness, axis=0)

    def _process(self, rows: Rows, near: Rows) -> tuple[Floats, Floats]:
        in_time, at_like_load, noise = self._covariances
        both, steps = np.concatenate([near, rows]), self.record.steps
        load, ramp = self.activity.load, self.activity.ramp
        lag = np.minimum(np.abs(steps[both, None] - steps[near]), LONGEST_LAG)
        unlike = np.abs(load[both, None] - load[near]) + np.abs(ramp[both, None] - ramp[near])
        covariances = in_time[lag] + at_like_load[lag] * np.exp(-unlike / 0.2)
        own, cross = covariances[: len(near)], covariances[len(near) :]
        level = np.sort(self.residuals[near])[len(near) // 2]
        centred = self.residuals[near] - level
        solved = np.linalg.solve(own + np.diag(noise[near]), np.column_stack([centred, cross.T]))
        variance = in_time[0] + at_like_load[0] + noise[rows] - (cross.T * solved[:, 1:]).sum(axis=0)
        # Some weeks are noisier than others.
        local_scale = (centred @ solved[:, 0] / len(near)) ** 0.7
        return level + cross @ solved[:, 0], variance * max(local_scale, 0.1)

    def _median(self, rows: Rows, near: Rows) -> Floats:
        """A weighted median keeps to one state, where a mean would fall between two."""
        near = near[self.residuals[near].argsort()]
        lag = np.minimum(np.abs(self.record.steps[rows, None] - self.record.steps[near]), LONGEST_LAG)
        unlike = sum(np.abs(values[rows, None] - values[near]) for values in self._likeness)
        weights = (_nearness(self.record.hours)[lag] * np.exp(-np.minimum(unlike, 40))).cumsum(axis=1)
        return self.residuals[near[(weights < weights[:, -1:] / 2).sum(axis=1)]]

    @cached_property
    def _likeness(self) -> list[Floats]:
        mean = [np.mean(self.covariates, axis=0) * 1.5] if self.covariates else []
        return [values.astype(np.float32) for values in (self.activity.load / 0.06, self.activity.ramp / 0.2, *mean)]

    @cached_property
    def _covariances(self) -> tuple[Floats, Floats, Floats]:
        """By lag, for any two periods and for two at like load; and each period's noise. All fit the variogram."""
        # Imported here, so that a build with no gaps does not load scipy.
        from scipy.optimize import nnls

        load, operating = self.activity.load, np.nan_to_num(self.record.operating, nan=1)
        steady = self.known[(operating[self.known] == 1) & (load[self.known] > LOADED)]
        residuals = self.residuals[steady if len(steady) > 100 else self.known]
        lags = np.minimum(VARIOGRAM_LAGS, max(len(residuals) // 2, 1))
        changes = [np.abs(residuals[lag:] - residuals[:-lag]).sum() / max(len(residuals) - lag, 1) for lag in lags]
        variogram = np.square(changes) * np.pi / 4 + LEAST_VARIANCE
        shapes = np.c_[np.ones(len(lags)), 1 - np.exp(-VARIOGRAM_LAGS[:, None] / TIME_SCALES)]
        parts = nnls(shapes / variogram[:, None], np.ones(len(lags)))[0]
        white, *fading = parts + variogram[[0, 0, 3, 6, -1]] * [0.05, 0.05, 0.03, 0.03, 0.1]
        in_time = _FADING @ fading + 0.2 * variogram[-1]
        at_like_load = 0.7 * variogram[4] * _FADING_AT_LIKE_LOAD + 0.5 * variogram[2] * _FADING[:, 1]
        level = np.minimum(load * operating, 0.5)
        unsteadiness = (1 / (level + 0.02) - 1.92) ** 2 + 6 * np.abs(self.activity.ramp) / (level + 0.1)
        return in_time, at_like_load, white + variogram[0] * np.minimum(unsteadiness, 400)


@cache
def _nearness(hours: int) -> Floats:
    """The weight of a reading by its lag, in periods of `hours`."""
    lags = np.arange(LONGEST_LAG + 1)
    same_time_of_day = np.cos(np.pi * np.arange(24) / 24) ** 8
    return (1 + 3 * same_time_of_day[lags * hours % 24]) / (lags + 1) ** 1.8


_FADING = np.exp(-np.arange(LONGEST_LAG + 1)[:, None] / TIME_SCALES)
_FADING_AT_LIKE_LOAD = np.exp(-np.arange(LONGEST_LAG + 1) / 300)
