"""Checks that no peer or baseline sees the future: with it removed, each must predict what it did before.

    PEERS_PYTHON tests/benchmarks/peer_scripts/check_leaks.py DATA CASE...

PEERS_PYTHON is the Python of the environment that accuracy.py makes in its work folder.
"""

import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pandas as pd
from task import CASES, load

SCRIPTS = ["with_lightgbm", "with_xgboost", "with_mlforecast", "recent_factor", "last_reading"]
# Past the first monthly refit.
CUTOFF, LATER = pd.Timedelta(days=35), pd.Timedelta(days=10)


def check(name, data):
    task = load(data, CASES[name])
    rows, cutoff = task.rows, task.test_from + CUTOFF if task.horizon else task.test_from
    if task.horizon:
        task = replace(task, rows=rows[rows.ts < cutoff + LATER])
        rows = rows[rows.ts < cutoff + pd.Timedelta(task.horizon, task.frequency)]
    blind = replace(task, rows=rows.assign(y=rows.y.where(rows.ts < cutoff)))
    for script in SCRIPTS:
        before, after = (import_module(script).predict(each).set_index(["entity", "ts"]) for each in (task, blind))
        pd.testing.assert_series_equal(before.predicted[after.index], after.predicted, rtol=1e-9, obj=script)
        print(f"{name}: {script} made the same {len(after):,} predictions", flush=True)


if __name__ == "__main__":
    for name in sys.argv[2:]:
        check(name, Path(sys.argv[1]))
