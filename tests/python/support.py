"""Builders that tests share. Features here are a naive pandas version of the SQL ones."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stackhouse.variables import describe
from stackhouse_ml.features import LAGS, WINDOWS, Features
from stackhouse_ml.series import Series
from stackhouse_ml.study import OPERATING_TIME, Study

# Publishers' files are not ours to commit. docs/contributing.md lists those that this folder should hold.
REAL_DATA = Path(os.environ.get("STACKHOUSE_TEST_DATA") or Path(__file__).parent / "real_data").resolve()
needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason="STACKHOUSE_TEST_DATA names no folder of real data")

FREQUENCY = {"hour": "h", "day": "D", "year": "YS"}


def make_study(**changes):
    fields = {"name": "s", "grain": "hour", "target": "co2_tonnes", "known": (), "horizon": 24} | changes
    fields["test_from"] = np.datetime64(pd.Timestamp(fields.get("test_from", "2020-04-01")), "us")
    amounts = tuple(name for name in (fields["target"], *fields["known"]) if describe(name).adds_up)
    return Study(**fields | {"known": tuple(fields["known"]), "amounts": amounts})


def make_series(frame, study, features=None, entity="unit"):
    """`frame` has `ts`, the study's target (NaN unless measured) and its known columns."""
    features = features or Features()
    rows = frame.set_index("ts").asfreq(FREQUENCY[study.grain])
    ts = rows.index
    rows = rows.reset_index(drop=True)
    running = np.sign(rows[OPERATING_TIME]) if OPERATING_TIME in rows else pd.Series(1.0, rows.index)

    past = {}
    for name in [study.target, *(name for name in features.observed if name in rows)]:
        for lag in sorted(set(features.lags) & set(LAGS[study.grain])):
            past[f"{name}_lag_{lag}"] = rows[name].shift(lag)
        for width in sorted(set(features.windows) & set(WINDOWS[study.grain])):
            window = rows[name].shift().rolling(width, min_periods=1)
            past[f"{name}_mean_{width}"], past[f"{name}_std_{width}"] = window.mean(), window.std()

    ahead = {}
    for name in study.known:
        if features.ramps:
            ahead[f"{name}_ramp"] = rows[name].diff()
        if features.scaled:
            early = rows[name][(ts < study.test_from) & (running == 1)]
            ahead[f"{name}_scaled"] = (rows[name] - early.mean()) / (early.std() or 1.0)
    turns = {"hour": ts.hour / 24, "weekday": ts.day_of_week / 7, "season": (ts.day_of_year - 1) / 365.25}
    for cycle in features.at(study.grain)[2]:
        angle = 2 * np.pi * turns[cycle].to_numpy()
        ahead[f"{cycle}_sin"], ahead[f"{cycle}_cos"] = np.sin(angle), np.cos(angle)
    if features.start_up and study.off_is_known:
        is_start_up = (running == 1) & (running.ffill().shift() != 1)
        steps = (rows.index - pd.Series(rows.index.where(is_start_up)).ffill()).where(running == 1)
        ahead["hours_since_start_up"] = steps * (24 if study.grain == "day" else 1)

    return Series(
        entity,
        ts.to_numpy("datetime64[us]"),
        rows[study.target].to_numpy(float),
        running.to_numpy(float),
        rows[list(study.known)].astype(float),
        pd.DataFrame(ahead, index=rows.index),
        pd.DataFrame(past, index=rows.index),
    )
