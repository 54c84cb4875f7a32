import duckdb
import numpy as np
import pandas as pd
import pytest

from simulated_unit import MASSES, bands_of, load_bands, scaled, unit
from stackhouse.jobs.monitoring import alerts as job
from stackhouse.jobs.monitoring.alerts import find_alerts
from stackhouse_ml.monitoring import sensors
from stackhouse_ml.monitoring.alerts import amount_watches, shift_alerts, with_status
from stackhouse_ml.monitoring.bands import Event

JUNE = "2021-06-10"
SOUND = unit()
FLOW = scaled(SOUND, MASSES, 1.06, JUNE)
SUMMERS = scaled(
    scaled(unit(730), ["nox_kg"], 0.2, "2021-05-01", "2021-10-01"), ["nox_kg"], 0.2, "2022-05-06", "2022-09-25"
)
UNITS = {
    "sound": SOUND,
    "cycling": unit(is_on=lambda ts: (ts < JUNE) | ((ts.hour > 6) & (ts.day_of_week < 5)), start_gj=3000),
    "turned down": unit(load=lambda ts: np.where(ts < JUNE, 1, 0.6)),
    "suspect load": scaled(SOUND, ["generation_mwh"], 10, "2021-03-01", "2021-04-01")
    .pipe(lambda hours: hours.assign(generation_basis=np.where(hours.ts.dt.month == 3, "suspect", "measured")))
    .pipe(scaled, MASSES, 1.06, JUNE),
    "flow": FLOW,
    "worsens": scaled(FLOW, MASSES, 1.06, "2021-06-30"),
    "mended": scaled(SOUND, MASSES, 1.06, JUNE, "2021-07-20"),
    "twice": scaled(scaled(SOUND, MASSES, 1.06, "2021-03-01", "2021-03-10"), MASSES, 1.06, "2021-03-20"),
    "co2 analyser": scaled(SOUND, ["co2_tonnes"], 0.94, JUNE),
    "heat meter": scaled(SOUND, ["heat_input_gj"], 1.06, JUNE),
    "diluent": scaled(unit(noise=0.3), MASSES[:2], 1.08, JUNE),
    "scr": scaled(SOUND, ["nox_kg"], 3, JUNE),
    "probe": scaled(SOUND, MASSES[2:], 0.4, JUNE),
    "so2 first": scaled(scaled(SOUND, ["so2_kg"], 8, JUNE), ["nox_kg"], 2, JUNE),
    "gas": scaled(scaled(SOUND, ["co2_tonnes"], 0.6, JUNE), ["so2_kg"], 0.01, JUNE),
    "overhaul": scaled(unit(is_on=lambda ts: (ts < "2021-06-01") | (ts >= JUNE)), MASSES, 0.94, JUNE),
    "trip": scaled(SOUND, ["nox_kg"], 6, JUNE, "2021-06-11"),
    "summers": SUMMERS,
    "second spring": scaled(unit(730), ["nox_kg"], 0.4, "2022-04-20"),
    "dead in spring": scaled(SOUND, ["nox_kg"], 0.03, "2021-04-20"),
    "summer trip": scaled(SUMMERS, ["nox_kg"], 5, "2021-07-10", "2021-07-20"),
}


@pytest.fixture(scope="module")
def bands(models):
    days = (
        FLOW.set_index("ts")
        .resample("D")
        .agg({name: "first" if "basis" in name else "sum" for name in FLOW.columns[2:]})
    )
    return bands_of(models, UNITS, {"daily": days.reset_index().assign(is_running=True)})


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    monkeypatch.setenv("STACKHOUSE_HOME", str(tmp_path))


def event(kind, date, end=None):
    return Event(kind, "works", np.datetime64(date), end and np.datetime64(end))


def alerts(bands, *events, has_ozone_season=False):
    return [with_status(row, events) for row in shift_alerts(amount_watches(bands), events, has_ozone_season)]


@pytest.mark.parametrize("name", ["sound", "cycling", "turned down"])
def test_a_change_of_operation_raises_nothing(bands, name):
    assert alerts(bands[name]) == []


