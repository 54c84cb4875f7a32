-- The linter does not have dbt's graph and flags.
-- noqa: disable=TMP
{#- dbt takes refs only from the text of a model, so the public ones are also named here. A test compares the two. -#}
{% set names = [
    'units', 'unit_hours', 'unit_days', 'unit_months', 'unit_readings', 'plans', 'source_files', 'data_issues',
    'variables', 'suspect_readings',

    'studies', 'fits', 'predictions', 'prediction_totals', 'metrics', 'shap_values', 'feature_importance', 'runs',
    'issued_forecasts', 'restatements',

    'ablations', 'candidate_scores', 'candidate_timings', 'error_distribution', 'feature_correlations',
    'feature_selection', 'lime_values', 'training_curves', 'tuning_trials',

    'region_years', 'region_drivers', 'emission_decomposition', 'scenario_paths', 'scenario_peaks',
    'scenario_drivers', 'scenario_iamc', 'scenario_notes', 'target_checks', 'imputed_values',

    'sector_fuel_years', 'sector_fuel_profiles', 'sector_analyses', 'sector_clusters', 'sector_cluster_profiles',
    'sector_confusion', 'sector_roc_curves', 'sector_coefficient_paths', 'sector_coefficients',
    'sector_fitted_values', 'sector_predictions', 'sector_metrics', 'sector_decomposition', 'decoupling_states',

    'fuel_use', 'fuel_samples', 'fuel_emissions', 'egrid_plants', 'emission_ledger', 'emission_reconciliation',
    'emission_reconciliation_months', 'gap_fills', 'fuel_balances', 'fuel_gaps', 'emission_totals', 'emission_factors',

    'alerts', 'allowance_outlook', 'limit_checks', 'monitor_checks',

    'unit_load_bands', 'control_states', 'intensity_changes', 'heat_rate_curves', 'avoidable_emissions',
] %}
{% set tables = [] %}
{% set skipped = [] %}

{% for name in names %}
-- depends_on: {{ ref(name) }}
{% endfor %}

{% if execute %}
    {% for node in graph.nodes.values() if node.package_name == 'stackhouse' and node.resource_type != 'operation' %}
        {% do refuse_foreign_parents(node) %}
        {% if node.unique_id not in selected_resources and not is_in_empty_domain(node) %}
            {% do skipped.append(node.name) %}
        {% elif node.resource_type in ['model', 'seed'] and node.config.materialized != 'ephemeral' %}
            {% set columns = [] %}
            {% for column in node.columns.values() %}
                {% do columns.append([column.name, column.description | trim]) %}
            {% endfor %}
            {% do tables.append({
                'name': node.name,
                'relation': node.relation_name,
                'is_public': node.get('access') == 'public',
                'is_partitioned': node.config.materialized == 'by_unit_month',
                'tags': node.tags,
                'description': node.description | trim,
                'columns': columns,
            }) %}
        {% endif %}
    {% endfor %}
{% endif %}

{% set has_all_rows = not invocation_args_dict.get('empty') and not invocation_args_dict.get('sample') %}
{% set is_full_build = flags.WHICH == 'build' and has_all_rows and not skipped %}

select
    '{{ invocation_id if is_full_build else "" }}' as full_build_id,
    '{{ tojson(tables) | replace("'", "''") }}' as tables,
    '{{ run_started_at }}' as started_at,
    file_digest
from {{ ref('settings') }}
