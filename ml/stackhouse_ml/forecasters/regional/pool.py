"""What regions have in common: a hierarchical Gaussian model of their changes, with variances learned from them.

    change in log target = drivers' changes x (shared slopes + size x slopes by size + the region's own slopes)
                           + shared trend + the region's own trend + the year's shared shock and drift
                           + the region's own drift + lasting shocks + passing noise

Drifts fade, and so does a rising trend in the years predicted. Lasting shocks are Student-t, so a redrawn border or a
revised inventory counts for little.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import block_diag

from stackhouse_ml.forecasters.regional.changes import WINDOW, Changes
from stackhouse_ml.series import Floats, Mask

ROUNDS = 15
TAIL = 4  # degrees of freedom of a lasting shock
OWN_PERSISTENCE, SHARED_PERSISTENCE = 0.9, 0.7  # the part of a drift that is left a year later
GROWTH_PERSISTENCE = 0.8  # the same for a region with no drivers, whose drift is all of its growth
RISE_PERSISTENCE = 0.95  # the same for any rise that no driver explains
SIZE_POWER = 0.25  # large regions are measured better and matter more, so they weigh a little more
ELASTICITY_SD = 0.5  # before any data
# Errors in energy statistics pull a slope fitted to yearly changes far below 1, and other drivers take up the rest.
# Over several years emissions follow energy, so its elasticity is held near 1, and the others' near 0.
ENERGY_SD, OWN_ENERGY_SD, BESIDE_ENERGY_SD = 0.015, 0.03, 0.1
# The variances of the trends before any data, as multiples of a typical squared change. Beside drivers a trend is
# technical change, which lasts. Without them it would be growth itself, and booms end, so there is only drift.
SHARED_TREND, OWN_TREND = 4, 0.01
LEAST_VARIANCE = 1e-8
Kernels = tuple[Floats, Floats, Floats]


@dataclass(frozen=True)
class Variances:
    """`passing` and `drift` are multiples of a region's own shock variance."""

    quiet: float  # the shock variance of a quiet region, towards which short histories are pulled
    passing: float
    drift: float
    persistence: float  # of the drift
    slopes: Floats  # between regions, for each driver and then the trend
    shared: Floats  # of a year's shock, and of the drift


@dataclass(frozen=True)
class Noise:
    """Each region's shock variance, and each change's weight, which is low for an outlier."""

    variance: Floats
    weight: Floats


@dataclass(frozen=True)
class Posterior:
    """A region's slopes, its trend, and its log change by each coming year if no driver moved. They are Gaussian."""

    mean: Floats
    response: Floats  # to errors in the pool's terms
    covariance: Floats  # given the pool's terms


