"""Refits one candidate with a piece of its recipe changed, and scores it on the test period, in time order."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import Annotated, ClassVar, cast

import numpy as np
import pandas as pd
from pydantic import Field
from sklearn.base import BaseEstimator, clone

from stackhouse_ml.metrics import scores
from stackhouse_ml.recipes import operating
from stackhouse_ml.recipes.analyses import Subject
from stackhouse_ml.recipes.choosing import run_stage
from stackhouse_ml.recipes.fitting import fit_recipe
from stackhouse_ml.recipes.inputs import Inputs
from stackhouse_ml.recipes.tabular import Tabular
from stackhouse_ml.series import Series, Steps
from stackhouse_ml.splits import hold_out, split_at
from stackhouse_ml.tables import Results

Variants = Iterator[tuple[str, Tabular]]  # each variant's name, and its fitted model
Percent = Annotated[int, Field(gt=0, lt=100)]
ACTIVITY = ("heat_input_gj", "generation_mwh", "gross_load_mw", "operating_time_hours")


@dataclass(eq=False, repr=False)
class Ablation(BaseEstimator, ABC):
    """`model` is the candidate to vary: by default the champion. It keeps its tuned settings."""

    label: ClassVar[str]

    model: str | None = None

    def run(self, subject: Subject, results: Results) -> None:
        if subject.fitted.last_reading >= subject.study.test_from:
            return  # its features and settings were chosen on data that includes the test period
        history, test = split_at(subject.group, subject.study.test_from, subject.study)
        for name, model in self._models(subject):
            for variant, fitted in self._variants(subject, name, clone(model), history):
                rows = _scored(fitted, subject.group, test)
                results.add("ablations", rows, ablation=self.label, variant=variant, model=name, period="test")

    def _models(self, subject: Subject) -> list[tuple[str, Tabular]]:
        return [subject.regressor(self.model)]

    @abstractmethod
    def _variants(self, subject: Subject, name: str, model: Tabular, history: Sequence[Series]) -> Variants: ...


class StageAblation(Ablation):
    """No selection, then one more stage at a time."""

    label = "stages"

    def _sequences(self, stages: tuple[str, ...]) -> list[tuple[str, ...]]:
        return [stages[:count] for count in range(len(stages) + 1)]

    def _variants(self, subject: Subject, name: str, model: Tabular, history: Sequence[Series]) -> Variants:
        recipe, study = subject.recipe, subject.study
        early = Inputs(recipe).prepare(hold_out(history, study)[0], study)

        @cache
        def kept(stages: tuple[str, ...]) -> list[str]:
            if not stages:
                return list(early.offered)
            X = early.offered[kept(stages[:-1])]
            return list(X.columns[run_stage(recipe.selection[stages[-1]], X, early.y, study.seed)[1]])

        whole = Inputs(recipe, list(early.offered)).prepare(history, study)
        for stages in self._sequences(tuple(recipe.selection)):
            yield " > ".join(stages) or "no selection", model.fit_prepared(whole.selecting(kept(stages)))


class OrderAblation(StageAblation):
    """The six orders of the last three selection stages."""

    label = "orders"

    def _sequences(self, stages: tuple[str, ...]) -> list[tuple[str, ...]]:
        return [stages[:-3] + order for order in permutations(stages[-3:])]


class LagAblation(Ablation):
    """With no selection: nothing of the past, then the target's lags, other lags and rolling terms in turn."""

    label = "lag_sets"
    sets = ("static", "+ target lags", "+ other lags", "+ rolling terms")

    def _variants(self, subject: Subject, name: str, model: Tabular, history: Sequence[Series]) -> Variants:
        whole = Inputs(subject.recipe).prepare(history, subject.study)
        static, past = set[str](), set[str]()
        for series in history:
            static.update(series.known, series.ahead, operating.ahead(series, subject.study, subject.recipe.features))
            past.update(series.past, operating.past(series, subject.study, subject.recipe.features))

        def first_set(column: str) -> int:
            if column in static:
                return 0
            if column not in past or column.startswith(f"{subject.study.target}_lag_"):
                return 1
            return 2 if "_lag_" in column else 3

        for number, variant in enumerate(self.sets):
            if columns := [column for column in whole.offered if first_set(column) <= number]:
                yield variant, model.fit_prepared(whole.selecting(columns))


