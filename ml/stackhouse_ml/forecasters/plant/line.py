"""The linear model: emissions per running hour are linear in the inputs, plus terms for starts and ramps."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from stackhouse_ml.forecasters.plant.operation import LOAD, Operation, input_names, transient_names
from stackhouse_ml.series import Floats
from stackhouse_ml.study import OPERATING_TIME, Study

TINY = 1e-9
REWEIGHTINGS = 3  # of iteratively reweighted least squares
# A slope's ridge penalty weighs as much as one reading that lies this share of the input's size from its mean.
PRIOR_DISTANCE = 0.1
TRANSIENT_PRIOR_READINGS = 2  # the penalty on a start's or a ramp's term weighs as much as this many such steps


@dataclass(frozen=True)
class Line:
    study: Study
    intercept: float
    slopes: Floats
    transient_slopes: Floats
    rate_limits: tuple[Floats, Floats]
    transient_limits: tuple[Floats, Floats]
    mean_share: float
    mean_rates: Floats

    @classmethod
    def fit(cls, operation: Operation, target: Floats, study: Study) -> Self:
        """If the data cannot give a slope, as at constant load, an amount is taken as proportional to activity."""
        rates, share, transients = operation.rates, _share(operation, study), operation.transients
        centre, mean = share @ rates / share.sum(), target.sum() / share.sum()
        is_activity = np.array([name == LOAD or name in study.amounts for name in input_names(study)], dtype=bool)
        is_activity &= study.target_is_amount & (centre > 0)
        prior = np.zeros(len(centre))
        prior[is_activity] = mean / centre[is_activity] / max(is_activity.sum(), 1)
        size = np.where(is_activity, centre, np.maximum(3 * rates.std(axis=0), np.abs(centre) / 10))

        centred = (rates - centre) * share[:, None]
        # Starts are rare and have large errors, so their penalty is relative to their weight after reweighting.
        rarity = TRANSIENT_PRIOR_READINGS / np.maximum((transients != 0).sum(axis=0), 1)
        solution = _robust_ridge(
            np.column_stack([share, centred, transients]),
            target - mean * share - centred @ prior,
            penalty=np.r_[0, (PRIOR_DISTANCE * size) ** 2, np.zeros(len(rarity))],
            relative_penalty=np.r_[np.zeros(1 + len(centre)), rarity],
        )
        (level,), slopes, transient_slopes = np.split(solution, [1, 1 + len(centre)])
        slopes += prior

        # Only activity is extrapolated far beyond the training range, since a failed sensor can read anything.
        margin = np.where(is_activity, np.inf, np.ptp(rates, axis=0) / 2)
        return cls(
            study,
            intercept=mean + level - slopes @ centre,
            slopes=slopes,
            transient_slopes=transient_slopes,
            rate_limits=(rates.min(axis=0) - margin, rates.max(axis=0) + margin),
            transient_limits=(transients.min(axis=0), transients.max(axis=0)),
            mean_share=share.mean(),
            mean_rates=centre,
        )

    def predict(self, operation: Operation) -> Floats:
        steady = self.intercept + operation.rates.clip(*self.rate_limits) @ self.slopes
        return _share(operation, self.study) * steady + self._transient_effects(operation).sum(axis=1)

    @property
    def baseline(self) -> float:
        """The prediction for the mean step, in steady running."""
        return self.mean_share * float(self.intercept + self.slopes @ self.mean_rates)

    def contributions(self, operation: Operation) -> dict[str, Floats]:
        """Shapley values against the baseline. A rate and operating time split the effect of their product."""
        rates, share = operation.rates.clip(*self.rate_limits), _share(operation, self.study)
        extra_share = share - self.mean_share
        parts = dict(zip(transient_names(self.study), self._transient_effects(operation).T, strict=True))
        parts[OPERATING_TIME] = self.intercept * extra_share
        for name, slope, rate, mean in zip(input_names(self.study), self.slopes, rates.T, self.mean_rates, strict=True):
            if name in self.study.amounts:
                parts[name] = slope * (rate * share - mean * self.mean_share)
            else:
                parts[name] = slope * (rate - mean) * (share + self.mean_share) / 2
                parts[OPERATING_TIME] += slope * extra_share * (rate + mean) / 2
        return parts

    def _transient_effects(self, operation: Operation) -> Floats:
        return operation.transients.clip(*self.transient_limits) * self.transient_slopes


def _robust_ridge(design: Floats, target: Floats, penalty: Floats, relative_penalty: Floats) -> Floats:
    """Ridge regression with Huber weights, which comes close to least absolute error."""
    weights = np.ones(len(target))
    for _ in range(REWEIGHTINGS + 1):
        weighted = design.T * weights
        gram = weighted @ design
        ridge = np.diag(penalty + relative_penalty * gram.diagonal() + TINY)
        solution = np.linalg.solve(gram + ridge, weighted @ target)
        residuals = np.abs(target - design @ solution) + TINY
        weights = np.minimum(np.median(residuals) / residuals, 1)
    return solution.astype(float)


def _share(operation: Operation, study: Study) -> Floats:
    """A level, such as a concentration, does not shrink in a short hour."""
    return operation.share if study.target_is_amount else np.ones(len(operation.share))
