"""One unit's hours or days, as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stackhouse_ml.cache import digest
from stackhouse_ml.series import Floats, Mask, Rows

LOAD, HEAT, CO2, STEAM = "generation_mwh", "heat_input_gj", "co2_tonnes", "steam_tonnes"
BASES = ("measured", "estimated", "substituted", "suspect", "blank")
MEASURED, ESTIMATED, SUBSTITUTED, SUSPECT, BLANK = range(len(BASES))
LOADED = 0.2  # the share of its usual high above which a unit is at load
MOST_SAMPLED = 512


@dataclass(frozen=True, eq=False)
class Record:
    """The periods in which a unit was not plainly off, in time order."""

    steps: Rows  # periods since 1970
    hours: int  # in one period
    operating: Floats  # the share of each period for which the unit ran, or NaN if unknown
    reported: dict[str, Floats]
    bases: dict[str, Any]  # places in BASES
    values: dict[str, Floats]  # NaN unless measured or estimated
    masses: tuple[str, ...]  # of pollutants
    sensors: tuple[str, ...]  # the unit's other readings
    concentrations: tuple[str, ...]  # the sensors that measure a pollutant
    has_operating_time: bool = True  # if not, the unit is taken to run whenever it has a row
    inputs: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each variable that is derived from others

    @classmethod
    def of(
        cls,
        steps: Rows,
        hours: int,
        operating: Floats,
        reported: dict[str, Floats],
        bases: dict[str, Any],
        masses: tuple[str, ...],
        sensors: tuple[str, ...] = (),
        concentrations: tuple[str, ...] = (),
    ) -> Self:
        values = {name: np.where(bases[name] <= ESTIMATED, values, np.nan) for name, values in reported.items()}
        return cls(steps, hours, operating, reported, bases, values, masses, sensors, concentrations)

    def __len__(self) -> int:
        return len(self.steps)

    def starts(self, rows: Rows | slice = slice(None)) -> NDArray[np.datetime64]:
        return (self.steps[rows] * self.hours).astype("datetime64[h]")

    def get(self, variable: str) -> Floats:
        return self.values[variable] if variable in self.values else np.full(len(self), np.nan)

    def periods(self, hours: int, least: int = 1) -> int:
        return max(hours // self.hours, least)

    def without(self, masks: dict[str, Mask]) -> Self:
        hidden = {name: np.where(mask, np.nan, self.values[name]) for name, mask in masks.items()}
        return replace(self, values=self.values | hidden)

    def derived_from(self, variable: str, mask: Mask, values: dict[str, Floats]) -> Iterator[tuple[str, Mask]]:
        """Each variable that is worked out from `variable`, and the periods of `mask` in which `values` has it."""
        for derived, inputs in self.inputs.items():
            if variable in inputs and (rows := mask & ~np.isnan(values[derived])).any():
                yield derived, rows

    def between(self, start: int, end: int) -> Self:
        rows = slice(start, end)
        reported, bases, values = (
            {name: column[rows] for name, column in columns.items()}
            for columns in (self.reported, self.bases, self.values)
        )
        steps, operating = self.steps[rows], self.operating[rows]
        return replace(self, steps=steps, operating=operating, reported=reported, bases=bases, values=values)

    def at(self, values: Floats | Mask, steps: Rows) -> Floats:
        """A period with no row is taken to be off."""
        return np.append(values, 0)[self._rows_by_step.take(steps - (self.steps[0] - 1), mode="clip")]

    @cached_property
    def years(self) -> NDArray[np.datetime64]:
        return self.starts().astype("datetime64[Y]")

    @cached_property
    def key(self) -> str:
        """A hash of the record. A reported value that `values` leaves out is never used, and is no part of it."""
        names = list(self.values), self.masses, self.sensors, self.concentrations, self.inputs
        arrays = self.steps, self.operating, *self.values.values(), *self.bases.values()
        return digest(names, self.hours, self.has_operating_time, *arrays)

    @cached_property
    def _rows_by_step(self) -> Rows:
        """From the period before the first to the one after the last, with -1 where there is no row."""
        rows = np.full(self.steps[-1] - self.steps[0] + 3, -1)
        rows[self.steps - (self.steps[0] - 1)] = np.arange(len(self))
        return rows


def quantile(values: Floats, share: float) -> float:
    """Of an even sample, and without interpolation: several times quicker than numpy's."""
    sample = np.sort(values[:: len(values) // MOST_SAMPLED + 1])
    return sample[int(share * len(sample))] if len(sample) else np.nan
