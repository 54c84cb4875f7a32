"""What screening judges a unit's readings against. A witness is another channel that shows how hard the unit worked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stackhouse_ml.readings.record import CO2, HEAT, LOAD, LOADED, STEAM, Record, quantile
from stackhouse_ml.series import Floats, Mask, Rows

HOURS_TO_JUDGE = 168  # without hindsight
HOURS_AT_HIGH = 48
GJ_PER_MWH = 3.6
# The ratios that a plant can have, with the surest witness last. Blast furnace gas gives 0.26 t of CO2 per GJ.
LIKELY = {(CO2, HEAT): (0.02, 0.3), (HEAT, LOAD): (GJ_PER_MWH, 60), (CO2, LOAD): (0.15, 4)}

Verdicts = Iterator[tuple[str, str, Mask]]  # a variable, a reason, and the periods


def spans(mask: Mask) -> Rows:
    """The start and end of each run of true values."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


@dataclass
class Evidence:
    """Without `has_hindsight`, all that is said of a period comes from the periods up to it."""

    record: Record
    has_hindsight: bool
    values: dict[str, Floats] = field(init=False)  # those not yet found suspect
    _levels: dict[str, Floats] = field(init=False, default_factory=dict)
    _resolutions: dict[str, Floats | float] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.values = dict(self.record.values)

    def set_aside(self, name: str, mask: Mask) -> None:
        self.values[name] = np.where(mask, np.nan, self.values[name])
        self._levels.clear()
        self._resolutions.pop(name, None)

    def usual(self, values: Floats, mask: Mask, share: float | None) -> Floats | float:
        """A quantile of the masked values, or their high. Without hindsight it is renewed as their number doubles."""

        def of(sample: Floats) -> float:
            if share is not None:
                return quantile(sample, share)
            place = len(sample) - 1 - min(len(sample) // 10, self.record.periods(HOURS_AT_HIGH, least=3))
            return np.partition(sample, place)[place]

        rows = np.flatnonzero(mask)
        chosen = values[rows]
        if self.has_hindsight:
            return of(chosen) if len(rows) >= self.record.periods(12, least=5) else np.nan
        found, starts, count = [np.nan], [0], self.record.periods(HOURS_TO_JUDGE, least=14)
        if len(rows) < count:
            return np.nan
        while count <= len(rows):
            found.append(of(chosen[:count]))
            starts.append(rows[count - 1] + 1)
            count *= 2
        return np.repeat(found, np.subtract([*starts[1:], len(values)], starts))

    def high(self, values: Floats, mask: Mask | bool = True) -> Floats | float:
        """The highest level that lasts. A peaker is at it for few hours, and may read a little noise in the others."""
        return self.usual(values, (values > 0) & mask, None)

    def resolution(self, name: str) -> Floats | float:
        """The smallest change that the channel often shows, which is its rounding."""
        if name not in self._resolutions:
            changes = np.abs(np.diff(np.where(self.is_full, self.get(name), np.nan), prepend=np.nan))
            self._resolutions[name] = self.usual(changes, changes > 0, 0.02)
        return self._resolutions[name]

    def get(self, name: str) -> Floats:
        return self.values[name] if name in self.values else self.record.get(name)

    def level(self, without: str = "") -> Floats:
        """How hard the unit worked, as a share of its usual high, by the first channel that says."""
        names = [name for name in (HEAT, LOAD, CO2, STEAM) if name != without and name in self.values]
        if (key := " ".join(names)) not in self._levels:
            level = np.full(len(self.record), np.nan)
            for name in names:
                level = np.where(np.isnan(level), self.values[name] / self.highs[name], level)
            self._levels[key] = level
        return self._levels[key]

    def is_likely(self, name: str, per: str) -> Mask:
        """Whether two channels, as reported, are in a ratio that a plant can have."""
        (least, most), values, activity = LIKELY[name, per], self.record.get(name), self.record.get(per)
        return (values > least * activity) & (values < most * activity)

    @cached_property
    def highs(self) -> dict[str, Floats | float]:
        """Each channel's, over the periods in which another bears it out, so that no wrong scale can set it."""
        highs = {}
        for name in (LOAD, HEAT, CO2, STEAM):
            highs[name] = self.high(values := self.record.get(name))
            for pair in (pair for pair in LIKELY if name in pair and set(pair) <= self.values.keys()):
                borne_out = self.high(values, self.is_likely(*pair))
                highs[name] = np.where(np.isnan(borne_out), highs[name], borne_out)
        return highs

    @cached_property
    def is_full(self) -> Mask:
        """An hour of starting or stopping has odd rates. A day is judged however long the unit ran."""
        return ~(self.record.operating < (1 if self.record.hours == 1 else 0.25))

    @cached_property
    def is_loaded(self) -> Mask:
        return (self.get(LOAD) > LOADED * self.highs[LOAD]) & self.is_full

    @cached_property
    def ramp(self) -> Floats:
        """The change of load from the period before, as a share of the larger. A day has no ramp."""
        load = self.get(LOAD)
        before = self.record.at(load, self.record.steps - 1)
        return np.abs(load - before) / np.maximum(np.maximum(load, before), 1e-9) * (self.record.hours == 1)
