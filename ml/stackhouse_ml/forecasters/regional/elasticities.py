"""The default regional model: the last known year, moved by the changes in its drivers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from stackhouse_ml.forecaster import Explanation, Forecast, Forecaster
from stackhouse_ml.forecasters.regional.changes import (
    WINDOW,
    Changes,
    ChangeScale,
    choose_relative,
    complete_rows,
    energy_among,
    lone_population,
    years_of,
)
from stackhouse_ml.forecasters.regional.pool import Pool
from stackhouse_ml.series import Floats, Series, Steps
from stackhouse_ml.splits import split_at
from stackhouse_ml.study import Study

TREND = "(trend)"
VALIDATION_YEARS = 8
TURN_POWER, SHORTEST_HISTORY = 0.75, 8
# See `_kept_of_trend`. Both were chosen with `tests/benchmarks/regions.py --tuning`.
DROPPED_TO_KEPT, CONVERGENCE_POWER = 0.5, 2


@dataclass(frozen=True)
class _Shrinkage:
    halved_at: float  # in standard deviations of the error. A departure of this size is halved
    # Regions can all turn at once, as from coal to gas, and a short history is less likely to hold such a turn.
    # This is its standard deviation in the first year, after a full history.
    turn: float


WITH_ENERGY, WITHOUT_ENERGY, POPULATION_ALONE = _Shrinkage(0.45, 0.007), _Shrinkage(0.7, 0.013), _Shrinkage(0.7, 0.022)


@dataclass(frozen=True)
class _Factors:
    """Each prediction is its `start` times the exponential of its row of `effects`, the last being the trend's."""

    start: Floats
    effects: Floats
    log_spread: Floats

    @property
    def predicted(self) -> Floats:
        return self.start * np.exp(self.effects.sum(axis=1))


