"""Times what a user waits for once a workspace is built: a prediction, the explorer's pages, queries and the report.

    python tests/benchmarks/reading.py WORKSPACE

WORKSPACE needs an hourly study with the load known. nightly.py leaves one, in the folder `nightly` of its work folder.
"""

import argparse
import html
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urljoin

import harness
import requests

sys.path.append(str(Path(__file__).parents[1] / "python"))

from cookbook import QUERIES

# The unit with the most emissions, its study, and its last predicted hour.
LARGEST = """
    select study, entity, max(ts), any_value(facility_id)
    from predictions join studies using (study) join units on entity = unit_id
    where kind = 'backtest' and known like '%gross_load_mw%'
    group by all order by sum(predicted) desc limit 1"""
PREDICT = """
import sys, pandas, stackhouse
workspace, study, unit, last_hour = sys.argv[1:]
week = pandas.date_range(last_hour, periods=169, freq="h")[1:]
plan = pandas.DataFrame({"unit_id": unit, "ts": week, "gross_load_mw": 300})
assert stackhouse.open(workspace).predict(study, plan).predicted.count() == 168
"""


def explorer_seconds(workspace, pages):
    """Each page is opened for the first time, as a wide screen would: its text, and then each of its charts."""
    command, start = [*harness.STACKHOUSE, "explore", "--port", "0"], time.perf_counter()
    environment = os.environ | {"STACKHOUSE_HOME": str(workspace)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            (home,) = re.findall(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
            yield "`stackhouse explore`, until it serves", time.perf_counter() - start
            browser = requests.Session()
            browser.trust_env = False  # no proxy
            for name, path in pages.items():
                start, page = time.perf_counter(), browser.get(urljoin(home, path))
                page.raise_for_status()
                yield f"Explorer: {name}, its text", time.perf_counter() - start
                if charts := re.findall(r'<img[^>]* src="(/figure[^"]+)"', page.text):
                    for chart in charts:
                        browser.get(urljoin(home, html.unescape(chart))).raise_for_status()
                    yield f"Explorer: {name}, with its {len(charts)} charts", time.perf_counter() - start
        finally:
            server.terminate()


def waits(workspace, scratch):
    def seconds(*command):
        return harness.measure(command, scratch / "log", STACKHOUSE_HOME=str(workspace))["seconds"]

    with harness.published(workspace) as database:
        study, unit, last_hour, facility = database.sql(LARGEST).fetchone()
    predict = [sys.executable, "-c", PREDICT, workspace, study, unit, str(last_hour)]
    yield "`predict`: a week of one unit, from a cold start of Python", seconds(*predict)
    pages = {
        "the whole workspace": "/",
        "a search": "/search?q=creek",
        "a facility": "/facility?" + urlencode({"id": facility}),
        "a unit": "/unit?" + urlencode({"id": unit}),
        "a unit's predictions": "/unit?" + urlencode({"id": unit, "part": "Predictions"}),
        "a unit's day": "/day?" + urlencode({"id": unit, "date": last_hour.date()}),
    }
    yield from explorer_seconds(workspace, pages)
    taken = seconds(*harness.STACKHOUSE, "report", "--output", scratch / "report.html")
    yield f"`stackhouse report`, of {(scratch / 'report.html').stat().st_size / 1e6:.1f} MB", taken
    yield "`stackhouse --help`", seconds(*harness.STACKHOUSE, "--help")
    slowest = max(seconds(*harness.STACKHOUSE, "sql", query) for query in QUERIES.values())
    yield "`stackhouse sql`, the slowest query of the cookbook", slowest


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path, metavar="WORKSPACE")
    with TemporaryDirectory() as scratch:
        taken = waits(parser.parse_args().workspace.resolve(), Path(scratch))
        harness.print_table([{"Wait": label, "Seconds": seconds} for label, seconds in taken], decimals=1)


if __name__ == "__main__":
    harness.run(main)
