{% set explanations = {
    'zero_while_burning': 'it is zero while the unit burns fuel',
    'frozen': 'it repeats one value while load moves, or every channel has stopped',
    'spike': 'it is briefly far above or below what the load allows',
    'saturated': 'it is the full-scale code of an instrument',
    'jump_of_scale': 'it is many times its usual rate, or a small part of it',
    'more_energy_out_than_in': 'generation exceeds heat input',
    'more_than_any_fuel_gives': 'it is more than any fuel gives for the heat input',
    'follows_heat_input': 'it shares a fault of the heat input',
    'follows_input': 'it is derived from a concentration, a flow or another reading that is suspect',
} %}

select
    unit_id,
    grain,
    ts,
    variable,
    value,
    reason,
    case reason
        {% for reason, explanation in explanations.items() %}
            when '{{ reason }}' then '{{ explanation }}'
        {% endfor %}
        else note
    end as explanation
from {{ ref('screening_verdicts') }}
where reason is not null
order by unit_id, ts, grain, variable
