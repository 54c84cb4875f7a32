"""The chance that a forecast takes a rolling average over its limit."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from stackhouse_ml.series import Floats
from stackhouse_ml.tables import COUNT, NUMBER, TEXT, TIME, schema

FEWEST_ERRORS = 30
# Platt scaling of the odds. Fitted to the hourly limits of tests/benchmarks/limits.py, on Arizona, North Dakota and
# West Virginia, which it does not report on.
ODDS_FACTOR, ODDS_POWER = 0.39, 0.52

CHANCES = schema(
    limit_name=TEXT,
    unit_id=TEXT,
    start_ts=TIME,
    end_ts=TIME,
    windows=COUNT,
    highest_average=NUMBER,
    exceedance_chance=NUMBER,
)


def forecast_chances(outlooks: pd.DataFrame) -> pd.DataFrame:
    """Add the chance of an exceedance to rows of `limit_forecasts`."""
    labels = ["limit_name", "unit_id", "start_ts", "end_ts"]
    found = [_chance(**row) for row in outlooks.drop(columns=labels).to_dict("records")]
    return outlooks[labels].join(pd.DataFrame(found, columns=["windows", "highest_average", "exceedance_chance"]))


def _chance(
    limit_value: float,
    window_steps: int,
    average: str,
    past_steps: np.ndarray,
    past_amounts: Floats,
    past_weights: Floats,
    steps: np.ndarray,
    predicted: Floats,
    widths: Floats,
    weights: Floats,
    errors: Floats,
) -> tuple[int, float, float]:
    """Replay each stretch of the backtest's errors on the forecast, which keeps their tails and their persistence.

    `errors` are in interval widths. An average is the window's amounts over its weights. `steps` has the limit's hour
    or day for each prediction, so the hours of a day add up, and to the past's last day if that is the same one.
    """
    if not len(steps):
        return 0, np.nan, 0.0
    firsts, whole_steps = np.unique(steps, return_index=True)[1], int((past_steps < steps[0]).sum())

    def window_sums(past: Floats, paths: Floats) -> Floats:
        by_step = np.add.reduceat(paths, firsts, axis=1)
        by_step[:, 0] += past[whole_steps:].sum()
        return _window_sums(past[max(whole_steps - window_steps + 1, 0) : whole_steps], by_step, window_steps)

    weight_sums = window_sums(past_weights, weights[None])[0]
    if average == "daily_total":
        weight_sums = np.full_like(weight_sums, window_steps)
    counted = weight_sums > 0
    if not counted.any():
        return 0, np.nan, 0.0

    def highest(paths: Floats) -> Floats:
        return (window_sums(past_amounts, paths)[:, counted] / weight_sums[counted]).max(axis=1)

    chance = np.nan
    if len(errors) >= FEWEST_ERRORS:
        stretches = sliding_window_view(np.resize(errors, len(errors) + len(predicted) - 1), len(predicted))
        chance = float(np.mean(highest((predicted + widths * stretches).clip(0)) > limit_value))
        if counted.sum() > window_steps:
            chance = _calibrated(chance)
    return int(counted.sum()), highest(predicted[None])[0], chance


def _calibrated(share: float) -> float:
    """From the share of replays that exceed in any of several separate windows, which is too sure and too high.

    A forecast has ups and downs that the unit will not make, and errors from other days add theirs instead of
    cancelling them. That evens out within one window, but raises the highest of many.
    """
    exceeding = ODDS_FACTOR * share**ODDS_POWER
    return exceeding / (exceeding + (1 - share) ** ODDS_POWER)


def _window_sums(past: Floats, paths: Floats, window: int) -> Floats:
    """For each path, the sum of every full window that ends in it. `past` is shorter than a window."""
    before = np.concatenate([[0], np.cumsum(past)])
    # There is at most one window for each step ahead, so only that many of the past's running totals are needed.
    totals = np.hstack([np.tile(before[: paths.shape[1]], (len(paths), 1)), before[-1] + paths.cumsum(axis=1)])
    full = max(len(past) + paths.shape[1] - window + 1, 0)
    return totals[:, totals.shape[1] - full :] - totals[:, :full]
