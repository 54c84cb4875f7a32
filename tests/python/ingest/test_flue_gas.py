"""Masses and corrected concentrations, against figures worked by hand and against a gas of known make-up."""

import numpy as np
import pandas as pd
import pytest

from stackhouse.errors import UserError

HOURLY = "table: unit_hours, entity: {value: B1}, time: T, "
COLUMNS = "columns: {NOx: nox_mg_per_nm3, Flow: {name: flue_gas_nm3, unit: Nm3/h}}, "
DRY = "flue_gas: {concentrations: {nox: NOx}, flow: Flow, wet: []}"
# An hour of 100 then 300 mg/Nm3, in 1 then 3 million Nm3/h. The product of the averages would be 400 kg.
RISING = "T,NOx,Flow\n2024-01-01 00:00,100,1000000\n2024-01-01 00:30,300,3000000\n"


def one_hour(read, columns, gas):
    """`columns` holds each header's reading and unit."""
    text = f"T,{','.join(columns)}\n2024-01-01 00:00,{','.join(str(value) for value, _ in columns.values())}\n"
    mapped = ", ".join(f"'{header}': {{unit: '{unit}'}}" for header, (_, unit) in columns.items())
    return dict(
        read(text, f"{HOURLY}columns: {{{mapped}}}, flue_gas: {{{gas}}}")["readings"][["variable", "value"]].values
    )


def test_the_product_is_taken_before_readings_are_averaged(read):
    loaded = read(RISING, HOURLY + COLUMNS + DRY)
    assert loaded.series("nox_kg") == {"01-01 00": pytest.approx(500)}
    assert loaded.series("nox_kg", column="basis") == {"01-01 00": "measured"}
    assert set(loaded["readings"].variable) == {"nox_kg", "nox_mg_per_nm3", "nox_dry_mg_per_nm3", "flue_gas_nm3"}


def test_part_75s_equations_for_wet_readings(read):
    """Appendix F: 1.660e-7 lb/scf for each ppm of SO2, 1.194e-7 for NOx, and 5.7e-7 short tons for each % of CO2."""
    columns = {"SO2": (200, "ppm"), "NOx": (90, "ppm"), "CO2": (11, "%"), "Flow": (6e7, "scf/h")}
    gas = "concentrations: {so2: SO2, nox: NOx, co2: CO2}, flow: Flow, wet: [SO2, NOx, CO2, Flow]"
    found = one_hour(read, columns, f"{gas}, standard_temperature_c: 68 °F")
    assert found["so2_kg"] == pytest.approx(1.660e-7 * 200 * 6e7 * 0.45359237, rel=0.002)
    assert found["nox_kg"] == pytest.approx(1.194e-7 * 90 * 6e7 * 0.45359237, rel=0.002)
    assert found["co2_tonnes"] == pytest.approx(5.7e-7 * 11 * 6e7 * 0.90718474, rel=0.003)
    assert found["nox_wet_mg_per_nm3"] == pytest.approx(90 * 2.0525, rel=1e-4)


@pytest.mark.parametrize("seed", range(24))
def test_one_gas_gives_one_answer_on_whatever_basis_it_is_stated(read, seed):
    """In kmol/h: 40,000 of dry gas with 9% O2 and 8 of SO2, and 5,000 of water, at 410 K and 96 kPa."""
    chance, columns, lists = np.random.default_rng(seed), {}, {"wet": [], "actual": [], "corrected": []}

    def volume(header):
        is_wet, is_actual, is_corrected = chance.random(3) < 0.5
        for key, holds in zip(lists, (is_wet, is_actual, is_corrected), strict=True):
            lists[key] += [f"{header}: 3" if key == "corrected" else header] * int(holds)
        # At 3% O2, the 4,800 kmol of O2 that were burnt come with less excess air.
        kmol = (4800 / 0.18 if is_corrected else 40_000) * (1.125 if is_wet else 1)
        return kmol * 8.314462 * (410 / 96 if is_actual else 273.15 / 101.325), "m3" if is_actual else "Nm3"

    (of_so2, so2_unit), (flow, flow_unit), o2_is_wet = volume("SO2"), volume("Flow"), seed % 2
    columns = {"SO2": (8 * 64.06e6 / of_so2, f"mg/{so2_unit}"), "Flow": (flow / 3600, f"{flow_unit}/s")}
    columns |= {"O2": (8 if o2_is_wet else 9, "%"), "H2O": (100 / 9, "%"), "Temp": (410, "K")}
    wet, actual, corrected = (", ".join(lists[key] + ["O2"] * o2_is_wet * (key == "wet")) for key in lists)
    found = one_hour(
        read,
        columns,
        f"concentrations: {{so2: SO2}}, flow: Flow, o2: O2, moisture: H2O, temperature: Temp, pressure: 960 mbar,"
        f" wet: [{wet}], actual: [{actual}], corrected: {{{corrected}}}, reference_o2_pct: 6",
    )
    assert found["so2_kg"] == pytest.approx(8 * 64.06, rel=1e-6)
    assert found["so2_at_6pct_o2_mg_per_nm3"] == pytest.approx(8 * 64.06e6 / (4800 / 0.15 * 22.414), rel=1e-5)


