"""The accuracy benchmark, from an empty folder to its table. The files are simulated, so its scores mean nothing."""

import io
import sys
import zipfile
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

from plant_files import epa_csv, unit_hours
from stackhouse.workspace import dbt_project

CURRENT = """\
State,Facility Name,Facility ID,Unit ID,Date,Hour,Operating Time,Gross Load (MW),NOx Mass (lbs),\
NOx Mass Measure Indicator,NOx Rate Measure Indicator
UT,Mill,7,01,2020-02-03,0,0.5,80,100,Calculated,Measured
UT,Mill,7,01,2020-02-03,1,1,90,500,Calculated,Substitute
UT,Mill,7,01,2020-02-03,2,0,,,,
"""
OLDER = """\
"ORISPL_CODE","UNITID","OP_DATE","OP_HOUR","OP_TIME","GLOAD (MW)","NOX_RATE_MEASURE_FLG","NOX_MASS (lbs)",\
"NOX_MASS_MEASURE_FLG","UNIT_ID"
"7","01","02-03-2020","0","0.5","80","Measured","100","Calculated","55"
"7","01","02-03-2020","1","1","90","Substitute","500","Calculated","55"
"7","01","02-03-2020","2","0","","","","","55"
"""


@pytest.fixture
def script(monkeypatch, server):
    """Imports a module of tests/benchmarks. Its downloads go to the local server."""
    monkeypatch.syspath_prepend(dbt_project() / "tests" / "benchmarks")
    return import_module


@pytest.mark.parametrize(("name", "text"), [("emissions-hourly-2020-ut.csv", CURRENT), ("2020ut02.csv", OLDER)])
def test_either_layout_is_found_and_read_alike(script, server, tmp_path, name, text):
    (tmp_path / "epa").mkdir()
    (tmp_path / "epa" / name).write_text(text)

    rows = script("answers").epa_hours(script("datasets").campd(tmp_path, 2020, ["ut"]), "nox_kg")

    assert server.paths == []
    assert list(rows.entity) == ["7/01"] * 3
    assert list(rows.ts) == list(pd.date_range("2020-02-03", periods=3, freq="h"))
    np.testing.assert_allclose(rows[["nox_kg", "gross_load_mw"]], [[45.359237, 80], [np.nan, 90], [0, 0]])


def test_the_turbine_is_read_from_the_zip_that_is_fetched(script, server, tmp_path):
    header, packed = ",".join([*script("answers").TURBINE_SENSORS, "CO", "NOX"]), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for year in (2013, 2014):
            archive.writestr(f"gt_{year}.csv", header + f"\n{'1,' * 10}{year}" * 2)
    server.files = {"gas+turbine+co+and+nox+emission+data+set.zip": packed.getvalue()}

    rows = script("cases").CASES["turbine_nox"].read(tmp_path / "data")

    assert list(rows.y) == [2013, 2013, 2014, 2014]
    assert list(rows.ts.dt.strftime("%Y %j %H")) == ["2013 001 00", "2013 001 01", "2014 001 00", "2014 001 01"]


def test_the_command_fetches_builds_and_scores(script, server, tmp_path, monkeypatch, capsys):
    units = {state: unit_hours(seed, "2020-08-25", days=45) for seed, state in enumerate(["mt", "ut"])}
    server.files = {f"emissions-hourly-2020-{state}.csv": epa_csv({state: units[state]}).encode() for state in units}
    arguments = [tmp_path / "data", "co2_2020", "--quick", "--work", tmp_path / "work"]
    monkeypatch.setattr(sys, "argv", ["accuracy.py", *map(str, arguments)])

    script("accuracy").main()

    header, _, row = (line.strip("| ").split(" | ") for line in capsys.readouterr().out.strip().splitlines())
    cells = {name: cell.strip("*") for name, cell in zip(header, row, strict=True)}
    running = [hours[hours.co2_tonnes > 0].set_index("ts").co2_tonnes for hours in units.values()]
    pairs = [(y, co2[co2.index < ts.normalize()].iloc[-1]) for co2 in running for ts, y in co2["2020-10-01":].items()]
    by_hand = 100 * sum(abs(y - last) for y, last in pairs) / sum(y for y, _ in pairs)
    assert cells["Series"] == "2"
    assert cells["Last reading"] == f"{by_hand:.2f}"
    assert 0 < float(cells["Stackhouse"]) < float(cells["Recent factor"]) < by_hand
