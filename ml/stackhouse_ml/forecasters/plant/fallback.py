"""The model for cutoffs that have no fitted model before them."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from stackhouse_ml.forecaster import Forecast, Forecaster
from stackhouse_ml.forecasters.plant.line import Line
from stackhouse_ml.forecasters.plant.operation import Operation
from stackhouse_ml.forecasters.plant.recalibration import Recalibration, groups
from stackhouse_ml.series import Floats, Rows, Series, Steps
from stackhouse_ml.study import Study

REFIT_READINGS = 96  # the line is fitted again after this many new readings
WINDOW = 600  # it is fitted to this many of the latest readings
CONTEXT = 64  # older readings that the Gaussian process samples


class Fallback(Forecaster):
    """A line through the latest readings, recalibrated with the kernel of a typical plant.

    With nothing known it repeats the last reading. A step with no reading before it gets NaN.
    """

    def fit(self, history: Sequence[Series], study: Study) -> Self:
        self.study_ = study
        return self

    def predict(self, series: Series, steps: Steps) -> Forecast:
        usable = np.flatnonzero(series.usable)
        counts = np.searchsorted(usable, steps.seen)
        predicted, spread = np.full((2, len(steps)), np.nan)
        if (has_past := counts > 0).any():
            method = self._recalibrated_line if self.study_.known else self._last_reading
            predicted[has_past], spread[has_past] = method(series, usable, steps.row[has_past], counts[has_past])
        return Forecast(steps, predicted, spread)

    def _recalibrated_line(self, series: Series, usable: Rows, rows: Rows, counts: Rows) -> tuple[Floats, Floats]:
        # The line is fitted again each time the history doubles, and later at a fixed interval.
        doublings = 2 ** np.log2(counts).astype(int)
        starts = np.where(counts < REFIT_READINGS, doublings, counts // REFIT_READINGS * REFIT_READINGS)
        predicted, spread = np.empty((2, len(rows)))
        for start, at in groups(starts):
            first = max(start - WINDOW, 0)
            seen = usable[first : counts[at].max()]
            operation, target = Operation.of(series, np.r_[seen, rows[at]], self.study_), series.target[seen]
            fitted, past, asked = slice(start - first), slice(len(seen)), slice(len(seen), None)
            line = Line.fit(operation[fitted], target[fitted], self.study_).predict(operation)
            model = Recalibration.prior(operation[fitted], target[fitted], line[fitted], self.study_.grain)
            readings = model.readings(first, operation[past], target, line[past])
            wanted = model.points(operation[asked], line[asked])
            predicted[at], spread[at] = model.predict(readings, start, CONTEXT, wanted, line[asked], counts[at])
        return predicted, spread

    def _last_reading(self, series: Series, usable: Rows, rows: Rows, counts: Rows) -> tuple[Floats, Floats]:
        """The standard deviation grows as in a random walk, up to that of the difference of independent readings."""
        readings = series.target[usable]
        spread = np.empty(len(rows))
        for count, at in groups(counts):
            latest = readings[max(count - WINDOW, 0) : count]
            prior_variance = latest.mean() ** 2 / len(latest) ** 2
            walk_variance = (np.diff(latest) ** 2).sum() / len(latest) * (rows[at] - usable[count - 1])
            spread[at] = np.sqrt(np.minimum(walk_variance, 2 * latest.var()) + prior_variance)
        return readings[counts - 1], spread
