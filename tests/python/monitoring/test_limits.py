import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from stackhouse.errors import UserError
from stackhouse.jobs.monitoring.limits import FIXED_VARIABLES, list_limits
from stackhouse.settings.limits import LimitBlock, LimitSettings
from stackhouse_ml.monitoring.limits import CHANCES, forecast_chances

HOURS = pd.date_range("2020-01-01", periods=1300, freq="h")
PAST, AHEAD = HOURS[:1200], HOURS[1200:]
NO_DAYS = "from unit_days limit 0"


def listed(value, variable="nox_kg", has=FIXED_VARIABLES, **keys):
    """The rows of `unit_limits` for a unit that `has` these hourly columns, and a sensor."""
    hours = pd.DataFrame([dict.fromkeys(FIXED_VARIABLES) | dict.fromkeys(has, 1.0) | {"unit_id": "u"}])
    tables = {
        "unit_hours": duckdb.from_df(hours),
        "unit_days": duckdb.from_df(hours),
        "unit_readings": duckdb.sql("select 'u' as unit_id, 'hour' as grain, 'co' as variable"),
        "variables": duckdb.sql("select 'nox_kg' as variable, 'sum' as roll_up"),
    }
    return list_limits(
        [LimitBlock(**{"name": "l", "units": ["u"], "variable": variable, "value": value} | keys)], ["u"], tables
    )


def unit_hours(**columns):
    steady = {"unit_id": "u", "ts": PAST, "is_running": True, "nox_basis": "measured", "heat_input_basis": "measured"}
    steady |= {"generation_basis": "measured"}
    return pd.DataFrame(steady | {"nox_kg": 100.0, "heat_input_gj": 1.0, "generation_mwh": 1.0} | columns)


def steps(models, limit, hours, readings=0.0):
    # These totals hold every hour, as the warehouse's do, and must not be used.
    days = hours.resample("D", on="ts").agg({"nox_kg": "sum", "heat_input_gj": "sum", "is_running": "any"})
    days = days.reset_index().assign(unit_id="u", nox_basis="measured", heat_input_basis="measured")
    sensor = {"unit_id": "u", "grain": "hour", "ts": PAST, "variable": "co", "value": readings, "basis": "measured"}
    return models.run(
        "limit_steps", unit_limits=limit, unit_hours=hours, unit_days=days, unit_readings=pd.DataFrame(sensor)
    )


def past_checks(models, limit, hours, readings=0.0):
    given = {"limit_steps": steps(models, limit, hours, readings), "limit_chances": CHANCES.empty_table()}
    return models.run("limit_checks", unit_limits=limit, **given)


