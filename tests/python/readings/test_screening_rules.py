from dataclasses import replace

import numpy as np
import pytest

from stackhouse_ml.readings.record import CO2, HEAT, LOAD
from stackhouse_ml.readings.screening import Screen

DAYS, HOUR = slice(1000, 1100), slice(1000, 1001)
FAULTS = {
    "dead analyser": (CO2, DAYS, lambda values: 0, "zero_while_burning"),
    "dead NOx analyser": ("nox_kg", DAYS, lambda values: 0, "zero_while_burning"),
    "dead load meter": (LOAD, DAYS, lambda values: 0, "zero_while_burning"),
    "frozen": (CO2, DAYS, lambda values: values[0], "frozen"),
    "frozen load": (LOAD, DAYS, lambda values: values[0], "frozen"),
    "spike": (CO2, HOUR, lambda values: 20 * values, "spike"),
    "spike of NOx": ("nox_kg", HOUR, lambda values: 20 * values, "spike"),
    "spike of load": (LOAD, HOUR, lambda values: 100 * values, "spike"),
    "full scale": (CO2, DAYS, lambda values: 32767, "saturated"),
    "kilograms for most of the record": (CO2, slice(1000, None), lambda values: 1000 * values, "jump_of_scale"),
    "kilotonnes": (CO2, slice(2000, None), lambda values: values / 1000, "jump_of_scale"),
    "a tenth of the heat": (HEAT, DAYS, lambda values: values / 10, "more_energy_out_than_in"),
}


def reasons(record, has_hindsight=True):
    found = {}
    for variable, reason, mask in Screen(record, has_hindsight).verdicts():
        found |= {(variable, row): reason for row in np.flatnonzero(mask)}
    return found


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_in_its_own_channel_and_hours(boiler, record_of, fault):
    variable, rows, change, reason = FAULTS[fault]
    boiler[variable][rows] = change(boiler[variable][rows])

    found = reasons(record_of(boiler))

    planted = {(variable, row) for row in np.arange(len(boiler[LOAD]))[rows]}
    assert {found.get(key) for key in planted} == {reason}
    assert len(found.keys() - planted) <= 1


@pytest.mark.parametrize("kept", [(LOAD, CO2), (HEAT, CO2)])
@pytest.mark.parametrize("fault", ["dead analyser", "frozen", "spike", "full scale", "kilotonnes"])
def test_one_witness_is_enough(boiler, record_of, kept, fault):
    _, rows, change, _ = FAULTS[fault]
    boiler[CO2][rows] = change(boiler[CO2][rows])

    found = reasons(record_of({name: boiler[name] for name in kept}))

    assert {(CO2, row) for row in np.arange(len(boiler[LOAD]))[rows]} <= found.keys()
    assert {variable for variable, _ in found} == {CO2}


def test_a_failed_flow_monitor_spoils_every_mass_and_not_the_load(boiler, record_of):
    for name in (HEAT, CO2, "nox_kg"):
        boiler[name][DAYS] /= 10
    assert reasons(record_of(boiler)).keys() == {
        (name, row) for name in (HEAT, CO2, "nox_kg") for row in range(1000, 1100)
    }


def test_true_changes_are_kept(boiler, record_of):
    boiler["nox_kg"][1000:2000] /= 10
    boiler["nox_kg"][1500:1503] *= 10
    boiler["so2_kg"] = boiler[HEAT] * np.where(np.arange(3000) < 2000, 0.0003, 0.3)
    for name in (HEAT, CO2):
        boiler[name][2500:] *= 1.05
    for name, level in ((LOAD, 400), (HEAT, 4000 + np.sin(np.arange(100))), (CO2, 360)):
        boiler[name][200:300] = level

    assert reasons(record_of(boiler)) == {}


def test_a_day_is_screened_like_an_hour(boiler, record_of):
    days = {name: 24 * values[:90] for name, values in boiler.items()}
    days[CO2][[30, 60]] *= [0, 1000]
    assert reasons(record_of(days, hours=24)).keys() == {(CO2, 30), (CO2, 60)}


@pytest.mark.parametrize("seed", range(8))
def test_without_hindsight_no_verdict_depends_on_what_came_later(boiler, record_of, seed):
    chance = np.random.default_rng(seed)
    for variable, _, change, _ in FAULTS.values():
        rows = slice(start := chance.integers(2900), start + chance.integers(1, 100))
        boiler[variable][rows] = change(boiler[variable][rows])
    record = record_of(boiler)
    whole = reasons(record, has_hindsight=False).keys()

    assert whole
    for end in [row + 1 for _, row in sorted(whole)[::40]] + list(chance.integers(1, 3000, 5)):
        assert reasons(record.between(0, end), has_hindsight=False).keys() == {key for key in whole if key[1] < end}


