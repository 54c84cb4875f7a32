"""Flue gas: what its parts weigh, and how its volume depends on the basis that it is stated on."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from stackhouse.variables import Variable

# Normal conditions, and the volume of a mole of ideal gas at them.
NORMAL_KELVIN, NORMAL_KPA, LITRES_PER_MOLE = 273.15, 101.325, 22.414
# NOx is weighed as NO2, as permits have it.
GRAMS_PER_MOLE = {"co2": 44.009, "nox": 46.005, "so2": 64.06, "co": 28.01, "ch4": 16.043, "n2o": 44.013}
GRAMS_PER_MOLE |= {"nh3": 17.031, "hcl": 36.46, "hf": 20.006, "hg": 200.59}
# The readings that a change of basis may need. Each range is wide enough for any stack.
CONDITIONS = {
    "o2": Variable("o2", unit="%", minimum=0, maximum=25),
    "moisture": Variable("moisture", unit="%", minimum=0, maximum=80),
    "temperature": Variable("temperature", unit="°C", minimum=-60, maximum=1200),
    "pressure": Variable("pressure", unit="kPa", minimum=50, maximum=150),
}
# Within this many points of air's O2, the analyser's own error decides a correction.
NEAR_AIR_PCT = 1


@dataclass(frozen=True)
class Basis:
    """The default is dry gas at normal conditions, with the O2 that it has in the stack."""

    is_wet: bool = False
    is_actual: bool = False
    o2_pct: float | None = None


@dataclass(frozen=True)
class BasisChange:
    """Takes a concentration from one basis to another. What the two share cancels, and needs no reading."""

    old: Basis
    new: Basis
    air_o2_pct: float
    o2_is_wet: bool

    @property
    def needs(self) -> list[str]:
        """The keys of CONDITIONS that this change needs."""
        has_o2, has_volume = self._o2_power != 0, self.old.is_actual != self.new.is_actual
        has_moisture = self.old.is_wet != self.new.is_wet or (has_o2 and self.o2_is_wet)
        return ["o2"] * has_o2 + ["moisture"] * has_moisture + ["temperature", "pressure"] * has_volume

    def factor(self, readings: Mapping[str, np.ndarray]) -> np.ndarray | float:
        """The gas's volume on the old basis over that on the new one. NaN where a correction is not defined."""
        factor: np.ndarray | float = self._o2_used(self.new) / self._o2_used(self.old)
        dry_share = 1 - readings["moisture"] / 100 if "moisture" in self.needs else 1.0
        factor *= dry_share ** (self.new.is_wet - self.old.is_wet)
        if "temperature" in self.needs:
            expansion = (1 + readings["temperature"] / NORMAL_KELVIN) * NORMAL_KPA / readings["pressure"]
            factor *= expansion ** (self.old.is_actual - self.new.is_actual)
        if "o2" in self.needs:
            used = self.air_o2_pct - readings["o2"] / dry_share**self.o2_is_wet
            factor *= used.clip(0) if self._o2_power > 0 else 1 / np.where(used > NEAR_AIR_PCT, used, np.nan)
        return factor

    @property
    def _o2_power(self) -> int:
        return (self.old.o2_pct is not None) - (self.new.o2_pct is not None)

    def _o2_used(self, basis: Basis) -> float:
        return 1 if basis.o2_pct is None else self.air_o2_pct - basis.o2_pct


def mg_per_nm3_in_a_ppm(gas: str) -> float:
    return GRAMS_PER_MOLE[gas] / LITRES_PER_MOLE
