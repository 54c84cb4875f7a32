"""The two predictions that a model must beat to be worth having. Both need a reading before the cutoff."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from stackhouse_ml.forecaster import Forecast, Forecaster
from stackhouse_ml.series import Floats, Series, Steps
from stackhouse_ml.study import OPERATING_TIME, Grain, Study

RECENT_READINGS: dict[Grain, int] = {"hour": 48, "day": 7, "year": 1}
MIN_ACTIVITY = 0.1  # the recent readings give the factor only if their activity is this share of the predicted step's


class LastReading(Forecaster):
    """The newest reading. Where off hours are known, the newest from a running hour."""

    def fit(self, history: Sequence[Series], study: Study) -> Self:
        return self

    def predict(self, series: Series, steps: Steps) -> Forecast:
        rows = np.flatnonzero(~np.isnan(series.target) & ~series.known_off)
        return Forecast(steps, series.target[rows[np.searchsorted(rows, steps.seen) - 1]])


class RecentFactor(Forecaster):
    """The recent ratio of the target to an activity, times that activity.

    The activity is the known column that did best in the history, or a constant, which gives a recent mean.
    """

    def fit(self, history: Sequence[Series], study: Study) -> Self:
        self.readings_ = RECENT_READINGS[study.grain]
        errors = dict.fromkeys(_activities(study), 0.0)
        for series in history:
            rows = np.flatnonzero(series.usable)
            if len(rows) > 1:
                steps = Steps.rolling(rows, int(rows[len(rows) // 2]), study)
                steps = steps[(steps.seen > rows[0]) & (steps.cutoff <= steps.row)]
                for activity in errors:
                    errors[activity] += np.abs(self._scaled(series, steps, activity) - series.target[steps.row]).sum()
        self.activity_ = min(errors, key=errors.__getitem__)
        return self

    def predict(self, series: Series, steps: Steps) -> Forecast:
        return Forecast(steps, self._scaled(series, steps, self.activity_))

    def _scaled(self, series: Series, steps: Steps, columns: tuple[str, ...]) -> Floats:
        activity = np.ones(len(series))
        for name in columns:
            activity = activity * series.inputs[name]
        rows = np.flatnonzero(series.usable)
        end = np.searchsorted(rows, steps.seen)
        start, now = np.maximum(end - self.readings_, 0), activity[steps.row]
        emitted, done = (np.concatenate([[0.0], np.cumsum(values[rows])]) for values in (series.target, activity))
        # A factor from start-up hours near zero load would be absurd at full load, so the whole history is used then.
        start = np.where((done[end] - done[start]) / (end - start) < MIN_ACTIVITY * now, 0, start)
        emitted, done = emitted[end] - emitted[start], done[end] - done[start]
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(done > 1e-9, emitted / done * now, emitted / (end - start))


def _activities(study: Study) -> list[tuple[str, ...]]:
    """The products of known columns that may serve as the activity. Operating time turns a rate into an amount.

    The likeliest comes first, since the first is chosen if there is no history to compare them on.
    """
    amounts = [name for name in study.known if name in study.amounts and name != OPERATING_TIME]
    others = sorted(set(study.known) - {*amounts, OPERATING_TIME}, key=lambda name: (not name.endswith("_mw"), name))
    timed = [*((name, OPERATING_TIME) for name in others), (OPERATING_TIME,)] if study.off_is_known else []
    likely = [*((name,) for name in amounts), *timed, *((name,) for name in others)]
    return [*likely, ()] if study.target_is_amount else [(), *likely]


BASELINES: dict[str, type[Forecaster]] = {"last_reading": LastReading, "recent_factor": RecentFactor}
