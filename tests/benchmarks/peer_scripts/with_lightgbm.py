"""An expert's script: one absolute-error LightGBM over all entities, tuned before the test and refitted every month.

It predicts `offset + scale * trees`, weighting each row by its scale, so that its loss is the error that is scored.
With known inputs, offset and scale are a load curve times the latest readings' ratio to it.
"""

import itertools
import sys

import lightgbm
import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from task import HOURS, run

FIXED = {"objective": "l1", "learning_rate": 0.1, "feature_fraction": 0.7, "max_bin": 127, "seed": 0, "verbosity": -1}
FIXED |= {"deterministic": True, "force_col_wise": True}
GRID = [{"num_leaves": leaves, "min_data_in_leaf": rows} for leaves, rows in [(7, 20), (31, 50), (127, 100)]]
MOST_TREES, PATIENCE, MOST_ROWS = 600, 30, 400_000
VALIDATION_SHARE = 0.2
LOAD_BINS = 12
# In running periods.
WINDOWS = {"h": [1, 3, 8, 24, 72, 168, 720], "D": [1, 2, 3, 7, 14, 30, 90]}


def at_cutoff(values, cutoffs):
    """For each row, the last of `values` that came before its cutoff. Every feature made from readings passes here."""
    before = values.reindex(range(len(cutoffs))).ffill().shift().to_numpy()
    return np.where(cutoffs >= 0, before[cutoffs.clip(0)], np.nan)


def load_curve(rows, load, is_training, window):
    """Emissions per running hour, through the medians of bins of load."""
    loads, rates = load[is_training], (rows.y / rows[HOURS])[is_training]
    # Bins of equal count follow the loads that are common, and bins of equal width those that are rare.
    shares = loads.rank(pct=True), loads / max(loads.max(), 1)
    bins, curve = [np.round(LOAD_BINS * share.to_numpy()) for share in shares], load.clip(lower=1)
    for _ in range(2):
        # Slow changes are divided out, or a bin's median would depend on whether its hours had the controls on.
        level = (rates / curve[is_training]).rolling(window, center=True, min_periods=1).median()
        points = pd.DataFrame({"load": loads, "rate": rates / level.where(level > 0) * level.median()})
        knots = points.groupby(bins).median().groupby("load").rate.mean().dropna()
        curve = np.interp(load, knots.index, knots) * (load / max(knots.index[-1], 1)).clip(lower=1)
    return curve * rows[HOURS]


def sensor_line(rows, task, is_training):
    """A ridge regression of the reading's logarithm."""
    sensors, y = rows[task.known].ffill(), rows.y[is_training]
    line = make_pipeline(StandardScaler(), RidgeCV()).fit(sensors[is_training], np.log(y + 0.05 * y.mean()))
    return pd.Series(np.exp(line.predict(sensors)))


def with_known_inputs(rows, task, fitted_before):
    is_reading = rows[["y", *task.known]].notna().all(axis=1) & (rows[HOURS] > 0 if HOURS in task.known else True)
    is_training = is_reading & (rows.ts < fitted_before)
    if not (rows.y[is_training] > 0).any():
        return None
    if HOURS in task.known:
        load = (task.activity(rows) / rows[HOURS]).mask(rows[HOURS] == 0, 0)
        curve = load_curve(rows, load, is_training, WINDOWS[task.frequency][5])
        share, is_off = load / max(load[is_training].max(), 1), rows[HOURS] == 0
        inputs = pd.DataFrame({"load": share, "hours": rows[HOURS], "hours_before": rows[HOURS].shift()})
        inputs["since_start"] = (~is_off).groupby(is_off.cumsum()).cumsum().clip(upper=200)
        inputs["last_stop"] = is_off.groupby((~is_off).cumsum()).cumsum().where(is_off).ffill().clip(upper=200)
        inputs = inputs.assign(**{f"ramp_{lag}": share.diff(lag) for lag in (1, 2, 4)})
        # The plan gives the next period too, unless that lies beyond the horizon.
        inputs["next_ramp"] = share.diff().shift(-1).where(np.diff(task.cutoffs(rows), append=len(rows)) == 0)
        compared = inputs[["load"]]
    else:
        curve, inputs = sensor_line(rows, task, is_training), rows[task.known]
        compared = inputs
    floor = 0.01 * rows.y[is_training].mean()
    curve = curve.clip(lower=floor)
    if not task.horizon:
        return inputs.assign(offset=curve, scale=curve)

    cutoffs, windows = task.cutoffs(rows), WINDOWS[task.frequency]
    ratios = np.log(rows.y.clip(lower=floor) / curve)[is_reading]
    recent = {f"median_{n}": at_cutoff(ratios.rolling(n, min_periods=1).median(), cutoffs) for n in windows}
    level = np.nan_to_num(recent[f"median_{windows[3]}"])
    # The ratios at the same load, and at the same time of day.
    alike = {"load": (inputs.load * 8).round() if "load" in inputs else None, "hour": rows.ts.dt.hour}
    for name, groups in alike.items():
        for n in (1, 5, 25) if groups is not None else ():
            column = recent[f"same_{name}_{n}"] = np.full(len(rows), np.nan)
            for group, own in ratios.groupby(groups):
                is_alike = (groups == group).to_numpy()
                column[is_alike] = at_cutoff(own.rolling(n, min_periods=1).median(), cutoffs)[is_alike]
    table = inputs.assign(level=level, **{name: values - level for name, values in recent.items()})
    table["spread"] = at_cutoff(ratios.diff().abs().rolling(windows[4], min_periods=1).median(), cutoffs)
    table["age"] = np.arange(len(rows)) - at_cutoff(ratios.index.to_series(), cutoffs)
    for name, n in itertools.product(compared, (1, windows[3])):
        earlier = compared[name][is_reading].rolling(n, min_periods=1).mean()
        table[f"{name}_change_{n}"] = compared[name] - at_cutoff(earlier, cutoffs)
    expected = curve * np.exp(level)
    return table.assign(step=np.arange(len(rows)) - cutoffs, offset=expected, scale=expected)


