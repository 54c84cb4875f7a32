"""Times a fleet's builds: a cold one, rebuilds with nothing new and with a new day, and the fleet several times over.

    python tests/benchmarks/nightly.py DATA [--copies N]

Each time is also given as a ratio to that of the mlforecast script on the fleet, from the same run.
"""

import os
import sys

import datasets
import harness
import pandas as pd
from answers import epa_headers
from cases import CASES

from stackhouse.workspace import installation_cache

CASE = "co2_fleet"
FACILITY_STRIDE = 1_000_000


def read(file):
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def add_a_day(data):
    """Each unit that reported on 31 December repeats that day, in one new file for each layout of the files."""
    days = {}
    for file in sorted(data.iterdir()):
        date, rows = epa_headers(file)["date"], read(file)
        rows[date] = rows[date].map({"2017-12-31": "2018-01-01", "12-31-2017": "01-01-2018"})
        days.setdefault(tuple(rows), []).append(rows.dropna(subset=date))
    for number, frames in enumerate(days.values()):
        pd.concat(frames).to_csv(data / f"new-day-{number}.csv", index=False)


def repeat_under_new_ids(data, copies):
    for file in sorted(data.iterdir()):
        facility, rows = epa_headers(file)["facility"], read(file)
        for copy in range(1, copies):
            moved = rows.assign(**{facility: rows[facility].astype(int) + copy * FACILITY_STRIDE})
            packing = {"method": "zip", "compresslevel": 1}
            moved.to_csv(data / f"{file.stem}-{copy}.csv.zip", index=False, compression=packing)


def builds(data, workspace, copies):
    """Sets the workspace up for each build in turn, and yields the build's name."""
    # The first build after an install also parses the dbt project, which later workspaces share.
    (installation_cache() / "partial_parse.msgpack").unlink(missing_ok=True)
    for label, states in [("Idaho, first build", ["id"]), ("Idaho", ["id"]), ("Four western states", datasets.WEST)]:
        harness.prepare(workspace, datasets.campd(data, 2017, states), cold=True)
        yield f"{label}, no settings, cold"
    files, studies = CASES[CASE].files(data), [CASES[CASE].study(CASE)]
    harness.prepare(workspace, files, cold=True, studies=studies)
    yield "The fleet, one study, cold"
    yield "The fleet, nothing changed"
    add_a_day(workspace / "data")
    yield "The fleet, one more day"
    if copies > 1:
        harness.prepare(workspace, files, cold=True, studies=studies)
        repeat_under_new_ids(workspace / "data", copies)
        yield f"{copies} fleets, cold"
        add_a_day(workspace / "data")
        yield f"{copies} fleets, one more day"


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--copies", type=int, default=1, help="also build the fleet this many times over")
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    # Every tool may use every core.
    for name in [name for name in os.environ if name.endswith("_NUM_THREADS")]:
        del os.environ[name]

    CASES[CASE].files(data)  # A download is no part of the script's time.
    script = [harness.peer_python(work), "-B", harness.PEER_SCRIPTS / "with_mlforecast.py"]
    peer = harness.measure([*script, data, CASE, work / "nightly.parquet"], work / "nightly.log")
    table = []

    def record(label, cost, hours=""):
        table.append(
            {
                "Run": label,
                "Unit-hours": hours,
                "Time": f"{cost['seconds']:.0f} s",
                "Ratio to the script": cost["seconds"] / peer["seconds"],
                "CPU time": f"{cost['cpu_seconds']:.0f} s",
                "Peak memory": f"{cost['peak_gb']:.1f} GB",
            }
        )
        print(*table[-1].values(), sep="; ", file=sys.stderr, flush=True)

    record("The mlforecast script on the fleet", peer)
    for label in builds(data, work / "nightly", arguments.copies):
        cost = harness.build(work / "nightly")
        with harness.published(work / "nightly") as database:
            (hours,) = database.sql("select count(*) from unit_hours").fetchone()
        record(label, cost, f"{hours:,}")
    harness.print_table(table)


if __name__ == "__main__":
    harness.run(main)
