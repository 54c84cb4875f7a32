"""The covariance of a frozen model's errors, which are correlated if they are close in time and in operation.

    covariance = size x size' x (drift(lag) + local(lag) x similarity + tilt(lag) x slopes . slopes') + noise

`drift` is the error that all operating points share, `local` the error that only similar ones share, and `tilt` an
error in the model's slopes. Each is a weighted sum of fixed exponential decays, so the weights set its time scale.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from stackhouse_ml.series import Aligned, Floats, Rows
from stackhouse_ml.study import Grain

Singles = NDArray[np.float32]

# The time constants of the decays, in hours. CYCLE_DECAY is that of the daily or weekly pattern in the errors.
DRIFT_DECAYS, LOCAL_DECAYS, TILT_DECAY, CYCLE_DECAY = (3, 24, 200, 1500), (6, 100, 4000), 1000, 300
# The hours that a step counts for. A day has fewer than 24, since its total has averaged out the quick changes.
STEP_LENGTH = {"hour": 1, "day": 8, "year": 200}
CYCLE_STEPS = {"hour": 24, "day": 7, "year": 1}
LONGEST_LAG = 16_384  # in steps; a longer lag counts as this one
JITTER = 1e-4  # added to the diagonal, so that rounding to single precision leaves the matrix positive definite


@dataclass(frozen=True)
class Points(Aligned):
    """The kernel's inputs, with a row for each step."""

    rows: Rows
    level: Floats  # the frozen prediction over the mean target
    position: Floats  # steps that are near in these columns are similar
    slopes: Floats  # the error may be linear in these columns
    noise_features: Floats  # noise is a weighted sum of these


@dataclass(frozen=True)
class Kernel:
    """The hyperparameters of the Gaussian process. All are positive, so they are learned as logarithms."""

    grain: Grain
    drift: Floats  # for each of DRIFT_DECAYS, and for the daily or weekly cycle
    local: Floats  # for each of LOCAL_DECAYS
    position: Floats  # inverse squared length scales
    slopes: Floats
    noise_weights: Floats
    proportional: Floats  # one value: the odds that errors scale with the prediction, against being additive

    @property
    def logs(self) -> Floats:
        return np.log(np.concatenate(self._weights))

    def with_logs(self, logs: Floats) -> Self:
        ends = np.cumsum([len(weights) for weights in self._weights])
        return type(self)(self.grain, *np.split(np.exp(logs), ends[:-1]))

    def size(self, points: Points) -> Floats:
        """How large the errors at `points` are, relative to those at the mean target."""
        return (1 + self.proportional * points.level) / (1 + self.proportional)

    def noise(self, points: Points) -> Floats:
        return points.noise_features @ self.noise_weights

    def variance(self, points: Points) -> Floats:
        """The variance without the noise, which is the part that other readings can predict."""
        return self.size(points) ** 2 * (self.drift.sum() + self.local.sum() + points.slopes**2 @ self.slopes)

    def between(self, first: Points, second: Points) -> Singles:
        return _Terms(self, first, second).covariance

    def factor(self, covariance: Singles, points: Points, outlier_variance: Floats) -> Floats:
        """The lower Cholesky factor, with noise added."""
        matrix = covariance.astype(float)
        matrix.flat[:: len(matrix) + 1] += self.noise(points) + outlier_variance + JITTER * matrix.diagonal()
        return lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0]

    def gradient(self, points: Points, errors: Floats, outlier_variance: Floats) -> Floats:
        """The gradient of the log marginal likelihood of `errors`, with respect to `logs`."""
        terms, size = _Terms(self, points, points), self.size(points)
        lower = lapack.spotri(self.factor(terms.covariance, points, outlier_variance).astype(np.float32), lower=True)[0]
        inverse = lower + lower.T
        np.fill_diagonal(inverse, lower.diagonal())
        solved = inverse @ errors.astype(np.float32)
        # The derivative with respect to each entry of the covariance matrix, then to each entry before sizing.
        entries = (np.outer(solved, solved) - inverse) / 2
        unsized = entries * terms.sizes

        def by_decay(values: Singles, decays: Floats) -> Floats:
            sums = np.bincount(terms.lags.ravel(), values.ravel())[:LONGEST_LAG].astype(float)
            return decays[:, : len(sums)] @ sums

        drift, local, _ = _decays(self.grain)
        position, slopes = points.position * np.sqrt(self.position), points.slopes * np.sqrt(self.slopes)
        by_distance = unsized * terms.local * terms.exponential
        size_change = self.proportional * (points.level - 1) / (1 + self.proportional) ** 2
        return np.r_[
            self.drift * by_decay(unsized, drift),
            self.local * by_decay(unsized * terms.similarity, local),
            (by_distance @ position * position).sum(axis=0) - by_distance.sum(axis=1) @ position**2,
            ((unsized * terms.tilt) @ slopes * slopes).sum(axis=0),
            self.noise_weights * (entries.diagonal() @ points.noise_features),
            2 * (entries * terms.covariance).sum(axis=1) @ (size_change / size),
        ]

    @property
    def _weights(self) -> list[Floats]:
        return [self.drift, self.local, self.position, self.slopes, self.noise_weights, self.proportional]


class _Terms:
    """A covariance matrix and the pieces that its gradient reuses, in single precision for speed."""

    def __init__(self, kernel: Kernel, first: Points, second: Points) -> None:
        drift, local, tilt = _decays(kernel.grain)
        self.lags = np.abs(first.rows[:, None] - second.rows)
        span = slice(np.ptp(np.r_[first.rows, second.rows]) + 1)

        def at_lags(table: Floats | Singles) -> Singles:
            return table.astype(np.float32).take(self.lags, mode="clip")

        distance = np.sqrt(_squared_distances(*(each.position * np.sqrt(kernel.position) for each in (first, second))))
        self.exponential = np.exp(-distance)
        self.similarity = (1 + distance) * self.exponential  # Matern 3/2
        self.local, self.tilt = at_lags(kernel.local @ local[:, span]), at_lags(tilt[span])
        self.sizes = np.outer(*(kernel.size(each).astype(np.float32) for each in (first, second)))

        self.covariance = (first.slopes * kernel.slopes @ second.slopes.T).astype(np.float32)
        self.covariance *= self.tilt
        self.covariance += self.local * self.similarity
        self.covariance += at_lags(kernel.drift @ drift[:, span])
        self.covariance *= self.sizes


def _squared_distances(first: Floats, second: Floats) -> Singles:
    left = np.column_stack([first, (first**2).sum(axis=1), np.ones(len(first))])
    right = np.column_stack([-2 * second, np.ones(len(second)), (second**2).sum(axis=1)])
    return np.abs((left @ right.T).astype(np.float32))


@cache
def _decays(grain: Grain) -> tuple[Floats, Floats, Floats]:
    """The decays at every lag: a row for each weight of `drift`, a row for each of `local`, and the tilt's."""
    lags = np.arange(LONGEST_LAG)

    def decaying(*lengths: int) -> Floats:
        # Stopping short of zero avoids subnormal numbers, which are slow.
        return np.exp(-np.minimum(lags * STEP_LENGTH[grain] / np.array(lengths)[:, None], 20))

    cycle = np.exp(-4 * np.sin(np.pi * lags / CYCLE_STEPS[grain]) ** 2) * decaying(CYCLE_DECAY)
    return np.vstack([decaying(*DRIFT_DECAYS), cycle]), decaying(*LOCAL_DECAYS), decaying(TILT_DECAY)[0]
