"""Predicts a frozen model's next errors from its latest ones, with a Gaussian process.

Errors are ratios, and the process works around the unit's present state: the median of its latest ratios. NOx
differs up to tenfold between states, so a process that faded back to the frozen model would forget the state.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import blas
from scipy.ndimage import median_filter

from stackhouse_ml.forecasters.plant.kernel import STEP_LENGTH, Kernel, Points
from stackhouse_ml.forecasters.plant.line import TINY
from stackhouse_ml.forecasters.plant.operation import Operation
from stackhouse_ml.series import Floats, Rows
from stackhouse_ml.study import Grain

MEMORY = 2000  # the context is sampled from this many of the latest readings
# An error is a spike if it is more than SPIKE_SIZE typical changes from the median of the SPIKE_LOOK_BACK before it.
SPIKE_LOOK_BACK, SPIKE_SIZE = 3, 4
# A spike's outlier variance is this share of its squared excess. A jump in a whole day's total is more likely to last.
SPIKE_VARIANCE = {"hour": 0.4, "day": 0.08, "year": 0.08}
STEPS_AT_ONCE = 1024  # bounds the memory that a long plan takes
# A gradient step uses a batch: BATCH_RUN consecutive readings from among the latest BATCH_SPAN, and a sample of
# BATCH_CONTEXT readings before them.
BATCH_RUN, BATCH_CONTEXT, BATCH_SPAN = 176, 48, 8760
LEARNING_RATE = 0.7  # at the first gradient step
PRIOR_PRECISION = 0.2  # of the normal prior on the logarithm of each of the kernel's weights
GOLDEN = (5**0.5 - 1) / 2
# Shares of the mean target that are added to the typical error. The second vanishes as readings come in.
MIN_NOISE, FIRST_READING_NOISE = 1e-4, 0.2
# An innovation is a standardised one-step error. Their mean square rescales the variance: each is capped at
# MAX_INNOVATION, and the prior that it is 1 weighs as much as PRIOR_INNOVATIONS of them.
MAX_INNOVATION, PRIOR_INNOVATIONS = 5, 10
# The state is the median of this many readings. The number is odd, so that each window has a middle.
STATE_READINGS = {"hour": 49, "day": 7, "year": 3}
OTHER_STATE = 0.7  # a difference of log ratios well above this is another state, and well below it is drift
DRIFT_HOURS = 200  # the time constant with which drift fades from a forecast
# Below this share of the mean target, errors are differences and not ratios. So are all those of a signed target.
RATIO_FLOOR, SIGNED_RATIO_FLOOR = 0.15, 1000
MAX_CORRECTION = 3  # as a log ratio to the state


@dataclass(frozen=True)
class Readings:
    """A run of consecutive usable readings, and the frozen model's errors on them."""

    first: int  # the number of usable readings before them
    points: Points
    errors: Floats
    outlier_variance: Floats  # extra noise for a reading that jumped away from those just before it
    per_log_ratio: Floats  # the error that a log ratio of 1 makes
    states: Floats  # the median log ratio of the run of readings that ends with each

    def context(self, number: int, size: int) -> Rows:
        """Positions of a sample of the readings before `number`, which thins out with age."""
        numbers = np.arange(max(number - MEMORY, self.first), number)
        if len(numbers) > size:
            # The golden ratio spreads the draws evenly, and never in step with the time of day.
            draws = (numbers + 1) * GOLDEN % 1 * (number - numbers + 20) ** 2
            numbers = numbers[np.sort(np.argpartition(draws, size)[:size])]
        return numbers - self.first


