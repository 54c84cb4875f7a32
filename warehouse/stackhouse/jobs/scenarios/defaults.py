"""The default scenarios, as rates on the levers that a study has."""

from collections.abc import Iterator

import pandas as pd

from stackhouse_ml.scenarios.kaya import COAL_SHARE, EMISSIONS, ENERGY, Identity
from stackhouse_ml.scenarios.spec import Departure, Rate, Scenarios

BASELINE = "baseline"
PAPER_TEMPERATURE_C = 6.63  # the mean of the paper's cities, of which its rates of warming are a percentage


def default_rates(defaults: pd.DataFrame, scenario: str, identity: Identity, spec: Scenarios) -> list[Rate]:
    """`defaults` is the seed of default scenarios."""
    rates = _paper_rates if spec.default_rates == "paper" else _regional_rates
    return list(rates(defaults, scenario, identity))


def _paper_rates(defaults: pd.DataFrame, scenario: str, identity: Identity) -> Iterator[Rate]:
    for row in defaults[defaults["scenario"] == scenario].itertuples():
        if (driver := identity.roles.get(row.role)) in [*identity.quantities[:-1], *identity.others]:
            yield Rate(driver=driver, percent=row.percent, spread=row.spread, effect=_effect(identity, row.role))


def _regional_rates(defaults: pd.DataFrame, scenario: str, identity: Identity) -> Iterator[Rate]:
    """The paper's rates suit its own region. What carries over to others is how far each is from its baseline."""
    percents = defaults.pivot(index="role", columns="scenario", values="percent")
    contrasts = (percents[scenario] - percents[BASELINE]).to_dict()
    # Emissions depart as energy does, also in a study that has no energy.
    growth = {role: 1 + percent / 100 for role, percent in (contrasts | {EMISSIONS: contrasts[ENERGY]}).items()}
    below = 1.0
    for factor in identity.factors:
        own = growth.get(factor.role, 1.0)
        # No economy outgrows its own trend by five points for decades, but a move away from coal can go on.
        yield Departure(driver=factor.name, percent=100 * (own / below - 1), fades=True)
        below = own
    for role, contrast in contrasts.items():
        if (driver := identity.roles.get(role)) not in identity.others:
            continue
        if role == "temperature":
            # A percentage of degrees would warm hot regions fastest, and a region's policy does not set its climate.
            yield Rate(driver=driver, points=percents[BASELINE][role] * PAPER_TEMPERATURE_C / 100, effect=0)
        else:
            yield Departure(driver=driver, percent=contrast, fades=role != COAL_SHARE, effect=_effect(identity, role))


def _effect(identity: Identity, role: str) -> float | None:
    """The paper's rates for energy already hold what urbanisation and warming do."""
    return 0 if role != COAL_SHARE and identity.roles[role] in identity.others else None
