with logged as (

    select
        unit_id,
        ts,
        hours,
        is_apportioned,
        co2_tonnes + biogenic_co2_tonnes as fuel_tonnes
    from {{ ref('fuel_days') }}
    where vintage = 'final' and is_complete and (filled_tonnes > 0) is not true

),

stack as (

    select * from {{ ref('unit_days') }}
    where unit_id in (select logged.unit_id from logged)

),

days as (

    select
        unit_id,
        date_trunc('month', ts) as month,
        stack.co2_tonnes as stack_tonnes,
        logged.fuel_tonnes,
        -- A suspect or substituted hour says nothing of the monitor's bias.
        coalesce(stack.co2_missing_hours = 0 and logged.hours = 24, false)
        and coalesce(stack.co2_basis not in ('suspect', 'substituted'), true) as is_whole,
        -- A monthly total can be compared only with the whole month.
        if(logged.is_apportioned, bool_and(is_whole) over (partition by unit_id, month), is_whole) as is_compared
    from stack
    full join logged using (unit_id, ts)

)

select
    unit_id,
    month::timestamp as ts,
    {{ exact_sum('stack_tonnes') }} as stack_co2_tonnes,
    {{ exact_sum('fuel_tonnes') }} as fuel_co2_tonnes,
    count_if(is_compared)::integer as compared_days,
    {{ exact_sum('if(is_compared, stack_tonnes, 0)') }} as compared_stack_tonnes,
    {{ exact_sum('if(is_compared, fuel_tonnes, 0)') }} as compared_fuel_tonnes,
    100 * (compared_stack_tonnes / nullif(compared_fuel_tonnes, 0) - 1) as stack_vs_fuel_pct
from days
group by unit_id, month
having stack_co2_tonnes > 0 and fuel_co2_tonnes is not null
