"""A baseline: the last reading before the cutoff. With a plan, it is the last from a running period."""

import pandas as pd
from task import HOURS, run


def backtest(rows, task):
    readings = rows.y.where(rows[HOURS] > 0) if HOURS in task.known else rows.y
    return rows.assign(predicted=readings.ffill().shift().to_numpy()[task.cutoffs(rows)])[rows.ts >= task.test_from]


def predict(task):
    return pd.concat(backtest(rows, task) for _, rows in task.rows.groupby("entity"))


if __name__ == "__main__":
    run(predict)
