"""Boosted trees on the residuals of the linear model: curvature, ramps, start-ups and the time of day."""

import numpy as np
import xgboost as xgb
from scipy.ndimage import median_filter, uniform_filter1d

from stackhouse_ml.forecasters.plant.line import TINY
from stackhouse_ml.series import Floats
from stackhouse_ml.study import Study

SETTINGS = {"max_depth": 4, "max_bin": 64, "min_child_weight": 2, "lambda": 2, "colsample_bynode": 0.5, "nthread": 1}
# The learning rate is the total over the number of rounds, up to the maximum.
MAX_LEARNING_RATE, TOTAL_LEARNING_RATE = 0.3, 9
ROUNDS_PER_DRIFT_ESTIMATE = 6
# In readings: the running median that removes spikes, and the running mean that then leaves the drift.
DRIFT_WIDTHS = {"hour": (25, 169), "day": (7, 15), "year": (3, 5)}
DRIFT_OFFSET = 0.4  # this share of the mean target is added to both sides of a ratio, to keep it stable near zero
HUBER_MEDIANS = 2.5  # the Huber loss turns linear at this many median absolute errors


def boost(features: Floats, target: Floats, line: Floats, rounds: int, study: Study) -> xgb.Booster:
    """Huber loss against the target with its slow drift divided out. `target` and `line` are near 1 on average.

    If it were left in, drift would be learned as an effect of whichever inputs happened to coincide with it.
    """
    rows = xgb.DMatrix(features, nthread=1)
    learning_rate = min(MAX_LEARNING_RATE, TOTAL_LEARNING_RATE / max(rounds, 1))
    trees = xgb.Booster(SETTINGS | {"eta": learning_rate, "base_score": 0, "seed": study.seed}, [rows])
    floor, emitting = min(target.min(), 0), target != 0
    for number in range(rounds if emitting.any() else 0):
        fitted = np.maximum(line + trees.predict(rows, output_margin=True, training=True), floor)
        if number % ROUNDS_PER_DRIFT_ESTIMATE == 0:
            steady = _without_drift(target, fitted, DRIFT_OFFSET - floor, *DRIFT_WIDTHS[study.grain])
            threshold = HUBER_MEDIANS * np.median(np.abs(fitted - steady)[emitting]) + TINY
        errors = fitted - steady
        weights = threshold / np.maximum(np.abs(errors), threshold)
        trees.boost(rows, number, grad=weights * errors, hess=weights)
    return trees.reset()


def _without_drift(target: Floats, fitted: Floats, offset: float, spike_width: int, drift_width: int) -> Floats:
    drift = uniform_filter1d(median_filter((target + offset) / (fitted + offset), spike_width), drift_width)
    return (target + offset) * np.median(drift) / drift - offset
