"""Makes a `Forecaster` of any scikit-learn regressor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from stackhouse_ml.forecaster import Explanation, Forecast, Forecaster
from stackhouse_ml.recipes.inputs import Inputs, TrainingSet
from stackhouse_ml.series import Floats, Series, Steps
from stackhouse_ml.sklearn_parts.shapley import background_of, shapley_values
from stackhouse_ml.splits import sample_rows
from stackhouse_ml.study import Study


@dataclass(eq=False, repr=False)
class Tabular(Forecaster):
    """The regressor gets frames indexed by time, and the target divided by its standard deviation.

    One that has a `window` argument gets that many periods side by side.
    """

    regressor: Any
    inputs: Inputs
    monotone: Mapping[str, int] | None = None
    max_rows: int | None = None

    @property
    def window(self) -> int:
        return getattr(self.regressor, "window", 1)

    @property
    def monotone_arguments(self) -> set[str]:
        return {"monotone_constraints", "monotonic_cst"} & set(self.regressor.get_params())

    @property
    def tables_(self) -> dict[str, pd.DataFrame]:
        """The regressor's diagnostic tables, with its training curves in the target's unit."""
        tables = dict(getattr(self.regressor_, "tables_", {}))
        if (curves := tables.get("training_curves")) is not None:
            tables["training_curves"] = curves.assign(rmse=curves.rmse * self.scale_)
        return tables

    def fit(self, history: Sequence[Series], study: Study) -> Self:
        return self.fit_prepared(clone(self.inputs).prepare(history, study))

    def fit_prepared(self, training: TrainingSet) -> Self:
        self.inputs_ = training.inputs
        X = training.matrix(self.window)
        self.mean_, self.deviation_, self.background_ = X.mean(), X.std(ddof=0), background_of(X, training.y)
        return self.fit_matrix(X, training.y)

    def fit_matrix(self, X: pd.DataFrame, y: Floats) -> Self:
        self.scale_ = float(y.std()) if np.ptp(y) else 1.0
        self.regressor_ = clone(self.regressor)
        if any(directions := tuple((self.monotone or {}).get(name, 0) for name in X)):
            self.regressor_.set_params(**dict.fromkeys(self.monotone_arguments, directions))
        sample = sample_rows(len(X), self.max_rows)
        self.regressor_.fit(X.iloc[sample], y[sample] / self.scale_)
        return self

    def predict_matrix(self, X: pd.DataFrame) -> Floats:
        return np.asarray(self.regressor_.predict(X), float).ravel() * self.scale_

    def predict(self, series: Series, steps: Steps) -> Forecast:
        if not len(steps):
            return Forecast(steps, np.empty(0))
        return Forecast(steps, self.predict_matrix(self.inputs_.matrix(series, steps, self.window)))

    def explain(self, series: Series, steps: Steps) -> Explanation:
        if not len(steps):
            return super().explain(series, steps)
        X = self.inputs_.matrix(series, steps, self.window)
        shap, base = shapley_values(self.regressor_, X, self.mean_, self.background_, self.window)
        values = self.feature_values(series, steps, X)
        baseline = np.full(len(steps), self.scale_ * base)
        return Explanation(pd.DataFrame(self.scale_ * shap, columns=values.columns), values, baseline)

    def feature_values(self, series: Series, steps: Steps, X: pd.DataFrame) -> pd.DataFrame:
        """The features' values before preprocessing. One that preprocessing made has its value from `X`."""
        raw = self.inputs_.raw(series, steps)
        return pd.DataFrame({name: (raw if name in raw else X)[name].to_numpy() for name in self.inputs_.selected})