def test_a_us_permits_ppm_at_15_percent(read):
    gas = "concentrations: {nox: NOx}, o2: O2, wet: [], corrected: {}, reference_o2_pct: 15, air_o2_pct: 20.9"
    found = one_hour(read, {"NOx": (10, "ppmvd"), "O2": (13, "%")}, gas)
    assert found["nox_at_15pct_o2_ppm"] == pytest.approx(10 * 5.9 / 7.9)
    assert "nox_kg" not in found


@pytest.mark.parametrize(
    ("unit", "mg_per_nm3"), [("ppm @ 3% O2", 2.0525), ("mg/dscm", 293.15 / 273.15), ("µg/Nm³", 0.001)]
)
def test_one_reference_goes_to_another_with_no_o2_reading(read, unit, mg_per_nm3):
    gas = "concentrations: {nox: NOx}, wet: [], corrected: {NOx: 3}, reference_o2_pct: 15, standard_temperature_c: 20"
    found = one_hour(read, {"NOx": (3, unit)}, gas)
    assert found["nox_at_15pct_o2_mg_per_nm3"] == pytest.approx(mg_per_nm3, rel=1e-4)


def test_flow_from_fuel_gives_method_19s_rate(read):
    """lb/MMBtu = ppm x 1.194e-7 x Fd x 20.9 / (20.9 - O2)."""
    gas = "concentrations: {nox: NOx}, o2: O2, wet: [], air_o2_pct: 20.9, standard_temperature_c: 20"
    gas += ", flow: Heat, flow_factor: 8710 dscf/MMBtu, corrected: {Heat: 0}"
    found = one_hour(read, {"NOx": (9, "ppm"), "O2": (14, "%"), "Heat": (1500, "MMBtu/h")}, gas)
    assert found["nox_kg"] == pytest.approx(9 * 1.194e-7 * 8710 * 20.9 / 6.9 * 1500 * 0.45359237, rel=0.001)


def test_tags_recorded_on_change_meet_across_files(read):
    rows = {"a.csv": ["00:00,NOx,100", "00:00,Flow,1e6", "00:15,Flow,2e6"], "b.csv": ["00:45,NOx,300", "01:00,NOx,1"]}
    files = {name: "T,Tag,V\n" + "".join(f"2024-01-01 {row}\n" for row in own) for name, own in rows.items()}
    loaded = read(files, f"{HOURLY}tag: Tag, value: V, interval: 1h, {COLUMNS}{DRY}")
    assert loaded.series("nox_kg")["01-01 00"] == pytest.approx(25 + 100 + 150)


def test_a_flow_meter_in_its_own_file_and_a_later_correction(read):
    files = {
        "analyser.csv": "T,NOx\n2024-01-01 00:00,100\n2024-01-01 00:30,900\n",
        "analyser_2.csv": "T,NOx\n2024-01-01 00:00,\n2024-01-01 00:30,300\n",
        "meter.csv": "T,Flow\n2024-01-01 00:00,7000\n2024-01-01 00:30,7500\n2024-01-01 01:00,9000\n",
    }
    columns = (
        "NOx: {name: nox_mg_per_nm3, optional: true}, Flow: {name: gas_m3, unit: kNm3, counter: true, optional: true}"
    )
    assert read(files, f"{HOURLY}columns: {{{columns}}}, {DRY}").series("nox_kg") == {"01-01 00": pytest.approx(500)}


