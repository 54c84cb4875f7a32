"""Whether each scenario meets each target, and what it would take."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from stackhouse.report.page import Block, Section, Table, Text
from stackhouse.report.sections.scenarios.simulated import Simulated, place, quantities, title_of
from stackhouse.report.words import capital, listing, percent
from stackhouse_ml.scenarios.spec import Target

MOST_CELLS = 6000  # in all the tables by region together, which keeps the report small enough to mail
CHECKS = "from target_checks where study = $study and chosen(entity) order by target"
NOTE = (
    "The gap is how far the median path is from what the target allows. The last column is the steady yearly change,"
    " from the first simulated year, that would give an even chance."
)


def blocks(simulated: Simulated) -> Iterator[Block]:
    checks = simulated.study.source.frame(CHECKS)
    if checks.empty:
        return
    checks = checks.assign(
        rank=checks.entity.map({entity: rank for rank, entity in enumerate(simulated.ranked)}),
        order=checks.scenario.map({name: order for order, name in enumerate(simulated.scenarios)}),
    ).sort_values(["target", "rank", "order"])
    own = [target for target in simulated.spec.targets if target.study in (None, simulated.study.row.study)]
    sentences = [_sentence(simulated, target) for target in own if target.name in set(checks.target)]
    first = checks[checks["rank"] == checks.groupby("target")["rank"].transform("min")]
    table = pd.DataFrame(_row(simulated, row) for row in first.itertuples()).dropna(axis=1, how="all")
    by_region = [rows[~rows.is_total] for _, rows in checks.groupby("target") if rows.entity.nunique() > 1]
    most = MOST_CELLS // max(len(by_region) * len(simulated.scenarios), 1)
    folded = (
        Section.of(f"{title_of(rows.target.iloc[0])}, by region", [_by_region(simulated, rows, most)], is_folded=True)
        for rows in by_region
    )
    shown = Table("Targets", table, "target_checks", NOTE)
    yield Section.of("Are the targets met?", [*map(Text, sentences), shown, *folded])


def _sentence(simulated: Simulated, target: Target) -> str:
    emitted = simulated.name(simulated.variables[0])
    if target.per:
        emitted += f" per {simulated.denominator(target.per)}"
    if target.peak_by:
        goal = f"a peak in {emitted} by {target.peak_by}"
    elif target.budget is not None:
        goal = f"at most {simulated.amount(target.budget)} of {emitted} in all, from {target.first_year} to {target.by}"
    elif target.level is not None:
        goal = f"{emitted} of at most {simulated.amount(target.level)} in {target.by}"
    else:
        cut = target.cut_percent or 0
        distance = f"at least {cut:g}% below" if cut >= 0 else f"at most {-cut:g}% above"
        goal = f"{emitted} in {target.by} to be {distance} the level of {target.against}"
    where = f", in {listing(map(place, target.regions))}" if target.regions else ""
    return f"“{title_of(target.name)}” asks for {goal}{where}."


def _row(simulated: Simulated, row: Any) -> dict[str, Any]:
    amounts = [row.projected_tonnes, row.allowed_tonnes, abs(row.gap_tonnes)]
    projected, allowed, gap = quantities(amounts, simulated.variables[0])
    return {
        "Target": title_of(row.target),
        "Region": "All together" if row.is_total else simulated.study.source.region(row.entity),
        "Scenario": title_of(row.scenario),
        "Chance": percent(row.chance),
        "Median path": projected,
        "Allowed": allowed,
        "Gap": f"{gap} {_side(row)}",
        "Budget runs out": None if pd.isna(row.budget_runs_out_year) else f"{row.budget_runs_out_year:.0f}",
        "For an even chance": f"{capital(simulated.name(row.lever))}: {_rate(simulated, row)}",
    }


def _by_region(simulated: Simulated, rows: pd.DataFrame, most: int) -> Table:
    table: dict[str, dict[str, Any]] = {}
    for row in rows.itertuples():
        cells = table.setdefault(row.entity, {"Region": simulated.study.source.region(row.entity)})
        gap = f"{simulated.amount(abs(row.gap_tonnes))} {_side(row)}"
        cells[title_of(row.scenario)] = f"{percent(row.chance)}; {gap}; {_rate(simulated, row)}"
    title = f"The chance, the gap, and the change in {simulated.name(rows.lever.iloc[0])} for an even chance"
    return Table(title, pd.DataFrame(table.values()), "target_checks", "The largest regions come first.", most)


def _side(row: Any) -> str:
    return "over" if row.gap_tonnes > 0 else "to spare"


def _rate(simulated: Simulated, row: Any) -> str:
    if not pd.isna(row.required_rate_pct):
        return f"{row.required_rate_pct:+z.1f}% a year"
    if simulated.spec.model == "champion":
        return "no rate worked out"
    return "met at any rate" if row.chance >= 0.5 else "no rate is enough"
