"""The default model for studies in which nothing is known ahead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import xgboost as xgb
from sklearn.base import clone

from stackhouse_ml.forecaster import Explanation, Forecast, Forecaster
from stackhouse_ml.forecasters.no_plan.lookback import OFF, Lookback
from stackhouse_ml.forecasters.plant.kernel import CYCLE_STEPS
from stackhouse_ml.series import Floats, Series, Steps
from stackhouse_ml.study import Study

SHARED = {"max_bin": 64, "nthread": 1}
# One model predicts the change from the last reading, and a second the size of its error.
CHANGE = SHARED | {"objective": "reg:absoluteerror", "max_depth": 6, "eta": 0.15, "colsample_bynode": 0.3}
# With few rows, few rounds keep the prediction near the last reading.
MIN_ROUNDS, MAX_ROUNDS, ROWS_PER_ROUND = 25, 110, 1500
LEAF_ROWS, LEAF_SHARE = 150, 0.05  # a leaf needs this many rows, or this share of them if that is fewer
SPREAD = SHARED | {"objective": "reg:gamma", "max_depth": 4, "eta": 0.4, "min_child_weight": 30}
SPREAD_ROUNDS, SPREAD_ROWS = 15, 40_000
MIN_SPREAD = 0.002  # a share of the peak that is added to each error, since a gamma model needs positive targets
# Cutoffs that are moved by a few steps give more training examples, nearly like those of the backtest.
CUTOFF_SHIFTS = (0, 3, -3)
TRAINING_CYCLES = 730  # only this many of the latest cycles are trained on
LONGEST_CYCLES = 14  # the horizon that is trained for, if the study's is `all`
# Once a unit has been off for so many cycles, its steps say little, and only this share of them is trained on.
IDLE_CYCLES, IDLE_SHARE = 2, 0.15
VALIDATION_ROW_SHARE = 0.25  # of `most_rows`, for the model that predicts the validation period


@dataclass(eq=False, repr=False)
class PooledChanges(Forecaster):
    """Boosted trees, shared by the units, on the change from the last reading as a share of the recent peak."""

    rounds: int | None = None
    most_rows: int = 240_000

    def fit(self, history: Sequence[Series], study: Study) -> Self:
        self.study_ = study
        # Large units matter most to a total, so they get more of the rows.
        sizes = np.sqrt([np.nansum(np.abs(series.target)) for series in history])
        quotas = self.most_rows * sizes / (sizes.sum() or 1)
        examples = [self._examples(series, quota) for series, quota in zip(history, quotas, strict=True)]
        features, changes, weights = (np.concatenate(arrays) for arrays in zip(*examples, strict=True))
        if not len(changes):  # no unit has run: one example of no change
            features, changes, weights = np.zeros((1, features.shape[1])), np.zeros(1), np.ones(1)

        rows = xgb.DMatrix(features, changes, weight=weights / weights.mean(), nthread=1)
        rounds = self.rounds or min(max(len(changes) // ROWS_PER_ROUND, MIN_ROUNDS), MAX_ROUNDS)
        leaf_rows = min(LEAF_ROWS, len(changes) * LEAF_SHARE)
        self.trees_ = xgb.train(CHANGE | {"min_child_weight": leaf_rows, "seed": study.seed}, rows, rounds)
        sample = slice(None, None, len(changes) // SPREAD_ROWS + 1)
        errors = np.abs(changes[sample] - self.trees_.inplace_predict(features[sample])) + MIN_SPREAD
        self.spread_ = xgb.train(SPREAD, xgb.DMatrix(features[sample], errors, nthread=1), SPREAD_ROUNDS)
        return self

    def predict_held_out(self, history: Sequence[Series], study: Study) -> list[Forecast]:
        """The model is fitted to fewer rows here, which is quicker and makes the intervals a little wider."""
        quicker = clone(self).set_params(most_rows=int(self.most_rows * VALIDATION_ROW_SHARE))
        return Forecaster.predict_held_out(quicker, history, study)

    def predict(self, series: Series, steps: Steps) -> Forecast:
        if not len(steps):
            return Forecast(steps, np.empty(0), np.empty(0))
        past = Lookback.of(series, steps, self.study_.grain)
        features = past.features.to_numpy()
        share = past.last + self.trees_.inplace_predict(features)
        spread = np.sqrt(np.pi / 2) * self.spread_.inplace_predict(features)
        return Forecast(steps, past.peak * np.where((past.last == 0) & (share < OFF), 0, share), past.peak * spread)

    def explain(self, series: Series, steps: Steps) -> Explanation:
        past = Lookback.of(series, steps, self.study_.grain)
        # TreeSHAP is slow, and a unit that has been off throughout has nothing to explain.
        parts, has_run = np.zeros((len(steps), past.features.shape[1] + 1)), past.peak > 0
        if has_run.any():
            rows = xgb.DMatrix(past.features.to_numpy()[has_run], nthread=1)
            parts[has_run] = self.trees_.predict(rows, pred_contribs=True) * past.peak[has_run, None]
        shap = pd.DataFrame(parts[:, :-1], columns=past.features.columns)
        shap["last_reading"] += past.peak * past.last
        return Explanation(shap, past.features.astype(float), parts[:, -1])

    def _examples(self, series: Series, quota: float) -> tuple[Floats, Floats, Floats]:
        """For about `quota` of the latest steps: features, the change that followed, and the sample weight."""
        study, period = self.study_, CYCLE_STEPS[self.study_.grain]
        horizon = study.horizon or LONGEST_CYCLES * period
        usable = np.flatnonzero(series.usable)[-TRAINING_CYCLES * period :]
        origin = study.steps_between(series.ts[0], study.test_from) if len(series) else 0
        phases = np.unique((origin + np.array(CUTOFF_SHIFTS)) % horizon)
        rows = np.tile(usable, len(phases))
        steps = Steps.at(rows, rows - (rows - np.repeat(phases, len(usable))) % horizon, study)

        runs = np.r_[0, np.cumsum(np.abs(series.target) > 0)]
        is_idle = runs[steps.seen] == runs[np.maximum(steps.seen - IDLE_CYCLES * period, 0)]
        chance = np.where(is_idle, IDLE_SHARE, 1) * (runs[steps.seen] > 0)
        kept = min(quota / max(chance.sum(), 1), 1)
        steps = steps[np.random.default_rng(study.seed).random(len(steps)) < kept * chance]

        past = Lookback.of(series, steps, study.grain)
        has_run = past.peak > 0
        changes = series.target[steps.row[has_run]] / past.peak[has_run] - past.last[has_run]
        return past.features.to_numpy()[has_run], changes.clip(-2, 2), past.peak[has_run] / kept
