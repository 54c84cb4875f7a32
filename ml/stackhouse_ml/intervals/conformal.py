"""90% bounds from a model's latest out-of-sample errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stackhouse_ml.forecaster import Forecast, Intervals
from stackhouse_ml.intervals import TAIL
from stackhouse_ml.series import Aligned, Floats, Mask, Rows, Series
from stackhouse_ml.study import Study

# With no past errors, the bounds lie PRIOR_QUANTILE standard deviations from the prediction. Past errors replace that
# prior gradually, and fully after PRIOR_CUTOFFS cutoffs.
PRIOR_QUANTILE, PRIOR_CUTOFFS = 1.8, 2
CLASS_PRIOR_ERRORS = 10  # a class of steps needs this many errors before its own scale has half the weight
# The scale follows the errors at the last 2 and 10 cutoffs, raised to these powers. A sum of 2 would follow them fully.
RECENT_POWERS = {2: 0.7, 10: 0.8}
# A cutoff of a daily study may hold a single error, so a mean and a quantile each use at least this many.
MIN_ERRORS, MIN_WINDOW = 12, 240
# If the model gives no standard deviation, this share of the prediction plus the mean reading stands in for it.
# Beyond the horizon it grows with this power of the distance.
PROXY_SPREAD, PROXY_GROWTH = 0.15, 0.2
# Shares of the mean reading: the limits of low load and of idling, and the narrowest margin.
LOW_LOAD, IDLE, MIN_SPREAD = 0.5, 0.01, 0.0005
# Each margin is at least this share of the other, since a run of errors to one side does not rule out the other side.
MIN_SIDE = 0.1
MAX_MARGIN = 1.5  # times the prediction or the highest reading, whichever is larger
HOURS_PER_YEAR = 8760
TINY = 1e-12


@dataclass(frozen=True)
class _Cases(Aligned):
    """The past steps whose errors are known, in time order, and then the steps that need bounds."""

    row: Rows
    seen: Rows
    scale: Floats  # the size of error to expect, up to a common factor
    step_class: Rows
    is_low_load: Mask


@dataclass(eq=False, repr=False)
class AdaptiveConformal(Intervals):
    """Quantiles of the errors at about the last `cutoffs` cutoffs, each error divided by the size expected of it.

    That size starts from the model's own spread. It is corrected for the step, the load and the last few days by
    how the errors before the step's own cutoff turned out.
    """

    cutoffs: int = 60

    def fit(self, history: Sequence[Series], validations: Sequence[Forecast], study: Study) -> Self:
        self.study_ = study
        self.steps_per_cutoff_ = min(study.horizon or 24, 24)
        return self

    def bounds(self, series: Series, wanted: Forecast, record: Sequence[Forecast]) -> tuple[Floats, Floats]:
        has_spread = wanted.spread is not None
        record = [past for past in record if past.spread is not None or not has_spread]
        forecasts = [*record, wanted]
        row = np.concatenate([each.steps.row for each in forecasts])
        seen = np.concatenate([each.steps.seen for each in forecasts])
        predicted = np.concatenate([each.predicted for each in forecasts])
        recorded = len(row) - len(wanted.steps)
        errors = series.target[row[:recorded]] - predicted[:recorded]

        usable = np.flatnonzero(series.usable)
        readings, counts = np.abs(series.target[usable]), np.searchsorted(usable, seen)
        mean, last = _latest_mean(readings, counts, len(readings)), np.r_[0, readings][counts]
        distance = row - np.r_[-1, usable][counts]
        horizon = (self.study_.horizon or np.inf) + self.study_.delay
        if has_spread:
            scale = np.concatenate([each.spread for each in forecasts if each.spread is not None])
        else:
            scale = PROXY_SPREAD * (np.abs(predicted) + mean) * np.maximum(distance / horizon, 1) ** PROXY_GROWTH
        scale = np.maximum(scale, MIN_SPREAD * mean) + TINY
        step_class = np.log2(np.minimum(distance, horizon)).astype(int)
        cases = _Cases(row, seen, scale, step_class, np.abs(predicted) < LOW_LOAD * mean)
        # An idle unit's errors are mostly zero, and would make a running unit's bounds too narrow.
        is_idle = (np.abs(predicted) if self.study_.known else last) <= IDLE * mean

        order = np.argsort(row[:recorded], kind="stable")
        order = order[np.isfinite(errors / scale[:recorded])[order]]
        below, above = np.empty((2, len(wanted.steps)))
        for state in np.unique(is_idle[recorded:]):
            past, asked = order[is_idle[order] == state], np.flatnonzero(is_idle[recorded:] == state)
            margins = self._margins if self.study_.horizon else self._frozen_margins
            below[asked], above[asked] = margins(cases[np.r_[past, recorded + asked]], errors[past])
        least = np.maximum(MIN_SIDE * np.maximum(below, above), MIN_SPREAD * mean[recorded:])
        below, above = np.maximum(below, least), np.maximum(above, least)
        # A start after weeks of being off is an error of very many standard deviations, so the margins are capped.
        highest = np.maximum.accumulate(np.r_[0, readings])[counts[recorded:]]
        widest = MAX_MARGIN * np.maximum(highest, np.abs(wanted.predicted))
        return wanted.predicted - np.minimum(below, widest), wanted.predicted + np.minimum(above, widest)

    def _margins(self, cases: _Cases, errors: Floats) -> tuple[Floats, Floats]:
        recorded, per_cutoff = len(errors), self.steps_per_cutoff_
        counts = np.searchsorted(cases.row[:recorded], cases.seen)
        window = max(self.cutoffs * per_cutoff, MIN_WINDOW)
        scale = cases.scale.copy()
        for classes in (cases.step_class, cases.is_low_load):
            sizes = _sizes(errors, scale)
            usual = _latest_mean(sizes, counts, window)
            for value in np.unique(classes):
                member = classes == value
                members_before, ends = np.r_[0, np.cumsum(member[:recorded])], counts[member]
                number = members_before[ends] - members_before[np.maximum(ends - window, 0)]
                own = _latest_mean(sizes[member[:recorded]], members_before[ends], number)
                weight = number / (number + CLASS_PRIOR_ERRORS)
                scale[member] *= (1 + weight * (own / usual[member] - 1)) ** 2
        sizes = _sizes(errors, scale)
        usual = _latest_mean(sizes, counts, len(sizes))
        for cutoffs, power in RECENT_POWERS.items():
            scale *= (_latest_mean(sizes, counts, max(cutoffs * per_cutoff, MIN_ERRORS)) / usual) ** power

        scores = errors / scale[:recorded]
        distinct, which = np.unique(counts[recorded:], return_inverse=True)
        quantiles = np.array([self._quantiles(scores[max(count - window, 0) : count]) for count in distinct])
        below, above = quantiles[which].T * scale[recorded:]
        return below, above

    def _frozen_margins(self, cases: _Cases, errors: Floats) -> tuple[Floats, Floats]:
        """With a single cutoff, past errors show only one of many possible drifts, so they only widen the bounds."""
        recorded = len(errors)
        distinct, which = np.unique(np.searchsorted(cases.row[:recorded], cases.seen[recorded:]), return_inverse=True)
        scores = errors / cases.scale[:recorded]
        widths = np.array([self._quantiles(scores[max(count - HOURS_PER_YEAR, 0) : count]).max() for count in distinct])
        margins = np.maximum(widths, PRIOR_QUANTILE)[which] * cases.scale[recorded:]
        return margins, margins

    def _quantiles(self, scores: Floats) -> Floats:
        """How far the bounds lie below and above the prediction."""
        count = len(scores)
        if not count:
            return np.full(2, PRIOR_QUANTILE)
        # Errors from one cutoff are correlated, so the quantile is taken a little further into the tail.
        tail = max(int((count + 1) * TAIL - self.steps_per_cutoff_**0.5), 0)
        low, high = np.partition(scores, [tail, count - 1 - tail])[[tail, count - 1 - tail]]
        weight = min(count / max(PRIOR_CUTOFFS * self.steps_per_cutoff_, 2 * MIN_ERRORS), 1)
        return weight * np.maximum([-low, high], 0) + (1 - weight) * PRIOR_QUANTILE


def _sizes(errors: Floats, scale: Floats) -> Floats:
    """The square roots of the scaled errors, so that one outlier does not dominate their mean."""
    return np.sqrt(np.minimum(np.abs(errors) / scale[: len(errors)], 1e4)) + 1e-3


def _latest_mean(values: Floats, counts: Rows, window: int | Rows) -> Floats:
    """The mean of the last `window` of the first `counts` values, and 1 where there are none."""
    sums, starts = np.r_[0, np.cumsum(values)], np.maximum(counts - window, 0)
    return np.where(counts > 0, (sums[counts] - sums[starts]) / np.maximum(counts - starts, 1), 1)