def chance(models, limit, predicted, errors=(0,) * 100, hours=None, load=50.0, ahead=AHEAD, table="unit_hours"):
    hours, errors = unit_hours() if hours is None else hours, np.array(errors)
    backtest = pd.DataFrame({"kind": "backtest", "ts": PAST[: len(errors)], "predicted": 100.0, "actual": 100 + errors})
    forecast = pd.DataFrame({"kind": "forecast", "ts": ahead[: len(predicted)], "predicted": predicted})
    predictions = pd.concat([backtest, forecast]).assign(study="s", entity="u", target="nox_kg")
    plans = pd.DataFrame({"plan": "main", "unit_id": "u", "grain": "hour", "ts": AHEAD, "variable": "gross_load_mw"})
    outlooks = models.run(
        "limit_forecasts",
        unit_limits=limit,
        unit_hours=hours,
        unit_days=NO_DAYS,
        predictions=predictions.eval("lower_bound = predicted - 1.6").eval("upper_bound = predicted + 1.6"),
        studies=pd.DataFrame({"study": ["s"], "table_name": table, "known": "[]"}),
        planned_values=models.run("completed_plans", plans=plans.assign(value=load)),
        limit_steps=steps(models, limit, hours),
    )
    (row,) = forecast_chances(outlooks).itertuples()
    return row


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"window": 3, "start_up_hours": 2},
        {"window": 48, "per": "heat_input_gj", "min_load_mw": "30000 kW"},
        {"window": 3, "per": "heat_input_gj", "average": "mean_of_rates"},
        {"window": 5, "per": "heat_input_gj", "table": "unit_days"},
        {"window": 5, "per": "heat_input_gj", "table": "unit_days", "average": "mean_of_rates", "start_up_hours": 1},
        {"window": 2, "variable": "co", "table": "unit_days", "min_load_mw": 30},
    ],
)
def test_past_exceedances_match_a_naive_reading_of_the_permit(models, keys):
    random = np.random.default_rng(0)
    hours = unit_hours(
        nox_kg=np.where(random.random(1200) < 0.05, np.nan, random.uniform(50, 150, 1200)),
        heat_input_gj=random.uniform(0.8, 1.2, 1200),
        gross_load_mw=random.uniform(0, 100, 1200),
        is_running=random.random(1200) < 0.9,
        nox_basis=random.choice(["measured", "estimated", "substituted", "suspect"], 1200),
        heat_input_basis=random.choice(["measured", "suspect"], 1200, p=[0.9, 0.1]),
    )
    readings, valid, hours_run = random.uniform(50, 150, 1200), {}, np.inf
    for row, reading in zip(hours.itertuples(), readings, strict=True):
        hours_run = hours_run + 1 if row.is_running else 0
        value = reading if "variable" in keys else row.nox_kg if row.nox_basis in ("measured", "estimated") else np.nan
        divisor = 1 if "per" not in keys else row.heat_input_gj if row.heat_input_basis == "measured" else np.nan
        is_low = "min_load_mw" in keys and row.gross_load_mw < 30
        if hours_run > keys.get("start_up_hours", 0) and not is_low and np.isfinite(value + divisor):
            valid.setdefault(row.ts.date() if "table" in keys else row.ts, []).append((value, divisor))
    window, periods = keys.get("window", 1), list(valid.values())
    windows = [np.concatenate(periods[end - window : end]).T for end in range(window, len(periods) + 1)]
    averages = np.array([(a / b).mean() if "average" in keys else a.sum() / b.sum() for a, b in windows])

    checks = past_checks(models, listed(101, **keys), hours, readings)
    assert checks["windows"].sum() == len(averages)
    assert checks["exceedances"].sum() == (averages > 101).sum() > 0
    assert checks["highest_average"].max() == pytest.approx(averages.max())


def test_an_outage_neither_dilutes_nor_inflates_a_days_total(models):
    is_out = PAST.hour < np.where(PAST.day == 2, 13, 6)
    hours = unit_hours(nox_kg=np.where(is_out, 900.0, 2.0), nox_basis=np.where(is_out, "substituted", "measured"))
    checks = past_checks(models, listed("2 kg/h", table="unit_days"), hours)
    assert list(checks["highest_average"]) == [48] * 48
    assert checks["exceedances"].sum() == 0


def test_a_suspect_load_neither_divides_a_rate_nor_exempts_its_hour(models):
    is_dead = PAST.day == 2
    load = np.where(is_dead, 0.1, 100)
    hours = unit_hours(
        gross_load_mw=load, generation_mwh=load, generation_basis=np.where(is_dead, "suspect", "measured")
    )
    assert past_checks(models, listed(2, per="generation_mwh"), hours)["highest_average"].max() == 1
    assert past_checks(models, listed(200, min_load_mw=50), hours)["windows"].sum() == 1200


def test_a_sensor_that_sits_on_its_limit_does_not_exceed_it(models):
    checks = past_checks(models, listed(0.1, "co", window=3), unit_hours(), readings=0.1)
    assert (checks["windows"].sum(), checks["exceedances"].sum()) == (1198, 0)


NORMAL = np.random.default_rng(0).permutation(stats.norm.ppf((np.arange(1000) + 0.5) / 1000))


def test_the_chance_for_one_window_matches_the_formula_for_independent_errors(models):
    row = chance(models, listed(100.5, window=4), [100.0] * 4, NORMAL, hours=unit_hours(nox_kg=np.nan))
    assert (row.windows, row.exceedance_chance) == (1, pytest.approx(1 - stats.norm.cdf(1), abs=0.02))