class ConstraintAblation(Ablation):
    """Without and with the recipe's `monotone`. If it has none, emissions may only rise with activity."""

    label = "constraints"

    def _models(self, subject: Subject) -> list[tuple[str, Tabular]]:
        if self.model:
            return super()._models(subject)
        return [(name, model) for name, model in subject.regressors.items() if model.monotone_arguments]

    def _variants(self, subject: Subject, name: str, model: Tabular, history: Sequence[Series]) -> Variants:
        whole = clone(model.inputs).prepare(history, subject.study)
        for variant, monotone in {"free": {}, "monotone": model.monotone or dict.fromkeys(ACTIVITY, 1)}.items():
            yield variant, model.set_params(monotone=monotone).fit_prepared(whole)


class LeakageCheck(Ablation):
    """What would be gained by letting preprocessing see the test period. No prediction comes from this."""

    label = "leakage"

    def _variants(self, subject: Subject, name: str, model: Tabular, history: Sequence[Series]) -> Variants:
        yield "preprocessing fitted before the test", model.fit(history, subject.study)
        leaked = clone(model.inputs).prepare(subject.group, subject.study)
        yield "preprocessing fitted on all rows", model.fit_prepared(leaked.before(subject.study.test_from))


class TuningAblation(Ablation):
    """Every candidate as given and with all features, then with the recipe's selection, then tuned too."""

    label = "tuning"

    def _models(self, subject: Subject) -> list[tuple[str, Tabular]]:
        return super()._models(subject) if self.model else list(subject.regressors.items())

    def _variants(self, subject: Subject, name: str, model: Tabular, history: Sequence[Series]) -> Variants:
        untuned = clone(model).set_params(regressor=subject.recipe.candidates[name].build(subject.study.seed))
        yield "untuned, all features", clone(untuned).set_params(inputs__columns=None).fit(history, subject.study)
        yield "untuned", untuned.fit(history, subject.study)
        yield "tuned", model.fit(history, subject.study)


@dataclass(eq=False, repr=False)
class SplitRatios(BaseEstimator):
    """Cuts all the rows, in time order, into training, validation and test by each of `ratios`, in percent.

    Features and settings are chosen afresh for each.
    """

    model: str | None = None
    ratios: Sequence[Annotated[Sequence[Percent], Field(min_length=3, max_length=3)]] = (
        (50, 40, 10),
        (60, 20, 20),
        (70, 15, 15),
        (80, 10, 10),
    )

    def run(self, subject: Subject, results: Results) -> None:
        name, group = subject.regressor(self.model)[0], subject.group
        candidate = subject.recipe.candidates[name].model_copy(update={"comparator": False})
        alone = subject.recipe.model_copy(update={"candidates": {name: candidate}})
        times = np.sort(np.concatenate([series.ts[series.usable] for series in group]))
        for ratio in self.ratios:
            validation_from, test_from = times[len(times) * np.cumsum(ratio[:2]) // sum(ratio)]
            history, later = split_at(group, validation_from, subject.study)
            fitted = cast(Tabular, fit_recipe(alone, history, subject.study).candidates[name])
            for period, is_test in {"validation": False, "test": True}.items():
                steps = [each[(s.ts[each.row] >= test_from) == is_test] for s, each in zip(group, later, strict=True)]
                labels = {"ablation": "split_ratios", "variant": "/".join(map(str, ratio)), "period": period}
                results.add("ablations", _scored(fitted, group, steps), model=name, **labels)


def _scored(model: Tabular, group: Sequence[Series], wanted: Sequence[Steps]) -> pd.DataFrame:
    return pd.DataFrame(
        {"entity": series.entity, "features": len(model.inputs_.selected)}
        | scores(series.target[steps.row], model.predict(series, steps).predicted.clip(0))
        for series, steps in zip(group, wanted, strict=True)
    )
