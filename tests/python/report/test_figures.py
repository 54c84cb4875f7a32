"""Axes, units and labels, and the reason given where there are no predictions."""

import pandas as pd
import pytest

from stackhouse.publish.reading import open_published
from stackhouse.report import style, words
from stackhouse.report.labels import label
from stackhouse.report.page import Choice, Table, Text
from stackhouse.report.sections import accuracy, alerts
from stackhouse.report.source import Source
from stackhouse.report.subject import Link, Subject


def series(values, panel="a"):
    return pd.DataFrame({"x": range(len(values)), "y": values, "panel": panel})


@pytest.mark.parametrize("outlier", [900, -900])
def test_an_outlier_is_moved_to_the_edge_of_its_own_panel_and_marked(outlier):
    frame = pd.concat([series([9, 10, 11, outlier, 10, 9, 11]), series([900] * 7, "b")])
    shown, (mark,) = style.clip(frame, "x", "y", by="panel")

    assert shown.y[shown.panel == "a"].abs().max() < 14
    assert list(shown.y.drop(3)) == [9, 10, 11, 10, 9, 11, *[900] * 7]
    assert list(mark.data.x) == [3]


@pytest.mark.parametrize(
    "values",
    [[0] * 200 + [50, 52, 51], [1] * 6 + [10] * 6, [2**power for power in range(12)], [1, 100], [None] * 8],
    ids=["a peaking unit", "a step", "steady growth", "too few to judge", "blank"],
)
def test_ordinary_series_are_not_clipped(values):
    assert style.clip(series(values), "x", "y")[1] == []


@pytest.mark.parametrize(
    ("values", "unit", "expected"),
    [([3e5, None], "t", (1e3, "kt")), ([1, -4e10], "t", (1e9, "Gt")), ([0.2], "t", (0.001, "kg")), ([], "t", (1, "t"))],
)
def test_the_unit_suits_the_values(values, unit, expected):
    assert words.unit_for(values, unit) == expected


@pytest.mark.parametrize(
    ("name", "grain", "expected"),
    [
        ("hour_cos", "hour", "Time of day (cosine)"),
        ("nox_kg_lag_24", "hour", "NOx, 24 hours before"),
        ("co2_tonnes_mean_28", "day", "CO₂, 28-day mean"),
        ("change_to_cycle_mean", "day", "Mean of the last week"),
        ("gross_load_mw_ramp", "hour", "Change in gross load"),
        ("heat_rate", "hour", "Heat rate"),
    ],
)
def test_labels(name, grain, expected):
    assert label(name, grain) == expected


@pytest.mark.parametrize(
    ("variable", "kind", "expected"),
    [
        ("nox_kg", "drift", "NOx +12.0%"),
        ("nox_ppm", "drift", "NOx (ppm) +12.0%"),
        ("ambient_temp_c", "input_stuck", "Ambient temp stuck"),
    ],
)
def test_an_alert_tells_a_concentration_from_a_mass(variable, kind, expected):
    assert alerts.what_changed(pd.Series({"variable": variable, "kind": kind, "size_pct": 12})) == expected


def test_a_link_is_not_found_inside_a_longer_name():
    link = Link("7/1", Subject("unit", "7/1"))

    assert Text("7/10 and 7/1.", links=[link]).parts == ["7/10 and ", link, "."]


def test_a_unit_with_no_score_gets_the_reason_and_its_predictions(changed_demo):
    def change(database):
        database.sql("delete from metrics where entity = '99001/1'")
        database.sql("update predictions set is_scored = false")
        database.sql("delete from predictions where study != 'co2_no_plan'")
        database.sql("update fits set status = 'failed', message = 'Out of memory.' where study = 'co2_from_dispatch'")

    with open_published(changed_demo(change)) as database:
        blocks = list(accuracy.blocks(Source.about(database, "99001/1")))
        (study,) = (block.section() for block in blocks if isinstance(block, Choice))
    reasons = [block for block in blocks if isinstance(block, Table)][-1].frame.set_index("Study").Reason

    assert reasons["co2_from_dispatch"] == "The fit failed. Out of memory."
    assert study.title == "co2_no_plan"
    assert next(study.figures()).plot.data.predicted.notna().sum() > 100
