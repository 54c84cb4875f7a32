"""The catalogue: what each variable is measured in, whether it adds up, and what it can plausibly be."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from stackhouse.seeds import seed
from stackhouse.variables.spellings import SUBSTANCES, SYMBOLS

OPERATING_TIME, LOAD, GENERATION, CO2 = "operating_time_hours", "gross_load_mw", "generation_mwh", "co2_tonnes"
# The endings that give a name its unit. Single letters are left out, since `stack_t` is as likely a temperature.
AMOUNTS = {"tonnes", "kt", "kg", "lb", "mj", "gj", "tj", "pj", "mmbtu", "kwh", "mwh", "gwh", "twh", "hours"}
AMOUNTS |= {"m3", "nm3", "sm3", "scf", "litres"}
LEVELS = {"mw", "kw", "c", "pct", "ppm", "bar", "mbar", "kpa", "mpa"}
# Above any real reading, and below the 3.4e38 that stands for a failed one.
LARGEST = 1e15


@dataclass(frozen=True)
class Variable:
    """A quantity and its plausible range. If it adds up, the range is per hour."""

    variable: str
    kind: str = "reading"
    unit: str | None = None
    roll_up: str = "mean"
    minimum: float = -LARGEST
    maximum: float = LARGEST
    is_expected: bool = False  # a pollutant that is in every unit's ledger, reported or not

    @property
    def adds_up(self) -> bool:
        return self.roll_up == "sum"

    @property
    def has_basis(self) -> bool:
        return self.kind in ("heat", "pollutant")

    @property
    def has_column(self) -> bool:
        """Whether it has a column of its own in `unit_hours` and `unit_days`."""
        return self.has_basis or self.kind == "operation"

    @property
    def basis_column(self) -> str:
        return f"{self.variable.rpartition('_')[0]}_basis"

    def is_implausible(self, values: Any, hours: Any = 1) -> Any:
        """`hours` is the time that each value covers."""
        scale = hours * (1 + 1e-9) if self.adds_up else 1
        return (values < self.minimum * scale) | (values > self.maximum * scale)


@cache
def catalogue() -> dict[str, Variable]:
    rows: list[dict[str, Any]] = [
        row | {end: float(row[end]) for end in ("minimum", "maximum")} | {"is_expected": row["is_expected"] == "true"}
        for row in seed("variables")
    ]
    return {row["variable"]: Variable(**row) for row in rows}


def names_of(*kinds: str) -> list[str]:
    return [name for name, variable in catalogue().items() if variable.kind in kinds]


def describe(name: str) -> Variable:
    """The variable in `seeds/variables.csv`, or else one whose unit and roll-up follow from the end of its name."""
    if name in catalogue():
        return catalogue()[name]
    match words := name.lower().split("_"):
        case [_, *_, above, "per", below] if above in SYMBOLS and below in SYMBOLS:
            return Variable(name, unit=f"{SYMBOLS[above]}/{SYMBOLS[below]}")
        case [_, *_, above, below] if above in AMOUNTS | {"mg", "g"} and below in AMOUNTS | {"h", "s"}:
            return Variable(name, unit=f"{SYMBOLS[above]}/{SYMBOLS[below]}")
        case [_, *_, last] if "per" not in words[-3:] and last in AMOUNTS | LEVELS:
            return Variable(name, unit=SYMBOLS[last], roll_up="sum" if last in AMOUNTS else "mean")
    return Variable(name)


def is_emission(name: str) -> bool:
    return describe(name).kind == "pollutant" or not SUBSTANCES.isdisjoint(re.split(r"[\W_]+", name.lower()))
