-- A view, so that the Python API can put its own plan through the same SQL.
with plans as (

    select
        plan,
        unit_id,
        grain,
        ts,
        variable,
        value
    from {{ ref('plans') }}

),

-- A plan that gives no operating time runs throughout each step that has a load. A day's output does not say how long
-- the unit runs, unless it is zero.
dispatch as (

    select
        plan,
        unit_id,
        grain,
        ts,
        max(value) filter (variable = 'gross_load_mw') as stated_load,
        max(value) filter (variable = 'generation_mwh' and (grain = 'hour' or value = 0)) as generation,
        max(value) filter (variable = 'steam_tonnes' and (grain = 'hour' or value = 0)) as steam,
        coalesce(
            max(value) filter (variable = 'operating_time_hours'),
            (coalesce(stated_load, generation, steam) > 0)::integer * if(grain = 'day', 24, 1)
        ) as operating_time,
        coalesce(stated_load, if(operating_time = 0, 0, generation / operating_time)) as load
    from plans
    group by plan, unit_id, grain, ts

),

implied as (

    select
        plan,
        unit_id,
        grain,
        ts,
        unnest(['gross_load_mw', 'generation_mwh', 'operating_time_hours']) as variable,
        unnest([load, load * operating_time, operating_time]) as value
    from dispatch

),

stated as (

    select * from plans
    union all
    select implied.*
    from implied
    anti join plans using (plan, unit_id, grain, ts, variable)
    where implied.value is not null

),

day_totals as (

    select
        plan,
        unit_id,
        'day' as grain,
        date_trunc('day', ts) as ts,
        variable,
        {{ exact_sum('value', 38) }}
        / if({{ adds_up('variable') }}, 1, 24) as value
    from stated
    where grain = 'hour' and variable != 'gross_load_mw'
    group by plan, unit_id, date_trunc('day', ts), variable
    having count(*) = 24

),

-- A day's load is weighted by running time, so it is not the mean of its hours.
whole_days as (

    select * from day_totals
    union all
    select
        plan,
        unit_id,
        grain,
        ts,
        'gross_load_mw' as variable,
        if(hours.value = 0, 0, generation.value / hours.value) as value
    from day_totals as generation
    inner join day_totals as hours using (plan, unit_id, grain, ts)
    where generation.variable = 'generation_mwh' and hours.variable = 'operating_time_hours'

)

select * from stated
union all
select whole_days.*
from whole_days
anti join stated using (plan, unit_id, grain, ts, variable)
