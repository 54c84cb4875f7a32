{% set sums = ['tonnes', 'measured_tonnes', 'default_tonnes', 'generation_mwh', 'shared_below', 'shared_above'] %}

with lines as (

    select
        *,
        24 * day(last_day(month)) - hours as unknown_hours,
        count(tonnes) filter (where is_facility) over same_facility > 0 as facility_has_figure,
        count(tonnes) filter (where not is_facility) over same_facility > 0 as units_have_figures,
        -- Within a facility, its own line stands in for its units' lines, or theirs for it.
        tonnes is null
        and if(is_facility, units_have_figures, facility_has_figure and not units_have_figures) as is_covered,
        bool_or(is_facility) over same_facility as is_pooled,
        min(nullif(generation_hours, 0)) over same_facility as pooled_generation_hours
    from {{ ref('emission_months') }}
    window same_facility as (partition by facility_id, gas, month)

),

-- An intensity pairs tonnes with the generation of the same hours, to within a fiftieth.
paired as (

    select
        *,
        unnest(['quarter', 'year']) as period,
        abs(hours / nullif(generation_hours, 0) - 1) <= 0.02 as is_paired,
        min(if(is_covered, null, hours)) over (partition by facility_id, gas, month) as pooled_hours,
        -- Where one may be known for the whole facility and the other by unit, they are paired as a facility.
        if(is_pooled, abs(pooled_hours / pooled_generation_hours - 1) <= 0.02, is_paired) as is_paired_in_facility
    from lines

),

-- One unit's errors last from month to month, so its margins add up.
unit_periods as (

    select
        unit_id,
        facility_id,
        gas,
        period,
        date_trunc(period, month) as ts,
        -- An idle month has no say in the method.
        list(distinct method) filter (where tonnes > 0) as methods,
        min(method) filter (where tonnes = 0) as idle_method,
        bool_or(is_in_record and not is_covered) as is_in_record,
        bool_or(is_in_record and not is_covered and tonnes is null) as has_blank_month,
        bool_and(tonnes is null or above is not null) as has_bounds,
        {% for term in sums %}
            {{ exact_sum(term, 38) }} as {{ term }},
        {% endfor %}
        {% for side in ['below', 'above'] %}
            {{ exact_sum(side ~ ' - shared_' ~ side, 38) }} as own_{{ side }},
        {% endfor %}
        {% for pairing in ['paired', 'paired_in_facility'] %}
            {{ exact_sum('if(is_' ~ pairing ~ ', tonnes, null)', 38) }} as tonnes_{{ pairing }},
            {{ exact_sum('if(is_' ~ pairing ~ ', generation_mwh, null)', 38) }} as mwh_{{ pairing }},
        {% endfor %}
        sum(unknown_hours) as unit_unknown_hours,
        sum(if(is_covered, 0, unknown_hours)) as facility_unknown_hours
    from paired
    group by unit_id, facility_id, gas, period, ts

),

members as (

    select
        *,
        unnest(['unit', 'facility', 'all']) as level,
        unnest([unit_id, facility_id, 'all']) as entity
    from unit_periods

),

totals as (

    select
        level,
        entity,
        period,
        ts,
        gas,
        list_distinct(flatten(list(methods))) as used,
        if(len(used) > 1, 'mixed', coalesce(used[1], min(idle_method))) as method,
        bool_or(is_in_record) as is_in_record,
        bool_and(has_bounds) as has_bounds,
        -- Zeros while off say nothing of a period whose other months are blank.
        nullif({{ exact_sum('tonnes', 38) }}, if(bool_or(has_blank_month), 0, null)) as tonnes,
        {% for term in ['measured_tonnes', 'default_tonnes', 'generation_mwh'] %}
            {{ exact_sum(term, 38) }} as {{ term }},
        {% endfor %}
        -- Units err independently, but for a published factor, which is wrong for all of them at once.
        {% for side in ['below', 'above'] %}
            sqrt(list_sum(list_sort(list(own_{{ side }} ** 2)))) + {{ exact_sum('shared_' ~ side, 38) }} as {{ side }},
        {% endfor %}
        {% for term in ['tonnes', 'mwh'] %}
            {{ exact_sum("if(level = 'unit', " ~ term ~ '_paired, ' ~ term ~ '_paired_in_facility)', 38) }}
                as paired_{{ term }},
        {% endfor %}
        sum(if(level = 'unit', unit_unknown_hours, facility_unknown_hours)) as unknown_hours
    from members
    group by level, entity, period, ts, gas

),

potentials as (

    select
        upper(potentials.assessment) || ', 100 years: ' || string_agg(
            printf('%s %g', upper(potentials.gas), potentials.potential), ', ' order by potentials.gas
        ) as names
    from {{ ref('warming_potentials') }} as potentials
    inner join {{ ref('stg_accounting') }} as settings on potentials.assessment = settings.assessment
    group by potentials.assessment

)

select
    level,
    entity,
    period,
    ts::timestamp as ts,
    gas,
    tonnes,
    if(has_bounds and tonnes is not null, greatest(tonnes - below, 0), null) as lower_bound_tonnes,
    if(has_bounds, tonnes + above, null) as upper_bound_tonnes,
    method,
    measured_tonnes / nullif(tonnes, 0) as measured_share,
    default_tonnes / nullif(tonnes, 0) as default_factor_share,
    unknown_hours::bigint as unknown_hours,
    generation_mwh,
    case
        -- CO2e is whole only at units whose fuel is known, and their intensity may be far from that of the rest.
        when gas = 'co2e' and paired_mwh < 0.98 * max(if(gas = 'co2', paired_mwh, 0)) over same_total then null
        when paired_mwh > 0 and tonnes is not null then paired_tonnes / paired_mwh
    end as tonnes_per_mwh,
    if(gas = 'co2e', (select potentials.names from potentials), null) as warming_potentials
from totals
where
    case
        when gas = 'co2_biogenic' then tonnes > 0
        when gas in ('co2', 'ch4', 'n2o', 'co2e') then is_in_record or tonnes is not null
        else tonnes is not null
    end
window same_total as (partition by level, entity, period, ts)
order by level, entity, period, ts, gas
