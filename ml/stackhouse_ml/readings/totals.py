"""Bounds for the total of several fills."""

import numpy as np

from stackhouse_ml.readings.filling import Fills
from stackhouse_ml.readings.record import Record
from stackhouse_ml.series import Floats

SHARED_ERROR = 0.55  # of a period's margin, with the rest of its gap; tests/benchmarks/gap_fills.py shows the coverage


def joint_margins(record: Record, fills: Fills, calendar_unit: str) -> list[Floats]:
    """Each period's part of the margin below, and above, the total of its day ("D") or month ("M").

    Errors within one gap partly cancel, unless the unit may have changed state. Separate gaps are independent.
    """
    periods = record.starts(fills.rows).astype(f"datetime64[{calendar_unit}]")
    is_new_period = np.r_[True, periods[1:] != periods[:-1]]
    is_new_gap = is_new_period | np.r_[True, np.diff(fills.rows) > record.periods(6)]
    period, gap = is_new_period.cumsum() - 1, is_new_gap.cumsum() - 1
    shared = SHARED_ERROR + (1 - SHARED_ERROR) * np.maximum(fills.persistence, np.bincount(gap)[gap] ** -0.5)
    parts = []
    for margins in (fills.value - fills.lower, fills.upper - fills.value):
        joint = np.sqrt(np.bincount(period[is_new_gap], np.bincount(gap, margins * shared) ** 2))
        parts.append(margins * (joint / np.maximum(np.bincount(period, margins), 1e-300))[period])
    return parts
