"""The mean of each step and the usual size of its error, which totals are made from.

Predictions are close to medians. A peaker's median hour is zero, so its medians add up to too little.
"""

from collections.abc import Sequence

import numpy as np

from stackhouse_ml.forecaster import Forecast
from stackhouse_ml.series import Floats, Series
from stackhouse_ml.study import Study

CUTOFFS = 60  # the errors at this many of the latest cutoffs are used
PRIOR_CUTOFFS = 10  # the prior of no bias weighs as much as this many cutoffs
MIN_STEPS_PER_CUTOFF = 4
MAX_BIAS, MAX_ERROR = 2, 3  # in the model's standard deviations


def moments(series: Series, wanted: Forecast, record: Sequence[Forecast], study: Study) -> tuple[Floats, Floats]:
    """The mean error and the mean absolute error to expect, from the errors before each step's cutoff."""
    bias, size = np.zeros((2, len(wanted.steps)))
    # With a single cutoff, past errors show only one drift, which need not come again.
    if not record or not study.horizon:
        return bias, size
    has_spread = all(each.spread is not None for each in [*record, wanted])
    row, predicted, spread = (
        np.concatenate(parts)
        for parts in zip(*((past.steps.row, past.predicted, _spread(past, has_spread)) for past in record), strict=True)
    )
    errors, wanted_spread = series.target[row] - predicted, _spread(wanted, has_spread)
    order = np.argsort(row, kind="stable")
    order = order[np.isfinite(errors[order]) & (spread[order] > 0)]
    per_cutoff = np.clip(study.horizon, MIN_STEPS_PER_CUTOFF, 24)
    # Near zero a prediction can only be too low. Elsewhere it is more often too high, because the unit stops.
    for is_near_zero in (True, False):
        past = order[(np.abs(predicted) < spread)[order] == is_near_zero]
        asked = (np.abs(wanted.predicted) < wanted_spread) == is_near_zero
        ends = np.searchsorted(row[past], wanted.steps.seen[asked])
        starts = np.maximum(ends - CUTOFFS * per_cutoff, 0)
        sums = np.pad(np.cumsum([errors[past], np.abs(errors[past]), spread[past]], axis=1), [(0, 0), (1, 0)])
        error, absolute_error, expected = sums[:, ends] - sums[:, starts]
        expected = np.where(expected > 0, expected, np.inf)
        weight = (ends - starts) / (ends - starts + PRIOR_CUTOFFS * per_cutoff)
        bias[asked] = wanted_spread[asked] * weight * np.clip(error / expected, -MAX_BIAS, MAX_BIAS)
        size[asked] = wanted_spread[asked] * np.minimum(absolute_error / expected, MAX_ERROR)
    return bias, size


def _spread(forecast: Forecast, has_spread: bool) -> Floats:
    return forecast.spread if has_spread and forecast.spread is not None else np.abs(forecast.predicted)
