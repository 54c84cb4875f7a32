"""pandas and mlforecast: 500 absolute-error LightGBM trees over all entities, fitted once and run from every cutoff."""

import pandas as pd
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from task import HOURS, LAGS, run


def predict(task):
    values, lags = ["y", *task.known], LAGS[task.frequency]
    # mlforecast takes no gaps, and one model for all entities needs them on one scale.
    rows = task.rows.copy()
    rows[values] = rows.groupby("entity")[values].ffill().fillna(0)
    scales = rows[rows.ts < task.test_from].groupby("entity")[values].max().replace(0, 1)
    rows[values] /= scales.loc[rows.entity].to_numpy()
    # With the earlier inputs beside the earlier target, the trees can tell the current emission rate.
    earlier = rows.groupby("entity")[task.known].shift().bfill().add_suffix("_lag1")
    rows = rows.join(earlier).join((rows[task.known] - earlier.to_numpy()).add_suffix("_change"))
    inputs = rows.columns.drop("y")
    rows["entity"] = rows.entity.astype("category")
    rows["unit"] = rows.entity.cat.codes

    model = MLForecast(
        {"predicted": LGBMRegressor(n_estimators=500, learning_rate=0.05, objective="l1", verbosity=-1)},
        freq=task.frequency,
        lags=lags,
        date_features={"h": ["hour", "dayofweek"], "D": ["dayofweek"], "YS": []}[task.frequency],
    )
    table = model.preprocess(rows[rows.ts < task.test_from], id_col="entity", time_col="ts", static_features=["unit"])
    table = table[task.rows.y.notna()[table.index]]
    table = table[table[HOURS] > 0] if HOURS in task.known else table
    # Arrays spare LightGBM from converting a frame at every step.
    model.fit_models(table[model.ts.features_order_].to_numpy(float), table.y.to_numpy())
    model.ts.as_numpy = True

    times = pd.DatetimeIndex(rows.ts.unique())
    first = times.get_loc(task.test_from)
    horizon, forecasts = task.horizon or len(times) - first, []
    for cutoff in range(first, len(times), horizon):
        ahead = times[cutoff : cutoff + horizon]
        recent = rows[rows.ts.between(times[max(cutoff - max(lags) - 1, 0)], times[cutoff - 1])]
        known = rows.loc[rows.ts.between(ahead[0], ahead[-1]), inputs] if task.known else None
        forecasts.append(model.predict(len(ahead), new_df=recent, X_df=known))
    predictions = pd.concat(forecasts).astype({"entity": str})
    return predictions.assign(predicted=predictions.predicted * predictions.entity.map(scales.y))


if __name__ == "__main__":
    run(predict)