@dataclass(frozen=True)
class Recalibration:
    kernel: Kernel
    mean_target: float
    unit: float  # errors are measured in this: their typical change from one reading to the next
    centres: Floats
    scales: Floats
    ramp_scales: Floats
    ratio_floor: float

    @classmethod
    def prior(cls, operation: Operation, target: Floats, frozen: Floats, grain: Grain) -> Self:
        """The process before learning: it is scaled to these readings, and has the weights of a typical plant."""
        mean_target = float(np.abs(target).mean()) or 1.0
        values = np.column_stack([operation.rates, frozen])
        centres = values.mean(axis=0)
        scales = np.maximum(values.std(axis=0), np.abs(centres) / 200) + TINY
        ramp_scales = np.maximum(np.sqrt((operation.ramps**2).mean(axis=0)), scales[:-1] / 20)

        kernel = _typical_kernel(grain, operation.rates.shape[1])
        ratio_floor = mean_target * (RATIO_FLOOR if target.min() >= 0 else SIGNED_RATIO_FLOOR)
        unscaled = cls(kernel, mean_target, 1.0, centres, scales, ramp_scales, ratio_floor)
        changes = np.abs(np.diff((target - frozen) / kernel.size(unscaled.points(operation, frozen))))
        changes = changes[changes > TINY * mean_target]
        unit = 1.5 * np.median(changes) if len(changes) else 0
        return replace(unscaled, unit=unit + mean_target * (MIN_NOISE + FIRST_READING_NOISE / len(target) ** 2))

    def points(self, operation: Operation, frozen: Floats) -> Points:
        level = np.abs(frozen) / self.mean_target
        standard = (np.column_stack([operation.rates, frozen]) - self.centres) / self.scales
        # arcsinh compresses an extreme input, which would otherwise cause an extreme correction.
        standard = 4 * np.arcsinh(standard / 4)
        ramps = np.arcsinh(operation.ramps / self.ramp_scales)
        trends = np.arcsinh(operation.trends / self.ramp_scales / 2)
        slopes = np.column_stack([standard[:, :-1], ramps, trends, standard[:, -1]])
        partial = 1 - operation.share
        ramping = (np.sinh(ramps.clip(-4, 4)) ** 2).mean(axis=1) if ramps.size else np.zeros(len(level))
        noise_features = [level**2, np.ones(len(level)), ramping, operation.cold**2, partial > 0]
        position = np.column_stack([slopes, operation.cold, partial])
        return Points(operation.rows, level, position, slopes.clip(-6, 6), np.column_stack(noise_features))

    def readings(self, first: int, operation: Operation, target: Floats, frozen: Floats) -> Readings:
        points, log_ratios = self.points(operation, frozen), self._log(target) - self._log(frozen)
        per_log_ratio = self._slope(frozen) / self.unit
        errors = log_ratios * per_log_ratio
        size = self.kernel.size(points)
        relative = errors / size
        before = np.maximum(np.arange(len(errors)) - np.arange(1, SPIKE_LOOK_BACK + 1)[:, None], 0)
        jump = np.abs(relative - np.sort(relative[before], axis=0)[SPIKE_LOOK_BACK // 2])
        excess = size * np.maximum(jump - SPIKE_SIZE, 0)
        states = _trailing_medians(log_ratios, STATE_READINGS[self.kernel.grain])
        return Readings(first, points, errors, SPIKE_VARIANCE[self.kernel.grain] * excess**2, per_log_ratio, states)

    def learned(self, readings: Readings, gradient_steps: int) -> Self:
        """Stochastic gradient ascent on the log posterior of the kernel's weights, with a new batch at each step."""
        count = len(readings.errors)
        run = min(BATCH_RUN, count)
        prior = logs = self.kernel.logs
        momentum, squares = np.zeros((2, len(logs)))
        for step in range(gradient_steps):
            start = count - run - int(step * GOLDEN % 1 * min(max(count - run - BATCH_CONTEXT, 0), BATCH_SPAN))
            used = np.r_[readings.context(start, BATCH_CONTEXT), start : start + run]
            kernel = self.kernel.with_logs(logs)
            gradient = kernel.gradient(readings.points[used], readings.errors[used], readings.outlier_variance[used])
            gradient -= PRIOR_PRECISION * (logs - prior)
            momentum, squares = (momentum + gradient) / 2, squares + gradient**2
            rate = LEARNING_RATE * (1 - 0.7 * step / gradient_steps)
            logs = logs + rate * momentum / np.sqrt(squares / (step + 1) + 0.5)
        return replace(self, kernel=self.kernel.with_logs(logs))

    def predict(
        self, readings: Readings, start: int, context: int, wanted: Points, frozen: Floats, counts: Rows
    ) -> tuple[Floats, Floats]:
        """The prediction and its standard deviation at `wanted`, each from the first `counts` usable readings.

        No count is below `start`. The leading rows of a Cholesky factor are the factor of the leading readings,
        so one factorisation serves all of these cutoffs, and later readings have no effect on earlier ones.
        """
        used = np.r_[readings.context(start, context), start - readings.first : counts.max() - readings.first]
        noise = self.kernel.noise(wanted)
        mean, variance = np.zeros(len(counts)), self.kernel.variance(wanted) + noise
        if not len(used):
            return frozen, self.unit * np.sqrt(variance)

        points, available = readings.points[used], np.searchsorted(used, counts - readings.first)
        factor = self.kernel.factor(self.kernel.between(points, points), points, readings.outlier_variance[used])
        newest, cutoff = np.unique(counts - readings.first - 1, return_inverse=True)
        state = np.where(newest >= 0, readings.states[newest], 0)
        errors = readings.errors[used] - readings.per_log_ratio[used] * self._states_of(used, readings, newest, state)
        innovations = blas.dtrsm(1.0, factor, errors.T, lower=True).T
        # A change of state lasts for the whole forecast. Drift is left to the process, in which it fades.
        hours = (wanted.rows - readings.points.rows[newest[cutoff]]) * STEP_LENGTH[self.kernel.grain]
        faded = (state - _beyond_drift(state))[cutoff] * (1 - np.exp(-hours / DRIFT_HOURS))
        of_state = blas.dtrsv(factor, readings.per_log_ratio[used], lower=True)
        for begin in range(0, len(counts), STEPS_AT_ONCE):
            part = slice(begin, begin + STEPS_AT_ONCE)
            weights = blas.dtrsm(1.0, factor, self.kernel.between(wanted[part], points).T, lower=True).T
            weights *= np.arange(len(used)) < available[part, None]
            mean[part] = np.einsum("ij,ij->i", weights, innovations[cutoff[part]] + faded[part, None] * of_state)
            variance[part] -= np.einsum("ij,ij->i", weights, weights)

        # If the kernel suits the unit, squared innovations average 1. Their actual average rescales the variance.
        squares = np.pad(np.cumsum(np.minimum(np.abs(innovations), MAX_INNOVATION) ** 2, axis=1), [(0, 0), (1, 0)])
        variance_ratio = (squares[cutoff, available] + PRIOR_INNOVATIONS) / (available + PRIOR_INNOVATIONS)
        to_log_ratio = self.unit / self._slope(frozen)
        correction = np.clip(mean * to_log_ratio, -MAX_CORRECTION, MAX_CORRECTION)
        predicted = self.ratio_floor * np.sinh(self._log(frozen) + state[cutoff] - faded + correction)
        return predicted, self._slope(predicted) * to_log_ratio * np.sqrt(variance_ratio * np.maximum(variance, noise))

    def _states_of(self, used: Rows, readings: Readings, newest: Rows, present: Floats) -> Floats:
        """The state of each reading, in a row for each cutoff: the present one, unless it was clearly another."""
        ends = used + STATE_READINGS[self.kernel.grain] // 2  # of the windows that are centred on these readings
        apart = np.where(ends <= newest[:, None], readings.states.take(ends, mode="clip") - present[:, None], 0)
        return present[:, None] + _beyond_drift(apart)

    def _log(self, values: Floats) -> Floats:
        return np.arcsinh(values / self.ratio_floor)

    def _slope(self, values: Floats) -> Floats:
        """The derivative of a value with respect to its `_log`."""
        return np.hypot(values, self.ratio_floor)


def _beyond_drift(log_ratios: Floats) -> Floats:
    """A smooth threshold: a difference that is a change of state is kept, and one that is drift goes to zero."""
    return log_ratios * (1 - np.exp(-((log_ratios / OTHER_STATE) ** 4)))


def _trailing_medians(values: Floats, width: int) -> Floats:
    """Before the first value, the frozen model is taken to have been right."""
    return median_filter(np.r_[np.zeros(width), values], width, origin=width // 2)[width:]


def _typical_kernel(grain: Grain, inputs: int) -> Kernel:
    """The weights follow the columns of `Recalibration.points`, and variances are in squared `unit`s."""

    def by_input(value: float, ramp: float, trend: float) -> Floats:
        return np.repeat([value, ramp, trend], inputs) / max(inputs, 1)

    return Kernel(
        grain,
        drift=np.array([0.2, 0.6, 1.2, 1.5, 0.15]),
        local=np.array([0.25, 1.2, 4.0]),
        position=np.r_[by_input(1.2, 0.03, 0.02), 0.6, 2.7, 2.7],
        slopes=np.r_[by_input(0.25, 0.02, 0.025), 0.08],
        noise_weights=np.array([0.05, 0.07, 0.04, 3, 2]),
        proportional=np.array([2.5]),
    )


def earliest_needed(start: int) -> int:
    """The number of the first usable reading that can affect predictions made from `start` on."""
    return max(start - MEMORY - max(STATE_READINGS.values()), 0)


def groups(keys: Rows) -> Iterator[tuple[int, Rows]]:
    """Each distinct key, with its positions."""
    order = np.argsort(keys, kind="stable")
    distinct, firsts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False)
