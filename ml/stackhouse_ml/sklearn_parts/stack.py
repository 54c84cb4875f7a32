"""Stacked generalisation, with folds in time order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import PositiveInt
from sklearn.base import BaseEstimator, RegressorMixin, clone

from stackhouse_ml.series import Floats
from stackhouse_ml.splits import time_folds

VALIDATED_SHARE = 0.8  # the latest share of the rows, which get out-of-fold predictions


@dataclass(eq=False, repr=False)
class Stack(RegressorMixin, BaseEstimator):
    """`final` learns from what the `bases` predict for years after those they were fitted on.

    scikit-learn's own stack needs folds that cover every row, which folds in time order cannot.
    """

    bases: Sequence[Any]
    final: Any
    folds: PositiveInt = 5

    def fit(self, X: pd.DataFrame, y: Floats) -> Self:
        folds = time_folds(X, self.folds, VALIDATED_SHARE)
        out_of_fold = [_predictions(self._fitted(X.iloc[train], y[train]), X.iloc[test]) for train, test in folds]
        self.final_ = clone(self.final).fit(np.vstack(out_of_fold), np.concatenate([y[test] for _, test in folds]))
        self.bases_ = self._fitted(X, y)
        return self

    def predict(self, X: pd.DataFrame) -> Floats:
        return self.final_.predict(_predictions(self.bases_, X))

    def _fitted(self, X: pd.DataFrame, y: Floats) -> list[Any]:
        return [clone(base).fit(X, y) for base in self.bases]


def _predictions(models: Sequence[Any], X: pd.DataFrame) -> Floats:
    return np.column_stack([model.predict(X) for model in models])
