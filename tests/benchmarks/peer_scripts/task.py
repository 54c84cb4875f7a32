"""What every peer starts from: a case's raw files as a complete grid of entity, ts, y and the known columns.

A peer is run as `python PEER.py DATA CASE OUTPUT`, and writes its predictions to the Parquet file OUTPUT.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.append(str(Path(__file__).resolve().parents[1]))

from answers import GENERATION, HOURS, LOAD
from cases import CASES

FREQUENCY = {"unit_hours": "h", "unit_days": "D", "region_years": "YS"}
LAGS = {"h": [1, 2, 3, 24, 48, 168], "D": [1, 2, 3, 7, 14], "YS": [1, 2]}


@dataclass
class Task:
    rows: pd.DataFrame
    known: list
    frequency: str
    horizon: int | None
    test_from: pd.Timestamp

    def cutoffs(self, rows):
        """For each of an entity's rows, the position of the first row whose reading it may not see."""
        positions, first = np.arange(len(rows)), (rows.ts < self.test_from).sum()
        return positions - (positions - first) % self.horizon if self.horizon else np.minimum(positions, first)

    def activity(self, rows):
        """What emissions are roughly proportional to: generation, a region's energy use, or nothing."""
        if LOAD in self.known:
            return rows[LOAD] * rows[HOURS]
        names = [name for name in (GENERATION, "energy", "primary_energy_consumption") if name in self.known]
        return rows[names[0]] if names else pd.Series(1.0, rows.index)


def load(data, case):
    rows, known, test_from = case.read(data), case.known, pd.Timestamp(case.test_from)
    rows = rows[rows.entity.isin(rows.entity[(rows.y > 0) & (rows.ts < test_from)].unique())]
    times = pd.date_range(rows.ts.min(), rows.ts.max(), freq=FREQUENCY[case.table], unit="us")
    grid = pd.MultiIndex.from_product([rows.entity.unique(), times], names=["entity", "ts"])
    rows = rows.set_index(["entity", "ts"]).reindex(grid).reset_index()
    for output in {LOAD, GENERATION}.intersection(known):
        rows = rows[rows.groupby("entity")[output].transform("max") > 0]
    horizon = None if case.horizon == "all" else case.horizon
    return Task(rows.reset_index(drop=True), known, FREQUENCY[case.table], horizon, test_from)


def run(predict):
    """Nothing is negative, and a unit that is known to be off emits nothing."""
    data, name, output = sys.argv[1:]
    task = load(Path(data), CASES[name])
    rows = predict(task)[["entity", "ts", "predicted"]].merge(task.rows, on=["entity", "ts"])
    if HOURS in task.known:
        rows["predicted"] = rows.predicted.mask(rows[HOURS] == 0, 0)
    rows.assign(predicted=rows.predicted.clip(lower=0))[["entity", "ts", "predicted"]].to_parquet(output)
