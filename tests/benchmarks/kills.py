"""Kills builds at random moments, and checks after each that the output is whole and that no history is lost.

    python tests/benchmarks/kills.py DATA [--kills N] [--seed N]

The builds alternate between all of Idaho's files for 2017 and 2018 and all but one, so each has something new to read,
fit and publish. Half the kills fall anywhere in a build, and half while it is publishing.
"""

import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import datasets
import harness

# Sums of doubles are compared to nine digits.
DIGEST = """
select (select count(*) from unit_hours), (select printf('%.9g', sum(co2_tonnes)) from unit_months),
    (select count(*) || printf(' %.9g', sum(predicted + upper_bound)) from predictions)
"""


def start(workspace):
    return subprocess.Popen(
        [*harness.STACKHOUSE, "build"],
        env=os.environ | {"STACKHOUSE_HOME": str(workspace)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


def wait_for_publishing(build):
    assert any(line.startswith(b"Publishing") for line in build.stderr), "the build ended before publishing"


def published(workspace):
    """What the output holds, once its database, Parquet files and history are seen to agree."""
    output = workspace / "output"
    with harness.published(workspace) as database:
        for (table,) in database.sql("show tables").fetchall():
            parquet = f"from '{output}/parquet/{table}.parquet'"
            differing = database.sql(f"(from {table} except {parquet}) union all ({parquet} except from {table})")
            assert not differing.fetchall(), f"{table} differs from its Parquet file:\n{differing}"
        runs = {run for (run,) in database.sql("select run_id from runs").fetchall()}
        assert runs == {entry.name for entry in (output / "history").iterdir()}
        return database.sql(DIGEST).fetchone(), runs


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch)
        files = [file for year in (2017, 2018) for file in datasets.campd(arguments.data, year, ["id"])]
        (workspace / "data").mkdir()

        def use(version):
            (workspace / "data" / files[-1].name).unlink(missing_ok=True)
            for file in files[: len(files) - version]:
                shutil.copyfile(file, workspace / "data" / file.name)

        def whole_build(version):
            use(version)
            began, build = time.perf_counter(), start(workspace)
            wait_for_publishing(build)
            reached = time.perf_counter()
            assert build.wait() == 0
            return published(workspace)[0], reached - began, time.perf_counter() - reached

        first, _, _ = whole_build(0)
        second, building, publishing = whole_build(1)
        right = [first, second]
        held, runs = published(workspace)
        for kill in range(arguments.kills):
            use(1 - right.index(held))
            build = start(workspace)
            if kill % 2:
                wait_for_publishing(build)
            time.sleep(chance.uniform(0, publishing if kill % 2 else building + publishing))
            with suppress(ProcessLookupError):
                os.killpg(build.pid, signal.SIGKILL)
            assert build.wait() in (0, -signal.SIGKILL), build.stderr.read()
            held, later_runs = published(workspace)
            assert held in right
            assert later_runs >= runs
            print(f"kill {kill + 1}: the {'new' if later_runs > runs else 'old'} output is whole", flush=True)
            runs = later_runs
        # The last build may have finished, and one with nothing changed would not publish.
        other = 1 - right.index(held)
        assert whole_build(other)[0] == right[other]
        print("The next build gave the same tables as before the kills.")


if __name__ == "__main__":
    harness.run(main)
