"""Predicts chosen steps of one entity after a build, with the models and cutoffs that the build would use."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stackhouse_ml.engine.entity import EntityRun
from stackhouse_ml.engine.models import GroupModels
from stackhouse_ml.engine.results import SCHEMAS
from stackhouse_ml.engine.schedule import has_seen_its_regime
from stackhouse_ml.engine.steps import GAP_FILL
from stackhouse_ml.scenarios.spec import Change
from stackhouse_ml.scenarios.what_if import changed, is_extrapolated
from stackhouse_ml.series import Series, Steps
from stackhouse_ml.tables import to_arrow

PREDICTED = ["predicted", "lower_bound", "upper_bound", "predicted_mean", "kind", "cutoff", "is_fallback"]
EXPLAINED = ["feature", "feature_value", "shap_value"]


def questions(recorded: Series, models: GroupModels, inputs: pd.DataFrame) -> list["Question"]:
    """`inputs` has a row for each time that is asked for, and a column for each known input that the plan sets.

    The future is asked about apart from the past, so that it is forecast from all the readings, as in a build.
    """
    is_future = inputs.index > recorded.ts[recorded.reported - 1]
    return [Question(recorded, models, part) for _, part in inputs.groupby(is_future)]


class Question:
    """Where an input differs from a recorded one, no later reading is used.

    Such readings belong to other inputs, and a model that recalibrates would take the difference for drift.
    """

    def __init__(self, recorded: Series, models: GroupModels, inputs: pd.DataFrame) -> None:
        self.models, self.study, self.inputs = models, models.study, inputs
        self.times, complete = inputs.index.to_numpy(), inputs.dropna()
        is_asked = np.isin(recorded.ts, complete.index.to_numpy())
        self.rows = np.flatnonzero(is_asked & (recorded.ts >= self._first_answered(recorded)))
        known = recorded.known.copy()
        known.update(complete.reindex(recorded.ts[self.rows]).set_axis(self.rows))
        differs = ~np.isclose(known, recorded.known, equal_nan=True).all(axis=1)
        self.series = _cut_off(recorded.with_known(known), differs.argmax() if differs.any() else len(recorded))

    def predictions(self) -> pd.DataFrame:
        return self._predictions(self.series)

    def explanations(self) -> pd.DataFrame:
        rows = self._table(self.series, "shap_values")[["ts", *EXPLAINED]]
        return self._with_reasons(self.series, rows)

    def what_if(self, changes: Sequence[Change]) -> pd.DataFrame:
        """Both cases are predicted from one cutoff, so their difference is the effect of the changes alone."""
        start = self.rows[0] if len(self.rows) else len(self.series)
        series = _cut_off(self.series, start)
        rows = self._predictions(changed(series, changes, start, self.study))
        unchanged = self._predictions(series).predicted
        rows.insert(rows.columns.get_loc("predicted"), "unchanged", unchanged)
        rows.insert(rows.columns.get_loc("predicted") + 1, "change", rows.predicted - unchanged)
        return rows

    def _predictions(self, series: Series) -> pd.DataFrame:
        rows = self._table(series, "predictions").set_index("ts")[PREDICTED]
        at = series.ts.searchsorted(rows.index)
        rows["is_extrapolated"] = is_extrapolated(series, at, series.reported)
        inputs = series.known.set_axis(series.ts).reindex(self.times).rename_axis("ts")
        inputs = inputs.mask(self.inputs.isna().reindex(columns=inputs.columns, fill_value=False)).reset_index()
        flags = dict.fromkeys(["is_fallback", "is_extrapolated"], "boolean")
        return inputs.merge(self._with_reasons(series, rows.astype(flags).reset_index()), on="ts")

    def _table(self, series: Series, name: str) -> pd.DataFrame:
        explained = self.rows if name == "shap_values" else self.rows[:0]
        parts = EntityRun(series, self.models).answers(lambda _, steps: np.isin(steps.row, explained))
        tables = [to_arrow(rows, SCHEMAS[name]).to_pandas() for table, rows in parts if table == name]
        rows = pd.concat(tables or [SCHEMAS[name].empty_table().to_pandas()], ignore_index=True)
        return rows[rows.ts.isin(series.ts[self.rows]) & (rows.kind != GAP_FILL)]

    def _with_reasons(self, series: Series, rows: pd.DataFrame) -> pd.DataFrame:
        """Every time that was asked for has a row. One with no answer says why."""
        missing = np.setdiff1d(self.times, rows.ts.to_numpy())
        reasons = pd.DataFrame({"ts": missing, "reason": [self._why_not(series, ts) for ts in missing]})
        return rows.merge(reasons.astype({"reason": "str"}), on="ts", how="outer")

    def _first_answered(self, series: Series) -> np.datetime64:
        return min(self.study.test_from, series.ts[series.reported - 1] + np.timedelta64(1, "us"))

    def _why_not(self, series: Series, ts: np.datetime64) -> str:
        row, name = series.row_at(ts), f"'{series.entity}'"
        if ts < max(self._first_answered(series), series.ts[0]):
            first = max(self._first_answered(series), series.ts[0]).astype("datetime64[D]")
            return f"The models of {name} were fitted on what came before {first}, and predict only later times."
        if row == len(series):
            return f"That is further past the last reading of {name} than this study forecasts."
        if blank := self.inputs.columns[self.inputs.loc[ts].isna()].tolist():
            return f"The plan gives no {', '.join(blank)} for {name} then."
        if lacking := [column for column, values in series.inputs.items() if np.isnan(values[row])]:
            return f"Neither the plan nor the data gives {', '.join(lacking)} for {name} then."
        steps = Steps.at(np.array([row]), np.array([min(row, series.reported)]), self.study)
        if series.retrofits and not has_seen_its_regime(series, steps).all():
            return f"{name} has no reading between its retrofit and the cutoff."
        return f"{name} has too few measured readings before then."


def _cut_off(series: Series, row: int) -> Series:
    """The series as it stood when `row` was still to come."""
    return series if row >= series.reported else replace(series.hiding(slice(row, None)), planned_from=int(row))
