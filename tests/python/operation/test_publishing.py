"""Publishing and history, on stand-in tables and through two real builds."""

import errno
import json
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from builds import built, connect, stackhouse
from plant_files import epa_csv, plan_csv, study_yaml, unit_hours
from stackhouse.errors import UserError
from stackhouse.publish import features
from stackhouse.publish import output as publishing
from stackhouse.publish.history import FIGURES, FORECASTS, INPUTS, RUNS, run_log
from stackhouse.publish.reading import open_published
from stackhouse.workspace import Workspace

STORED_HISTORY = Path(__file__).with_name("history_v1")
STORED_RUN = "20200101T233000Z-5a3b1c7d"
HOURS = unit_hours(days=36)
HOLD_OPEN = """
import duckdb, sys
database = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == 'read-only')
if sys.argv[2] == 'read-write':
    database.execute("update totals set run = 'tampered'; create table mine as select 1 as x")
print('open', flush=True)
sys.stdin.read()
"""


def publish(session, workspace, full_build_id="this"):
    about = {"description": "It's {{ text }}", "columns": [], "tags": [], "is_public": True, "is_partitioned": False}
    tables = [about | {"name": name, "relation": name} for name in ("runs", "issued_forecasts", "totals")]
    tables.append(about | {"name": "unit_month_keys", "relation": "unit_month_keys", "is_public": False})
    publication = session.sql(
        "select ? as full_build_id, ? as tables, '' as file_digest, '2020-01-01' as started_at",
        params=[full_build_id, json.dumps(tables)],
    )
    return publishing.publish(session, workspace, publication, "this")


def publish_run(workspace, run):
    """A build in which every table says which run made it."""
    session = duckdb.connect()
    record = {"run_id": run, "built_at": pd.Timestamp("2020-01-01"), "is_demo": workspace.is_demo, "is_current": True}
    session.from_arrow(pa.Table.from_pylist([record], RUNS)).create("runs")
    session.from_arrow(FORECASTS.empty_table()).create("issued_forecasts")
    session.from_arrow(FIGURES.empty_table()).create("ledger_changes")
    session.from_arrow(INPUTS.empty_table()).create("run_inputs")
    session.execute("create table totals as select ? as run", [run])
    session.execute("create table unit_month_keys (unit_id varchar, month timestamp, key varchar)")
    for name in features.TABLES:
        session.execute(f"create table {name} (plan text, grain text, dataset text, entity text, variable text)")
    for name in features.VIEWS:
        session.execute(f"create view {name} as from totals")
    publish(session, workspace)


def published_runs(workspace):
    """The run in the database, the run in Parquet, and those in the history."""
    with connect(workspace.root) as database:
        assert {name for (name,) in database.sql("show tables").fetchall()} == {"runs", "issued_forecasts", "totals"}
        in_database = database.sql("from totals").fetchone()[0]
    in_parquet = pd.read_parquet(workspace.output / "parquet" / "totals.parquet").run[0]
    return in_database, in_parquet, sorted(path.name for path in workspace.history.iterdir())


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    # Real builds must not find the columns of these stand-ins.
    monkeypatch.setattr(publishing, "installation_cache", lambda: tmp_path / "installation")
    root = tmp_path / "it's [a] {folder} 100%"
    (root / "data").mkdir(parents=True)
    publish_run(Workspace(root), "first")
    return Workspace(root)


@pytest.mark.parametrize("mode", ["read-only", "read-write"])
def test_a_reader_neither_blocks_nor_corrupts_the_next_output(workspace, mode):
    command = [sys.executable, "-c", HOLD_OPEN, workspace.database, mode]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:
        assert reader.stdout.readline() == "open\n"
        with open_published(workspace) as database:
            assert database.sql("from totals").fetchall() == [("first",)]
        publish_run(workspace, "second")
        reader.kill()

    assert published_runs(workspace) == ("second", "second", ["first", "second"])
    assert len(list((workspace.output / ".databases").iterdir())) == 1


