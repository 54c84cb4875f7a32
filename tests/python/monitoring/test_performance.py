import numpy as np
import pandas as pd
import pytest

from simulated_unit import MASSES, bands_of, scaled, unit
from stackhouse.cli.explain import explain
from stackhouse.errors import UserError
from stackhouse.jobs.monitoring.performance import analyse_unit
from stackhouse_ml.monitoring.alerts import amount_watches, shift_alerts
from stackhouse_ml.performance.avoidable import UnexplainedAlert
from stackhouse_ml.performance.changes import Sums
from stackhouse_ml.tables import Results

JULY = "2021-07-01"
SOUND = unit(noise=0.2)
CYCLING = {"is_on": lambda ts: (ts < JULY) | (ts.hour != 0), "noise": 0.2}
IDLE = scaled(SOUND, ["nox_kg"], 5, JULY)
UNITS = {
    "sound": SOUND,
    "load_mix": unit(load=lambda ts: np.where(ts < JULY, 1, 0.8), noise=0.2),
    "starts_and_stops": unit(start_gj=6000, **CYCLING),
    "performance": scaled(SOUND, MASSES, 1.04, JULY),
    "control_state": IDLE,
    "unmeasured_hours": scaled(SOUND, ["co2_tonnes"], 1.5, JULY, "2021-07-08").assign(
        co2_basis=np.where(SOUND.ts.between(JULY, "2021-07-07 23:00"), "substituted", "measured")
    ),
    "both": scaled(unit(load=lambda ts: np.where(ts < JULY, 1, 0.8), noise=0.2), MASSES, 1.04, JULY),
    "no load in common": scaled(
        unit(load=lambda ts: np.where(ts < JULY, 1, 0.4), noise=0.2), ["nox_kg"], 5, "2021-04-01", JULY
    ),
    "never steady": unit(is_on=lambda ts: ts.hour == 12),
    "reads low": scaled(SOUND, MASSES, 0.93, "2021-03-01", "2021-06-01"),
    "reads far too low": scaled(SOUND, MASSES, 0.7, "2021-03-01", "2021-05-01"),
    "nox reads low for a month": scaled(SOUND, ["nox_kg"], 0.3, "2021-03-01", "2021-04-01"),
}


@pytest.fixture(scope="module")
def analysed(models):
    bands = bands_of(models, UNITS)

    def tables(name, retrofits=(), doubts=()):
        results = Results()
        for table, rows in analyse_unit(bands[name], retrofits, doubts):
            results.add(table, rows)
        return results.tables()

    return tables


def july(tables, variable="co2_tonnes"):
    changes = tables["intensity_changes"]
    return changes[(changes.ts == JULY) & (changes.variable == variable)].set_index("cause").change


def naive_change(hours, variable="co2_tonnes"):
    months = hours.groupby(hours.ts.dt.month)[[variable, "generation_mwh"]].sum()
    return (months[variable] / months.generation_mwh).diff()[7]


def avoidable(tables, variable="co2_tonnes"):
    rows = tables["avoidable_emissions"]
    return rows[rows.variable == variable].groupby("cause").avoidable_tonnes.sum()


@pytest.mark.parametrize("cause", ["load_mix", "starts_and_stops", "performance", "control_state", "unmeasured_hours"])
def test_a_planted_change_is_found_under_its_cause(analysed, cause):
    variable = "nox_kg" if cause == "control_state" else "co2_tonnes"
    parts, whole = july(analysed(cause), variable), naive_change(UNITS[cause], variable)

    assert parts.sum() == pytest.approx(whole, abs=1e-9)
    assert parts[cause] == pytest.approx(whole, rel=0.05)


def test_idle_controls_are_found_although_the_only_shared_load_is_too_low_for_them():
    # By period, load band and state: kg, MWh and hours. The SCR cuts 2.5 kg/MWh to 0.5, except in the lowest band.
    steady = np.zeros((3, 2, 3, 2))
    steady[:, 0, 0, 0], steady[:, 0, 1, 0] = (2500, 1000, 20), (4500, 9000, 60)
    steady[:, 1, 0, 1], steady[:, 1, 2, 1] = (2500, 1000, 20), (22500, 9000, 50)
    totals = steady.sum(axis=(2, 3))

    parts = Sums(totals, totals, steady).split(np.array([0]), np.array([1]))

    changes = dict(zip(parts["cause"], parts["change"], strict=True))
    assert sum(changes.values()) == pytest.approx(2.5 - 0.7)
    assert changes["control_state"] == pytest.approx(2.5 - 0.7, rel=0.11)


def test_two_changes_at_once_are_told_apart(analysed):
    parts = july(analysed("both"))
    assert parts["load_mix"] == pytest.approx(naive_change(UNITS["load_mix"]), rel=0.1)
    assert parts["performance"] == pytest.approx(naive_change(UNITS["performance"]), rel=0.1)


def test_periods_with_nothing_in_common_still_add_up(analysed):
    apart, brief = july(analysed("no load in common"), "nox_kg"), july(analysed("never steady"))

    assert apart.sum() == pytest.approx(naive_change(UNITS["no load in common"], "nox_kg"))
    assert apart["control_state"] == pytest.approx(apart.sum(), rel=0.1)
    assert brief.sum() == brief["starts_and_stops"] == pytest.approx(naive_change(UNITS["never steady"]))


def test_control_states(analysed):
    states = analysed("control_state")["control_states"].set_index("variable")

    assert states.state["nox_kg"].tolist() == ["on"] * 181 + ["idle"] * 184
    assert set(states.state["so2_kg"]) == {"single"}


