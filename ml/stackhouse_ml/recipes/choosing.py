"""Chooses a recipe's features and each candidate's settings."""

import json
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from stackhouse_ml.recipes.inputs import TrainingSet
from stackhouse_ml.recipes.spec import Candidate, Part
from stackhouse_ml.recipes.tabular import Tabular
from stackhouse_ml.series import Floats, Mask
from stackhouse_ml.sklearn_parts.tuning import Trial, Tuner
from stackhouse_ml.splits import time_folds
from stackhouse_ml.tables import Results


def select_features(stages: Mapping[str, Part], training: TrainingSet, results: Results) -> list[str]:
    """Each stage sees what the one before it kept."""
    X = training.offered
    for number, (stage, part) in enumerate(stages.items(), start=1):
        selector, keep = run_stage(part, X, training.y, training.inputs.study_.seed)
        outcomes = pd.DataFrame({"feature": X.columns, "score": getattr(selector, "scores_", np.nan), "is_kept": keep})
        results.add("feature_selection", outcomes, stage=stage, stage_number=number)
        results.collect(selector, model=stage)
        X = X.loc[:, keep]
    return list(X.columns)


def run_stage(part: Part, X: pd.DataFrame, y: Floats, seed: int) -> tuple[Any, Mask]:
    """The selector, and what it keeps. One that would keep nothing keeps everything."""
    selector = part.build(seed)
    keep = selector.fit(X, y).get_support() if X.shape[1] > 1 else np.ones(1, dtype=bool)
    return selector, keep if keep.any() else ~keep


def correlations(training: TrainingSet) -> pd.DataFrame:
    """The correlation of every pair among the features and the target, after preprocessing."""
    frame = training.offered.assign(**{training.inputs.study_.target: training.y})
    pairs = pd.DataFrame({method: frame.corr(method).stack() for method in ("pearson", "spearman")})
    return pairs.rename_axis(["feature", "other_feature"]).reset_index()


def tune(
    model: Tabular, candidate: Candidate, tuner: Tuner, training: TrainingSet
) -> tuple[dict[str, Any], pd.DataFrame]:
    """The settings with the least validation error, and every trial. Trial 0 is the candidate as it was given."""

    def fold_errors(parameters: dict[str, Any]) -> Iterator[float]:
        trial = clone(model)
        trial.regressor.set_params(**parameters)
        X, y = training.matrix(trial.window).iloc[-tuner.rows :], training.y[-tuner.rows :]
        for train, test in time_folds(X, tuner.folds):
            predicted = trial.fit_matrix(X.iloc[train], y[train]).predict_matrix(X.iloc[test])
            yield float(np.nan_to_num(np.abs(predicted - y[test]).mean(), nan=np.inf, posinf=np.inf))

    trials = [Trial({}, fmean(fold_errors({}))), *tuner.search(candidate.search, fold_errors, candidate.effort)]
    best = min((trial for trial in trials if not trial.is_pruned), key=lambda trial: trial.error)
    given = {name: value for name, value in model.regressor.get_params().items() if name in candidate.search}
    table = pd.DataFrame(
        {
            "trial": number,
            "parameters": json.dumps(given | trial.parameters, sort_keys=True, default=str),
            "validation_mae": trial.error,
            "is_pruned": trial.is_pruned,
            "is_best": trial is best,
        }
        for number, trial in enumerate(trials)
    )
    return best.parameters, table