def test_a_full_disk_leaves_the_last_output_and_the_next_build_works(workspace, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("os.fsync", full)
        publish_run(workspace, "second")
    assert published_runs(workspace) == ("first", "first", ["first"])

    publish_run(workspace, "third")
    assert published_runs(workspace) == ("third", "third", ["first", "third"])


def test_a_file_system_without_links_gets_a_plain_file(workspace, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "no links here")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    publish_run(workspace, "second")

    assert not workspace.database.is_symlink()
    assert published_runs(workspace) == ("second", "second", ["first", "second"])


def test_a_partial_build_publishes_nothing(workspace):
    assert publish(duckdb.connect(), workspace, full_build_id="an earlier one").num_rows == 0
    assert published_runs(workspace) == ("first", "first", ["first"])


def test_the_demo_replaces_its_own_output_but_never_a_real_one(workspace, tmp_path):
    (workspace.root / "data").rmdir()
    with pytest.raises(UserError, match="output/ holds real results"):
        publishing.refuse_demo_over_real_output(workspace)

    demo = Workspace(tmp_path / "demo")
    publish_run(demo, "demo")
    publishing.refuse_demo_over_real_output(demo)
    (demo.root / "data").mkdir()
    session = duckdb.connect()
    assert run_log(session, demo, session.sql("select 1 as files_read"))["is_demo"].to_pylist() == [False]


@pytest.fixture(scope="module")
def overnight(tmp_path_factory):
    """The forecasts of an evening's build, and the next morning's build. The history begins with a stored run."""
    root = tmp_path_factory.mktemp("overnight")
    shutil.copytree(STORED_HISTORY, root / "output" / "history")
    files = {"a.csv": epa_csv({"1": HOURS[:-24]}), "plan.csv": plan_csv("1/1", HOURS[-24:])}
    issued = built(root, files, study_yaml())["issued_forecasts"].query("run_id != @STORED_RUN")
    shutil.rmtree(root / ".stackhouse")
    return issued, built(root, {"a.csv": epa_csv({"1": HOURS})}, "studies: []")


def test_a_forecast_is_kept_and_scored_when_its_actuals_arrive_even_if_its_study_has_gone(overnight):
    issued, morning = overnight

    scored = morning["issued_forecasts"].query("run_id != @STORED_RUN")
    assert issued.actual.isna().all()
    assert scored.predicted.tolist() == issued.predicted.tolist()
    assert scored.actual.tolist() == pytest.approx(HOURS.co2_tonnes[-24:].tolist())
    assert scored.error.tolist() == pytest.approx((scored.predicted - scored.actual).tolist())
    assert morning["runs"].sort_values("built_at").is_current.tolist() == [False, False, True]


def test_history_stored_in_format_1_opens_whole(overnight):
    _, morning = overnight

    run = morning["runs"].set_index("run_id").loc[STORED_RUN]
    assert (run.built_at, run.version, run.rows_read) == (pd.Timestamp("2020-01-01 23:30"), "0.1.0", 24)
    forecasts = morning["issued_forecasts"].query("run_id == @STORED_RUN")
    assert forecasts[["entity", "step", "predicted", "upper_bound"]].values.tolist() == [
        ["1/1", 1, 180.5, 190.0],
        ["1/1", 2, 200.25, 210.0],
    ]
    assert forecasts.actual.tolist() == pytest.approx(HOURS.co2_tonnes[24:26].tolist())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "newer"),
        (lambda text: text[:9], "damaged"),
    ],
)
def test_history_that_cannot_be_read_is_named(tmp_path, change, message):
    shutil.copytree(STORED_HISTORY, tmp_path / "output" / "history")
    (record,) = (tmp_path / "output" / "history").glob("*/run.json")
    record.write_text(change(record.read_text()))
    session = duckdb.connect()

    with pytest.raises(UserError, match=f"{record.parent.name} .*{message}"):
        run_log(session, Workspace(tmp_path), session.sql("select 1 as files_read"))


def test_a_folder_with_no_data_is_refused(tmp_path):
    (tmp_path / "data").mkdir()
    done = stackhouse(tmp_path, "build")

    assert done.returncode == 1
    assert "has no data files" in done.stderr
    assert not Workspace(tmp_path).database.exists()
