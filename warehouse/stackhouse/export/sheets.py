"""What each sheet holds. A header ends in its unit of measure, or else each row has a MEASURE for its AMOUNTS."""

import json

import duckdb
import pandas as pd

from stackhouse.variables import describe

MEASURE = "Measured in"
AMOUNTS = ["Reported", "Filled", "Low", "High", "Opening stock", "Delivered", "Closing stock", "Burnt", "Value"]

OWN_UNITS = "(select unit_id from units where coalesce(facility_id, unit_id) = $facility)"
OWN_ROWS = f"unit_id in {OWN_UNITS} and year(ts) = $year"

CO2_ALONE = "Incomplete: CH4 or N2O is missing for {:,} hours. Give the fuel or its factors under accounting."
TOTALS = f"""
select
    level as "Level", entity as "Name", if(period = 'year', $year::varchar, $year || ' Q' || quarter(ts)) as "Period",
    gas as "Gas", tonnes as "Total (t)", lower_bound_tonnes as "Low (t)", upper_bound_tonnes as "High (t)",
    method as "Method", 100 * measured_share as "Measured (%)",
    100 * default_factor_share as "From default factors (%)", unknown_hours as "Unknown hours",
    generation_mwh as "Generation (MWh)", 1000 * tonnes_per_mwh as "Intensity (kg/MWh)",
    if(gas = 'co2e' and hours_of_co2_alone > 0, format('{CO2_ALONE}', hours_of_co2_alone), null) as "Note"
from (
    select
        *,
        unknown_hours - max(unknown_hours) filter (gas = 'co2') over (partition by level, entity, period, ts)
            as hours_of_co2_alone
    from emission_totals
) as emission_totals
where year(ts) = $year and (level = 'facility' and entity = $facility or level = 'unit' and entity in {OWN_UNITS})
order by level, entity, emission_totals.period desc, ts, not starts_with(gas, 'co2'), gas
"""
LEDGER = f"""
select
    unit_id as "Unit", strftime(ts, '%Y-%m') as "Month", pollutant as "Gas", reported_tonnes as "As reported (t)",
    measured_tonnes as "Measured (t)", estimated_tonnes as "Estimated (t)", substituted_tonnes as "Substituted (t)",
    suspect_tonnes as "Suspect (t)", model_tonnes as "Filled by model (t)", factor_tonnes as "Filled by factor (t)",
    fuel_log_tonnes as "From fuel log (t)", kept_substitute_tonnes as "Substitutes kept (t)",
    best_estimate_tonnes as "Best estimate (t)", filled_hours as "Filled hours", unknown_hours as "Unknown hours"
from emission_ledger
where {OWN_ROWS}
qualify count(best_estimate_tonnes) over (partition by unit_id, pollutant) > 0 or pollutant = 'co2'
order by unit_id, pollutant, ts
"""
GAPS = f"""
with periods as (
    select unit_id, variable, ts, hours as step, hours, reason, method, reported_value, value, lower_bound, upper_bound
    from gap_fills where {OWN_ROWS}
    union all
    select
        unit_id, 'fuel_co2_tonnes', ts, 24, hours, reason || ' in the fuel log', method, null, co2_tonnes,
        lower_bound_tonnes, upper_bound_tonnes
    from fuel_gaps where {OWN_ROWS} and is_counted and method is distinct from 'off'
)
select
    unit_id as "Unit", variable as "Variable", min(ts) as "From", max(ts + to_hours(step)) as "Until",
    sum(hours)::bigint as "Hours", reason as "Reason", if(count(value) = 0, 'not filled', method) as "Filled from",
    sum(reported_value) as "Reported", sum(value) as "Filled", sum(lower_bound) as "Low", sum(upper_bound) as "High"
from (
    -- Periods that follow one another share this origin.
    select *, ts - to_hours((sum(step) over alike)::bigint - step) as origin
    from periods
    window alike as (partition by unit_id, variable, reason, method, value is null order by ts)
)
where variable = 'fuel_co2_tonnes' or variable in (select variable from variables where roll_up = 'sum')
group by unit_id, variable, reason, method, value is null, origin
order by all
"""
FUEL = f"""
select
    unit_id as "Unit", strftime(ts, '%Y-%m') as "Month", fuel as "Fuel", method as "Method", count(*) as "Days",
    sum(fuel_tonnes) as "Mass (t)", sum(fuel_m3) as "Volume (m3)", sum(net_heat_gj) as "Net heat (GJ)",
    sum(gross_heat_gj) as "Gross heat (GJ)", sum(co2_tonnes) as "Fossil CO2 (t)",
    sum(biogenic_co2_tonnes) as "Biogenic CO2 (t)", sum(ch4_tonnes) as "CH4 (t)", sum(n2o_tonnes) as "N2O (t)",
    sum(electricity_mwh) as "Bought (MWh)", sum(electricity_co2_tonnes) as "CO2 of power bought (t)"
from fuel_emissions
where {OWN_ROWS}
group by all
order by "Unit", "Fuel", "Month", "Method"
"""
STOCK = f"""
select
    unit_id as "Unit", fuel as "Fuel", variable as "Variable", ts as "From", end_ts as "Until",
    opening_stock as "Opening stock", delivered as "Delivered", closing_stock as "Closing stock", value as "Burnt",
    if(is_counted, 'yes', 'no: the log of fuel burnt wins') as "Counted"
from fuel_balances
where unit_id in {OWN_UNITS} and $year between year(ts) and year(end_ts - interval 1 day)
order by all
"""
FACTORS = f"""
select
    unit_id as "Unit", fuel as "Fuel", variable as "Variable", ts::date as "First day", last_ts::date as "Last day",
    source as "Source", value as "Value"
from emission_factors
where {OWN_ROWS}
order by all
"""
# A finding is dated by its first occurrence, so one from an earlier year may also hold for this one.
FINDINGS = f"""
select
    entity as "Unit", ts as "First seen", kind as "Kind", problem as "Problem", action as "Action",
    row_count as "Count", file as "File", source_row as "Row"
from data_issues
where
    coalesce(entity = $facility or entity in {OWN_UNITS}, true)
    and coalesce(year(ts) = $year or (year(ts) < $year and row_count > 1), true)
order by issue_id
"""
FILES = """
select file as "File", sha256 as "SHA-256", layout as "Layout", rows_read as "Rows read", rows_kept as "Rows kept"
from source_files
where status = 'read'
order by file
"""
ABOUT = """
select
    (select max(facility_name) from units where facility_id = $facility),
    (select max(warming_potentials) from emission_totals),
    run_id, version, is_demo, settings
from runs
where is_current
"""
NOTES = {
    "Status": "Best estimates. Gaps are filled without bias, so these are not the substitutes of 40 CFR Part 75.",
    "Gases": "co2 includes co2_biogenic. co2e is fossil CO2 with CH4 and N2O. Purchased electricity is apart.",
    "Unknown hours": "Left out of the total. For co2e, they include hours that count only their CO2: see its Note.",
    "Low and High": "They cover fills and factors, and not the stack meters' own error or the unknown hours.",
    "Ledger": "The stack's account. A unit whose method is fuel takes its total from Fuel and its fuel log's Gaps.",
    "Files": "Every file of the workspace, as it was when built. A file in an archive has the archive's hash.",
}


