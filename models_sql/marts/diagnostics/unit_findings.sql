{{ config(materialized='ephemeral') }}

-- A facility's own ID can account for its units, and they for it.
with accounted_months as (

    select distinct
        unnest([unit_id, {{ facility_total('unit_id') }}]) as unit_id,
        unit_id like '%/all' as is_facility,
        ts as month
    from {{ ref('emission_ledger') }}
    where best_estimate_tonnes is not null and pollutant != 'co2_purchased_electricity'

),

unaccounted_days as (

    select
        days.unit_id,
        days.ts,
        sum(days.operating_time_hours::decimal(9, 2)) over (partition by days.unit_id, year(days.ts)) as hours_in_year
    from {{ ref('unit_days') }} as days
    anti join accounted_months as own on days.unit_id = own.unit_id and date_trunc('month', days.ts) = own.month
    anti join accounted_months as pooled
        on
            pooled.is_facility and {{ facility_total('days.unit_id') }} = pooled.unit_id
            and date_trunc('month', days.ts) = pooled.month
    where days.is_running

),

occurrences as (

    select
        null::varchar as file,
        null::bigint as source_row,
        unit_id,
        ts,
        if(reason = 'excluded', 'excluded', 'suspect') as kind,
        variable || ' is ' || kind || ': ' || explanation as problem,
        'kept as reported, and refilled where possible' as action
    from {{ ref('suspect_readings') }}

    union all
    select
        null as file,
        null as source_row,
        unit_id,
        ts,
        'unmatched_setting' as kind,
        'an entry of `' || unmatched || '` covers no reading of ' || variable as problem,
        'entry ignored' as action
    from {{ ref('screening_verdicts') }}
    where unmatched is not null

    union all
    select
        file,
        source_row,
        unit_id,
        ts,
        'partial_period' as kind,
        'valid readings of ' || variable || ' cover only part of the ' || grain as problem,
        'scaled to the whole ' || grain || ', as ' || basis as action
    from {{ ref('merged_readings') }}
    where coverage < 1

    union all
    select
        daily_file as file,
        null as source_row,
        unit_id,
        ts,
        'facility_total' as kind,
        'the facility''s own units have data for the day' as problem,
        'day set aside' as action
    from {{ ref('day_totals') }}
    where is_covered_by_units

    union all
    select
        file,
        source_row,
        unit_id,
        ts,
        'conflict' as kind,
        'other rows have totals of ' || variable || ' for parts of this period' as problem,
        'total set aside' as action
    from {{ ref('period_totals') }}
    where has_shorter

    union all
    select
        file,
        null as source_row,
        unit_id,
        ts,
        'unknown_unit' as kind,
        'no unit with data has this ID' as problem,
        'kept, but nothing is forecast from it' as action
    from {{ ref('merged_plans') }}
    where not has_unit

    union all
    select
        file,
        source_row,
        unit_id,
        ts,
        'unknown_unit' as kind,
        'no unit with data matches this pattern under `entities:`' as problem,
        'shared with no unit' as action
    from {{ ref('stg_readings') }}
    where is_shared and unit_id not in (select owners.name from ({{ owners_of(ref('stg_readings')) }}) as owners)

    union all
    select
        null as file,
        null as source_row,
        unit_id,
        first_ts as ts,
        'similar_unit' as kind,
        'another unit has this ID but for leading zeros, which a spreadsheet may have dropped' as problem,
        'kept as separate units' as action
    from {{ ref('unit_profiles') }}
    qualify count(*) over (partition by id_without_zeros) > 1

    union all
    select
        null as file,
        null as source_row,
        unit_id,
        ts,
        'no_emissions_data' as kind,
        concat(
            'the unit ran ', if(hours_in_year >= 2, format('for {:,} hours ', round(hours_in_year)::bigint), ''),
            'in ', year(ts), ' with no data on the mass emitted'
        ) as problem,
        'days counted as unknown, and not as zero' as action
    from unaccounted_days

)

select
    file,
    arg_min(source_row, (ts, source_row)) as source_row,
    unit_id as entity,
    min(ts) as ts,
    kind,
    problem,
    action,
    count(*) as row_count
from occurrences
group by all
