from dataclasses import replace

import numpy as np
import pytest

from stackhouse_ml.cache import Cache
from stackhouse_ml.readings.filling import fill
from stackhouse_ml.readings.record import CO2, HEAT, LOAD
from stackhouse_ml.readings.totals import joint_margins


def filled(record_of, channels, hidden, rows, adds_up=True, sisters=()):
    """The fills of the first of `hidden`, and its true values."""
    wanted = np.zeros(len(channels[hidden[0]]), bool)
    wanted[rows] = True
    record = record_of(channels).without(dict.fromkeys(hidden, wanted))
    (fills,) = fill(record, hidden[0], wanted, adds_up, [record_of(sister) for sister in sisters])
    assert list(fills.rows) == list(np.flatnonzero(wanted))
    return fills, channels[hidden[0]][wanted]


@pytest.mark.parametrize(
    ("hidden", "method", "within"),
    [([CO2], "from_heat_input", 0.001), ([CO2, HEAT], "from_generation", 0.03), ([CO2, HEAT, LOAD], "from_time", 0.25)],
)
def test_the_best_channel_that_is_left_is_used(boiler, record_of, hidden, method, within):
    fills, actual = filled(record_of, boiler, hidden, slice(1500, 1548))

    assert fills.method == method
    assert fills.value == pytest.approx(actual, rel=within)


def test_what_came_after_a_gap_counts(boiler, record_of):
    boiler["nox_kg"][1520:] *= 3
    fills, actual = filled(record_of, boiler, ["nox_kg"], slice(1500, 1540))
    assert fills.value[[0, -1]] == pytest.approx(actual[[0, -1]], rel=0.15)


def test_a_sister_that_burns_the_same_coal_shows_what_happened_in_the_gap(boiler, record_of):
    sulphur = np.exp(np.random.default_rng(0).normal(0, 0.3, 100).repeat(30))
    boiler["so2_kg"] = 0.2 * boiler[HEAT] * sulphur
    alone, actual = filled(record_of, boiler, ["so2_kg"], slice(1500, 1700))
    helped, _ = filled(record_of, boiler, ["so2_kg"], slice(1500, 1700), sisters=[boiler])

    assert np.abs(helped.value - actual).sum() < 0.3 * np.abs(alone.value - actual).sum()


def test_a_lasting_outage_keeps_the_present_state_and_its_bounds_reach_the_others(boiler, record_of):
    steady, _ = filled(record_of, boiler, ["nox_kg"], slice(2000, None))
    boiler["nox_kg"][600:] /= 8
    fills, actual = filled(record_of, boiler, ["nox_kg"], slice(2000, None))

    assert fills.value.sum() == pytest.approx(actual.sum(), rel=0.05)
    assert fills.upper[-1] > 6 * fills.value[-1]
    assert steady.upper[-1] < 1.2 * steady.value[-1]


def test_a_level_is_filled_from_the_other_sensors(record_of):
    air = np.random.default_rng(1).normal(10, 6, 1000)
    fills, actual = filled(record_of, {"nox_ppm": 60 - air, "air_c": air}, ["nox_ppm"], slice(500, 530), adds_up=False)

    assert fills.method == "from_sensors"
    assert fills.value == pytest.approx(actual, rel=0.05)


def test_a_past_year_neither_moves_nor_is_refitted_as_data_is_added(boiler, record_of):
    years = {name: np.tile(values, 5) for name, values in boiler.items()}
    years[CO2][[7000, 10_500]] = np.nan

    def values(hours, cache=None):
        record = record_of(years).between(0, hours)
        return [each.value[0] for each in fill(record, CO2, np.isnan(record.get(CO2)), True, cache=cache)]

    earlier = values(9000, first := Cache())
    later = values(15_000, second := Cache(first.used))

    assert later == values(15_000)
    assert later[0] == earlier[0]
    assert first.used.keys() < second.used.keys()


def test_a_change_at_a_sister_is_not_hidden_by_the_cache(boiler, record_of):
    record, wanted = record_of(boiler), np.arange(3000) // 50 == 20
    record, sister = record.without({"nox_kg": wanted}), boiler | {"nox_kg": boiler["nox_kg"] * (1 + wanted)}
    (before,) = fill(record, "nox_kg", wanted, True, [record_of(boiler)], cache := Cache())
    (after,) = fill(record, "nox_kg", wanted, True, [record_of(sister)], Cache(cache.used))
    assert after.value.sum() > 1.02 * before.value.sum()


def test_intervals_cover_and_the_margins_of_separate_gaps_partly_cancel(boiler, record_of):
    fills, actual = filled(record_of, boiler, [CO2, HEAT], np.arange(3000) % 40 < 4)
    below, above = joint_margins(record_of(boiler), fills, "M")

    assert 0.75 < np.mean((fills.lower <= actual) & (actual <= fills.upper)) < 0.99
    assert -below.sum() < (actual - fills.value).sum() < above.sum() < 0.3 * (fills.upper - fills.value).sum()


@pytest.mark.parametrize("loaded_readings", [0, 20])
def test_the_rates_of_starts_are_not_applied_at_load(boiler, record_of, loaded_readings):
    channels = {name: boiler[name][:400] for name in (LOAD, CO2)}
    channels[LOAD][70:100], channels[CO2][70:100] = 0, 150
    wanted = np.ones(400, bool)
    wanted[70 - loaded_readings : 100] = False

    fills = list(fill(record_of(channels).without({CO2: wanted}), CO2, wanted, True))

    expected = [pytest.approx(channels[CO2][wanted].sum(), rel=0.05)] if loaded_readings else []
    assert [each.value.sum() for each in fills] == expected


def test_blanks_at_no_load_are_zero_if_nothing_says_that_the_unit_ran(boiler, record_of):
    is_off = np.arange(3000) % 168 < 140
    channels = {LOAD: np.where(is_off, 0, boiler[LOAD]), CO2: np.where(is_off, np.nan, boiler[CO2])}
    record = replace(record_of(channels), has_operating_time=False)

    (fills,) = fill(record, CO2, is_off, True)

    assert not fills.upper.any()


def test_a_long_silence_is_not_filled_if_nothing_says_that_the_unit_ran(boiler, record_of):
    boiler[CO2][100:110] = boiler[CO2][1000:2000] = np.nan
    record = replace(record_of({CO2: boiler[CO2]}), has_operating_time=False)

    (fills,) = fill(record, CO2, np.isnan(boiler[CO2]), True)

    assert list(fills.rows) == list(range(100, 110))
