"""What was wrong with the data, how that changed the totals, and which earlier figures have moved."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from stackhouse.report.labels import label
from stackhouse.report.page import Block, Table, Text
from stackhouse.report.sections import totals
from stackhouse.report.sections.masses import LONGEST, ranked, tonnes
from stackhouse.report.source import Source
from stackhouse.report.words import capital, count, day, listing

# On the overview a row is a kind of finding, and elsewhere a problem of one unit or region.
FINDINGS = """
select kind, action, sum(row_count)::bigint as rows, count(distinct entity) as entities,
    first({'entity': entity, 'file': file, 'row': source_row, 'ts': ts, 'problem': problem}
        order by row_count desc, issue_id) as largest
from data_issues where chosen(entity)
group by kind, action, if(getvariable('entity') is null, null, [entity, problem])
order by kind = 'no_emissions_data' desc, rows desc, kind, action, largest
"""
WITHOUT_DATA = """
select entity, problem from data_issues where kind = 'no_emissions_data' and chosen(entity)
order by row_count desc, issue_id
"""
OTHER_KINDS = """
select kind, sum(row_count)::bigint as rows from data_issues where chosen(entity) and kind != 'no_emissions_data'
group by kind order by rows desc, kind
"""
LEDGER = """
select pollutant as gas, year(ts) as year, sum(reported_tonnes) as reported,
    sum(kept_substitute_tonnes - substituted_tonnes) as substitutes, -sum(suspect_tonnes) as suspect,
    sum(model_tonnes + factor_tonnes) as fills, nullif(sum(fuel_log_tonnes), 0) as logged,
    sum(best_estimate_tonnes) as best
from emission_ledger where chosen(unit_id) group by all having reported > 0
"""
RESTATEMENTS = ranked("from restatements where chosen(unit_id)", "pollutant", "change_tonnes", within="run_id")
RESTATEMENTS += "order by restated_at desc, place, pollutant, unit_id, ts"
KINDS = {"suspect": "Suspect readings", "excluded": "Excluded readings", "no_emissions_data": totals.NO_DATA}
ROUNDING = 1e-6


def headlines(source: Source) -> Iterator[Text]:
    if silent := source.rows(WITHOUT_DATA):
        units = list(dict.fromkeys(source.unit(row.entity) for row in silent))
        text = f"{units[0]}: {silent[0].problem}. Its totals are unknown, and not zero."
        if len(units) > 1:
            text += f" The same holds for {listing(units[1:])}."
        yield Text(text, "warning", units[:5])
    if kinds := source.rows(OTHER_KINDS):
        text = f"Findings in the data: {listing(f'{_kind(row.kind).lower()} ({row.rows:,})' for row in kinds)}."
        (run,) = source.rows("select rows_read, rows_read - rows_kept as lost from runs where is_current")
        if run.lost and not source.entity:
            text += f" Of {count(run.rows_read, 'row')} read, {run.lost:,} could not be used."
        yield Text(text, "notice")
    restated = source.frame(RESTATEMENTS)
    if len(latest := restated[restated.restated_at == restated.restated_at.max()]):
        changes = latest.groupby("pollutant").change_tonnes.sum()
        net = listing(f"{totals.GASES[gas]} by {tonnes(change, is_signed=True)}" for gas, change in changes.items())
        text = f"The build of {day(latest.restated_at.max())} restated {count(len(latest), 'monthly figure')}"
        yield Text(f"{text}, which changed {net}.", "notice")


def blocks(source: Source) -> Iterator[Block]:
    yield _adjustments(source)
    yield _findings(source)
    yield _restatements(source)


def _adjustments(source: Source) -> Table:
    years = totals.read(source).query("period == 'year'").merge(source.frame(LEDGER), on=["gas", "year"])
    # Where a fuel log is the method, the total is not the ledger's.
    other = years.tonnes.fillna(0) - years.best.fillna(0)
    table = pd.DataFrame(
        {
            "Gas": years.gas.map(totals.GASES),
            "Year": totals.year_names(source, years),
            "As reported (t)": years.reported,
            "Substitutes removed (t)": years.substitutes + 0.0,
            "Suspect readings removed (t)": years.suspect + 0.0,
            "Gaps filled (t)": years.fills,
            "Added from the fuel log (t)": years.logged,
            "Choice of stack or fuel log (t)": other.where(other.abs() > ROUNDING * years.reported),
            "Total to report (t)": years.tonnes,
        }
    )
    note = (
        "“As reported” is the plain sum of the stack data. Substitutes are the values that stand in for a failed"
        " monitor, and suspect readings are those that cannot be right. Both are filled like any other gap."
    )
    return Table("From the stack data to the totals", table.dropna(axis=1, how="all"), "emission_ledger", note)


def _findings(source: Source) -> Table:
    variables = source.frame("select variable from variables where contains(variable, '_')").variable
    # A name in quotes is the user's own header or setting, and stays as they wrote it.
    names = re.compile(r"""(?<![\w'`"])(?:{})(?![\w'`"])""".format("|".join(map(re.escape, variables)) or "(?!)"))
    table = pd.DataFrame(
        {
            "Finding": _kind(row.kind),
            "Count": row.rows,
            "Units or regions": None if source.entity else row.entities or None,
            "What was done": capital(row.action),
            "Problem" if source.entity else "Largest case": _case(source, row.largest, names),
        }
        for row in source.rows(FINDINGS)
    )
    return Table("Data findings", table.convert_dtypes().dropna(axis=1, how="all"), "data_issues")


def _kind(kind: str) -> str:
    return KINDS.get(kind) or label(kind)


def _case(source: Source, finding: dict[str, Any], variables: re.Pattern[str]) -> str:
    is_unit = finding["entity"] in source.directory.facility_of
    place = [
        finding["entity"] and str(source.unit(finding["entity"])),
        finding["file"],
        finding["row"] and f"row {finding['row']:,}",
        is_unit and finding["ts"] and f"from {day(finding['ts'])}",
    ]
    problem = variables.sub(lambda name: label(name[0]), finding["problem"])
    return ": ".join(filter(None, [", ".join(filter(None, place)), problem]))


def _restatements(source: Source) -> Table:
    restated = source.frame(RESTATEMENTS)
    shown = restated if source.entity else restated.head(LONGEST)
    table = pd.DataFrame(
        {
            "Unit": source.unit(row.unit_id),
            "Month": f"{row.ts:%b %Y}",
            "Gas": totals.GASES[row.pollutant],
            "Was (t)": row.earlier_best_estimate_tonnes,
            "Now (t)": row.best_estimate_tonnes,
            "Change": tonnes(row.change_tonnes, is_signed=True),
            "Restated on": row.restated_at,
            "What changed": _reason(row),
        }
        for row in shown.itertuples()
    )
    title = "Restatements" if len(shown) == len(restated) else f"{LONGEST} of {len(restated):,} restatements"
    note = "Monthly best estimates that differ from what an earlier build published. The latest and largest come first."
    return Table(title, table, "restatements", note)


def _reason(row: Any) -> str | None:
    reasons = [
        pd.notna(row.files) and listing(row.files.split(", ")),
        pd.notna(row.settings) and f"the settings ({row.settings})",
        row.is_upgrade and "the version of Stackhouse or of a library",
    ]
    return "; ".join(filter(None, reasons)) or None
