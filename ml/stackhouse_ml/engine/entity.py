"""One entity's rows of every result table."""

import json
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from stackhouse_ml.cache import library_versions
from stackhouse_ml.engine.models import FALLBACK, GroupModels
from stackhouse_ml.engine.predictor import Answer, Predictor
from stackhouse_ml.engine.schedule import READINGS_TO_FIT, READINGS_TO_PREDICT, end_of, has_seen_its_regime
from stackhouse_ml.engine.shap_rows import off_rows
from stackhouse_ml.engine.steps import BACKTEST, FORECAST, explained, wanted_steps
from stackhouse_ml.forecasters.baselines import BASELINES
from stackhouse_ml.series import Mask, Series, Steps
from stackhouse_ml.tables import Columns

NamedRows = tuple[str, pd.DataFrame | Columns]


class EntityRun:
    def __init__(self, series: Series, models: GroupModels) -> None:
        self.series, self.models, self.study = series, models, models.study
        self.predictor = Predictor(series, models)
        self.steps = {kind: self.predictor.answerable(own) for kind, own in wanted_steps(series, self.study).items()}
        self.scored_kind = next(iter(self.steps))
        self._withheld, self._has_unseen_season = 0, False
        if FORECAST in self.steps:
            is_informed = has_seen_its_regime(series, self.steps[FORECAST])
            self.steps[FORECAST], self._withheld = self.steps[FORECAST][is_informed], int((~is_informed).sum())
        # Fallback predictions are scored as `fallback`, not as the recipe's candidates.
        is_tested = not self.predictor.answered_by(None, self.steps[self.scored_kind]).all()
        self._scored_as = models.champion if is_tested else FALLBACK

    @property
    def explained_steps(self) -> Steps:
        """The backtest steps that the first fitted champion explains."""
        steps = self.steps[self.scored_kind]
        steps = steps[explained(self.scored_kind, self.series, steps, self.study) & ~self.series.known_off[steps.row]]
        return steps[self.predictor.answered_by(next(iter(self.models.fits)), steps)]

    def rows(self) -> Iterator[NamedRows]:
        yield from self.answers(lambda kind, steps: explained(kind, self.series, steps, self.study))
        yield from (("rival_predictions", rows) for rows in self._rivals())
        yield "fits", self._fit_row()

    def answers(self, to_explain: Callable[[str, Steps], Mask]) -> Iterator[NamedRows]:
        """Every prediction, and the SHAP values of those that `to_explain` picks from the steps of each kind."""
        for kind, steps in self.steps.items():
            if len(steps):
                answer = self.predictor.answer(kind, self._running(steps))
                self._has_unseen_season |= answer.has_unseen_season
                yield "predictions", self._predictions(kind, steps, answer)
                shap_values = self._shap_values(kind, steps, answer, to_explain(kind, steps))
                yield from (("shap_values", rows | {"kind": kind}) for rows in shap_values)

    def _running(self, steps: Steps) -> Steps:
        return steps[~self.series.known_off[steps.row]]

    def _predictions(self, kind: str, steps: Steps, answer: Answer) -> Columns:
        running, usable = ~self.series.known_off[steps.row], np.flatnonzero(self.series.usable)

        def zero_when_off(values: np.ndarray) -> np.ndarray:
            filled = np.zeros(len(steps), dtype=values.dtype)
            filled[running] = values
            return filled

        is_fallback = self.predictor.answered_by(None, steps)
        return {
            "model": pa.array([self.models.champion, self._scored_as]).take(is_fallback.astype(np.int8)),
            "kind": kind,
            "cutoff": self.series.ts[steps.cutoff],
            "ts": self.series.ts[steps.row],
            "step": steps.row - steps.cutoff + 1,
            "last_reading_ts": self.series.ts[usable[np.searchsorted(usable, steps.seen) - 1]],
            "actual": self.series.target[steps.row],
            "predicted": zero_when_off(answer.predicted),
            "lower_bound": zero_when_off(answer.lower),
            "upper_bound": zero_when_off(answer.upper),
            "predicted_frozen": zero_when_off(answer.frozen),
            "is_fallback": is_fallback,
            "is_scored": self.series.usable[steps.row] & (kind == self.scored_kind),
            "predicted_mean": zero_when_off(answer.mean),
            "margin_below": zero_when_off(answer.margin_below),
            "margin_above": zero_when_off(answer.margin_above),
            "reach_below": zero_when_off(answer.reach_below),
            "reach_above": zero_when_off(answer.reach_above),
        }

    def _shap_values(self, kind: str, steps: Steps, answer: Answer, chosen: Mask) -> Iterator[Columns]:
        off = self.series.known_off[steps.row]
        yield from self.predictor.explain(kind, steps[~off], answer, chosen[~off])
        if (chosen & off).any():
            yield off_rows(self.series.ts[steps.row[chosen & off]])

    def _rivals(self) -> Iterator[Columns]:
        steps = self._running(self.steps[self.scored_kind])
        scored = self.series.usable[steps.row]
        if not scored.any():
            return
        predictions = {
            name: self.predictor.predict(name, self.scored_kind, steps)
            for name in self.models.candidates
            if name != self.models.champion and self._scored_as != FALLBACK
        }
        for name, baseline in self.models.baselines(self.series).items():
            predictions[name] = self.predictor.clipped(baseline.predict(self.series, steps).predicted, steps)
        rows = {"ts": self.series.ts[steps.row[scored]], "actual": self.series.target[steps.row[scored]]}
        for name, predicted in predictions.items():
            yield rows | {"model": name, "is_baseline": name in BASELINES, "predicted": predicted[scored]}

    def _fit_row(self) -> Columns:
        if not any(len(steps) for steps in self.steps.values()):
            return {"status": "skipped", "message": self._why_skipped()}
        row: Columns = {"versions": json.dumps(library_versions())}
        used = (
            origin
            for origin in reversed(self.models.fits)
            if any(self.predictor.answered_by(origin, steps).any() for steps in self.steps.values())
        )
        if (origin := next(used, None)) is None:
            needed = f"{READINGS_TO_FIT[self.study.grain]} measured running {self.study.grain}s"
            note = f"A simple model stands in: no cutoff follows a month start that had {needed} before it."
            return row | {"status": FALLBACK, "model": FALLBACK, "message": " ".join([note, *self._notes()])}
        if FORECAST in self.steps and self.predictor.answered_by(origin, self.steps[FORECAST]).any():
            row["forecast_trained_before"] = self.models.refitted(origin, end_of(self.series, self.study))[0].ts
        fit = self.models.fits[origin]
        trained_from, training_rows = fit.trained_on.get(self.series.entity, (None, 0))
        return row | {
            "status": "fitted",
            "model": self.models.champion,
            "message": " ".join(self._notes()) or None,
            "trained_from": trained_from,
            "trained_before": origin.ts,
            "training_rows": training_rows,
            "data_hash": fit.data_hash,
            "parameters": json.dumps(fit.recipe.parameters, default=str),
            "fit_seconds": fit.seconds,
        }

    def _why_skipped(self) -> str:
        count, grain = len(self.series.readings), self.study.grain
        needed = (READINGS_TO_FIT if self.study.split == "random" else READINGS_TO_PREDICT)[grain]
        if count < needed:
            what = f"a measured {self.study.target}" + (" and every known column" if self.study.known else "")
            steps = "years" if grain == "year" else f"running {grain}s"
            return f"Too little data: {count} {steps} have {what}, and {needed} are needed."
        return f"Nothing to predict: no step from test_from on has its known values and {needed} earlier readings."

    def _notes(self) -> Iterator[str]:
        if self.study.split == "random":
            yield "Random split: these scores are for comparing with papers, and overstate accuracy."
            return
        backtest = self._running(self.steps[BACKTEST])
        if not self.series.usable[backtest.row].any():
            yield "No score: there is no measured reading to test on."
        elif self._scored_as != FALLBACK and (simple := int(self.predictor.answered_by(None, backtest).sum())):
            yield f"A simple model stands in for {simple} backtest steps with too little history behind them."
        if self._has_unseen_season:
            yield "No reading shows what its control season does: the forecast holds the present rate, in wide bounds."
        if self._withheld:
            yield f"{self._withheld} steps are not forecast: they follow a retrofit with no reading since."
        elif self.study.known and not len(self.steps[FORECAST]):
            yield f"No forecast: no plan gives {', '.join(self.study.known)} after the last reading."