def test_the_chance_for_many_windows_is_the_formula_with_its_log_odds_calibrated(models):
    row = chance(models, listed(101), [100.0] * 10 + [0.0] * 5, NORMAL)
    log_odds = special.logit(1 - stats.norm.cdf(1) ** 10)
    assert row.exceedance_chance == pytest.approx(special.expit(0.52 * log_odds - 0.94), abs=0.03)
    assert (row.windows, row.highest_average) == (10, 100)


def test_errors_that_last_give_a_lower_chance_than_independent_ones(models):
    lasting, independent = (chance(models, listed(102), [100.0] * 10, each) for each in (np.sort(NORMAL), NORMAL))
    assert lasting.exceedance_chance < independent.exceedance_chance / 2


def test_a_window_reaches_back_into_the_past(models):
    hours = unit_hours(nox_kg=np.r_[np.zeros(1196), 900, 300, 200, 100])
    row = chance(models, listed(150, window=4), [100.0] * 2, hours=hours)
    assert (row.highest_average, row.exceedance_chance) == (175, 1)


@pytest.mark.parametrize(("table", "predicted"), [("unit_hours", [100.0] * 24), ("unit_days", [2400.0])])
def test_a_daily_rate_gets_its_forecast_from_an_hourly_plan(models, table, predicted):
    row = chance(models, listed(3, per="generation_mwh", table="unit_days"), predicted, load=40.0, table=table)
    assert (row.windows, row.highest_average) == (1, 2.5)


def test_heat_input_follows_from_the_planned_load(models):
    load = 100.0 + PAST.hour
    hours = unit_hours(generation_mwh=load, heat_input_gj=100 + 8 * load)
    limit = listed(1, per="heat_input_gj", table="unit_days", average="mean_of_rates")
    row = chance(models, limit, [100.0] * 2, hours=hours, load=np.resize([50.0, 112.5], 100))
    assert row.highest_average == pytest.approx((100 / 500 + 100 / 1000) / 2)


def test_a_day_that_is_under_way_adds_its_forecast_to_its_readings(models):
    row = chance(models, listed(1, table="unit_days"), [200.0] * 30, hours=unit_hours()[:-20], ahead=HOURS[1180:])
    assert (row.windows, row.highest_average) == (2, 4 * 100 + 20 * 200)


def test_a_forecast_leaves_out_start_ups_whether_under_way_or_planned(models):
    hours = unit_hours(is_running=np.arange(1200) != 1198)
    row = chance(models, listed(150, start_up_hours=2), [900.0, 100, 0, 900, 900, 120], hours=hours)
    assert (row.windows, row.highest_average, row.exceedance_chance) == (2, 120, 0)


def test_a_unit_that_stays_off_cannot_exceed_and_a_short_backtest_gives_no_chance(models):
    assert chance(models, listed(1, window=3), [0.0] * 5).exceedance_chance == 0
    assert np.isnan(chance(models, listed(1, window=3), [9.0] * 5, np.zeros(10)).exceedance_chance)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"units": ["v"]}, r"limits\[1\]\.units"),
        ({"variable": "so2_kg"}, r"limits\[1\]\.variable: .*no 'so2_kg'.*one of: co, nox_kg"),
        ({"start_up_hours": 2}, "start_up_hours: .*operating time"),
        ({"min_load_mw": 50}, "min_load_mw: .*no 'gross_load_mw'"),
        ({"average": "mean_of_rates"}, "Add `per:`"),
    ],
)
def test_a_limit_that_the_data_cannot_serve_is_refused(keys, message):
    with pytest.raises((UserError, ValueError), match=message):
        listed(1, has=["nox_kg"], **keys)


def test_two_limits_cannot_share_a_name():
    with pytest.raises(ValueError, match="used 2 times"):
        LimitSettings(limits=[{"name": "cap", "units": ["*"], "variable": "nox_kg", "value": 1}] * 2)
