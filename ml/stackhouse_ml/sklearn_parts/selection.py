"""Feature selectors for recipes. Each has `scores_`, and expects rows in time order."""

from abc import abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import SelectorMixin
from sklearn.inspection import permutation_importance
from sklearn.preprocessing import scale
from sklearn.utils.validation import check_is_fitted, validate_data

from stackhouse_ml.metrics import scores
from stackhouse_ml.series import Floats, Mask
from stackhouse_ml.splits import sample_rows, time_folds

Share = Annotated[float, Field(ge=0, le=1)]
PERMUTED_ROWS = 2000  # permutation importance is measured on at most this many validation rows


class Selector(SelectorMixin, BaseEstimator):
    def fit(self, X: Any, y: Any) -> Self:
        values, y = validate_data(self, X, y, dtype=float, y_numeric=True, ensure_min_samples=2)
        index, names = getattr(X, "index", None), getattr(self, "feature_names_in_", None)
        frame = pd.DataFrame(values, index=index if isinstance(index, pd.Index) else None, columns=names)
        self.scores_, self.support_ = self._select(frame, np.asarray(y, float))
        return self

    @abstractmethod
    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        """Each feature's score, and whether it stays."""

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_


@dataclass(eq=False, repr=False)
class Pearson(Selector):
    """Keeps the features whose correlation with the target is at least `threshold` in size."""

    method: ClassVar[Literal["pearson", "spearman"]] = "pearson"

    threshold: Share = 0.05

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        with_target = _correlations(X, y, self.method)[-1, :-1]
        return with_target, np.abs(with_target) >= self.threshold


class Spearman(Pearson):
    """The same, by rank."""

    method = "spearman"


@dataclass(eq=False, repr=False)
class RedundancyFilter(Selector):
    """Of two features correlated above `threshold`, keeps the one that is closer to the target.

    The other stays too if its partial correlation with the target, given the features kept so far, is above `rescue`.
    For example, the last reading is correlated with load, but only it shows how the unit has drifted.
    """

    threshold: Share = 0.9
    rescue: Share = 0.1

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        strength = np.abs(_correlations(X, y, "pearson"))
        with_target, keep = strength[-1, :-1], np.zeros(X.shape[1], dtype=bool)
        values = X.to_numpy()
        for feature in np.argsort(-with_target.round(12), kind="stable"):
            is_distinct = (strength[feature, :-1][keep] <= self.threshold).all()
            keep[feature] = (
                is_distinct or abs(partial_correlation(values[:, feature], y, values[:, keep])) > self.rescue
            )
        return with_target, keep


@dataclass(eq=False, repr=False)
class VifElimination(Selector):
    """Drops the feature with the highest variance inflation factor until none is above `limit`.

    A feature's score is its factor when it was dropped, or at the end.
    """

    limit: PositiveFloat = 10.0

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        # The small ridge keeps exactly collinear features, such as shares that sum to one, finite.
        correlation = np.nan_to_num(np.corrcoef(X, rowvar=False)) + 1e-10 * np.eye(X.shape[1])
        factors, keep = np.ones(X.shape[1]), np.ones(X.shape[1], dtype=bool)
        while True:
            kept = np.flatnonzero(keep)
            factors[kept] = np.diag(np.linalg.inv(correlation[np.ix_(kept, kept)]))
            worst = kept[factors[kept].argmax()]
            if factors[worst] <= self.limit or len(kept) == 1:
                return factors, keep
            keep[worst] = False


def partial_correlation(x: Floats, y: Floats, given: Floats) -> float:
    """The correlation of the residuals of `x` and `y` after regression on `given`, or 0 if either has none."""
    pair, given = np.column_stack([x, y]), np.column_stack([given, np.ones(len(y))])
    left = pair - given @ np.linalg.lstsq(given, pair)[0]
    has_variance = (left.std(axis=0) > 1e-9 * np.abs(pair).max(axis=0)).all()
    return float(np.prod(left, axis=1).mean() / np.prod(left.std(axis=0))) if has_variance else 0.0


def _correlations(X: pd.DataFrame, y: Floats, method: Literal["pearson", "spearman"]) -> Floats:
    """The target is the last row and column. A constant correlates with nothing."""
    return pd.DataFrame(np.column_stack([X, y])).corr(method).fillna(0.0).to_numpy()


@dataclass(eq=False, repr=False)
class PartialAutocorrelation(Selector):
    """Scores a lag by its partial correlation with the target, given the same variable's shorter lags.

    It stays if that is over `standard_errors` from zero. Features that are not lags all stay.
    """

    standard_errors: NonNegativeFloat = 1.96

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        lags = defaultdict(list)
        for position, name in enumerate(X):
            variable, _, lag = str(name).rpartition("_lag_")
            if variable and lag.isdigit():
                lags[variable].append((int(lag), position))

        values, scores = X.to_numpy(), np.full(X.shape[1], np.nan)
        for found in lags.values():
            positions = [position for _, position in sorted(found)]
            for shorter, position in enumerate(positions):
                scores[position] = partial_correlation(values[:, position], y, values[:, positions[:shorter]])
        return scores, np.isnan(scores) | (np.abs(scores) > self.standard_errors / np.sqrt(len(y)))


