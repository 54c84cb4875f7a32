"""What the factors do when no rate is given. A region's trends come from its own history and the constants here.

The constants are typical of countries since 1975. `tests/benchmarks/scenarios.py` scores them, and names the base
years on which they were chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stackhouse_ml.forecasters.regional.changes import RATIO_NAME
from stackhouse_ml.scenarios.kaya import EMISSIONS, ENERGY, GDP, POPULATION, Factor
from stackhouse_ml.series import Floats

TREND_YEARS = 15
RECENCY = 0.85  # the weight of a year's change, against that of the year after it
OUTLIER = 3  # median absolute deviations, beyond which a change counts no further
LARGEST_LEAD = 0.06  # a year, over or under the typical trend
POPULATION_YEARS = 3
POPULATION_RANGE = (-0.02, 0.04)  # growth outside it is flight or its return, which does not go on
LAST_POPULATION_GROWTH, POPULATION_PERSISTENCE = -0.01, 0.985
ASSUMED_POPULATION_GROWTH = 0.0025  # in the first year, for a study that has no population
# With no population, size is the only sign that a region has industrialised, and the booms of large emitters have ended
# sooner. Each tenfold above LARGE_TONNES, up to two of them, takes this much from the persistence of a lead.
LARGE_TONNES, FADE_BY_SIZE = 1e8, 0.05
CARBON_TONNES = ("co2_tonnes", "co2e_tonnes")


@dataclass(frozen=True)
class RecentGrowth:
    """A series' recent change per year, and the standard deviation of one year's change."""

    trend: float
    volatility: float

    @classmethod
    def of(cls, values: Floats) -> Self:
        """A wild year or a revised inventory counts as no more than an ordinary bad year."""
        steps = yearly_steps(values)[-TREND_YEARS:]
        middle = np.median(steps)
        reach = OUTLIER * np.median(np.abs(steps - middle))
        trend = np.average(steps.clip(middle - reach, middle + reach), weights=RECENCY ** np.arange(len(steps))[::-1])
        return cls(float(trend), 1.25 * float(np.abs(steps - middle).clip(max=3 * reach).mean()))


@dataclass(frozen=True)
class Fade:
    """A trend that starts near the region's own and fades to a typical one. Rates are in logs a year."""

    typical: float
    with_population: float  # the multiple of population growth that is added to the typical trend
    weight: float  # of the region's lead over the typical trend, if its history is smooth
    volatility: float  # at which that weight is halved
    persistence: float  # the part of the lead that is left a year later
    error: float  # the standard deviation of the whole path's trend, for a smooth history

    def steps(self, recent: RecentGrowth, population_growth: Floats, faster_fade: float = 0.0) -> Floats:
        """`faster_fade` applies only to growth above the typical trend."""
        typical = self.typical + self.with_population * population_growth.clip(-0.01, 0.03)
        lead = np.clip(recent.trend - typical[0], -LARGEST_LEAD, LARGEST_LEAD)
        weight = self.weight / (1 + (recent.volatility / self.volatility) ** 2)
        persistence = self.persistence - faster_fade * (lead > 0)
        return typical + weight * lead * persistence ** np.arange(1, len(typical) + 1)


PER_PERSON = {
    GDP: Fade(0.023, 0.1, 1.0, 0.022, 0.92, 0.015),
    ENERGY: Fade(0.001, 0.85, 0.85, 0.1, 0.9, 0.013),
    EMISSIONS: Fade(-0.003, 0.85, 0.55, 0.12, 0.93, 0.019),
}
# With no population, a quantity's own trend is all that tells a growing region from a settled one. The
# typical trend still slows as population growth does, and a total takes that growth once more than a value per person.
WHOLE = {
    GDP: Fade(0.03, 1.1, 1.0, 0.028, 0.97, 0.016),
    ENERGY: Fade(0.005, 1.85, 0.85, 0.25, 0.97, 0.016),
    EMISSIONS: Fade(0.0, 1.85, 0.8, 0.25, 0.97, 0.022),
}
PER_ENERGY = Fade(-0.0045, 0, 1.0, 0.008, 0.98, 0.007)
POPULATION_ERROR = 0.004
ERROR_BY_VOLATILITY = 0.1  # a volatile history also makes the trend less certain
LASTING_SHOCK, PASSING_SHOCK = 0.75, 0.5  # as parts of the volatility
CORRELATION = 0.5  # between the errors in GDP and in energy or emissions


@dataclass(frozen=True)
class Trend:
    """A factor's default log change in each coming year, and its errors as weights on independent normals."""

    steps: Floats
    error: Floats  # lasts for the whole path
    shock: Floats  # drawn anew each year


def default_trends(factors: Sequence[Factor], logs: Sequence[Floats], years: int) -> list[Trend]:
    """`logs` has the history of each factor's quantity.

    Trends are those of quantities per person, and a factor's is the difference between two of them. So GDP in current
    prices changes income and energy intensity, and leaves energy and emissions as they were.
    """
    axes, has_people = np.eye(len(factors)), factors[0].role == POPULATION
    target, faster_fade = factors[-1].quantity, 0.0
    growth = _population_growth(_latest_growth(logs[0]) if has_people else ASSUMED_POPULATION_GROWTH, years)
    if not has_people and RATIO_NAME.search(target):
        growth = np.zeros(years)
    elif not has_people and target.endswith(CARBON_TONNES):
        faster_fade = FADE_BY_SIZE * np.clip(logs[-1][-1] / np.log(10) - np.log10(LARGE_TONNES), 0, 2)
    trends, before = [], Trend(np.zeros(years), 0 * axes[0], 0 * axes[0])
    for index, (factor, own) in enumerate(zip(factors, logs, strict=True)):
        after = factors[index - 1].role if index else None
        if factor.role == POPULATION:
            trends.append(_trend(growth, POPULATION_ERROR, RecentGrowth.of(own), axes[index]))
        elif after == ENERGY:
            recent = RecentGrowth.of(own - logs[index - 1])
            trends.append(_trend(PER_ENERGY.steps(recent, growth), PER_ENERGY.error, recent, axes[index]))
        else:
            recent = RecentGrowth.of(own - logs[0] if has_people else own)
            fade, shared = (PER_PERSON if has_people else WHOLE)[factor.role], CORRELATION * (after == GDP)
            axis = shared * axes[index - 1] + np.sqrt(1 - shared**2) * axes[index]
            now = _trend(fade.steps(recent, growth, faster_fade), fade.error, recent, axis)
            trends.append(Trend(now.steps - before.steps, now.error - before.error, now.shock - before.shock))
            before = now
    return trends


def yearly_steps(values: Floats) -> Floats:
    """The change in each year from the first value to the last. A gap's years share its change."""
    rows = np.flatnonzero(~np.isnan(values))
    return np.repeat(np.diff(values[rows]) / np.diff(rows), np.diff(rows))


def _trend(steps: Floats, error: float, recent: RecentGrowth, axis: Floats) -> Trend:
    lasting = np.hypot(error, ERROR_BY_VOLATILITY * recent.volatility)
    return Trend(steps, lasting * axis, LASTING_SHOCK * recent.volatility * axis)


def _latest_growth(logs: Floats) -> float:
    return float(np.clip(np.median(yearly_steps(logs)[-POPULATION_YEARS:]), *POPULATION_RANGE))


def _population_growth(latest: float, years: int) -> Floats:
    """Growth has been slowing nearly everywhere, and passes through zero where families have become small."""
    left = POPULATION_PERSISTENCE ** np.arange(1, years + 1)
    return np.asarray(LAST_POPULATION_GROWTH + (latest - LAST_POPULATION_GROWTH) * left)
