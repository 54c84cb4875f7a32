"""Searches for the settings of a candidate."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import PositiveInt
from sklearn.base import BaseEstimator
from sklearn.model_selection import ParameterGrid

from stackhouse_ml.recipes.spec import Range, Space

FoldErrors = Callable[[dict[str, Any]], Iterator[float]]  # fits a fold only when its error is asked for
RANDOM_SHARE = 1 / 3  # this share of the trials is drawn at random, before TPE starts to choose them


@dataclass(frozen=True)
class Trial:
    parameters: dict[str, Any]
    error: float  # the mean over the folds that were run
    is_pruned: bool = False


class Tuner(BaseEstimator, ABC):
    folds: int
    rows: int  # only this many of the latest rows are used

    @abstractmethod
    def search(self, space: Space, fold_errors: FoldErrors, effort: float = 1.0) -> list[Trial]:
        """`effort` scales the number of trials, for a tuner that has one."""


@dataclass(eq=False, repr=False)
class GridSearch(Tuner):
    """Tries every combination. A range counts as its ends and its middle."""

    folds: PositiveInt = 3
    rows: PositiveInt = 5000

    def search(self, space: Space, fold_errors: FoldErrors, effort: float = 1.0) -> list[Trial]:
        grid = ParameterGrid({name: _points(values) for name, values in space.items()})
        return [Trial(parameters, fmean(fold_errors(parameters))) for parameters in grid]


def _points(values: list[Any] | Range) -> list[Any]:
    if not isinstance(values, Range):
        return values
    points = (np.geomspace if values.log else np.linspace)(values.low, values.high, 3)
    return np.unique(points.round().astype(int) if values.is_whole else points).tolist()


@dataclass(eq=False, repr=False)
class TpeSearch(Tuner):
    """A trial is pruned after any fold that leaves it behind the median of the finished ones."""

    trials: PositiveInt = 12
    folds: PositiveInt = 3
    rows: PositiveInt = 2000
    random_state: int | None = None

    def search(self, space: Space, fold_errors: FoldErrors, effort: float = 1.0) -> list[Trial]:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        count = ceil(self.trials * effort)
        search = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=self.random_state, n_startup_trials=ceil(count * RANDOM_SHARE)),
            pruner=optuna.pruners.MedianPruner(n_startup_trials=1),
        )
        trials = []
        for _ in range(count):
            asked = search.ask()
            parameters = {name: _suggested(asked, name, values) for name, values in space.items()}
            errors, is_pruned = [], False
            for fold, error in enumerate(fold_errors(parameters), start=1):
                errors.append(error)
                asked.report(fmean(errors), fold)
                if is_pruned := fold < self.folds and asked.should_prune():
                    break
            if is_pruned:
                search.tell(asked, state=optuna.trial.TrialState.PRUNED)
            else:
                search.tell(asked, fmean(errors))
            trials.append(Trial(parameters, fmean(errors), bool(is_pruned)))
        return trials


def _suggested(trial: Any, name: str, values: list[Any] | Range) -> Any:
    if not isinstance(values, Range):
        return values[trial.suggest_categorical(name, range(len(values)))]
    suggest = trial.suggest_int if values.is_whole else trial.suggest_float
    return suggest(name, values.low, values.high, log=values.log)