@pytest.mark.parametrize(
    ("name", "variable", "cause", "also_moved"),
    [
        ("flow", "co2_tonnes", "flow_monitor", None),
        ("suspect load", "co2_tonnes", "flow_monitor", None),
        ("daily", "co2_tonnes", "flow_monitor", None),
        ("worsens", "co2_tonnes", "flow_monitor", None),
        ("mended", "co2_tonnes", "flow_monitor", None),
        ("overhaul", "co2_tonnes", "heat_rate", None),
        ("co2 analyser", "co2_tonnes", "analyser", None),
        ("heat meter", "heat_input_gj", "analyser", None),
        ("diluent", "co2_tonnes", "analyser", None),
        ("scr", "nox_kg", "controls_off", None),
        ("trip", "nox_kg", "controls_off", None),
        ("probe", "nox_kg", "analyser", "so2_kg"),
        ("so2 first", "nox_kg", "controls_off", "so2_kg"),
        ("gas", "co2_tonnes", "fuel", "so2_kg"),
    ],
)
def test_one_event_is_one_alert_with_its_start_and_cause(bands, name, variable, cause, also_moved):
    (alert,) = alerts(bands[name])

    assert (alert["variable"], alert["likely_cause"], alert["also_moved"]) == (variable, cause, also_moved)
    assert str(alert["start_ts"]).startswith(JUNE)
    assert alert["detected_ts"] < np.datetime64("2021-06-16")
    assert alert["is_open"] == (name not in ("mended", "trip"))
    assert alert["kind"] == ("outside_interval" if name == "trip" else "drift")


@pytest.mark.parametrize(
    ("name", "variable", "factor"), [("worsens", "co2_tonnes", 1), ("mended", "co2_tonnes", 1), ("scr", "nox_kg", 1000)]
)
def test_the_tonnes_at_stake_are_those_that_were_planted(bands, name, variable, factor):
    (alert,) = alerts(bands[name])
    assert alert["tonnes_at_stake"] == pytest.approx((UNITS[name][variable] - SOUND[variable]).sum() / factor, rel=0.05)


def test_a_fault_that_comes_back_is_a_second_alert(bands):
    spans = [(str(alert["start_ts"])[:10], str(alert["end_ts"])[:10]) for alert in alerts(bands["twice"])]
    assert spans == [("2021-03-01", "2021-03-09"), ("2021-03-20", "2021-12-31")]


@pytest.mark.parametrize("name", ["worsens", "twice", "gas", "summer trip"])
def test_an_alert_is_raised_by_the_data_up_to_its_detection_and_no_less(bands, name):
    def raised(last):
        seen = alerts(bands[name].take(np.flatnonzero(bands[name].day <= last)))
        return [(alert["variable"], alert["start_ts"], alert["detected_ts"], alert["likely_cause"]) for alert in seen]

    everything = raised(np.datetime64("2100"))
    assert everything
    for number, (_, _, detected, _) in enumerate(everything):
        day = detected.astype("datetime64[D]")
        assert raised(day) == everything[: number + 1]
        assert raised(day - 1) == everything[:number]


def test_a_control_season_is_known_from_last_year_from_events_or_from_the_ozone_season(bands):
    def starts(name, *events, **options):
        return [str(alert["start_ts"])[:10] for alert in alerts(bands[name], *events, **options)]

    assert starts("summers") == ["2021-05-01", "2021-10-01"]
    assert starts("summers", event("control_season", "2021-05-01", "2021-10-01")) == []
    assert starts("summers", has_ozone_season=True) == []
    assert starts("summer trip", has_ozone_season=True) == ["2021-07-10"]


@pytest.mark.parametrize(("name", "start"), [("second spring", "2022-04-20"), ("dead in spring", "2021-04-20")])
def test_a_spring_fall_that_no_summer_has_shown_or_no_control_can_give_is_an_alert(bands, name, start):
    (alert,) = alerts(bands[name], has_ozone_season=True)
    assert (str(alert["start_ts"])[:10], alert["likely_cause"]) == (start, "analyser")


