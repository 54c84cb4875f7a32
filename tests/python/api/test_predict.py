"""Predictions from Python and from the shell, against those that the build published."""

import io
import json
import shutil
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import pytest

import stackhouse
from builds import stackhouse as run
from stackhouse.api.plans import check_plan
from stackhouse.cli.predict import predict_file
from stackhouse.store.lock import workspace_lock
from stackhouse.workspace import Workspace, dbt_project

STUDY, UNIT = "co2_from_dispatch", "99001/1"
NUMBERS = ["predicted", "lower_bound", "upper_bound", "predicted_mean"]


@pytest.fixture(scope="module")
def house(demo_workspace):
    return stackhouse.open(demo_workspace)


@pytest.fixture(scope="module")
def plan(demo_workspace):
    return pd.read_csv(demo_workspace / ".stackhouse/demo/data/dispatch-plan.csv", parse_dates=["ts"])


def published(demo, study, kind="forecast", table="predictions"):
    return demo.execute(f"from {table} where study = ? and kind = ? order by entity, ts", [study, kind]).df()


def hours(start, count, **columns):
    return pd.DataFrame({"unit_id": UNIT, "ts": pd.date_range(start, periods=count, freq="h"), **columns})


@pytest.fixture(scope="module")
def without_plans(demo_workspace, tmp_path_factory):
    """The demo's output with no plan behind it and no cache, so that every number must come from the plan given."""
    root = tmp_path_factory.mktemp("without_plans")
    shutil.copytree(demo_workspace / "output", root / "output", symlinks=True)
    (file,) = root.glob("output/.databases/*/features/planned_values.parquet")
    pd.read_parquet(file).query("variable.str.startswith('ambient')").to_parquet(
        file, schema=duckdb.read_parquet(str(file)).to_arrow_table().schema, index=False
    )
    return stackhouse.open(root)


@pytest.mark.parametrize("study", [STUDY, "nox_from_dispatch", "co2_from_fuel"])
def test_a_plan_gets_the_builds_own_forecast(without_plans, demo, plan, study):
    expected = published(demo, study)
    shuffled = plan.sample(frac=1, random_state=0)

    rows = without_plans.predict(study, shuffled).dropna(subset="predicted")

    assert rows[["unit_id", "ts"]].values.tolist() == expected[["entity", "ts"]].values.tolist()
    np.testing.assert_allclose(rows[NUMBERS], expected[NUMBERS], rtol=1e-12)


@pytest.mark.parametrize("study", [STUDY, "co2_no_plan", "co2_daily_unit", "nox_from_sensors"])
def test_past_times_get_the_builds_own_backtest(house, demo, study):
    expected = published(demo, study, "backtest").iloc[40::7]

    rows = house.predict(study, expected[["entity", "ts"]].rename(columns={"entity": "unit_id"}))

    np.testing.assert_allclose(rows[NUMBERS], expected[NUMBERS], rtol=1e-12)


def test_a_unit_gets_the_same_numbers_whichever_others_are_asked(house, plan):
    whole = house.predict(STUDY, plan).query("unit_id != '99001/CC1'").reset_index(drop=True)

    pd.testing.assert_frame_equal(house.predict(STUDY, plan.query("unit_id != '99001/CC1'")), whole)


def test_regions_are_asked_by_year(house, demo):
    expected = published(demo, "regions", "backtest")

    rows = house.predict("regions", pd.DataFrame({"region": expected.entity, "year": expected.ts.dt.year}))

    np.testing.assert_allclose(rows[NUMBERS], expected[NUMBERS], rtol=1e-12)


def test_explanations_are_the_builds_and_any_past_day_has_them(house, demo, plan):
    expected = published(demo, STUDY, table="shap_values").rename(columns={"entity": "unit_id"})
    both = house.explain(STUDY, plan).merge(expected, on=["unit_id", "ts", "feature"], how="outer")
    assert both.shap_value_x.tolist() == pytest.approx(both.shap_value_y.tolist())

    day = hours("2024-07-10", 24)
    sums = house.explain(STUDY, day).groupby("ts").shap_value.sum()
    assert sums.tolist() == pytest.approx(house.predict(STUDY, day).predicted.tolist())


def test_a_what_if_is_the_builds(house, demo, plan):
    paths = demo.execute("from scenario_paths where study = ? order by entity, ts", [STUDY]).df().groupby("scenario")

    rows = house.what_if(STUDY, plan, [{"input": "gross_load_mw", "percent": -10}])

    assert rows.predicted.tolist() == pytest.approx(paths.get_group("load_down_10_pct").p50.tolist())
    assert rows.unchanged.tolist() == pytest.approx(paths.get_group("unchanged").p50.tolist())
    assert rows.unchanged.tolist() == pytest.approx(published(demo, STUDY).predicted.tolist())


