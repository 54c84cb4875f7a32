"""Fits a recipe: features and settings are chosen before the validation period, which chooses the champion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from time import thread_time
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import clone

from stackhouse_ml.forecaster import Forecast, Forecaster
from stackhouse_ml.metrics import scores
from stackhouse_ml.recipes.choosing import correlations, select_features, tune
from stackhouse_ml.recipes.inputs import Inputs, TrainingSet
from stackhouse_ml.recipes.spec import Recipe
from stackhouse_ml.recipes.tabular import Tabular
from stackhouse_ml.series import Series
from stackhouse_ml.splits import hold_out, sample_rows
from stackhouse_ml.study import Study
from stackhouse_ml.tables import Results

T = TypeVar("T")
SCORED_TRAINING_ROWS = 5000
VALIDATION_LABEL = "rehearsal"  # what `candidate_scores.period` calls the validation period


@dataclass(frozen=True)
class FittedRecipe:
    candidates: dict[str, Forecaster]
    champion: str
    validations: list[Forecast]  # the champion's, one for each series
    parameters: dict[str, Any]  # the champion's
    tables: dict[str, pd.DataFrame]
    last_reading: np.datetime64  # the time of the latest reading that it was fitted to

    def refit(self, history: Sequence[Series], study: Study) -> Forecaster:
        """The champion on other rows, with the same features and settings."""
        return clone(self.candidates[self.champion]).fit(history, study)


@dataclass(frozen=True)
class _FittedCandidate:
    model: Forecaster
    validations: list[Forecast]
    parameters: dict[str, Any]


def fit_recipe(recipe: Recipe, history: Sequence[Series], study: Study) -> FittedRecipe:
    fitter = _CandidateFitter(recipe, history, study)
    fitted = {name: fitter.fit(name) for name in recipe.candidates}
    eligible = {name: candidate for name, candidate in fitted.items() if not recipe.candidates[name].comparator}
    champion = _least_error(eligible, history)
    models = {name: candidate.model for name, candidate in fitted.items()}
    best = fitted[champion]
    last_reading = np.concatenate([series.ts[series.usable] for series in history]).max()
    return FittedRecipe(models, champion, best.validations, best.parameters, fitter.results.tables(), last_reading)


class _CandidateFitter:
    """Fits and validates candidates. The training sets that they share are made when the first of them needs one."""

    def __init__(self, recipe: Recipe, history: Sequence[Series], study: Study) -> None:
        self.recipe, self.history, self.study = recipe, history, study
        self.results = Results()

    def fit(self, name: str) -> _FittedCandidate:
        candidate = self.recipe.candidates[name]
        built = candidate.build(self.study.seed)
        parameters = {"use": candidate.use, **candidate.arguments}
        if not isinstance(built, Forecaster):
            return self._fit_regressor(name, built, parameters)
        _, fit_seconds = _timed(lambda: built.fit(self.history, self.study))
        validations = built.predict_held_out(self.history, self.study)
        if len(self.recipe.candidates) > 1:
            self._record(name, validations, fit_seconds=fit_seconds)
        return _FittedCandidate(built, validations, parameters)

    def _fit_regressor(self, name: str, regressor: Any, parameters: dict[str, Any]) -> _FittedCandidate:
        early, whole = self._before_validation, self._whole
        candidate, tune_seconds = self.recipe.candidates[name], None
        model = Tabular(regressor, clone(early.inputs), self.recipe.monotone, candidate.max_rows)
        if candidate.search and self.recipe.tuner:
            tuner = self.recipe.tuner.build(self.study.seed)
            (best, trials), tune_seconds = _timed(lambda: tune(model, candidate, tuner, early))
            regressor.set_params(**best)
            parameters |= best
            self.results.add("tuning_trials", trials, model=name)

        model.fit_prepared(early)
        held_out = zip(self.history, hold_out(self.history, self.study)[1], strict=True)
        validations, predict_seconds = _timed(lambda: [model.predict(series, steps) for series, steps in held_out])
        _, fit_seconds = _timed(lambda: model.fit_prepared(whole))

        self._record(
            name, validations, tune_seconds=tune_seconds, fit_seconds=fit_seconds, predict_seconds=predict_seconds
        )
        sample = sample_rows(len(whole.y), SCORED_TRAINING_ROWS)
        in_sample = scores(whole.y[sample], model.predict_matrix(whole.matrix(model.window).iloc[sample]))
        self.results.add("candidate_scores", in_sample, model=name, period="training")
        self.results.collect(model, model=name)
        return _FittedCandidate(model, validations, parameters | {"features": whole.inputs.selected})

    def _record(self, name: str, validations: list[Forecast], **seconds: float | None) -> None:
        pairs = zip(self.history, validations, strict=True)
        actual = np.concatenate([series.target[forecast.steps.row] for series, forecast in pairs])
        validated = scores(actual, np.concatenate([forecast.predicted for forecast in validations]))
        self.results.add("candidate_scores", validated, model=name, period=VALIDATION_LABEL)
        self.results.add("candidate_timings", seconds, model=name)

    @cached_property
    def _before_validation(self) -> TrainingSet:
        training = Inputs(self.recipe).prepare(hold_out(self.history, self.study)[0], self.study)
        if self.recipe.selection:
            self.results.add("feature_correlations", correlations(training))
            return training.selecting(select_features(self.recipe.selection, training, self.results))
        return training

    @cached_property
    def _whole(self) -> TrainingSet:
        training = clone(self._before_validation.inputs).prepare(self.history, self.study)
        self.results.collect(training.inputs.imputer_)
        return training


def _least_error(fitted: dict[str, _FittedCandidate], history: Sequence[Series]) -> str:
    """The candidate with the least absolute error, on the rows that all of them were validated on."""
    errors = dict.fromkeys(fitted, 0.0)
    for number, series in enumerate(history if len(fitted) > 1 else ()):
        forecasts = {name: candidate.validations[number] for name, candidate in fitted.items()}
        shared = reduce(np.intersect1d, (forecast.steps.row for forecast in forecasts.values()))
        for name, forecast in forecasts.items():
            error = np.abs(forecast.predicted - series.target[forecast.steps.row])
            errors[name] += error[np.isin(forecast.steps.row, shared)].sum()
    return min(errors, key=lambda name: np.nan_to_num(errors[name], nan=np.inf))


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    start = thread_time()
    return work(), thread_time() - start