def test_only_a_state_with_an_ozone_season_programme_excuses_a_spring_fall(models):
    database = duckdb.connect()
    given = empty_tables(models, database)
    first_summer = SUMMERS[SUMMERS.ts < "2021-07-01"]
    given["unit_load_bands"] = database.from_df(load_bands(models, {"MO": first_summer, "UT": first_summer}))
    given["units"] = database.sql("select unnest(['MO', 'UT']) as unit_id, unit_id as state, 'epa_hourly' as layout")

    (alert,) = find_alerts(*given.values()).to_pylist()

    assert (alert["entity"], alert["variable"], str(alert["start_ts"])[:10]) == ("UT", "nox_kg", "2021-05-01")


@pytest.mark.parametrize(
    ("entry", "statuses"),
    [
        (event("maintenance", JUNE), ["explained"]),
        (event("outage", "2021-05-01", "2021-06-09"), ["explained"]),
        (event("note", "2021-08-01"), ["acknowledged"]),
        (event("maintenance", "2021-08-01"), ["open"]),
        (event("note", "2021-03-01"), ["open"]),
        (event("retrofit", JUNE), []),
    ],
)
def test_events(bands, entry, statuses):
    assert [alert["status"] for alert in alerts(bands["flow"], entry)] == statuses


def test_a_start_takes_the_hours_around_it_across_midnight(models):
    hours = unit(3, is_on=lambda ts: (ts < "2021-01-01 10:00") | (ts >= "2021-01-01 23:00"))
    hours.loc[50, "co2_basis"] = "substituted"
    rows = load_bands(models, {"u": hours})

    unsteady = rows[~rows.is_steady]
    assert [(row.first_ts.hour, row.last_ts.hour, row.readings) for row in unsteady.itertuples()] == [
        (9, 23, 2),
        (0, 0, 1),
    ]
    assert rows[MASSES].sum().tolist() == pytest.approx(hours[MASSES].sum().tolist())
    assert rows[rows.co2_basis == "substituted"].first_ts.tolist() == [hours.ts[50]]


HOURS = pd.date_range("2021-01-01", periods=4000, freq="h").to_numpy("datetime64[us]")


def noise():
    return np.random.default_rng(0).normal(100, 1, len(HOURS))


def empty_tables(models, database):
    names = ("unit_load_bands", "monitored_readings", "series_variables", "units", "unit_events", "gap_fills")
    with models.connect() as built:
        return {name: database.from_arrow(built.table(name).limit(0).to_arrow_table()) for name in names}


@pytest.mark.parametrize(("variable", "known"), [("nox_mg_per_m3", None), ("opacity_pct", "air_c")])
def test_an_emission_or_a_studys_own_target_is_watched_given_its_inputs(models, variable, known):
    air = 10 * np.sin(np.arange(len(HOURS)) / 4) + np.where(np.arange(len(HOURS)) < 1500, 0, 15) + noise() - 100
    values = noise()[::-1] * np.exp(0.02 * air) * np.where(np.arange(len(HOURS)) < 2400, 1, 0.8)
    readings = pd.DataFrame({"ts": HOURS, variable: values, "air_c": air}).melt("ts")
    fixed = {"unit_id": "u", "grain": "hour", "basis": "measured", "is_reported": True, "load": np.nan, "hours": 1.0}
    study = pd.DataFrame({"variable": [variable, known], "role": ["target", "known"]})
    study = study.assign(study="s", entity="u" if known else "other", plan="main", grain="hour")
    database = duckdb.connect()
    empty = empty_tables(models, database)

    (alert,) = find_alerts(
        empty["unit_load_bands"],
        database.from_df(readings.assign(**fixed)),
        database.from_df(study),
        empty["units"],
        empty["unit_events"],
        empty["gap_fills"],
    ).to_pylist()

    assert (alert["variable"], alert["start_ts"], alert["tonnes_at_stake"]) == (variable, HOURS[2400], None)
    assert alert["observed"] / alert["expected"] == pytest.approx(0.8, abs=0.02)


