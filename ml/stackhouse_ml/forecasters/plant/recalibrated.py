"""The default model for studies with known inputs."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import xgboost as xgb

from stackhouse_ml.forecaster import Explanation, Forecast, Forecaster
from stackhouse_ml.forecasters.plant.line import Line
from stackhouse_ml.forecasters.plant.operation import START_UP, Operation, input_names, transient_names
from stackhouse_ml.forecasters.plant.recalibration import Recalibration, earliest_needed, groups
from stackhouse_ml.forecasters.plant.remainder import boost
from stackhouse_ml.series import Floats, Series, Steps
from stackhouse_ml.splits import hold_out
from stackhouse_ml.study import HOURS_PER_STEP, Study

BLOCK = 120  # cutoffs within this many readings share one Cholesky factorisation
MAX_COUNTED_INPUTS = 10  # the defaults below grow with the number of inputs, up to this many
# Each default with one input, and what every further input adds to it.
ROUNDS, GRADIENT_STEPS, CONTEXT = (24, 5), (8, 4), (112, 40)
# A short history gets fewer rounds of boosting: one for every 100 readings after the first 300.
READINGS_BEFORE_TREES, READINGS_PER_ROUND = 300, 100
# From a slow cycle, or a long count of hours, the trees could tell the date, and would memorise drift.
SLOW_CYCLES, WARM_UP, WARM_UP_HOURS = ("season_", "weekday_"), "hours_since_start_up", 48
# The frozen model is moved this share of the way to the unit's level in its last so many running days.
ANCHOR_DAYS, ANCHOR_WEIGHT = 14, 0.7


@dataclass(eq=False, repr=False)
class Recalibrated(Forecaster):
    """A linear model, boosted trees on its residuals, and a Gaussian process on the latest errors of both.

    The first two are the frozen model, which is not updated after fitting. `rounds` is the number of rounds of
    boosting, `lessons` the number of gradient steps on the kernel, and `context` the number of older readings that
    each cutoff samples. By default they grow with the number of inputs.
    """

    rounds: int | None = None
    lessons: int | None = None
    context: int | None = None

    def fit(self, history: Sequence[Series], study: Study) -> Self:
        if len(history) != 1:
            raise ValueError("The recalibrated model fits each unit by itself. Set `pooled: false` in the recipe")
        self.study_ = study
        extra = np.clip(len(input_names(study)), 1, MAX_COUNTED_INPUTS) - 1
        rounds, gradient_steps, context = (first + each * extra for first, each in (ROUNDS, GRADIENT_STEPS, CONTEXT))
        max_rounds = max(int(history[0].usable.sum()) - READINGS_BEFORE_TREES, 0) // READINGS_PER_ROUND
        self.rounds_ = min(rounds, max_rounds) if self.rounds is None else self.rounds
        self.context_ = context if self.context is None else self.context
        gradient_steps = gradient_steps if self.lessons is None else self.lessons

        (series,) = history
        operation, frozen = self._fit_frozen(series)
        target = series.target[operation.rows]
        prior = Recalibration.prior(operation, target, frozen, study.grain)
        self.recalibration_ = prior.learned(prior.readings(0, operation, target, frozen), gradient_steps)
        return self

    def predict_held_out(self, history: Sequence[Series], study: Study) -> list[Forecast]:
        """The line and the trees are fitted again without the validation rows. The kernel's weights are kept."""
        (early,), (steps,) = hold_out(history, study)
        if not early.usable.any():
            return [self.predict(history[0], steps[:0])]
        model = copy(self)
        model._fit_frozen(early)
        return [model.predict(history[0], steps)]

    def predict(self, series: Series, steps: Steps) -> Forecast:
        if not len(steps):
            return Forecast(steps, np.empty(0), np.empty(0), np.empty(0))
        usable = np.flatnonzero(series.usable)
        counts = np.searchsorted(usable, steps.seen)
        starts = counts // BLOCK * BLOCK
        first = earliest_needed(starts.min())
        seen = usable[first : counts.max()]
        operation = Operation.of(series, np.r_[seen, steps.row], self.study_)
        past, frozen = np.split(self._frozen(series, operation), [len(seen)])

        model = self.recalibration_
        readings = model.readings(first, operation[: len(seen)], series.target[seen], past)
        wanted = model.points(operation[len(seen) :], frozen)
        predicted, spread = np.empty((2, len(steps)))
        for start, at in groups(starts):
            asked = wanted[at], frozen[at], counts[at]
            predicted[at], spread[at] = model.predict(readings, start, self.context_, *asked)
        return Forecast(steps, np.maximum(predicted, self.floor_), spread, frozen)

    def explain(self, series: Series, steps: Steps) -> Explanation:
        operation = Operation.of(series, steps.row, self.study_)
        features = self._features(series, operation)
        rows = xgb.DMatrix(_matrix(features), nthread=1)
        parts = self.scale_ * self.trees_.predict(rows, pred_contribs=True).astype(float).reshape(len(steps), -1)
        of_line, names = self.line_.contributions(operation), pd.Index(list(features))
        shap = np.column_stack([parts[:, at] + of_line.get(name, 0) for at, name in enumerate(features)])
        return Explanation(
            pd.DataFrame(self.anchor_ * shap, columns=names),
            pd.DataFrame(np.column_stack(list(features.values())), columns=names),
            self.anchor_ * (self.line_.baseline + parts[:, -1]),
        )

    def _fit_frozen(self, series: Series) -> tuple[Operation, Floats]:
        """Returns the training steps and their frozen predictions."""
        operation = Operation.of(series, np.flatnonzero(series.usable), self.study_)
        target = series.target[operation.rows]
        self.scale_ = float(np.abs(target).mean()) or 1.0
        self.line_ = Line.fit(operation, target, self.study_)
        line = self.line_.predict(operation) / self.scale_
        self.trees_ = boost(
            _matrix(self._features(series, operation)), target / self.scale_, line, self.rounds_, self.study_
        )
        self.floor_ = 0.0 if self.study_.target_is_amount or target.min() >= 0 else -np.inf

        # The unit's latest level says more about the coming months than its average level does.
        self.anchor_ = 1.0
        frozen = self._frozen(series, operation)
        latest = np.flatnonzero(frozen > self.scale_ / 4)[-ANCHOR_DAYS * 24 // HOURS_PER_STEP[self.study_.grain] :]
        if len(latest):
            self.anchor_ += ANCHOR_WEIGHT * (np.median(target[latest] / frozen[latest]) - 1)
        return operation, self.anchor_ * frozen

    def _frozen(self, series: Series, operation: Operation) -> Floats:
        remainder = self.trees_.inplace_predict(_matrix(self._features(series, operation))).astype(float)
        return self.anchor_ * np.maximum(self.line_.predict(operation) + self.scale_ * remainder, self.floor_)

    def _features(self, series: Series, operation: Operation) -> dict[str, Floats]:
        ahead = zip(series.ahead.columns.tolist(), series.ahead.to_numpy(float).T, strict=True)
        columns = series.inputs | {name: values for name, values in ahead if not name.startswith(SLOW_CYCLES)}
        features = {name: values[operation.rows] for name, values in columns.items()}
        features |= zip(transient_names(self.study_), operation.transients.T, strict=True)
        for at, name in enumerate(input_names(self.study_)):
            features[f"{name}_trend"] = operation.trends[:, at]
            if name in self.study_.amounts and self.study_.off_is_known:
                features[f"{name}_rate"] = operation.rates[:, at]
        if not self.study_.off_is_known:
            del features[START_UP]
        return features


def _matrix(features: dict[str, Floats]) -> Floats:
    capped = (np.minimum(values, WARM_UP_HOURS) if name == WARM_UP else values for name, values in features.items())
    return np.column_stack(list(capped))
