"""What each scenario assumes: its rates in words, and what they do to each lever of one region."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from stackhouse.jobs.scenarios.defaults import default_rates
from stackhouse.region_names import find_region
from stackhouse.report.page import Block, Section, Table, Text
from stackhouse.report.sections.scenarios.periods import in_periods, points_of, turning_years
from stackhouse.report.sections.scenarios.simulated import Simulated, chosen_years, scale_of, title_of
from stackhouse.report.words import capital, listing, split_name, with_unit
from stackhouse.seeds import seed
from stackhouse_ml.scenarios.moves import PERSISTENCE
from stackhouse_ml.scenarios.spec import Departure, Pathway, Rate

LEVERS = """
select scenario, variable, year(ts) as year, value, rule from scenario_drivers where study = $study and entity = $entity
"""
TRENDS = "follows its default trend, which starts from the region's own recent years and fades to a long-run rate."


def blocks(simulated: Simulated) -> Iterator[Block]:
    region = simulated.regions[0]
    levers = simulated.study.source.where(entity=region).frame(LEVERS)
    paths, history = simulated.paths(region), simulated.history(region)
    years = range(paths.year.min(), paths.year.max() + 1)
    for name in simulated.scenarios:
        own, path = levers[levers.scenario == name], paths[paths.scenario == name].set_index("year").p50
        table = _levers(simulated, region, own, path, history)
        yield Section.of(f"What “{title_of(name)}” assumes", [Text(describe(simulated, name, years)), table])


def describe(simulated: Simulated, scenario: str, years: range) -> str:
    """From the same rates that the build ran. Those that change nothing on this page are left out."""
    rates = [rate for rate in _rates(simulated, scenario) if _applies(simulated, rate, years)]
    stated = [rate for rate in rates if not isinstance(rate, Departure) or rate.percent]
    sentences = [_sentence(simulated, rate, years) for rate in stated]
    if any(_overlap(simulated, *pair) for pair in combinations(stated, 2)):
        sentences.append("Where two of these overlap, one for named regions wins, and otherwise the later one.")
    follows_trends = simulated.spec.other_drivers == "trend" or any(isinstance(rate, Departure) for rate in rates)
    rest = "Everything else" if stated else "Every lever"
    sentences.append(f"{rest} {TRENDS if follows_trends else 'stays as it is.'}")
    if simulated.spec.model == "champion":
        sentences.append("The study's fitted model turns the drivers into emissions.")
    return " ".join(sentences)


def _rates(simulated: Simulated, scenario: str) -> list[Rate]:
    defaults = pd.DataFrame(seed("default_scenarios")).astype({"percent": float, "spread": float})

    def inherited(name: str | None) -> list[Rate]:
        if name in found:
            return found[name]
        is_default = name in set(defaults.scenario)
        return default_rates(defaults, str(name), simulated.identity, simulated.spec) if is_default else []

    found: dict[str | None, list[Rate]] = {}
    for pathway in simulated.spec.pathways or [Pathway(name=scenario)]:
        if pathway.study in (None, simulated.study.row.study) and pathway.name in simulated.scenarios:
            base = pathway.based_on or (pathway.name if pathway.rates is None else None)
            found[pathway.name] = [*inherited(base), *(pathway.rates or [])]
    return found.get(scenario, [])


def _applies(simulated: Simulated, rate: Rate, years: range) -> bool:
    region = simulated.study.source.entity
    is_named = not (region and rate.regions) or any(
        find_region(name, [str(region)], simulated.aliases) for name in rate.regions or []
    )
    return is_named and rate.years.start < years.stop and years.start < rate.years.stop


def _overlap(simulated: Simulated, one: Rate, other: Rate) -> bool:
    slots = {simulated.identity.slot(simulated.identity.lever(rate.driver) or "") for rate in (one, other)}
    share_regions = not (one.regions and other.regions) or bool(set(one.regions) & set(other.regions))
    return (
        len(slots) == 1
        and share_regions
        and max(one.years.start, other.years.start) < min(one.years.stop, other.years.stop)
    )


def _sentence(simulated: Simulated, rate: Rate, years: range) -> str:
    first, last = max(rate.years.start, years.start), min(rate.years.stop, years.stop) - 1
    period = f"in {first}" if first == last else f"from {first} to {last}"
    start = f", starting in {first}" * (first > years.start)
    if isinstance(rate, Departure):
        lead = (rate.percent or 0) * (PERSISTENCE if rate.fades else 1)
        change = f"{'gains' if lead > 0 else 'loses'} {abs(lead):.1f}% a year against its trend"
        change += " at first, and a tenth less each year after that" * rate.fades
    elif rate.path:
        change = f"follows the dataset “{rate.path.dataset}” {period}, as far as that goes"
    elif rate.reach is not None:
        change = f"moves steadily to {simulated.amount(rate.reach, rate.driver)} by {rate.by}{start}"
    elif rate.cut_percent is not None:
        base = f"the level of {rate.against}" if rate.against else "its last measured level"
        side = "below" if rate.cut_percent >= 0 else "above"
        change = f"moves steadily to {abs(rate.cut_percent):g}% {side} {base} by {rate.by}{start}"
    else:
        change = f"{_steady(simulated, rate)} {period}"
    for bound, side in ((rate.min, "below"), (rate.max, "above")):
        change += f", but does not go {side} {simulated.amount(bound, rate.driver)}" if bound is not None else ""
    where = f"in {listing(rate.regions, most=8)}, " if rate.regions else ""
    return capital(f"{where}{simulated.name(rate.driver)} {change}.")


def _steady(simulated: Simulated, rate: Rate) -> str:
    own_unit = split_name(simulated.identity.lever(rate.driver) or "")[1]
    size, unit = (rate.percent, "%") if rate.points is None else (rate.points, points_of(own_unit))
    spread = f" (give or take {rate.spread:g})" * bool(rate.spread)
    if not size:
        return f"stays as it is{spread}"
    return f"{'rises' if size > 0 else 'falls'} by {abs(size):.3g}{unit} a year{spread}"


def _levers(simulated: Simulated, region: str, levers: pd.DataFrame, path: pd.Series, history: pd.DataFrame) -> Table:
    identity, target, base_year = simulated.identity, simulated.variables[0], path.index[0] - 1
    values, rules = (levers.pivot(index="year", columns="variable", values=column) for column in ("value", "rule"))
    if target not in rules:
        # The target has no rows of its own. A rate on it shows as its factor following from the other levers.
        rules[target] = rules[identity.factors[-1].name].map({"identity": "rate"}).fillna("identity")
    measured = history.reindex([base_year])
    measured = measured.assign(**identity.ratios(dict(measured[measured > 0])))
    values = pd.concat([measured, values.assign(**{target: path})])
    turns = {lever: turning_years(values[lever], rules[lever]) for lever in rules}
    years = [base_year, *chosen_years(path.index[0], path.index[-1])]
    order = [
        target,
        *(name for factor in identity.factors for name in (factor.name, factor.quantity)),
        *identity.others,
    ]
    rows = []
    for lever in dict.fromkeys(order):
        shown = values[lever][years]
        divisor, unit = scale_of(list(shown), lever)
        change = in_periods(values[lever], turns[lever], set().union(*turns.values()), split_name(lever)[1])
        cells = (shown / divisor).rename(index=str).to_dict()
        rows.append({"Lever": with_unit(simulated.name(lever), unit), **cells, "Change a year": change})
    note = f"{region} is the largest region. " * (len(simulated.regions) > 1)
    if len(rows) > 1:
        unit = split_name(target)[1]
        note += f"In a ratio, {simulated.name(target)} is in {unit}. " * bool(unit)
        note += "Values with no unit are in the units of the data. "
    note += f"A dash means that the data has no value for {base_year}." * bool(values.loc[base_year].isna().any())
    return Table(f"The median path of {region}", pd.DataFrame(rows), "scenario_drivers", note.strip())