def with_no_plan(rows, task, fitted_before):
    """The change from the last reading, as a share of the last month's peak."""
    cutoffs, y = task.cutoffs(rows), rows.y
    floor = 0.1 * y[rows.ts < fitted_before].max()
    if not floor > 0:
        return None
    last = np.nan_to_num(at_cutoff(y, cutoffs))
    peak = np.fmax(at_cutoff(y.rolling(720, min_periods=1).max(), cutoffs), floor)
    days = pd.DataFrame({day: y.shift(24 * day) for day in range(1, 15)})
    levels = {f"day_{day}": days[day] for day in (1, 2, 3, 7)}
    levels |= {f"days_median_{n}": days.loc[:, :n].median(axis=1) for n in (3, 7, 14)}
    levels |= {f"days_{name}": days.loc[:, :7].agg(name, axis=1) for name in ("min", "max")}
    levels |= {f"mean_{n}": at_cutoff(y.rolling(n, min_periods=1).mean(), cutoffs) for n in (2, 4, 12, 24, 168)}
    levels |= {f"last_a_day_ago_{n}": at_cutoff(y.shift(24 * n), cutoffs) for n in (1, 7)}
    table = pd.DataFrame({name: (values - last) / peak for name, values in levels.items()})
    is_on = y.ffill() > 0
    table["run_length"] = at_cutoff(is_on.groupby((is_on != is_on.shift()).cumsum()).cumcount(), cutoffs)
    table["share_on"] = at_cutoff(is_on.rolling(168, min_periods=1).mean(), cutoffs)
    step = np.arange(len(rows)) - cutoffs
    return table.assign(last=last / peak, step=step, weekday=rows.ts.dt.day_of_week, offset=last, scale=peak)


def with_drivers(rows, task, fitted_before):
    """A region's later years from each earlier one, with that year's emissions per unit of energy as the offset."""
    tables, activity, last = [], task.activity(rows), (rows.ts < fitted_before).sum() - 1
    for base in range(last + 1):
        later = rows.iloc[base + 1 : len(rows) if base == last else last + 1]
        drivers = rows.loc[base, task.known].astype(float)
        growth = np.log((later[task.known] + 1e-3) / (drivers + 1e-3))
        expected = rows.y[base] * activity[later.index] / activity[base]
        state = {"factor": rows.y[base] / activity[base], "income": drivers.gdp / drivers.population}
        tables.append(growth.assign(**state, step=later.index - base, offset=expected, scale=expected))
    return pd.concat(tables)


def examples(task, fitted_before):
    """A row of features for each period. Curves are fitted only on what came before `fitted_before`."""
    design = with_drivers if task.frequency == "YS" else with_known_inputs if task.known else with_no_plan
    tables = []
    for number, (_, rows) in enumerate(task.rows.groupby("entity")):
        rows = rows.reset_index(drop=True)
        if (table := design(rows, task, fitted_before)) is not None:
            table = table.astype("float32").assign(unit=number).join(rows[["entity", "ts", "y"]])
            tables.append(table[rows[HOURS][table.index].to_numpy() > 0] if HOURS in task.known else table)
    return pd.concat(tables, ignore_index=True).dropna(subset="scale")


def features(table):
    return table.drop(columns=["entity", "ts", "y", "offset", "scale"])


def dataset(table):
    table = table.dropna(subset="y")
    table = table.sample(MOST_ROWS, random_state=0) if len(table) > MOST_ROWS else table
    label = (table.y - table.offset) / table.scale
    options = {"feature_pre_filter": False, "max_bin": FIXED["max_bin"], "verbosity": -1}
    return lightgbm.Dataset(features(table), label, weight=table.scale / table.scale.mean(), params=options)


def tune(task):
    """The tree size and number of trees that do best on the last fifth of the time before the test."""
    times = task.rows.ts[task.rows.ts < task.test_from].drop_duplicates().sort_values()
    split = times.iloc[int(len(times) * (1 - VALIDATION_SHARE))].normalize()
    table = examples(task, split)
    training, validation = dataset(table[table.ts < split]), dataset(table.query("@split <= ts < @task.test_from"))
    trials = []
    for settings in GRID:
        stop = lightgbm.early_stopping(PATIENCE, verbose=False)
        model = lightgbm.train(FIXED | settings, training, MOST_TREES, [validation], callbacks=[stop])
        trials.append((model.best_score["valid_0"]["l1"], model.best_iteration, settings))
        print("Validation error, trees and settings:", *trials[-1], file=sys.stderr, flush=True)
    return min(trials, key=lambda trial: trial[0])[1:]


def predict(task):
    trees, settings = tune(task)
    # With `horizon: all` no reading arrives after the first cutoff, so there is nothing to refit on.
    starts = pd.date_range(task.test_from, task.rows.ts.max(), freq="MS") if task.horizon else [task.test_from]
    predictions = []
    for start, end in itertools.pairwise([*starts, pd.Timestamp.max]):
        table = examples(task, start)
        model = lightgbm.train(FIXED | settings, dataset(table[table.ts < start]), trees)
        month = table[(table.ts >= start) & (table.ts < end)]
        predictions.append(month.assign(predicted=month.offset + month.scale * model.predict(features(month))))
    return pd.concat(predictions)


if __name__ == "__main__":
    run(predict)
