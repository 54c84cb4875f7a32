"""One unit's rows of `unit_load_bands`, and its events, as the analyses take them."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stackhouse_ml.series import Floats, Mask, Rows

Times = NDArray[np.datetime64]
HEAT, CO2, NOX, SO2 = "heat_input_gj", "co2_tonnes", "nox_kg", "so2_kg"
DAY = np.timedelta64(1, "D")


@dataclass(frozen=True)
class Event:
    kind: str
    name: str
    ts: np.datetime64
    end_ts: np.datetime64 | None = None


@dataclass(frozen=True)
class Bands:
    """In time order. A row sums a day's hours at one load, or its hours of starting and stopping."""

    first_ts: Times
    last_ts: Times
    is_steady: Mask
    band: Floats  # NaN with no load, and unless steady
    readings: Floats
    hours: Floats
    generation: Floats
    steam: Floats
    reported: dict[str, Floats]  # heat input and each pollutant, NaN if suspect
    measured: dict[str, Floats]  # NaN unless measured, and only for the amounts that have any

    def take(self, rows: Rows) -> "Bands":
        def of(values: Any) -> Any:
            return {name: each[rows] for name, each in values.items()} if isinstance(values, dict) else values[rows]

        return Bands(*(of(getattr(self, field.name)) for field in fields(self)))

    @cached_property
    def day(self) -> Times:
        return self.first_ts.astype("datetime64[D]")

    @cached_property
    def output(self) -> Floats:
        """Generation, or steam at a unit that reports none."""
        return self.steam if np.isnan(self.generation).all() else self.generation

    @property
    def fuel(self) -> str | None:
        """The amount that says how much was burnt."""
        return next((name for name in (HEAT, CO2) if name in self.measured), None)

    @property
    def controlled(self) -> list[str]:
        """The pollutants that depend on controls as well as on fuel."""
        return [name for name in self.measured if name not in (HEAT, CO2)]


def to_tonnes(variable: str) -> float:
    """The factor from a variable's own unit, or NaN if it is no mass."""
    return {"tonnes": 1.0, "kg": 0.001}.get(variable.rpartition("_")[2], np.nan) if "_per_" not in variable else np.nan


def carried(days: Times, values: np.ndarray, wanted: Times) -> np.ndarray:
    """A day with no value of its own, such as one spent starting, keeps the last that was seen."""
    return values[(days.searchsorted(wanted, side="right") - 1).clip(0)]


def nanmedian(values: Floats) -> Floats:
    """Along the last axis. NumPy's own is many times slower on short rows, and warns of empty ones."""
    ordered, length = np.sort(values, axis=-1).ravel(), values.shape[-1]
    counts = length - np.isnan(values).sum(axis=-1).ravel()
    starts = np.arange(0, len(ordered), length)
    lower, upper = ordered[starts + np.maximum(counts - 1, 0) // 2], ordered[starts + counts // 2]
    return ((lower + upper) / 2).reshape(values.shape[:-1])


def trailing(values: Floats, length: int) -> Floats:
    """Row i holds the `length` values up to and including the i-th, with NaN before the first."""
    padded = np.concatenate([np.full(length - 1, np.nan), values])
    return padded[np.arange(len(values))[:, None] + np.arange(length)]
