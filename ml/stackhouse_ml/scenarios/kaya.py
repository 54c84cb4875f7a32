"""The Kaya identity of a study: emissions = population x income x energy intensity x carbon intensity.

A factor whose quantity the study lacks merges into the next one. With no energy, carbon intensity is per unit of GDP.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from stackhouse_ml.forecasters.regional.changes import RATIO_NAME
from stackhouse_ml.series import Floats

POPULATION, GDP, ENERGY, EMISSIONS, COAL_SHARE = "population", "gdp", "energy", "emissions", "coal_share"
CURRENT_PRICES = re.compile("current|nominal", re.I)
FACTOR_NAMES = {POPULATION: "", GDP: "income", ENERGY: "energy_intensity", EMISSIONS: "carbon_intensity"}


@dataclass(frozen=True)
class Factor:
    """A quantity over the one before it. A rate on either name sets the factor."""

    name: str
    role: str
    quantity: str
    per: str | None  # None for the first factor, which is its own quantity


@dataclass(frozen=True)
class Identity:
    factors: tuple[Factor, ...]  # the last one's quantity is the target
    others: tuple[str, ...]  # the drivers outside the identity
    roles: Mapping[str, str]

    @classmethod
    def of(cls, target: str, known: Sequence[str], roles: Mapping[str, str]) -> Self:
        """`roles` gives the variable for each role that the target or a driver plays."""
        quantities: dict[str, str] = {}
        for role in FACTOR_NAMES:
            name = roles.get(role, target if role == EMISSIONS else "")
            # A target that is itself a ratio, such as CO2 per person, does not grow with the population.
            if name == target or (name in known and not RATIO_NAME.search(target)):
                quantities[role] = name
            if name == target:
                break
        factors, per = [], None
        for role, quantity in quantities.items():
            name = FACTOR_NAMES[role] if per else quantity
            is_taken = per is not None and name in (target, *known)
            factors.append(Factor(f"kaya_{name}" if is_taken else name, role, quantity, per))
            per = quantity
        return cls(tuple(factors), tuple(name for name in known if name not in quantities.values()), roles)

    @property
    def quantities(self) -> list[str]:
        return [factor.quantity for factor in self.factors]

    @property
    def levers(self) -> list[str]:
        return list(dict.fromkeys([*(factor.name for factor in self.factors), *self.quantities, *self.others]))

    def lever(self, name: str) -> str | None:
        """A driver also answers to its role, so `energy` finds `primary_energy_consumption`."""
        return next((each for each in (name, self.roles.get(name)) if each in self.levers), None)

    def slot(self, lever: str) -> str:
        """Levers with the same slot set the same thing, as `gdp` and `income` do."""
        return next((factor.name for factor in self.factors if factor.quantity == lever), lever)

    def ratios(self, quantities: Mapping[str, Floats]) -> dict[str, Floats]:
        return {each.name: quantities[each.quantity] / quantities[each.per] for each in self.factors if each.per}
