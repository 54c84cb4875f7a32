"""Imputers, outlier treatments and transforms for recipes."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat, PositiveInt
from scipy.ndimage import binary_dilation
from scipy.optimize import minimize_scalar
from scipy.stats import yeojohnson, yeojohnson_llf
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import IsolationForest
from sklearn.impute import KNNImputer

from stackhouse_ml.series import Floats, Mask, Series
from stackhouse_ml.splits import sample_rows

MIN_VALUES = 8  # for an ARIMA fit
# Between these the transform has no asymptote. Left free, a column that is nearly always 1, such as operating time,
# gets a power in the hundreds, which squashes all its other values into one.
POWERS = (0.0, 2.0)


@dataclass(eq=False, repr=False)
class Interpolation(BaseEstimator):
    """A straight line across gaps of up to `longest_gap` steps. A gap still open at the cutoff stays a gap."""

    longest_gap: PositiveInt = 6

    def fill(self, history: Sequence[Series]) -> list[Series]:
        return [replace(series, known=series.known.apply(self._bridged)) for series in history]

    def _bridged(self, values: pd.Series) -> pd.Series:
        gap = values.isna().groupby(values.notna().cumsum()).transform("sum")
        return values.fillna(values.interpolate(limit_area="inside").where(gap <= self.longest_gap))


@dataclass(eq=False, repr=False)
class ArimaImputer(BaseEstimator):
    """Fills a driver where the target was measured, up to `reach` years from one of the driver's own values.

    It is given training rows only, so nothing crosses a cutoff. Targets are never filled.
    """

    order: Sequence[int] = (1, 1, 0)
    reach: PositiveInt = 3

    def fill(self, history: Sequence[Series]) -> list[Series]:
        filled, flagged = [], []
        for series in history:
            known = series.known.copy()
            for name in known:
                values = known[name].to_numpy(float)
                present = ~np.isnan(values)
                if present.sum() < MIN_VALUES:
                    continue
                near = binary_dilation(present, iterations=self.reach)
                wanted = near & ~present & ~np.isnan(series.target)
                if wanted.any():
                    estimates = self._smoothed(values, near)[wanted]
                    known.loc[wanted, name] = estimates
                    rows = {"entity": series.entity, "ts": series.ts[wanted], "variable": name, "value": estimates}
                    flagged.append(pd.DataFrame(rows))
            filled.append(series.with_known(known))
        self.tables_ = {"imputed_values": pd.concat(flagged)} if flagged else {}
        return filled

    def _smoothed(self, values: Floats, near: Mask) -> Floats:
        """The Kalman smoother's estimate, from the values on both sides. A driver that was never negative stays so."""
        from statsmodels.tsa.statespace.sarimax import SARIMAX

        first, last = np.flatnonzero(near)[[0, -1]]
        centre, scale = np.nanmean(values), np.nanstd(values) or 1.0
        span = (values[first : last + 1] - centre) / scale
        model = SARIMAX(span, order=tuple(self.order), trend="c", use_exact_diffuse=True)
        with warnings.catch_warnings(action="ignore"):  # short series rarely converge to full precision
            smoothed = model.fit(disp=False, cov_type="none").smoother_results.smoothed_forecasts[0]
        estimates = np.full(len(values), np.nan)
        estimates[first : last + 1] = smoothed * scale + centre
        return estimates.clip(min=0) if np.nanmin(values) >= 0 else estimates


@dataclass(eq=False, repr=False)
class NeighbourImputer(TransformerMixin, BaseEstimator):
    """Distances are between z-scores, to a sample of `rows` donors."""

    neighbours: PositiveInt = 5
    rows: PositiveInt = 1000
    random_state: int | None = None

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.mean_, self.scale_ = X.mean(), X.std(ddof=0).replace(0.0, 1.0)
        donors = X.iloc[sample_rows(len(X), self.rows, self.random_state)]
        self.imputer_ = KNNImputer(n_neighbors=self.neighbours, keep_empty_features=True)
        self.imputer_.fit((donors - self.mean_) / self.scale_)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        scores = self.imputer_.transform((X - self.mean_) / self.scale_)
        return X.where(X.notna(), scores * self.scale_.to_numpy() + self.mean_.to_numpy())


@dataclass(eq=False, repr=False)
class IsolationCapping(TransformerMixin, BaseEstimator):
    """In the rows that an isolation forest flags, caps each feature at its training `quantile`."""

    contamination: Annotated[float, Field(gt=0, le=0.5)] = 0.018
    quantile: Annotated[float, Field(gt=0.5, le=1)] = 0.995
    trees: PositiveInt = 50
    random_state: int | None = None

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.caps_, self.medians_ = X.quantile(self.quantile), X.median()
        self.forest_ = IsolationForest(
            n_estimators=self.trees, contamination=self.contamination, random_state=self.random_state
        ).fit(X.fillna(self.medians_))
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        is_outlier = self.forest_.predict(X.fillna(self.medians_)) == -1
        capped = np.where(is_outlier[:, None], np.minimum(X.to_numpy(), self.caps_.to_numpy()), X)
        return pd.DataFrame(capped, index=X.index, columns=X.columns)


@dataclass(eq=False, repr=False)
class ZScoreRemoval(BaseEstimator):
    """Drops the training rows in which a feature or the target is over `limit` standard deviations from its mean."""

    limit: PositiveFloat = 3.0

    def rows_to_keep(self, X: pd.DataFrame, y: Floats) -> Mask:
        values = pd.DataFrame(np.column_stack([X, y]))
        return ~((values - values.mean()).abs() > self.limit * values.std()).any(axis=1).to_numpy()


class YeoJohnson(TransformerMixin, BaseEstimator):
    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.powers_ = {name: _likeliest_power(X[name].dropna()) for name in X}
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({name: yeojohnson(X[name], power) for name, power in self.powers_.items()}, index=X.index)


def _likeliest_power(column: pd.Series) -> float:
    if column.nunique() < 2:
        return 1.0
    values = np.asarray(column, float)
    return float(
        minimize_scalar(lambda power: -yeojohnson_llf(power, values), bounds=POWERS, options={"xatol": 0.01}).x
    )
