"""The block `flue_gas:` of a source, and the variables that follow from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from stackhouse.settings.base import Block, Text, listed, quantity, require
from stackhouse.variables import CO2
from stackhouse.variables.gases import CONDITIONS, GRAMS_PER_MOLE, Basis, BasisChange, mg_per_nm3_in_a_ppm
from stackhouse.variables.units import QUANTITY, to_quantity

Gas = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]{0,20}$")]
Headers = Annotated[list[Text], BeforeValidator(listed)]
O2Level = Annotated[float, quantity("o2_pct", "%"), Field(ge=0, le=19)]


@dataclass(frozen=True)
class Derived:
    """A concentration in mg/m3, on another basis and times `scale`. A mass is also times the flow in m3."""

    variable: str
    header: str
    change: BasisChange
    scale: float = 1
    is_mass: bool = False


class FlueGas(Block):
    """Which of a source's columns describe the gas in its stack, and on what basis."""

    concentrations: dict[Gas, Text] = Field(min_length=1)
    flow: Text | None = None
    flow_factor: Text | None = None
    # Each is a header, or a fixed value with its unit.
    o2: Text | None = None
    moisture: Text | None = None
    temperature: Text | None = None
    pressure: Text | None = None

    wet: Headers
    actual: Headers = []
    corrected: dict[Text, O2Level] | None = None
    reference_o2_pct: O2Level | None = None
    air_o2_pct: Annotated[float, quantity("air_o2_pct", "%")] = Field(default=21, ge=20.9, le=21)
    standard_temperature_c: Annotated[float, quantity("temperature_c", "°C"), Field(ge=0, le=25.1)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _says_what_is_wet(cls, given: Any) -> Any:
        fix = "add `wet:`, the headers that are measured in wet gas, or `wet: []` if all are dry"
        require(not isinstance(given, dict) or "wet" in given, fix)
        return given

    @property
    def gas_headers(self) -> list[str]:
        return [*self.concentrations.values(), *filter(None, [self.flow])]

    def basis_of(self, header: str) -> Basis:
        return Basis(header in self.wet, header in self.actual, (self.corrected or {}).get(header))

    def fixed_value(self, key: str) -> float:
        """The value of a key of CONDITIONS that is given as a quantity, such as `100 kPa`, and not as a header."""
        text, variable = getattr(self, key), CONDITIONS[key]
        fix = f"`{key}:` is {text!r}. Give a header under `columns:`, or a value with a unit such as {variable.unit}"
        require(QUANTITY.fullmatch(text), fix)
        value = to_quantity(text, variable)
        span = f"{variable.minimum:g} and {variable.maximum:g} {variable.unit}"
        require(not variable.is_implausible(value), f"`{key}:` is {text!r}, which is not between {span}")
        return float(value)

    def derived(self) -> Iterator[Derived]:
        """The variables to derive. A concentration's name includes its basis, so that bases are never mixed."""
        for gas, header in self.concentrations.items():
            own = self.basis_of(header)
            if self.flow:
                name, per_mg = (CO2, 1e-9) if gas == "co2" else (f"{gas}_kg", 1e-6)
                yield Derived(name, header, self._change(own, self.basis_of(self.flow)), per_mg, is_mass=True)
            if gas == "co2":
                continue
            o2 = own.o2_pct if self.reference_o2_pct is None else self.reference_o2_pct
            stays_wet = own.is_wet and not self.moisture and o2 is None
            label = "wet" if stays_wet else "dry" if o2 is None else f"at_{o2:g}pct_o2".replace(".", "_")
            change = self._change(own, Basis(stays_wet, o2_pct=o2))
            yield Derived(f"{gas}_{label}_mg_per_nm3", header, change)
            if o2 is not None and gas in GRAMS_PER_MOLE:
                yield Derived(f"{gas}_{label}_ppm", header, change, 1 / mg_per_nm3_in_a_ppm(gas))

    def check(self, names: Mapping[str, str]) -> None:
        """`names` has the variable of each header. Raises ValueError unless all that is derived follows from those."""
        for header in self.gas_headers:
            require(header in names, f"`flue_gas:` names {header!r}, so add it under `columns:`")
        used = [*self.gas_headers, *filter(names.__contains__, (getattr(self, key) for key in CONDITIONS))]
        require(len(set(used)) == len(used), "`flue_gas:` names one column for two things; give each its own")
        for key in CONDITIONS:
            if getattr(self, key) not in (None, *names):
                self.fixed_value(key)
        for key in ("wet", "actual", "corrected"):
            allowed = self.gas_headers + [self.o2] * (key == "wet" and bool(self.o2))
            for header in getattr(self, key) or ():
                require(header in allowed, f"`{key}:` has {header!r}; use only {', '.join(map(repr, allowed))}")
        require(
            self.reference_o2_pct is None or self.corrected is not None,
            "add `corrected:`, with the O2 of each column that is already corrected, as in {NOx: 6}, or {} for none",
        )
        require(
            not self.flow_factor or self.flow in (self.corrected or {}),
            "`flow_factor:` holds at one O2, so give that for the `flow:` column in `corrected:`, as in {Heat: 0}",
        )
        for each in self.derived():
            fix = f"{each.variable} is both a column and derived by `flue_gas:`; give the column another name"
            require(each.variable not in names.values(), fix)
            for key in each.change.needs:
                fix = f"{each.variable} needs `{key}:` under `flue_gas:`, a header or a fixed value with its unit"
                require(getattr(self, key), fix)

    def _change(self, old: Basis, new: Basis) -> BasisChange:
        return BasisChange(old, new, self.air_o2_pct, self.o2 in self.wet)
