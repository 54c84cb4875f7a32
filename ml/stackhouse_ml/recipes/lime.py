"""LIME: the linear model that best approximates a model near one prediction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import PositiveFloat, PositiveInt
from sklearn.base import BaseEstimator
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from stackhouse_ml.recipes.analyses import Subject
from stackhouse_ml.series import Floats
from stackhouse_ml.tables import Results

KERNEL_WIDTH = 0.75  # times the root of the number of features, in units of the perturbation


@dataclass(eq=False, repr=False)
class Lime(BaseEstimator):
    """Explains the last `steps` of those that get SHAP values, each from `samples` perturbed copies of its features.

    `spread` is the size of the perturbations, in standard deviations of each feature.
    """

    model: str | None = None
    steps: PositiveInt = 48
    samples: PositiveInt = 300
    spread: PositiveFloat = 0.5
    random_state: int | None = None

    def run(self, subject: Subject, results: Results) -> None:
        name, model = subject.regressor(self.model)
        features = model.inputs_.selected
        mean, deviation = model.mean_[features].to_numpy(), model.deviation_[features].to_numpy()
        shifts = np.random.default_rng(self.random_state).normal(0, self.spread, (self.samples, len(features)))
        for series, explained in zip(subject.group, subject.explained, strict=True):
            steps = explained[series.predictable[explained.row] & ~series.known_off[explained.row]][-self.steps :]
            if not len(steps):
                continue
            X = model.inputs_.matrix(series, steps, model.window)
            weights, fits = local_lines(model.predict_matrix, X, shifts, np.tile(deviation, model.window))
            scores = (X[features].to_numpy() - mean) / np.where(deviation > 0, deviation, 1.0)
            rows = {
                "ts": series.ts[steps.row].repeat(len(features)),
                "feature": features * len(steps),
                "feature_value": model.feature_values(series, steps, X).to_numpy().ravel(),
                "weight": weights.ravel(),
                "contribution": (weights * scores).ravel(),
                "local_r2": fits.repeat(len(features)),
            }
            results.add("lime_values", pd.DataFrame(rows), entity=series.entity, model=name)


def local_lines(
    predict: Callable[[pd.DataFrame], Floats], X: pd.DataFrame, shifts: Floats, deviation: Floats
) -> tuple[Floats, Floats]:
    """Each row's slopes per standard deviation, and their R². A feature shifts alike through a whole window."""
    closeness = np.exp(-np.mean(shifts**2, axis=1) / (2 * KERNEL_WIDTH**2 * shifts.var()))
    nearby = X.to_numpy()[:, None] + np.tile(shifts, X.shape[1] // shifts.shape[1]) * deviation
    predicted = predict(pd.DataFrame(nearby.reshape(-1, X.shape[1]), columns=X.columns)).reshape(len(X), -1).T
    line = LinearRegression().fit(shifts, predicted, closeness)
    return line.coef_, r2_score(predicted, line.predict(shifts), sample_weight=closeness, multioutput="raw_values")