def read_sheets(database: duckdb.DuckDBPyConnection, facility: str, year: int) -> dict[str, pd.DataFrame]:
    queries = {"Totals": TOTALS, "Ledger": LEDGER, "Gaps": GAPS, "Fuel": FUEL, "Stock": STOCK, "Factors": FACTORS}
    sheets = {"About": _about(database, facility, year)}
    for title, query in (queries | {"Findings": FINDINGS}).items():
        rows = sheets[title] = database.execute(query, {"facility": facility, "year": year}).df()
        if "Variable" in rows:
            rows[MEASURE] = [describe(name).unit for name in rows["Variable"]]
    return sheets | {"Files": database.sql(FILES).df()}


def _about(database: duckdb.DuckDBPyConnection, facility: str, year: int) -> pd.DataFrame:
    ((name, potentials, run_id, version, is_demo, settings),) = database.execute(
        ABOUT, {"facility": facility}
    ).fetchall()
    accounting = json.loads(settings)["accounting"]
    facts = {
        "Facility": f"{facility} ({name})" if name else facility,
        "Year": str(year),
        "Data": "SIMULATED, for the demo" if is_demo else "As listed under Files",
        "Build": f"{run_id}, Stackhouse {version}",
        "Factor set": accounting["factors"],
        "Warming potentials": potentials,
        "Margin on fuel logs and factors": f"{accounting['factor_uncertainty_pct']:g}%",
        "Greatest age of a lab result": f"{accounting['lab_max_age_days']} days",
    }
    return pd.DataFrame((facts | NOTES).items(), columns=["Item", "Detail"])
