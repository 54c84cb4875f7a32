"""Features of how a unit is run: its thermal efficiency, and how far its load has moved."""

import numpy as np
import pandas as pd

from stackhouse_ml.features import Features
from stackhouse_ml.forecasters.plant.operation import LOAD
from stackhouse_ml.monitoring.bands import trailing
from stackhouse_ml.readings.evidence import GJ_PER_MWH
from stackhouse_ml.series import Floats, Series
from stackhouse_ml.study import HOURS_PER_STEP, OPERATING_TIME, Study

HEAT = "heat_input_gj"


def ahead(series: Series, study: Study, features: Features) -> dict[str, Floats]:
    """The features that come from known values alone."""
    known, columns = series.known, {}
    for width in features.accumulated_ramps if LOAD in known else ():
        columns[f"{LOAD}_ramp_{width}"] = trailing(known[LOAD].diff().abs().to_numpy(), width).sum(axis=1)
    if features.efficiency and LOAD in known and HEAT in known:
        efficiency = _efficiency(known[LOAD] * _hours(series, study), known[HEAT])
        columns |= {"efficiency_pct": efficiency.to_numpy(), "efficiency_pct_ramp": efficiency.diff().to_numpy()}
    return columns


def past(series: Series, study: Study, features: Features) -> dict[str, Floats]:
    """Row i has only what came before step i, as in `Series.past`."""
    load, heat = f"{LOAD}_lag_1", f"{HEAT}_lag_1"
    if not (features.efficiency and load in series.past and heat in series.past):
        return {}
    lags, windows, _ = features.at(study.grain)
    last = _efficiency(series.past[load] * _hours(series, study).shift(), series.past[heat])
    columns = {f"efficiency_pct_lag_{lag}": last.shift(lag - 1).to_numpy() for lag in lags}
    for width in windows:
        window = np.ma.masked_invalid(trailing(last.to_numpy(), width))
        columns[f"efficiency_pct_mean_{width}"] = window.mean(axis=1).filled(np.nan)
        columns[f"efficiency_pct_std_{width}"] = window.std(axis=1, ddof=1).filled(np.nan)
    return columns | {"efficiency_pct_change": last.diff().to_numpy()}


def _hours(series: Series, study: Study) -> pd.Series:
    """The running time of each step, which load is an average over."""
    whole = pd.Series(float(HOURS_PER_STEP[study.grain]), series.known.index)
    return series.known.get(OPERATING_TIME, whole)


def _efficiency(generation: pd.Series, heat: pd.Series) -> pd.Series:
    """In percent. It is NaN for a step with no heat input."""
    return (100 * GJ_PER_MWH * generation / heat.where(heat > 0)).clip(0, 100)