def test_a_daily_table_is_measured_from_short_rows_and_estimated_from_daily_means(read):
    daily, times = HOURLY.replace("hours", "days") + COLUMNS + DRY, pd.date_range("2024-01-01", periods=24, freq="h")
    hours = pd.DataFrame({"T": times, "NOx": [100, 300] * 12, "Flow": [1e6, 3e6] * 12}).to_csv(index=False)
    for text, kg, basis in [(hours, 12_000, "measured"), ("T,NOx,Flow\n2024-01-01,200,2e6\n", 9600, "estimated")]:
        loaded = read(text, daily)
        (row,) = loaded["readings"].query("variable == 'nox_kg'").itertuples()
        assert loaded.kinds == ["long_means"] * (basis == "estimated")
        assert (row.value, row.basis) == (pytest.approx(kg), basis)


def test_what_cannot_be_derived_is_unknown_and_an_idle_stack_emits_nothing(read):
    rows = ["50,100,1e6,6", "0,,,20.9", "50,100,1e6,20.5", "50,-5,-1e6,6", "50,100,9e14,6", "50,100,,6"]
    text = "T,MW,NOx,Flow,O2\n" + "".join(f"2024-01-01 0{hour}:00,{row}\n" for hour, row in enumerate(rows))
    columns = "columns: {NOx: nox_mg_per_nm3, Flow: flow_nm3_per_h, O2: o2_pct}, running: {column: MW, above: 5}"
    gas = "concentrations: {nox: NOx}, flow: Flow, o2: O2, wet: [], corrected: {}, reference_o2_pct: 6"
    loaded = read(text, f"{HOURLY}{columns}, flue_gas: {{{gas}}}")
    assert loaded.series("nox_kg") == pytest.approx({"01-01 00": 100, "01-01 01": 0, "01-01 02": 100})
    assert list(loaded.series("nox_at_6pct_o2_mg_per_nm3")) == ["01-01 00", "01-01 04", "01-01 05"]
    assert sorted(loaded.kinds) == ["impossible_value"] * 3 + ["o2_near_air"] * 2


@pytest.mark.parametrize(
    ("change", "gas", "message"),
    [
        ({}, "", "add `wet:`"),
        ({}, "wet: [Flow]", "nox_kg needs `moisture:`"),
        ({}, "wet: [Flow], moisture: 8", "a value with a unit"),
        ({}, "wet: [Flw]", "`wet:` has 'Flw'"),
        ({}, "wet: [], reference_o2_pct: 6", "add `corrected:`"),
        ({}, "wet: [], corrected: {NOx: 6}", "nox_kg needs `o2:`"),
        ({}, "wet: [], flow_factor: 240 Nm3/GJ", "holds at one O2"),
        ({}, "wet: [], actual: [Flow], temperature: 90 °C, pressure: 1 bar", "not an actual volume"),
        ({"Flow": (1, "m3/h")}, "wet: []", "at stack or at normal conditions"),
        ({"NOx": (1, "mg/m3")}, "wet: []", "at stack or at normal conditions"),
        ({"Flow": (1, "Sm3/h")}, "wet: []", "standard_temperature_c"),
        ({"Flow": (1, "Nm3/h wet")}, "wet: []", "says that it is wet"),
        ({"NOx": (1, "ppmvd")}, "wet: [NOx, Flow]", "says that it is dry"),
        ({"NOx": (1, "ppm @ 15% O2")}, "wet: []", "at 15% O2"),
        ({"NOx": (1, "kg/h")}, "wet: []", "both a column and derived"),
        ({"Flow": (1, "m3/h"), "P": (-2, "mbar")}, "wet: [], actual: Flow, temperature: 9 °C, pressure: P", "gauge"),
    ],
)
def test_a_basis_is_never_guessed(read, change, gas, message):
    with pytest.raises((UserError, ValueError), match=message):
        one_hour(
            read, {"NOx": (1, "ppm"), "Flow": (1, "Nm3/h")} | change, f"concentrations: {{nox: NOx}}, flow: Flow, {gas}"
        )


def test_ducts_are_not_averaged_before_their_flows_meet_them(read):
    with pytest.raises(ValueError, match="make each duct"):
        read(RISING, f"{HOURLY}combine: sum, {COLUMNS}{DRY}")
