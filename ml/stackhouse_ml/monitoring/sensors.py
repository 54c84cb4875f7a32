"""Finds sensors that stick or leave their range, each against its own earlier readings."""

from collections.abc import Iterator
from heapq import nlargest

import numpy as np
import pandas as pd

from stackhouse_ml.monitoring.bands import DAY, Times
from stackhouse_ml.series import Floats, Rows
from stackhouse_ml.tables import Columns

FEWEST_CHANGES = 100  # a value that changes less often is a set point
FEWEST_STUCK = 12
# A coarse sensor repeats itself in good health. Its very longest runs may have been faults.
USUAL_RUN_RANK, TIMES_THE_USUAL_RUN = 5, 3
RANGE_DAYS, RANGE_LAG_DAYS, FEWEST_RANGE_DAYS = 365, 30, 30
# In widths of the range. The first year's is wide enough to let the weather of a new season pass.
FIRST_MARGIN, LATER_MARGIN = 1.0, 0.5
FEWEST_OUTSIDE = 3
LONGEST_BREAK = 3 * DAY  # a cold spell is one episode, though it leaves the range only at night


def stuck(ts: Times, values: Floats) -> Iterator[Columns]:
    starts = np.flatnonzero(np.diff(values, prepend=np.nan) != 0)
    lengths, longest = np.diff(starts, append=len(values)), [0] * USUAL_RUN_RANK
    for run in np.flatnonzero(lengths * TIMES_THE_USUAL_RUN > FEWEST_STUCK):
        needed = max(FEWEST_STUCK, TIMES_THE_USUAL_RUN * longest[-1])
        if run >= FEWEST_CHANGES and lengths[run] >= needed:
            yield _episode("input_stuck", ts, values, starts[run] + np.arange(lengths[run]), needed)
        longest = nlargest(USUAL_RUN_RANK, [*longest, int(lengths[run])])


def out_of_range(ts: Times, values: Floats) -> Iterator[Columns]:
    days, starts, day = np.unique(ts.astype("datetime64[D]"), return_index=True, return_inverse=True)

    def earlier_highest(readings: Floats) -> Floats:
        highest = pd.Series(np.maximum.reduceat(readings, starts), days)
        so_far = highest.rolling(f"{RANGE_DAYS}D", min_periods=FEWEST_RANGE_DAYS).max()
        return so_far.reindex(days - RANGE_LAG_DAYS * DAY, method="ffill").to_numpy()[day]

    high, low = earlier_highest(values), -earlier_highest(-values)
    widths = np.where(ts - ts[0] < (RANGE_DAYS + RANGE_LAG_DAYS) * DAY, FIRST_MARGIN, LATER_MARGIN)
    margin = np.where(high > low, widths * (high - low), np.nan)
    for edge, is_outside in [(high, values > high + margin), (low, values < low - margin)]:
        outside = np.flatnonzero(is_outside)
        for rows in np.split(outside, np.flatnonzero(np.diff(ts[outside]) > LONGEST_BREAK) + 1):
            if len(rows) >= FEWEST_OUTSIDE:
                yield _episode("input_out_of_range", ts, values, rows, FEWEST_OUTSIDE) | {"expected": edge[rows[0]]}


def _episode(kind: str, ts: Times, values: Floats, rows: Rows, needed: int) -> Columns:
    return {
        "kind": kind,
        "normal_ts": ts[rows[0] - 1],
        "start_ts": ts[rows[0]],
        "detected_ts": ts[rows[needed - 1]],
        "end_ts": ts[rows[-1]],
        "is_open": rows[-1] == len(ts) - 1,
        "readings": len(rows),
        "observed": values[rows].mean(),
        "likely_cause": "sensor",
    }
