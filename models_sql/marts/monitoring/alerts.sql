with variables as (

    select
        *,
        bool_or(role = 'known') over (partition by study) as has_inputs
    from {{ ref('series_variables') }}
    where role in ('target', 'known') and grain != 'year'

),

studied as (

    select
        entity,
        variable,
        first(study order by role != 'target', not has_inputs, grain = 'day', study) as study
    from variables
    group by all

)

select
    studied.study,
    episodes.entity,
    episodes.kind,
    episodes.variable,
    episodes.start_ts,
    episodes.detected_ts,
    episodes.end_ts,
    episodes.is_open,
    episodes.readings,
    episodes.observed,
    episodes.expected,
    episodes.observed - episodes.expected as size,
    -- An input's zero may be arbitrary, as a temperature's is.
    if(episodes.likely_cause = 'sensor', null, 100 * size / nullif(episodes.expected, 0)) as size_pct,
    episodes.tonnes_at_stake,
    episodes.also_moved,
    episodes.likely_cause,
    case episodes.likely_cause
        when 'flow_monitor'
            then 'The stack or fuel flow meter''s calibration, and fuel burnt against heat input. Then the MW meter.'
        when 'heat_rate'
            then 'Condenser, feedwater heaters, air inlet and weather, and any work done on the flow meter.'
        when 'analyser'
            then 'The analyser''s calibration, span gas and sample line. List any works under events in the settings.'
        when 'controls_off'
            then 'Reagent flow, catalyst or scrubber, bypass dampers and burner settings. Then the analyser''s span.'
        when 'controls_on'
            then 'That the controls were turned up. If they were not, the analyser''s calibration.'
        when 'fuel'
            then 'Fuel deliveries, blend and analyses, and the fuel factor in the data system.'
        when 'instrument'
            then 'The instrument, for a dead, frozen or rescaled signal. List true readings under keep in the settings.'
        when 'sensor'
            then 'The sensor, and its link to the historian.'
    end as what_to_check,
    episodes.status,
    episodes.event
from {{ ref('alert_episodes') }} as episodes
left join studied on episodes.entity = studied.entity and episodes.variable = studied.variable
order by episodes.entity, episodes.start_ts, episodes.kind, episodes.variable