def test_what_was_planted_is_avoidable(analysed):
    hours = UNITS["sound"]
    part_load = (hours.co2_tonnes - hours.generation_mwh * 0.09 * (9 + 600 / 386)).sum()
    decay = (UNITS["performance"].co2_tonnes - hours.co2_tonnes).sum()
    starts = [avoidable(analysed("starts_and_stops"))["starts"], 184 * 6000 * 0.09]

    assert avoidable(analysed("sound"))["part_load"] == pytest.approx(part_load, rel=0.05)
    assert avoidable(analysed("sound"))["heat_rate"] < decay / 20
    assert avoidable(analysed("performance"))["heat_rate"] == pytest.approx(decay, rel=0.05)
    assert starts[0] == pytest.approx(starts[1], rel=0.1)
    idle = avoidable(analysed("control_state"), "nox_kg")["controls_idle"]
    assert idle == pytest.approx((IDLE.nox_kg - hours.nox_kg).sum() / 1000, rel=0.01)


def test_a_monitor_that_reads_low_sets_no_benchmark(analysed):
    span = np.datetime64("2021-03-01T00"), np.datetime64("2021-05-31T23")
    doubt, slight = UnexplainedAlert(["co2_tonnes"], *span, True, "flow_monitor"), SOUND.co2_tonnes.sum() / 500

    assert avoidable(analysed("reads low"))["heat_rate"] > 20 * slight
    assert avoidable(analysed("reads low", doubts=[doubt]))["heat_rate"] < slight
    assert avoidable(analysed("reads far too low"))["heat_rate"] < slight
    assert "controls_idle" not in avoidable(analysed("nox reads low for a month"), "nox_kg")


def test_a_retrofit_starts_a_new_benchmark(analysed):
    tables = analysed("control_state", retrofits=[np.datetime64(JULY)])

    assert "controls_idle" not in avoidable(tables, "nox_kg")
    assert set(tables["heat_rate_curves"].ts) == {pd.Timestamp("2021-01-01"), pd.Timestamp(JULY)}


def test_the_demos_causes_add_up_to_the_change_in_unit_months(demo):
    rows = demo.sql("""
        select sum(change), any_value(later.nox_kg_per_mwh - earlier.nox_kg_per_mwh)
        from intensity_changes as changes
        join unit_months as later using (unit_id, ts)
        join unit_months as earlier on changes.unit_id = earlier.unit_id and changes.earlier_ts = earlier.ts
        where variable = 'nox_kg' group by changes.unit_id, changes.ts, comparison
    """).fetchall()
    assert len(rows) > 30
    np.testing.assert_allclose(*np.array(rows).T, atol=1e-8)


def test_explain_agrees_with_the_table_and_names_the_alert(demo):
    (change,) = demo.sql("""
        select change from intensity_changes
        where unit_id = '99001/1' and ts = '2024-09-01' and variable = 'co2_tonnes' and cause = 'performance'
    """).fetchone()
    text = explain(demo, "99001/1", ["2024-08", "2024-09-01..2024-09-30"], ["co2_tonnes"])

    assert [line.split()[1] for line in text.splitlines() if "Performance" in line] == [f"{change:+.4f}"]
    assert "flow monitor" in text


@pytest.mark.parametrize(
    ("periods", "title"),
    [([], "its usual (2024-08-31..2024-09-29) to 2024-09-30"), (["2024-q3", "2024-07-04"], "2024-q3 to 2024-07-04")],
)
def test_explain_takes_a_day_against_its_usual_or_any_period(demo, periods, title):
    assert explain(demo, "99001/1", periods, []).startswith(f"99001/1: from {title}\n")


@pytest.mark.parametrize(
    ("unit_id", "periods", "variables", "message"),
    [
        ("99001/2'", [], [], "No facility, unit or region"),
        ("99001/1", ["2024-13"], [], "is no period"),
        ("99001/1", ["2024-05..2024-04"], [], "ends before"),
        ("99001/1", ["2020"], [], "generated nothing"),
        ("99001/1", ["2023-10"], [], "no operating day before"),
        ("99001/1", ["2024"] * 3, [], "at most two"),
        ("99001/1", [], ["nox"], "nox_kg"),
    ],
)
def test_explain_names_what_is_wrong(demo, unit_id, periods, variables, message):
    with pytest.raises(UserError, match=message):
        explain(demo, unit_id, periods, variables)


@pytest.mark.filterwarnings("error")
def test_no_odd_unit_stops_a_fleet_or_breaks_a_total(models):
    chance, fleet = np.random.default_rng(0), {}
    for number in range(40):
        hours = UNITS["starts_and_stops"].iloc[4000 : 4000 + chance.choice([1, 30, 2000])].copy()
        for column in ["generation_mwh", *MASSES]:
            is_odd = chance.random(len(hours)) < chance.choice([0, 0, 0.3, 1])
            hours.loc[is_odd, column] = chance.choice([np.nan, 0, 1e5, -1 if column == "generation_mwh" else 1e-6])
        fleet[str(number)] = hours
    results = Results()
    for name, bands in bands_of(models, fleet).items():
        assert all(alert["expected"] > 0 for alert in shift_alerts(amount_watches(bands), [], has_ozone_season=True))
        for table, rows in analyse_unit(bands, [], []):
            results.add(table, rows, unit_id=name)
    changes, excess = results.tables()["intensity_changes"], results.tables()["avoidable_emissions"]

    months = changes.groupby(["unit_id", "ts", "variable"])
    wholes = months.intensity.first() - months.earlier_intensity.first()
    np.testing.assert_allclose(months.change.sum(skipna=False), wholes, atol=1e-6)
    assert len(excess) and excess.avoidable_tonnes.between(0, excess.measured_tonnes).all()
