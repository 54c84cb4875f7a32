"""A baseline: recent emissions per MWh, or per unit of a region's energy, times the known activity.

With no activity it is the mean of the recent readings.
"""

import numpy as np
import pandas as pd
from task import HOURS, run

RECENT_READINGS = {"h": 48, "D": 7, "YS": 1}
# A factor from start-ups near zero load is absurd at full load.
# So where recent activity was below this share of the planned one, the factor is that of the whole past.
LEAST_ACTIVITY = 0.1


def backtest(rows, task):
    activity, cutoffs = task.activity(rows), task.cutoffs(rows)
    pairs = pd.DataFrame({"y": rows.y, "activity": activity}).dropna()
    pairs = pairs[rows[HOURS][pairs.index] > 0] if HOURS in task.known else pairs
    recent, ever = (
        window.mean().reindex(rows.index).ffill().shift().iloc[cutoffs].set_axis(rows.index)
        for window in (pairs.rolling(RECENT_READINGS[task.frequency], min_periods=1), pairs.expanding())
    )
    is_typical = recent.activity > LEAST_ACTIVITY * activity
    factor = np.where(is_typical, recent.y / recent.activity, ever.y / ever.activity)
    return rows.assign(predicted=factor * activity)[rows.ts >= task.test_from]


def predict(task):
    return pd.concat(backtest(rows, task) for _, rows in task.rows.groupby("entity"))


if __name__ == "__main__":
    run(predict)