@dataclass(frozen=True)
class Pool:
    """The terms are the shared slopes, the slopes by size, the trend, and an effect for each of `years`."""

    mean: Floats
    covariance: Floats
    years: Floats
    variances: Variances
    log_size_mean: float
    log_size_sd: float

    @classmethod
    def learn(cls, changes: Changes, relative: Mask, is_energy: Mask) -> Self:
        """Alternate between the terms, given the variances, and MacKay's updates of the variances."""
        typical = max(float(np.median(np.abs(changes.target[changes.real]))) ** 2, LEAST_VARIANCE)
        movement = (changes.drivers[changes.real] ** 2).mean(axis=0)
        plain_prior = np.divide(typical, movement, out=np.full(len(movement), LEAST_VARIANCE), where=movement > 0)
        elasticity_sd = np.where(is_energy, ENERGY_SD, BESIDE_ENERGY_SD if is_energy.any() else ELASTICITY_SD)
        slope_prior = np.where(relative, elasticity_sd**2, plain_prior)
        trend_prior = typical * (1 if len(relative) else LEAST_VARIANCE)
        fixed = np.diag(np.concatenate([slope_prior, slope_prior / 10, [SHARED_TREND * trend_prior]]))
        own_prior = slope_prior / (4 if is_energy.any() else 25)
        own_slopes = np.append(np.where(is_energy, OWN_ENERGY_SD**2, own_prior), OWN_TREND * trend_prior)
        widest_slopes = np.where(np.append(relative, False), own_slopes, np.inf)
        persistence = OWN_PERSISTENCE if len(relative) else GROWTH_PERSISTENCE
        first = Variances(typical, 0.2, 0.03, persistence, own_slopes, np.array([typical / 10, typical / 50]))
        years = changes.end.max() + np.arange(1 - WINDOW, 1)
        pool = cls(np.empty(0), np.empty(0), years, first, changes.log_size.mean(), max(changes.log_size.std(), 1.0))

        design = pool._design(changes.drivers, changes.start, changes.end, changes.log_size)
        proportional = np.append(is_energy, np.zeros(design.shape[2] - len(is_energy)))
        importance = np.exp(SIZE_POWER * (changes.log_size - changes.log_size.max()))
        importance /= importance.mean()
        noise = Noise(np.full(len(importance), typical), np.ones(changes.target.shape))
        kernels = _own(changes.start, changes.end, persistence)
        for _ in range(ROUNDS):
            prior = np.linalg.inv(block_diag(fixed, pool._shared_covariance(years)))
            fit = _RegionFits(changes, kernels, pool.variances, noise)
            weighted = (fit.precision @ design * importance[:, None, None]).reshape(-1, design.shape[2]).T
            covariance = np.linalg.inv(weighted @ design.reshape(-1, design.shape[2]) + prior)
            mean = proportional + covariance @ weighted @ (changes.target - design @ proportional).ravel()

            score = fit.score(changes.target - design @ mean)
            noise = fit.next_noise(score)
            shared_score = (prior @ mean)[-WINDOW:]
            shared_precision = (prior - prior @ covariance @ prior)[-WINDOW:, -WINDOW:]
            shared = np.array([(shared_score @ k @ shared_score, (shared_precision * k).sum()) for k in _shared(years)])
            now = pool.variances
            variances = Variances(
                float(np.quantile(noise.variance, 0.25)),
                float(_update(now.passing, first.passing, *fit.evidence(fit.passing, score) @ importance)),
                float(_update(now.drift, first.drift, *fit.evidence(fit.drift, score) @ importance)),
                persistence,
                _update(now.slopes, first.slopes, *importance @ fit.slope_evidence(score)).clip(max=widest_slopes),
                _update(now.shared, first.shared, *shared.T),
            )
            pool = replace(pool, mean=mean, covariance=covariance, variances=variances)
        return pool

    def until(self, year: int) -> Self:
        """The same pool with an effect for each year up to `year`."""
        years = np.arange(self.years[0], max(year, self.years[-1]) + 1)
        known, joint = len(self.years), self._shared_covariance(years)
        carried = np.linalg.solve(joint[:known, :known], joint[:known]).T
        timeless = np.eye(len(self.mean) - known)
        widen = block_diag(timeless, carried)
        fresh = block_diag(0 * timeless, joint - carried @ joint[:known])
        return replace(self, mean=widen @ self.mean, covariance=widen @ self.covariance @ widen.T + fresh, years=years)

    def posterior(self, changes: Changes, years: Floats) -> Posterior:
        """For one region. `years` follow its last complete year without a break, and `until` has covered them."""
        design = self._design(changes.drivers, changes.start, changes.end, changes.log_size)
        residuals = changes.target - design @ self.mean
        noise = Noise(np.array([self.variances.quiet]), np.ones(residuals.shape))
        kernels = _own(changes.start, changes.end, self.variances.persistence)
        for _ in range(ROUNDS // 2):
            fit = _RegionFits(changes, kernels, self.variances, noise)
            noise = fit.next_noise(fit.score(residuals))
        precision = _RegionFits(changes, kernels, self.variances, noise).precision[0]

        # The coming years continue the sequence of changes, so one kernel gives their covariance with the past.
        start, end = np.append(changes.start, years - 1)[None], np.append(changes.end, years)[None]
        lasting, passing, drift = (
            kernel[0] * noise.variance[0] for kernel in _own(start, end, self.variances.persistence)
        )
        own = TAIL / (TAIL - 2) * lasting + self.variances.passing * passing + self.variances.drift * drift
        slopes, running_sum = np.diag(self.variances.slopes), np.tri(len(years))
        count = len(slopes) - 1
        summed = block_diag(np.eye(count + 1), running_sum)
        summed[count + 1 :, count] = running_sum.sum(axis=1)  # each year adds the trend once more
        with_past = summed @ np.vstack([slopes @ changes.moves[0].T, own[WINDOW:, :WINDOW]])
        before_data = summed @ block_diag(slopes, own[WINDOW:, WINDOW:]) @ summed.T
        gain = with_past @ precision

        # What the pool alone says: of a unit change in each driver in no time, then of the years with no change.
        probes = np.eye(len(summed), count)[None]
        elapsed = np.append(np.full(count + 1, years[0] - 1), years)[None]
        pooled = self._design(probes, np.full(elapsed.shape, years[0] - 1), elapsed, changes.log_size)[0]
        pooled[count, 2 * count] = 1  # the shared trend, without any year's effect
        mean = pooled @ self.mean + gain @ residuals[0]
        mean[count + 1 :] = _with_fading_rises(mean[count + 1 :])
        return Posterior(mean, pooled - gain @ design[0], before_data - gain @ with_past.T)

    def _design(self, drivers: Floats, start: Floats, end: Floats, log_size: Floats) -> Floats:
        size = np.clip((log_size - self.log_size_mean) / self.log_size_sd, -3, 3)
        crossed = (self.years > start[..., None]) & (self.years <= end[..., None])
        return np.dstack([drivers, drivers * size[:, None, None], end - start, crossed])

    def _shared_covariance(self, years: Floats) -> Floats:
        return np.tensordot(self.variances.shared, _shared(years), 1)


class _RegionFits:
    """The covariance of each region's changes around the pool's terms, and the evidence on its parts."""

    def __init__(self, changes: Changes, kernels: Kernels, variances: Variances, noise: Noise) -> None:
        self.changes, self.variances, self.noise = changes, variances, noise
        lasting, self.passing, self.drift = (kernel * noise.variance[:, None, None] for kernel in kernels)
        self.lasting = lasting / noise.weight[..., None]
        self.own = self.lasting + variances.passing * self.passing + variances.drift * self.drift
        by_slopes = (changes.moves * variances.slopes) @ changes.moves.mT
        self.precision = np.linalg.inv(self.own + by_slopes + np.eye(WINDOW) * ~changes.real[..., None])

    def score(self, residuals: Floats) -> Floats:
        """The gradient of the log-likelihood with respect to each change's mean."""
        return np.matvec(self.precision, residuals)

    def evidence(self, kernel: Floats, score: Floats) -> Floats:
        """For each region, the variation seen along `kernel` and the variation expected."""
        return np.array([np.vecdot(score, np.matvec(kernel, score)), (self.precision * kernel).sum(axis=(1, 2))])

    def slope_evidence(self, score: Floats) -> Floats:
        moves = self.changes.moves
        return np.array([np.vecmat(score, moves) ** 2, (moves * (self.precision @ moves)).sum(axis=1)])

    def next_noise(self, score: Floats) -> Noise:
        seen, expected = self.evidence(self.own, score)
        variance = (self.noise.variance * seen + 2 * self.variances.quiet) / (expected + 2)
        shock, precision = (np.diagonal(matrix, axis1=1, axis2=2) for matrix in (self.lasting, self.precision))
        surprise = (1 + shock * (score**2 - precision)) / self.noise.weight
        return Noise(np.maximum(variance, LEAST_VARIANCE), (TAIL + 1) / (TAIL + surprise))


def _own(start: Floats, end: Floats, persistence: float) -> Kernels:
    """The covariances between successive changes that a unit of lasting shocks, passing noise and drift cause."""
    span, middle, count = end - start, (start + end) / 2, start.shape[1]
    spans = span[:, :, None] * span[:, None, :]
    neighbours = 2 * np.eye(count) - np.eye(count, k=1) - np.eye(count, k=-1)
    fading = np.exp(np.log(persistence) * np.abs(middle[:, :, None] - middle[:, None, :]))
    return span[..., None] * np.eye(count), neighbours * (spans > 0), spans * fading


def _with_fading_rises(path: Floats) -> Floats:
    """Over decades, an unexplained decline has gone on, but an unexplained rise was industrialisation, which ends."""
    steps = np.diff(path, prepend=0)
    return np.where(steps > 0, steps * RISE_PERSISTENCE ** np.arange(len(steps)), steps).cumsum()


def _shared(years: Floats) -> Floats:
    return np.array([np.eye(len(years)), SHARED_PERSISTENCE ** np.abs(years[:, None] - years)])


def _update(variance: Floats | float, first: Floats | float, seen: Floats, expected: Floats) -> Floats:
    """The first guess counts as one observation, so no variance collapses to zero on little data."""
    return (variance**2 * seen + first) / (variance * expected + 1)
