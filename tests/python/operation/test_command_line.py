import csv
import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from click.testing import CliRunner

from builds import COMMAND, environment, stackhouse
from plant_files import epa_csv, study_yaml, unit_hours
from stackhouse.cli import main
from stackhouse.store.lock import hold_workspace
from stackhouse.workspace import Workspace


def invoke(workspace, *arguments):
    return CliRunner().invoke(main, arguments, env={"STACKHOUSE_HOME": str(workspace)})


def test_help_imports_nothing_heavy():
    code = "import sys, stackhouse.cli; print(*{'duckdb', 'pandas', 'numpy', 'dbt', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_summary_says_what_was_read_how_studies_did_and_where_the_output_is(demo_workspace, demo):
    summary = (demo_workspace / "summary.txt").read_text()

    rows = demo.sql("select sum(rows_read) from source_files").fetchone()[0]
    wape = demo.sql(
        "select 100 * sum(abs(predicted - actual)) / sum(actual) from predictions"
        " where is_scored and study = 'co2_from_dispatch'"
    ).fetchone()[0]
    line = next(line for line in summary.splitlines() if line.startswith("co2_from_dispatch"))
    assert f"Read {rows:,} rows" in summary
    assert f"{wape:.2f}%" in line
    assert "recent_factor" in line
    assert str(demo_workspace / "output" / "stackhouse.duckdb") in summary
    assert "simulated" in summary


def test_sql_prints_tables_csv_and_json(demo_workspace):
    query = "select '=1+1' as text, -1.5 as number, 'nan'::double as nothing, timestamp '2020-01-02 03:00' as ts"

    table, text, document = (
        invoke(demo_workspace, "sql", query, "-f", form).output for form in ("table", "csv", "json")
    )

    assert "-1.5" in table
    assert list(csv.reader(text.splitlines()))[1][:2] == ["'=1+1", "-1.5"]
    assert json.loads(document) == [{"text": "=1+1", "number": -1.5, "nothing": None, "ts": "2020-01-02T03:00:00"}]


@pytest.mark.parametrize(("query", "message"), [("from unit_hour", "unit_hours"), ("drop table units", "read-only")])
def test_sql_reports_a_bad_query_plainly(demo_workspace, query, message):
    result = invoke(demo_workspace, "sql", query)

    assert (result.exit_code, result.output[:6]) == (1, "Error:")
    assert message in result.output


def test_sql_before_a_build_says_to_build(tmp_path):
    assert "Run `stackhouse build` first" in invoke(tmp_path, "sql", "select 1").output


def test_init_drafts_settings_and_never_overwrites_them(tmp_path):
    assert "Put your files in" in invoke(tmp_path, "init").output
    (tmp_path / "data" / "export.csv").write_text("Timestamp,Load (MW)\n2020-01-01 00:00,5\n2020-01-01 01:00,6\n")

    invoke(tmp_path, "init")
    assert "export.csv" in (tmp_path / "stackhouse.yml").read_text()

    (tmp_path / "stackhouse.yml").write_text("# mine")
    assert "export.csv" in invoke(tmp_path, "init").output
    assert (tmp_path / "stackhouse.yml").read_text() == "# mine"


@pytest.fixture
def built(demo_workspace, tmp_path):
    """A workspace with an output, and with dbt's parse to start from."""
    shutil.copytree(demo_workspace / "output", tmp_path / "output", symlinks=True)
    shutil.copytree(demo_workspace / ".stackhouse" / "target", tmp_path / ".stackhouse" / "target")
    (tmp_path / "data").mkdir()
    return tmp_path


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("file", "content", "named"),
    [("data/cut.zip", b"PK\x03\x04 cut short", "cut.zip"), ("stackhouse.yml", b"studys: []", "`studies`")],
)
def test_bad_input_ends_in_one_message_and_leaves_the_output(built, file, content, named):
    (built / file).write_bytes(content)
    before = contents(built / "output")

    done = stackhouse(built, "build")

    message, closing = done.stderr[done.stderr.index("Error: ") :].splitlines()
    assert done.returncode == 1
    assert named in message
    assert closing == "Nothing was published."
    assert "Traceback" not in done.stderr + done.stdout
    assert contents(built / "output") == before


def test_a_second_build_waits_for_the_first(built):
    lock = hold_workspace(Workspace(built))
    command = [*COMMAND, "build", "--select", "settings"]

    with subprocess.Popen(command, env=environment(built), stderr=subprocess.PIPE, stdout=subprocess.PIPE) as second:
        assert b"waiting for another build" in second.stderr.readline()
        lock.release()
        assert b"output/ is unchanged" in second.stdout.read()

    assert second.returncode == 0


def heed_ctrl_c():
    """A test run in the background passes on that it ignores the signal."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("send", "number"), [("kill", signal.SIGTERM), ("killpg", signal.SIGINT)])
def test_a_signal_stops_dbt_and_its_workers_quietly(built, send, number):
    (built / "data" / "a.csv").write_text(epa_csv({str(unit): unit_hours(unit) for unit in range(6)}))
    (built / "stackhouse.yml").write_text(study_yaml(recipe="simple"))
    before = contents(built / "output")

    with subprocess.Popen(
        [*COMMAND, "build"],
        env=environment(built),
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=heed_ctrl_c,
    ) as command:
        while len(started := psutil.Process(command.pid).children(recursive=True)) < 3:
            with pytest.raises(subprocess.TimeoutExpired):
                command.wait(0.1)
        getattr(os, send)(command.pid, number)
        said = command.stderr.read().decode()

    running = psutil.wait_procs(started, timeout=20)[1]
    assert [process for process in running if process.status() != psutil.STATUS_ZOMBIE] == []
    assert command.returncode != 0
    assert "Traceback" not in said
    assert contents(built / "output") == before