def test_a_lively_sensor_that_stops_is_frozen_and_a_set_point_is_not(boiler, record_of):
    boiler["o2_pct"] = np.random.default_rng(0).normal(4, 0.3, 3000).round(2)
    boiler["steam_c"] = np.where(np.arange(3000) % 200 < 20, boiler["o2_pct"] + 500, 540)
    boiler["o2_pct"][DAYS] = 4.123
    assert reasons(record_of(boiler)) == {("o2_pct", row): "frozen" for row in range(1000, 1100)}


@pytest.mark.parametrize("factor", [0, 0.1])
def test_good_co2_is_not_blamed_for_a_failed_heat_input(boiler, record_of, factor):
    boiler[HEAT][DAYS] *= factor
    found = reasons(record_of({name: boiler[name] for name in (HEAT, CO2)}))
    assert found.keys() == {(HEAT, row) for row in range(1000, 1100)}


@pytest.mark.parametrize("idle", [{CO2: 0.02}, {HEAT: 2}, {LOAD: 0.05}, {HEAT: 60, CO2: 5.4}])
def test_a_peakers_idle_readings_do_not_condemn_its_running_hours(boiler, record_of, idle):
    is_off = np.arange(3000) % 168 < 160
    noise = np.random.default_rng(0).uniform(0.7, 1.3, 3000)
    peaker = {name: np.where(is_off, idle.get(name, 0) * noise, values) for name, values in boiler.items()}
    assert reasons(record_of(peaker)) == {}


@pytest.mark.parametrize(
    ("variable", "factor", "kept"),
    [
        (CO2, 0.001, (LOAD, HEAT, CO2)),
        (CO2, 1000, (HEAT, CO2)),
        (LOAD, 1000, (LOAD, CO2)),
        (HEAT, 1000, (HEAT, CO2)),
        ("nox_kg", 1000, (LOAD, "nox_kg")),
        ("nox_kg", 0.001, (HEAT, "nox_kg")),
    ],
)
def test_the_wrong_scale_loses_even_if_it_has_most_of_the_record(boiler, record_of, variable, factor, kept):
    boiler[variable][800:] *= factor
    assert reasons(record_of({name: boiler[name] for name in kept})).keys() == {
        (variable, row) for row in range(800, 3000)
    }


def test_capture_and_a_sulphur_free_fuel_are_no_faults(boiler, record_of):
    boiler["so2_kg"] = np.where(np.arange(3000) < 240, 0.2 * boiler[HEAT], 0)
    boiler[CO2][1000:] /= 10
    assert reasons(record_of(boiler)) == {}


def test_steam_is_a_witness(boiler, record_of):
    boiler[CO2][DAYS] = 0
    found = reasons(record_of({CO2: boiler[CO2], "steam_tonnes": 4 * boiler[LOAD]}))
    assert found.keys() == {(CO2, row) for row in range(1000, 1100)}


@pytest.mark.parametrize(("firing", "is_dead"), [(0.5, False), (1, True)], ids=["a trip", "a dead meter"])
def test_a_bypassed_turbine_is_no_dead_load_meter(boiler, record_of, firing, is_dead):
    boiler[LOAD][1014:1020] = 0
    for name in (HEAT, CO2, "nox_kg"):
        boiler[name][1014:1020] *= firing
    assert reasons(record_of(boiler)).keys() == {(LOAD, row) for row in range(1014, 1020) if is_dead}


def test_a_load_meter_that_dies_at_part_load_is_found_as_firing_goes_on(boiler, record_of):
    for name in boiler:
        boiler[name][1000:1100] = 0.55 * boiler[name].max() + 0.01 * boiler[name][1000:1100]
    boiler[LOAD][1050:1060] = 0
    assert reasons(record_of(boiler)).keys() == {(LOAD, row) for row in range(1050, 1060)}


@pytest.mark.parametrize("factor", [0, 1000, 0.001])
@pytest.mark.parametrize(("name", "beside"), [(CO2, []), ("nox_kg", []), ("nox_ppm", []), ("nox_ppm", [LOAD])])
def test_a_channel_with_no_witness_is_judged_while_the_unit_runs(boiler, record_of, name, beside, factor):
    boiler["nox_ppm"] = 500 * boiler["nox_kg"] / boiler[HEAT]
    boiler[name][DAYS] *= factor
    record = replace(record_of({each: boiler[each] for each in (name, *beside)}), concentrations=("nox_ppm",))

    reason = "jump_of_scale" if factor else "zero_while_burning"
    assert reasons(record) == {(name, row): reason for row in range(1000, 1100)}
    assert {(name, row) for row in range(1024, 1100)} <= reasons(record, has_hindsight=False).keys()
    assert not [row for _, row in reasons(record.between(0, 1000), has_hindsight=False)]


def test_a_lone_channel_may_read_nothing_in_a_start_or_if_the_unit_may_be_off(boiler, record_of):
    boiler[CO2][DAYS] = 0
    record = record_of({CO2: boiler[CO2]})
    is_off = np.arange(3000) // 10 == 100
    assert reasons(replace(record, has_operating_time=False)) == {}
    assert reasons(replace(record, operating=np.where(is_off, 0.0, 1))) == {}
