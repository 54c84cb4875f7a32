"""Predictions from population alone, and scenarios with no population."""

import numpy as np
import pandas as pd
import pytest

from panels import as_series, before_test, regional_study
from pathways import column, simulated
from stackhouse_ml.forecasters.regional.elasticities import TREND, PooledElasticities
from stackhouse_ml.series import Steps

YEARS = np.arange(1990, 2021)


def steady_panel(growth, **last_tonnes):
    """Regions with a million people each, whose emissions change steadily until they reach those tonnes."""
    random = np.random.default_rng(0)
    return pd.concat(
        pd.DataFrame(
            {
                "region": region,
                "ts": pd.to_datetime(YEARS.astype(str)),
                "co2_tonnes": tonnes * np.exp(growth * (YEARS - YEARS[-1])),
                "population": 1e6,
                "gdp": np.exp(0.08 * (YEARS - YEARS[0]) + random.normal(0, 0.001, len(YEARS))),
            }
        )
        for region, tonnes in last_tonnes.items()
    )


def predicted_changes(panel, name):
    """Each region's log change up to the last year, when the population is called `name`."""
    study = regional_study(known=[name])
    group = as_series(panel.rename(columns={"population": name}), study)
    model, changes = PooledElasticities().fit(before_test(group, study), study), {}
    for series in group:
        cutoff = series.row_at(study.test_from)
        steps = Steps.rolling(np.array([len(series) - 1]), cutoff, study)
        predicted, explained = model.predict(series, steps).predicted[0], model.explain(series, steps)
        assert series.target[cutoff - 1] + explained.shap[TREND][0] == pytest.approx(predicted)
        changes[series.entity] = np.log(predicted / series.target[cutoff - 1])
    return pd.Series(changes)


@pytest.mark.parametrize(("growth", "kept"), [(0.04, [8 / 9, 2 / 3, 1 / 3]), (-0.04, [1 / 3, 2 / 3, 8 / 9])])
def test_population_alone_keeps_the_trends_that_lead_towards_the_mean_per_person(growth, kept):
    panel = steady_panel(growth, half=2e6, also_half=2e6, mean=4e6, twice=8e6)

    ratios = predicted_changes(panel, "population") / predicted_changes(panel, "dwellings")

    assert list(ratios[["half", "mean", "twice"]]) == pytest.approx(kept)


def baseline(panel, known):
    return simulated(panel, known, pathways=[{"name": "baseline"}], draws=2)


@pytest.mark.parametrize("known", [[], ["gdp"]])
@pytest.mark.parametrize(("tonnes", "persistence"), [(1e6, 0.97), (1e9, 0.92), (3e10, 0.87)])
def test_with_no_population_a_boom_fades_as_the_manual_says(known, tonnes, persistence):
    path = column(baseline(steady_panel(0.03, r0=tonnes), known)["region_paths"], "p50")

    expected, population_growth, lead = tonnes, 0.0025, None
    for year in range(2021, 2061):
        population_growth = -0.01 + 0.985 * (population_growth + 0.01)
        typical = 1.85 * population_growth
        lead = persistence * (0.8 * (0.03 - typical) if lead is None else lead)
        expected *= np.exp(typical + lead)
        assert path[year] == pytest.approx(expected)


def test_with_no_population_a_huge_emitter_peaks_and_its_decline_is_not_cut_short():
    peaks = baseline(steady_panel(0.03, huge=13e9, small=13e6), ["gdp"])["scenario_peaks"]
    paths = baseline(steady_panel(-0.03, huge=13e9, small=13e6), ["gdp"])["region_paths"]

    assert peaks.peak_status[["huge", "small"]].tolist() == ["peaks", "still_rising"]
    assert peaks.peak_level["huge"] < 1.25 * 13e9
    assert list(column(paths, "p50", "huge")) == pytest.approx(list(1000 * column(paths, "p50", "small")))
