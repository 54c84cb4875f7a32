"""Features from the target's own recent past, for studies in which nothing is known ahead."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from stackhouse_ml.forecasters.plant.kernel import CYCLE_STEPS
from stackhouse_ml.series import Floats, Series, Steps
from stackhouse_ml.study import Grain

CYCLES = {"hour": 28, "day": 12, "year": 12}  # how many are looked back over
OFF = 0.02  # below this share of the peak, the unit counts as off
# In a mean over cycles, each has this share of the weight of the one after it.
QUICK_DECAY, SLOW_DECAY = 0.65, 0.93
STEP_DECAY = 0.75  # the same for steps, when two cycles are compared
MIN_DISTANCE = 0.03  # added to the distance between two cycles, so that one close match does not take all the weight


@dataclass(frozen=True)
class Lookback:
    """A row for each step. A cycle is a day of hours, or a week of days."""

    peak: Floats  # the highest recent reading, which makes units of any size comparable
    last: Floats  # the last reading, over the peak
    features: pd.DataFrame  # `change_*` are relative to the last reading; all emissions are over the peak

    @classmethod
    def of(cls, series: Series, steps: Steps, grain: Grain) -> Self:
        period, cycles = CYCLE_STEPS[grain], CYCLES[grain]
        seen, cutoff = np.unique(steps.seen, return_inverse=True)
        # The index of the newest reading before each row, and -1 before the first.
        newest = np.maximum.accumulate(np.where(np.isnan(series.target), -1, np.arange(len(series))))
        newest = np.r_[-1, newest]
        at = newest[np.maximum(seen[:, None] - np.arange(cycles * period)[::-1], 0)]
        window = np.where(at >= 0, series.target[at], 0).astype(np.float32)
        peak = np.abs(window).max(axis=1)
        window /= np.where(peak > 0, peak, 1)[:, None]
        last = window[:, -1]
        # Axes: cutoff, cycles ago, place in the cycle. The first step after a cutoff is at place 0.
        past = window.reshape(len(seen), cycles, period)[:, ::-1]
        on, week = past > OFF, past[:, :7]
        latest = past[:, 0]

        differs = (window > OFF) != (last > OFF)[:, None]
        differs[:, 0] = True
        levels = {
            "last_reading": last,
            "age_of_last_reading": seen - 1 - at[:, -1],
            "steps_since_start_or_stop": differs[:, ::-1].argmax(axis=1),
            "share_running": on.mean(axis=(1, 2)),
            "recent_movement": np.abs(np.diff(window[:, -3 * period - 1 :])).mean(axis=1),
        }
        changes = {
            "step_2": window[:, -2],
            "step_4": window[:, -4],
            "cycle_start": window[:, -period - 1],
            "cycle_mean": latest.mean(axis=1),
            "cycle_low": latest.min(axis=1),
            "cycle_high": latest.max(axis=1),
            "usual_at_cutoff": week[:, 1:, -1].mean(axis=1),
        }

        def running_mean(decay: float) -> Floats:
            weights = on * (decay ** np.arange(cycles, dtype=np.float32))[:, None] + 1e-9
            return (weights * past).sum(axis=1) / weights.sum(axis=1)

        # Analogues: what followed the earlier cycles that ended as the latest one did.
        step_weights = STEP_DECAY ** np.arange(period, dtype=np.float32)[::-1]
        distance = np.abs(past[:, 1:] - past[:, :1]) @ (step_weights / step_weights.sum())
        similarity = SLOW_DECAY ** np.arange(cycles - 1, dtype=np.float32) / (distance + MIN_DISTANCE) ** 2
        similarity /= similarity.sum(axis=1, keepdims=True)
        followed = past[:, :-1]
        analogue = np.einsum("ck,ckp->cp", similarity, followed)
        ranked = np.sort(week, axis=1)
        same_time = {
            "same_time_1": latest,
            "same_time_2": past[:, 1],
            "same_time_7": past[:, 6],
            "same_time_low": ranked[:, 1],
            "same_time_median": ranked[:, 3],
            "same_time_high": ranked[:, 5],
            "same_time_recent": running_mean(QUICK_DECAY),
            "same_time_usual": running_mean(SLOW_DECAY),
            "analogue": analogue,
            "analogue_move": analogue + (last - (similarity * past[:, 1:, -1]).sum(axis=1))[:, None],
        }
        scatter = np.einsum("ck,ckp->cp", similarity, np.abs(followed - analogue[:, None]))

        place = (steps.distance - 1) % period
        ts = series.ts[steps.row]
        columns = {
            "steps_ahead": steps.distance,
            "hour": ts.astype("datetime64[h]").astype(int) % 24,
            "weekday": (ts.astype("datetime64[D]").astype(int) + 3) % 7,
            "analogue_scatter": scatter[cutoff, place],
            **{name: values[cutoff] for name, values in levels.items()},
            **{f"change_to_{name}": (values - last)[cutoff] for name, values in changes.items()},
            **{f"change_to_{name}": values[cutoff, place] - last[cutoff] for name, values in same_time.items()},
        }
        features = pd.DataFrame(np.array(list(columns.values()), dtype=np.float32).T, columns=list(columns))
        return cls(peak[cutoff].astype(float), last[cutoff].astype(float), features)