class PooledElasticities(Forecaster):
    """Linear in logs, so it extrapolates. A region's own slopes and drift are estimated again at each cutoff."""

    def fit(self, history: Sequence[Series], study: Study) -> Self:
        regions = [series for series in history if len(complete_rows(series)) > 1]
        if not regions:
            raise ValueError(f"no region has two years with a positive {study.target} and all of its drivers")
        self.relative_ = choose_relative(regions)
        self.is_energy_ = energy_among(study.known, study.target) & self.relative_
        changes = Changes.of(regions, self.relative_)
        self.pool_ = Pool.learn(changes, self.relative_, self.is_energy_)
        self.shrinkage_ = WITH_ENERGY if self.is_energy_.any() else WITHOUT_ENERGY
        self.population_ = lone_population(study.known, study.target, self.relative_)
        if self.population_:
            self.shrinkage_ = POPULATION_ALONE
            totals = np.sum([_latest_totals(series, self.population_) for series in regions], axis=0)
            self.mean_per_person_ = totals[0] / totals[1]
        self.turn_ = self.shrinkage_.turn * WINDOW / max(changes.real.sum(axis=1).max(), SHORTEST_HISTORY)
        return self

    def predict(self, series: Series, steps: Steps) -> Forecast:
        factors = self._factors(series, steps)
        return Forecast(steps, factors.predicted, factors.predicted * factors.log_spread)

    def explain(self, series: Series, steps: Steps) -> Explanation:
        """Exact Shapley values against the last known year, which is the baseline."""
        factors = self._factors(series, steps)
        values = series.known.iloc[steps.row].reset_index(drop=True).assign(**{TREND: steps.distance.astype(float)})
        shap = factors.start[:, None] * shapley_of_product(np.exp(factors.effects))
        return Explanation(pd.DataFrame(shap, columns=values.columns), values, factors.start)

    def predict_held_out(self, history: Sequence[Series], study: Study) -> list[Forecast]:
        """Hold back the last years, but at most a third of them: long histories would hold back decades otherwise."""
        times = np.unique(np.concatenate([series.ts[complete_rows(series)] for series in history]))
        start = times[-max(min(VALIDATION_YEARS, len(times) // 3), 1)]
        early, held_back = split_at(history, start, study)
        ready = [len(complete_rows(series)) > 1 for series in early]
        model = clone(self).fit(early, study) if any(ready) else self
        return [
            model.predict(series, steps if is_ready else steps[:0])
            for series, steps, is_ready in zip(history, held_back, ready, strict=True)
        ]

    def _factors(self, series: Series, steps: Steps) -> _Factors:
        known = series.known.to_numpy(float)
        count = known.shape[1]
        factors = _Factors(np.zeros(len(steps)), np.zeros((len(steps), count + 1)), np.zeros(len(steps)))
        for seen in np.unique(steps.seen):
            past, asked = series.before(seen), steps.seen == seen
            readings = past.target[~np.isnan(past.target)]
            if not len(complete_rows(past)) or readings[-1] <= 0:
                # Nothing can be scaled, so the last reading stands.
                factors.start[asked] = readings[-1] if len(readings) else np.nan
                continue
            rows = steps.row[asked]
            last_year = years_of(series)[rows.max()]
            pool = self.pool_.until(last_year)
            complete = complete_rows(past)
            anchor = complete[-1]
            coming = np.arange(years_of(past)[anchor] + 1.0, last_year + 1)
            posterior = pool.posterior(Changes.of([past], self.relative_), coming)
            moved = ChangeScale.of(known[complete], self.relative_).changes(known[anchor], known[rows])
            years = np.eye(len(posterior.mean) - count)[rows - anchor]  # the trend comes before the years
            weights = np.hstack([moved, years])
            covariance = posterior.covariance + posterior.response @ pool.covariance @ posterior.response.T
            factors.start[asked] = series.target[anchor]
            spread = np.sqrt(np.vecdot(weights @ covariance, weights))
            effects = np.column_stack([moved * posterior.mean[:count], years @ posterior.mean[count:]])
            factors.effects[asked] = self._shrunk(effects, moved, spread)
            factors.effects[asked, -1] *= self._kept_of_trend(past, factors.effects[asked, -1])
            factors.log_spread[asked] = np.hypot(spread, self.turn_ * (rows - anchor) ** TURN_POWER)
        return factors

    def _shrunk(self, effects: Floats, moved: Floats, spread: Floats) -> Floats:
        """A prediction leaves the recent emission factor, or the last reading, only as far as the model is sure.

        The effects of shares and temperatures stand. They do not grow in step, so the data tells them apart.
        """
        plain = np.zeros(effects.shape)
        plain[:, :-1] = np.where(self.relative_, moved * self.is_energy_, effects[:, :-1])
        departure = (effects - plain).sum(axis=1)
        kept = departure**2 / (departure**2 + (self.shrinkage_.halved_at * spread) ** 2)
        return plain + kept[:, None] * (effects - plain)

    def _kept_of_trend(self, past: Series, trend: Floats) -> Floats | float:
        """With population alone, the trend is economic growth, which turns without notice.

        Emissions per person converge. So a move towards the mean of all regions is mostly kept, and one away from it
        is mostly dropped.
        """
        if not self.population_:
            return 1.0
        emitted, people = _latest_totals(past, self.population_)
        if min(people, self.mean_per_person_) <= 0:
            return 1.0
        ratio = emitted / people / self.mean_per_person_
        return 1 / (1 + DROPPED_TO_KEPT * ratio ** (CONVERGENCE_POWER * np.sign(trend)))


def _latest_totals(series: Series, population: str) -> tuple[float, float]:
    row = complete_rows(series)[-1]
    return series.target[row], series.inputs[population][row]


def shapley_of_product(factors: Floats) -> Floats:
    """Each factor's share of its row's product minus 1, when an absent factor is 1.

    Owen's integral for the Shapley value is a polynomial here, so Gauss-Legendre quadrature is exact.
    """
    nodes, weights = np.polynomial.legendre.leggauss(factors.shape[1])
    partly = 1 + (nodes[:, None, None] + 1) / 2 * (factors - 1)
    return (factors - 1) * np.tensordot(weights / 2, partly.prod(axis=2, keepdims=True) / partly, 1)