def test_readings_that_screening_set_aside_are_an_alert(models):
    def fills(hours, variable, reason):
        return pd.DataFrame({"ts": HOURS[hours], "variable": variable, "reason": reason})

    rows = [
        fills(slice(100, 102), "co2_tonnes", "spike"),
        fills(slice(500, 600), "co2_tonnes", "excluded"),
        fills(slice(700, 800), "co2_tonnes", "blank"),
        fills(slice(900, 950), "air_c", "frozen"),
        fills(slice(1000, 1100), "nox_kg", "frozen"),
        fills(slice(1000, 1100), "heat_input_gj", "frozen"),
        # The unit stands idle for a week between these two.
        fills(slice(3700, 3768), "co2_tonnes", "zero_while_burning"),
        fills(slice(3936, 4000), "co2_tonnes", "zero_while_burning"),
    ]
    database = duckdb.connect()
    given = empty_tables(models, database)
    given["gap_fills"] = database.from_df(pd.concat(rows).assign(unit_id="u", hours=1, reported_value=0.0, value=50.0))
    readings = pd.DataFrame({"ts": np.delete(HOURS, slice(3768, 3936)), "variable": "air_c", "value": 1.0})
    fixed = {"unit_id": "u", "grain": "hour", "basis": "measured", "is_reported": True, "load": np.nan, "hours": 1.0}
    given["monitored_readings"] = database.from_df(readings.assign(**fixed))

    frozen, dead = find_alerts(*given.values()).to_pylist()

    assert (frozen["variable"], frozen["also_moved"], frozen["status"]) == ("nox_kg", "heat_input_gj", "ended")
    assert (frozen["start_ts"], frozen["detected_ts"], frozen["end_ts"]) == tuple(HOURS[[1000, 1011, 1099]])
    assert frozen["tonnes_at_stake"] == pytest.approx(-5)
    assert (dead["kind"], dead["status"], dead["tonnes_at_stake"]) == ("suspect", "open", -50 * 132)


def test_only_a_changed_unit_is_watched_again(models, monkeypatch):
    database, watched = duckdb.connect(), []
    given = empty_tables(models, database)
    monkeypatch.setattr(job, "amount_watches", lambda *args: watched.append(args) or amount_watches(*args))

    def alerted(units):
        given["unit_load_bands"] = database.from_df(load_bands(models, units))
        return find_alerts(*given.values())["entity"].to_pylist()

    assert alerted({"a": FLOW, "b": SOUND}) == ["a"]
    assert alerted({"a": FLOW, "b": UNITS["scr"]}) == ["a", "b"]
    assert len(watched) == 3


def test_a_stuck_sensor_is_one_episode():
    values = noise()
    values[3000:3040] = 100.5
    (alert,) = sensors.stuck(HOURS, values)
    assert (alert["start_ts"], alert["detected_ts"], alert["end_ts"]) == (HOURS[3000], HOURS[3011], HOURS[3039])


@pytest.mark.parametrize(
    "values", [np.arange(4000) // 24 % 5, np.arange(4000) // 1000], ids=["a daily sample", "a set point"]
)
def test_repeats_are_normal_for(values):
    assert list(sensors.stuck(HOURS, values * 1.0)) == []


def test_three_cold_nights_are_one_episode_beyond_the_range():
    values = noise()
    values[[hour + day for day in (3000, 3024, 3048) for hour in range(4)]] = 80 + np.arange(12) % 2
    (alert,) = sensors.out_of_range(HOURS, values)
    assert (alert["readings"], alert["observed"], alert["detected_ts"]) == (12, 80.5, HOURS[3002])
    assert alert["expected"] == values[: 3024 - 30 * 24].min()


def test_only_work_on_the_unit_vouches_for_a_fall(bands):
    found = [alerts(bands["overhaul"], event(kind, JUNE))[0]["is_from_works"] for kind in ("maintenance", "note")]
    assert found == [True, False]