def test_changed_inputs_of_the_past_are_not_taken_for_drift(house, demo):
    week = demo.execute("from unit_hours where unit_id = ? and ts >= '2024-08-05' order by ts limit 168", [UNIT]).df()

    rows = house.predict(STUDY, week.assign(gross_load_mw=week.gross_load_mw * 0.8))

    assert set(rows.cutoff) == {pd.Timestamp("2024-08-05")}
    assert 0.78 < rows.predicted[-24:].sum() / week.co2_tonnes[-24:].sum() < 0.88


def test_a_load_alone_replaces_the_operating_time_of_the_builds_plan(house, plan):
    idle = plan[plan.operating_time_hours == 0].head(2).drop(columns="operating_time_hours")
    usual = plan[plan.unit_id == idle.unit_id.iloc[0]].gross_load_mw.max()

    rows = house.predict(STUDY, idle.assign(gross_load_mw=[usual, 5000]))

    assert (rows.predicted > 20).all()
    assert rows.is_extrapolated.tolist() == [False, True]


def test_past_rows_of_a_plan_leave_its_forecast_alone(house, demo, plan):
    own = plan[plan.unit_id == UNIT]

    rows = house.predict(STUDY, pd.concat([hours("2024-09-20", 24, gross_load_mw=250, operating_time_hours=1), own]))

    assert rows.predicted[24:].tolist() == pytest.approx(published(demo, STUDY).predicted[: len(own)].tolist())


def test_a_blank_or_an_unknown_operating_time_is_not_taken_from_the_data(house):
    rows = house.predict(STUDY, hours("2024-10-01", 3, gross_load_mw=[300, None, 300]).set_index("ts", drop=False))
    assert rows.predicted.notna().tolist() == rows.gross_load_mw.notna().tolist() == [True, False, True]

    days = pd.DataFrame({"unit_id": UNIT, "ts": ["2024-10-01", "2024-10-02"], "generation_mwh": [0, 7000]})
    rows = house.predict("co2_daily_unit", days)
    assert rows.predicted[0] == 0
    assert "gives no operating_time_hours" in rows.reason[1]


def test_hours_give_a_day_its_load_while_running(models):
    plans = hours("2024-10-01", 24, value=[0] * 12 + [100] * 6 + [300] * 6, variable="gross_load_mw")

    rows = models.run("completed_plans", plans=plans.assign(plan="main", grain="hour")).query("grain == 'day'")

    assert dict(zip(rows.variable, rows.value, strict=True)) == {
        "gross_load_mw": 200,
        "generation_mwh": 2400,
        "operating_time_hours": 12,
    }


def test_a_start_that_never_happened_counts_its_own_hours(house):
    run = hours("2024-09-16 02:00", 4, gross_load_mw=[0, 70, 70, 70]).assign(unit_id="99001/GT1")

    rows = house.explain(STUDY, run).query("feature == 'hours_since_start_up'")

    assert rows.feature_value.tolist() == [0, 1, 2]


@pytest.mark.parametrize("years", [[2020, 2021], [2020.0, 2021.0], pd.date_range("2020", periods=2, freq="YE")])
def test_a_year_is_a_year_however_it_is_written(house, years):
    rows = house.predict("regions", pd.DataFrame({"region": "Atlantis", "year": years, "energy_gj": 7e8}))

    assert rows[["year", "energy_gj"]].values.tolist() == [[2020, 7e8], [2021, 7e8]]


def test_times_with_a_zone_become_standard_time(house):
    local = hours("2024-10-01 12:00", 3, gross_load_mw=300)
    in_summer_time = local.assign(ts=local.ts.dt.tz_localize("Etc/GMT+7").dt.tz_convert("America/Denver"))

    pd.testing.assert_frame_equal(house.predict(STUDY, in_summer_time), house.predict(STUDY, local))


def test_a_row_with_no_answer_says_why(house):
    times = pd.to_datetime(["2024-01-05 01:00", "2024-11-01 01:00", "2024-11-01 02:00", "2042-11-01 01:00"])

    rows = house.predict(STUDY, pd.DataFrame({"unit_id": UNIT, "ts": times, "gross_load_mw": [300, 300, None, 300]}))

    assert rows.predicted.notna().tolist() == rows.reason.isna().tolist() == [False, True, False, False]
    for reason, cause in zip(
        rows.reason.dropna(), ["were fitted on", "gives no gross_load_mw", "further past"], strict=True
    ):
        assert cause in reason


@pytest.mark.parametrize(
    ("study", "change", "message"),
    [
        ("co2_from_dispach", {}, "Did you mean 'co2_from_dispatch'"),
        (STUDY, {"unit_id": "99001/2"}, "not in the data"),
        (STUDY, {"ts": ["01/10/2024 01:00", "01/10/2024 02:00"]}, "two dates"),
        (STUDY, {"ts": ["2024-10-01 01:00"] * 2, "gross_load_mw": [1, 2]}, "given twice"),
        (STUDY, {"ts": ["2024-10-01 01:00", "2024-10-01 01:30"]}, "not on the hour"),
        (STUDY, {"ts": ["2024-10-01", "2024-10-02"]}, "by the day"),
        (STUDY, {"gross_load_mw": ["300", "n/a?"]}, "no number"),
        (STUDY, {"operating_time_hours": 60}, "plausible range"),
        ("co2_daily_unit", {}, "lacks some hours"),
    ],
)
def test_a_plan_that_cannot_be_meant_is_refused(house, study, change, message):
    with pytest.raises(stackhouse.UserError, match=message):
        house.predict(study, hours("2024-10-01 01:00", 2, gross_load_mw=300).assign(**change))