@dataclass(eq=False, repr=False)
class TreeGain(Selector):
    """Keeps the features with at least `threshold` of XGBoost's importance, the mean gain of a split."""

    threshold: Share = 0.0001
    trees: PositiveInt = 100

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        gain = _boosted(self.trees).fit(X.to_numpy(), y).feature_importances_.astype(float)
        return gain, gain >= self.threshold


@dataclass(eq=False, repr=False)
class PermutationImportance(Selector):
    """Keeps the features whose shuffling raises the error on later rows by more than the share `threshold`."""

    threshold: Share = 0.0
    repeats: PositiveInt = 5
    trees: PositiveInt = 100
    random_state: int | None = None

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        [(train, later)] = time_folds(X, 1)
        values, later = X.to_numpy(), later[-PERMUTED_ROWS:]
        model = _boosted(self.trees).fit(values[train], y[train])
        rise = permutation_importance(
            model,
            values[later],
            y[later],
            scoring="neg_mean_absolute_error",
            n_repeats=self.repeats,
            random_state=self.random_state,
        ).importances_mean
        share = rise / (np.abs(model.predict(values[later]) - y[later]).mean() or 1.0)
        return share, share > self.threshold


def _boosted(trees: int) -> Any:
    from xgboost import XGBRegressor

    return XGBRegressor(n_estimators=trees, max_depth=4, learning_rate=0.1, n_jobs=1)


@dataclass(eq=False, repr=False)
class RecursiveElimination(Selector):
    """Drops the weakest `step` of the features each round, and keeps the round with the least absolute error.

    The folds' own models rank the features, so a round costs `folds` fits. It stops after `patience` rounds with no
    gain. A feature's score is the last round that it took part in.
    """

    estimator: BaseEstimator | None = None
    step: Share = 0.2
    folds: PositiveInt = 3
    patience: PositiveInt = 6
    rows: PositiveInt = 3000
    random_state: int | None = None

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        sample = sample_rows(len(X), self.rows, self.random_state)
        X, y = X.iloc[sample], y[sample]
        left, last_round = np.arange(X.shape[1]), np.zeros(X.shape[1])
        curve: list[dict[str, Any]] = []
        best_round = 1
        while len(left) and len(curve) - best_round < self.patience:
            errors, importance = self._validate(X.iloc[:, left], y)
            curve.append({"curve": "elimination", "iteration": len(left), **errors})
            last_round[left] = len(curve)
            if errors["mae"] <= curve[best_round - 1]["mae"]:
                best_round = len(curve)
            left = np.sort(left[np.argsort(importance, kind="stable")[max(1, int(self.step * len(left))) :]])
        self.tables_ = {"training_curves": pd.DataFrame(curve)}
        return last_round, last_round >= best_round

    def _validate(self, X: pd.DataFrame, y: Floats) -> tuple[dict[str, float], Floats]:
        estimator = self.estimator
        if estimator is None:
            estimator = RandomForestRegressor(n_estimators=20, min_samples_leaf=2, random_state=self.random_state)
        values, actual, predicted, importance = X.to_numpy(), [], [], np.zeros(X.shape[1])
        for train, test in time_folds(X, self.folds):
            model = clone(estimator).fit(values[train], y[train])
            actual.append(y[test])
            predicted.append(model.predict(values[test]))
            is_linear = not hasattr(model, "feature_importances_")
            importance += np.abs(model.coef_).ravel() * values.std(axis=0) if is_linear else model.feature_importances_
        return scores(np.concatenate(actual), np.concatenate(predicted)), importance


@dataclass(eq=False, repr=False)
class NeighbourhoodComponents(Selector):
    """Learns the feature weights under which a row's neighbours predict it best.

    A feature stays if its weight is at least `threshold` of the largest. The cost is quadratic in `rows`.
    """

    threshold: Share = 0.05
    penalty: NonNegativeFloat = 2.0
    rows: PositiveInt = 600
    iterations: PositiveInt = 40
    random_state: int | None = None

    def _select(self, X: pd.DataFrame, y: Floats) -> tuple[Floats, Mask]:
        sample = sample_rows(len(X), max(self.rows, 2), self.random_state)
        values, target = scale(X.to_numpy()[sample]), scale(y[sample])
        x_gaps, y_gaps = np.abs(values[:, None] - values), np.abs(target[:, None] - target)
        found = minimize(
            expected_error,
            np.ones(X.shape[1]),
            args=(x_gaps, y_gaps, self.penalty / len(sample)),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": self.iterations},
        )
        weights = found.x**2
        return weights, weights >= self.threshold * weights.max()


def expected_error(roots: Floats, x_gaps: Floats, y_gaps: Floats, penalty: float) -> tuple[float, Floats]:
    """The penalised error of predicting each row by a random neighbour, and its gradient in the weights' roots."""
    distance = x_gaps @ roots**2
    np.fill_diagonal(distance, np.inf)
    chance = softmax(-distance, axis=1)
    expected = (chance * y_gaps).sum(axis=1)
    slope = np.tensordot(chance * (expected[:, None] - y_gaps), x_gaps, axes=2) / len(y_gaps)
    return expected.mean() + penalty * roots @ roots, 2 * roots * (slope + penalty)
