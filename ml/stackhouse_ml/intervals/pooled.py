"""Intervals for yearly predictions, from the errors of all regions together: one region has too few."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import ndtri

from stackhouse_ml.forecaster import Forecast, Intervals
from stackhouse_ml.intervals import COVERAGE, TAIL
from stackhouse_ml.series import Floats, Series
from stackhouse_ml.study import Study

YEARLY_ERROR = 0.05  # the prior relative error after one year, for a model that gives no standard deviation
ASSUMED_ERRORS = 10  # the prior weighs as much as this many validation errors
# Regions share each year's shocks, so their errors count as only this many against a model's own spread.
ERRORS_AGAINST_OWN_SPREAD = 4
MAX_LOG_RATIO = np.log(100)  # a bound is at most 100 times the prediction


class PooledIntervals(Intervals):
    """Bounds at a ratio to the prediction. It follows the model's own spread, or else the root of the years ahead."""

    def fit(self, history: Sequence[Series], validations: Sequence[Forecast], study: Study) -> Self:
        scores: list[float] = []
        for series, validation in zip(history, validations, strict=True):
            actual, predicted = series.target[validation.steps.row], validation.predicted
            positive = (actual > 0) & (predicted > 0)
            scores.extend(np.abs(np.log(actual[positive] / predicted[positive])) / _log_spread(validation)[positive])
        assumed = ndtri(1 - TAIL)
        observed = np.quantile(scores, COVERAGE) if scores else assumed
        has_spread = any(validation.spread is not None for validation in validations)
        evidence = min(len(scores), ERRORS_AGAINST_OWN_SPREAD) if has_spread else len(scores)
        self.multiple_ = float(np.average([assumed, observed], weights=[ASSUMED_ERRORS, evidence]))
        return self

    def bounds(self, series: Series, wanted: Forecast, record: Sequence[Forecast]) -> tuple[Floats, Floats]:
        ratio = np.exp(np.minimum(self.multiple_ * _log_spread(wanted), MAX_LOG_RATIO))
        predicted = np.maximum(wanted.predicted, 0)
        return predicted / ratio, predicted * ratio


def _log_spread(forecast: Forecast) -> Floats:
    assumed = YEARLY_ERROR * np.sqrt(forecast.steps.distance)
    if forecast.spread is None:
        return assumed
    return np.divide(forecast.spread, forecast.predicted, out=assumed, where=forecast.spread > 0)
