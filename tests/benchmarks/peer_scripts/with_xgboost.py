"""pandas and XGBoost: 100 trees of depth 5 for each unit (one model for all regions), fitted once."""

import numpy as np
import pandas as pd
from task import HOURS, LAGS, run
from xgboost import XGBRegressor


def features(rows, task):
    table = rows[task.known].copy()
    if task.frequency != "YS":
        table["hour"], table["weekday"] = rows.ts.dt.hour, rows.ts.dt.day_of_week
    if task.horizon:
        step = (np.arange(len(rows)) - (rows.ts < task.test_from).sum()) % task.horizon
        table["step"] = step
        table["last_reading"] = rows.y.ffill().shift().to_numpy()[np.maximum(np.arange(len(rows)) - step, 0)]
        for lag in LAGS[task.frequency]:
            if lag >= task.horizon:
                table[f"lag_{lag}"] = rows.y.shift(lag)
    return table


def backtest(rows, task):
    table, late = features(rows, task), rows.ts >= task.test_from
    training = ~late & rows.y.notna() & (rows[HOURS] > 0 if HOURS in task.known else True)
    model = XGBRegressor(n_estimators=100, max_depth=5, learning_rate=0.1).fit(table[training], rows.y[training])
    return rows[late].assign(predicted=model.predict(table[late]))


def predict(task):
    groups = [task.rows] if task.frequency == "YS" else (rows for _, rows in task.rows.groupby("entity"))
    return pd.concat(backtest(rows, task) for rows in groups)


if __name__ == "__main__":
    run(predict)