def test_a_misspelt_column_does_not_fall_back_on_the_data(house):
    with pytest.raises(stackhouse.UserError, match="Did you mean 'gross_load_mw'"):
        house.predict(STUDY, hours("2024-10-01", 2, gross_load=300, operating_time_hours=1))


def test_it_starts_no_dbt_and_needs_nothing_that_a_build_holds(without_plans, demo):
    workspace = without_plans.workspace
    script = f"""
import sys, pandas as pd, stackhouse
plan = pd.DataFrame({{"unit_id": ["{UNIT}"], "ts": ["2024-10-01"], "gross_load_mw": [190]}})
print(stackhouse.open(sys.argv[1]).predict("{STUDY}", plan).predicted[0], "dbt" in sys.modules)
"""
    with workspace_lock(workspace), duckdb.connect(workspace.build_database):
        said = subprocess.check_output([sys.executable, "-c", script, workspace.root], text=True).split()

    assert (float(said[0]), said[1]) == (pytest.approx(published(demo, STUDY).predicted[0]), "False")


def test_a_build_that_publishes_during_a_call_does_not_spoil_it(demo_workspace, demo, plan, tmp_path, monkeypatch):
    output = shutil.copytree(demo_workspace / "output", tmp_path / "output", symlinks=True)
    (old,) = output.glob(".databases/*")

    def publish_then_check(*arguments):
        if old.exists():
            new = old.rename(old.with_name("newer"))
            shutil.copy(new / "stackhouse.duckdb", new / "copy")
            (new / "copy").replace(new / "stackhouse.duckdb")
            with duckdb.connect(new / "stackhouse.duckdb") as database:
                database.sql("update runs set run_id = 'newer' where is_current")
            (output / "stackhouse.duckdb").unlink()
            (output / "stackhouse.duckdb").symlink_to(new / "stackhouse.duckdb")
        return check_plan(*arguments)

    monkeypatch.setattr("stackhouse.api.forecasts.check_plan", publish_then_check)
    rows = stackhouse.open(tmp_path).predict(STUDY, plan[plan.unit_id == UNIT])

    assert rows.predicted.tolist() == pytest.approx(published(demo, STUDY).query("entity == @UNIT").predicted.tolist())


def test_models_of_another_version_ask_for_a_build(demo_workspace, plan, tmp_path):
    shutil.copytree(demo_workspace / "output", tmp_path / "output", symlinks=True)
    (manifest,) = tmp_path.glob("output/.databases/*/features/views.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"library": "older"}))

    with pytest.raises(stackhouse.UserError, match="Run `stackhouse build`"):
        stackhouse.open(tmp_path).predict(STUDY, plan)


def test_the_command_reads_a_plan_as_a_spreadsheet_saves_it(demo_workspace, demo, plan, tmp_path):
    saved = plan.rename(columns=str.upper).to_csv(sep=";", decimal=",", index=False, date_format="%d %b %Y %H:%M")
    (file := tmp_path / "plan.csv").write_text(f"Dispatch plan;;;\n{saved};;;\n", encoding="utf-8-sig")

    done = run(demo_workspace, "predict", str(file))

    rows = pd.read_csv(io.StringIO(done.stdout)).groupby("study")
    for study in (STUDY, "nox_from_dispatch"):
        np.testing.assert_allclose(rows.get_group(study)[NUMBERS], published(demo, study)[NUMBERS], rtol=1e-12)
    assert "nox_from_sensors" in done.stderr


def test_the_command_refuses_two_values_for_one_hour_and_passes_over_a_note(demo_workspace, tmp_path):
    rows = f"unit_id,ts,gross_load_mw,note\n{UNIT},2024-10-01 01:00,300,low\n{UNIT},2024-10-01 02:00,300,\n"
    (file := tmp_path / "plan.csv").write_text(rows)
    assert len(predict_file(Workspace(demo_workspace), file, [STUDY], is_explained=False).dropna(subset=NUMBERS)) == 2

    file.write_text(f"{rows}{UNIT},2024-10-01 02:00,500,\n")
    with pytest.raises(stackhouse.UserError, match="row 4: an earlier row has the same time"):
        predict_file(Workspace(demo_workspace), file, [STUDY], is_explained=False)


def test_the_manuals_example_runs(demo_workspace, monkeypatch):
    monkeypatch.chdir(demo_workspace)
    names = {}
    exec((dbt_project() / "docs" / "python.md").read_text("utf-8").split("```python")[1].split("```")[0], names)

    assert names["house"].predict(STUDY, names["plan"]).predicted.between(250, 400).all()
