"""A region's history as changes from one complete year to the next, which is what the regional model explains."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stackhouse_ml.series import Floats, Mask, Rows, Series

WINDOW = 25  # changes kept for each region
SHARE_NAME = re.compile(r"(^|_)(share|pct|percent|ratio|rate|proportion|fraction|urbani[sz]ation|zs)(_|$)", re.I)
TEMPERATURE_NAME = re.compile(r"temperature|(^|_)temp(_|$)", re.I)
RATIO_NAME = re.compile(r"(^|_)(per|percapita|intensity|share|pct|percent|ratio|rate|price)(_|$)", re.I)
ENERGY_NAME = re.compile(r"(total_)?(primary_|final_)?energy(_|$)", re.I)
POPULATION_NAME = re.compile(r"(total_|permanent_|resident_)?(population|pop)(_|$)", re.I)
CARBON_NAME = re.compile(r"co2|ghg|carbon|^emissions", re.I)


def years_of(series: Series) -> Rows:
    return series.ts.astype("datetime64[Y]").astype(np.int64) + 1970


def complete_rows(series: Series) -> Rows:
    """The latest rows that have every driver and a target with a logarithm."""
    return np.flatnonzero(series.usable & (series.target > 0))[-WINDOW - 1 :]


def whole_of_share(name: str, values: Floats) -> float | None:
    """1 or 100 if the driver is a share of that whole, going by its name and by most of its values."""
    values = values[~np.isnan(values)]
    if not SHARE_NAME.search(name) or not len(values) or values.min() < 0:
        return None
    # Real shares overshoot: a region that exports power can burn more coal than all the energy that it uses.
    wholes = (100.0,) if re.search("pct|percent", name, re.I) else (1.0, 100.0)
    return next((whole for whole in wholes if np.quantile(values, 0.9) <= 1.5 * whole), None)


def energy_among(known: Sequence[str], target: str) -> Mask:
    """Marks the driver that the target is proportional to, unless the data says otherwise. There is at most one."""
    fitting = [name for name in known if ENERGY_NAME.match(name) and not RATIO_NAME.search(name)]
    is_carbon = CARBON_NAME.search(target) and not RATIO_NAME.search(target)
    chosen = min(fitting, key=lambda name: (len(name), name)) if fitting and is_carbon else None
    return np.array([name == chosen for name in known], dtype=bool)


def lone_population(known: Sequence[str], target: str, relative: Mask) -> str | None:
    """The population, if a total is predicted from nothing else but shares and temperatures."""
    names = [name for name, is_relative in zip(known, relative, strict=True) if is_relative]
    is_alone = len(names) == 1 and POPULATION_NAME.match(names[0]) and not RATIO_NAME.search(target)
    return names[0] if is_alone else None


@dataclass(frozen=True)
class ChangeScale:
    """How one region's driver changes are measured: as log ratios where `logged`, else as differences in `unit`s."""

    logged: Mask
    unit: Floats

    @classmethod
    def of(cls, values: Floats, relative: Mask) -> Self:
        """A relative driver that has touched zero is measured against its usual size in this region."""
        size = np.abs(values).mean(axis=0)
        return cls(relative & (values > 0).all(axis=0), np.where(relative, np.where(size > 0, size, np.inf), 1.0))

    def change(self, driver: int, start: Floats | float, end: Floats) -> Floats:
        if not self.logged[driver]:
            return (end - start) / self.unit[driver]
        ratio = end / start
        return np.log(ratio) if (ratio > 0).all() else np.log(ratio, out=ratio - 1, where=ratio > 0)

    def changes(self, start: Floats, end: Floats) -> Floats:
        """A column for each driver."""
        moved = np.empty(end.shape)
        for driver in range(end.shape[1]):
            moved[:, driver] = self.change(driver, start[..., driver], end[:, driver])
        return moved


@dataclass(frozen=True)
class Changes:
    """Arrays of regions by `WINDOW` changes, oldest first. Short histories are padded in front with zeros."""

    target: Floats  # log ratios
    drivers: Floats
    start: Floats  # years
    end: Floats
    log_size: Floats  # the log of each region's latest target

    @classmethod
    def of(cls, regions: Sequence[Series], relative: Mask) -> Self:
        """Each region needs at least one complete row."""
        target, drivers, start, end, log_size = (
            np.zeros((len(regions), *shape)) for shape in [(WINDOW,), (WINDOW, len(relative)), (WINDOW,), (WINDOW,), ()]
        )
        for index, series in enumerate(regions):
            rows = complete_rows(series)
            values, years, logs = (
                series.known.to_numpy(float)[rows],
                years_of(series)[rows],
                np.log(series.target[rows]),
            )
            filled = (index, slice(WINDOW + 1 - len(rows), None))
            target[filled], start[filled], end[filled] = np.diff(logs), years[:-1], years[1:]
            drivers[filled] = ChangeScale.of(values, relative).changes(values[:-1], values[1:])
            log_size[index] = logs[-1]
        return cls(target, drivers, start, end, log_size)

    @property
    def span(self) -> Floats:
        return self.end - self.start

    @property
    def moves(self) -> Floats:
        """The drivers' changes and then the years passed, whose slope is a trend."""
        return np.dstack([self.drivers, self.span])

    @property
    def real(self) -> Mask:
        return self.end > self.start


def choose_relative(regions: Sequence[Series]) -> Mask:
    """Which drivers act through their relative change. The others act through their plain difference.

    Shares and temperatures are differences, and other positive drivers are relative. One that reaches zero may be a
    level, such as a growth rate, or an amount, such as coal burnt, so it takes the form that fits better.
    """
    values = np.concatenate([series.known.to_numpy(float)[complete_rows(series)] for series in regions])
    names = regions[0].known.columns
    levels = [whole_of_share(name, values[:, j]) or TEMPERATURE_NAME.search(name) for j, name in enumerate(names)]
    relative = np.array([not level for level in levels], dtype=bool)
    for driver in np.flatnonzero(relative & (values <= 0).any(axis=0)):
        plain = relative & (np.arange(len(names)) != driver)
        if _misfit(Changes.of(regions, plain)) <= _misfit(Changes.of(regions, relative)):
            relative = plain
    return relative


def _misfit(changes: Changes) -> float:
    """What a pooled line leaves, with each region's changes scaled to the same size."""
    scale = np.abs(changes.target).mean(axis=1, keepdims=True) + 1e-9
    inputs = (changes.moves / scale[..., None])[changes.real]
    outcome = (changes.target / scale)[changes.real]
    return float(np.abs(outcome - inputs @ np.linalg.lstsq(inputs, outcome)[0]).sum())
