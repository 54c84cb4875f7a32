"""Tables and SQL from Python, and what is said when the output is missing or old."""

import os
import re
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import stackhouse
from builds import stackhouse as run


@pytest.fixture(scope="module")
def house(demo_workspace):
    with stackhouse.open(demo_workspace) as opened:
        yield opened


def test_a_table_is_ibis(house, demo):
    months = house.table("unit_months")
    ((expected,),) = demo.sql("select sum(co2_tonnes) from unit_months where unit_id = '99001/1'").fetchall()

    assert months.filter(months.unit_id == "99001/1").co2_tonnes.sum().execute() == pytest.approx(expected)


def test_every_table_opens_and_threads_may_share_a_workspace(house):
    tables = house.tables()
    with ThreadPoolExecutor(4) as threads:
        counts = list(threads.map(lambda name: house.table(name).count().execute(), tables.name))

    assert counts == tables.rows.tolist()


def test_a_pivot_is_a_query(house):
    rows = house.sql("pivot unit_months on unit_id using sum(co2_tonnes) group by ts")

    assert rows.columns == ("ts", "99001/1", "99001/CC1", "99001/GT1")


def test_sql_is_duckdbs_own_and_parameters_stay_text(house):
    rows = house.sql("from units select state, count(*) as n where facility_name != ? group by all;", ["'; drop --"])

    assert rows.to_pandas().values.tolist() == [["WY", 3]]
    assert rows.join(house.table("units"), "state").count().execute() == 3


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda house: house.table("unit_hour"), "Did you mean 'unit_hours'"),
        (lambda house: house.sql("drop table units"), "only reads"),
        (lambda house: house.sql("select nothing from units"), "nothing"),
    ],
)
def test_mistakes_are_named(house, ask, message):
    with pytest.raises(stackhouse.UserError, match=message):
        ask(house)


def test_tables_lists_those_with_rows_by_subject(house, demo, demo_workspace, tmp_path):
    assert sorted(house.tables().name) == sorted(demo.sql("show tables").df().name)
    (tmp_path / "output").mkdir()
    with duckdb.connect(shutil.copy(house.workspace.database, tmp_path / "output")) as database:
        database.sql("delete from alerts")

    listed = run(tmp_path, "tables").stdout
    assert ["units", "3", "Each"] in [line.split()[:3] for line in listed.splitlines()]
    assert re.search(r"Monitoring +rows\n  limit_checks", listed)
    assert "1 more have no rows" in listed
    assert "co2_tonnes" in run(tmp_path, "tables", "unit_months").stdout


def test_a_workspace_that_was_never_built_says_so(tmp_path):
    with pytest.raises(stackhouse.UserError, match="Run `stackhouse build`"):
        stackhouse.open(tmp_path)


@pytest.fixture
def own_files(demo_workspace, tmp_path):
    """The demo's output, as if its files were the user's own."""
    shutil.copytree(demo_workspace / ".stackhouse" / "demo" / "data", tmp_path / "data")
    shutil.copytree(demo_workspace / "output", tmp_path / "output", symlinks=True)
    with duckdb.connect(tmp_path / "output" / "stackhouse.duckdb") as database:
        database.sql("update runs set is_demo = false")
    return tmp_path


def test_files_that_were_only_touched_need_no_build(own_files):
    os.utime(own_files / "data" / "weather.csv")
    with warnings.catch_warnings(action="error"):
        assert len(stackhouse.open(own_files).tables())


@pytest.mark.parametrize("name", ["data/weather.csv", "data/new.csv", "stackhouse.yml"])
def test_a_changed_file_is_named(own_files, name):
    (own_files / name).write_text("changed")
    with pytest.warns(stackhouse.StaleOutputWarning, match=f"^{name} changed"):
        stackhouse.open(own_files)


def test_a_removed_file_is_named(own_files):
    (own_files / "data" / "weather.csv").unlink()
    with pytest.warns(stackhouse.StaleOutputWarning, match="weather"):
        stackhouse.open(own_files)
