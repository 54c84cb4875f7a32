"""A regional study's simulation, and the plain names of its levers."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from stackhouse.driver_roles import roles_of
from stackhouse.region_names import Aliases
from stackhouse.report.sections.regions import gas_of
from stackhouse.report.study import Study
from stackhouse.report.style import LARGE_NUMBERS
from stackhouse.report.words import capital, number, split_name, unit_for
from stackhouse_ml.scenarios.kaya import CURRENT_PRICES, ENERGY, GDP, POPULATION, Identity
from stackhouse_ml.scenarios.spec import TOTAL, Scenarios

ROLE_NAMES = {POPULATION: "population", GDP: "GDP", ENERGY: "energy use"}
DENOMINATORS = {POPULATION: "person", GDP: "unit of GDP", ENERGY: "unit of energy"}
SMALL_NUMBERS = ((1e-6, "millionths"), (1e-9, "billionths"), (1e-12, "trillionths"))
PATHS = "select *, year(ts) as year from scenario_paths where study = $study and entity = $entity order by scenario, ts"
# A total's history has only the years in which every region of that total has a value.
HISTORY = f"""
with members as (
    select distinct entity as region from scenario_peaks
    where study = $study and not is_total and $entity in (entity, '{TOTAL}')
),
readings as (
    select dataset, region, year, 'co2_tonnes' as variable, co2_tonnes as value from region_years
    union all select dataset, region, year, variable, value from region_drivers
)
select year, variable, sum(value) as value from readings join members using (region)
where dataset = $dataset and list_contains($variables, variable)
group by all having count(value) = (select count(*) from members) order by all
"""


@dataclass(frozen=True)
class Simulated:
    study: Study
    spec: Scenarios
    aliases: Aliases
    ranked: list[str]  # the page's entities that have a path: the total, and then the largest first

    @cached_property
    def regions(self) -> list[str]:
        return [entity for entity in self.ranked if entity != TOTAL]

    @cached_property
    def variables(self) -> list[str]:
        return [self.study.row.target, *json.loads(self.study.row.known)]

    @cached_property
    def identity(self) -> Identity:
        return Identity.of(self.variables[0], self.variables[1:], roles_of(self.variables))

    @cached_property
    def scenarios(self) -> list[str]:
        """In the order of the settings, or with the baseline first."""
        names = self.study.source.frame("select distinct scenario from scenario_peaks where study = $study").scenario
        order = [pathway.name for pathway in self.spec.pathways or []] or ["baseline"]
        return [name for name in dict.fromkeys([*order, *sorted(names)]) if name in set(names)]

    def paths(self, entity: str) -> pd.DataFrame:
        return self.study.source.where(entity=entity).frame(PATHS)

    def history(self, entity: str) -> pd.DataFrame:
        """A row for each year, and a column for the target and for each driver."""
        source = self.study.source.where(entity=entity, dataset=self.study.row.dataset, variables=self.variables)
        return (
            source.frame(HISTORY)
            .pivot(index="year", columns="variable", values="value")
            .reindex(columns=self.variables)
        )

    def name(self, lever: str) -> str:
        """`energy_intensity` is "energy use per unit of GDP"."""
        lever = self.identity.lever(lever) or lever
        roles = {factor.quantity: factor.role for factor in self.identity.factors}
        if factor := next((each for each in self.identity.factors if each.per and each.name == lever), None):
            return f"{self.name(factor.quantity)} per {DENOMINATORS[roles[str(factor.per)]]}"
        if lever == "co2_tonnes":
            return gas_of(self.study.row.dataset)
        if roles.get(lever) == GDP and CURRENT_PRICES.search(lever):
            return "GDP in current prices"
        return ROLE_NAMES.get(roles.get(lever, ""), split_name(lever)[0])

    def denominator(self, driver: str) -> str:
        lever = self.identity.lever(driver)
        return next(DENOMINATORS[factor.role] for factor in self.identity.factors if factor.quantity == lever)

    def amount(self, value: float, lever: str | None = None) -> str:
        """A value of the lever, or of the target, with its unit if the name gives one."""
        return quantity(value, self.identity.lever(lever or self.variables[0]) or "")


def quantity(value: float, variable: str) -> str:
    return quantities([value], variable)[0]


def quantities(values: Sequence[float], variable: str) -> list[str]:
    """Values that stand side by side share one unit."""
    divisor, unit = scale_of(values, variable)
    suffix = unit if unit in ("", "%") else f" {unit}"
    return [number(value / divisor) + suffix * pd.notna(value) for value in values]


def scale_of(values: Sequence[float], variable: str) -> tuple[float, str]:
    """A divisor, and the unit that suits the values. A variable with no unit gets a word such as "billion"."""
    if unit := split_name(variable)[1]:
        return unit_for(values, unit)
    size = max((abs(value) for value in values if pd.notna(value)), default=0)
    scales = SMALL_NUMBERS if size < 0.001 else LARGE_NUMBERS
    return next(((divisor, word.strip()) for divisor, word in scales if size >= divisor), (1, ""))


def title_of(name: str) -> str:
    """A scenario's, a target's or a what-if's name, without its underscores."""
    return capital(name.replace("_", " "))


def place(entity: str) -> str:
    return "all regions together" if entity == TOTAL else entity


def with_labels(messages: pd.Series, study: Study) -> pd.Series:
    """The build's notes name variables as the tables do."""
    names = "|".join(map(re.escape, [study.row.target, *json.loads(study.row.known)]))
    return messages.astype(str).str.replace(rf"\b({names})\b", lambda found: split_name(found[0])[0], regex=True)


def chosen_years(first: int, last: int) -> list[int]:
    """The next fifth year, then every tenth or, on a long path, fewer, and the last."""
    step = 5 if last - first < 20 else 10 if last - first < 50 else 25 if last - first < 110 else 50
    years = [first + -first % 5, *range(first + -first % step, last, step), last]
    return sorted({year for year in years if year <= last})
