"""What the benchmarks share: their arguments, building a workspace, running a peer, and printing a table."""

import argparse
import os
import shutil
import subprocess
import sys
import time
import venv
from contextlib import suppress
from pathlib import Path

import duckdb
import pandas as pd
import psutil
import yaml

from stackhouse.errors import UserError

STACKHOUSE = [sys.executable, "-m", "stackhouse"]
PEER_SCRIPTS = Path(__file__).resolve().with_name("peer_scripts")
WORK = Path(__file__).resolve().parents[2] / "target" / "benchmarks"
SAMPLE_SECONDS = 0.2


def parser(description):
    """Every benchmark on public files takes DATA and --work."""

    def folder(text):
        return Path(text).expanduser().resolve()

    arguments = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=folder, metavar="DATA", help="a folder of public files, filled if need be")
    arguments.add_argument("--work", type=folder, default=WORK, help="for workspaces and the peers' predictions")
    return arguments


def run(main):
    """A failed download or a missing file ends a benchmark with its message alone."""
    try:
        main()
    except (UserError, FileNotFoundError) as error:
        sys.exit(str(error))


def prepare(workspace, files, cold=False, **settings):
    """Gives a workspace these files and settings. Unless `cold`, its next build redoes only what changed."""
    shutil.rmtree(workspace if cold else workspace / "data", ignore_errors=True)
    (workspace / "data").mkdir(parents=True)
    for file in files:
        shutil.copyfile(file, workspace / "data" / file.name)
    (workspace / "stackhouse.yml").write_text(yaml.safe_dump(settings) if settings else "", encoding="utf-8")
    return workspace


def build(workspace, *flags):
    print(f"Building {workspace}", file=sys.stderr, flush=True)
    return measure([*STACKHOUSE, "build", *flags], workspace / "build.log", STACKHOUSE_HOME=str(workspace))


def published(workspace):
    return duckdb.connect(workspace / "output" / "stackhouse.duckdb", read_only=True)


def intermediate(workspace):
    """The build's own database, which also has the tables that are not published."""
    return duckdb.connect(workspace / ".stackhouse" / "build.duckdb", read_only=True)


def peer_python(work):
    """The peers have an environment of their own, so that their libraries cannot move Stackhouse's pins."""
    folder = work / "environment"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not folder.exists():
        venv.create(folder, with_pip=True)
    install = [
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "-r",
        PEER_SCRIPTS / "requirements.txt",
    ]
    subprocess.run([python, *install], check=True)
    return python


def measure(command, log, **variables):
    """Wall time, CPU time, and the highest resident memory of the process and its children together."""
    start, before, peak = time.perf_counter(), os.times(), 0
    with log.open("w") as output:
        process = psutil.Popen(command, env=os.environ | variables, stdout=output, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read_text()[-2000:]}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return {"seconds": time.perf_counter() - start, "cpu_seconds": cpu, "peak_gb": peak / 1e9}


def print_table(rows, decimals=2):
    """As Markdown, ready for docs/benchmarks.md."""

    def cell(value):
        return "" if pd.isna(value) else f"{value:.{decimals}f}" if isinstance(value, float) else str(value)

    table = pd.DataFrame(rows)
    print(f"| {' | '.join(map(str, table))} |\n{'|---' * table.shape[1]}|")
    for row in table.itertuples(index=False):
        print(f"| {' | '.join(map(cell, row))} |")
    print(flush=True)
