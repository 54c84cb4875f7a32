name: stackhouse
version: 0.2.0
profile: stackhouse
require-dbt-version: [">=1.11.0", "<1.12.0"]

model-paths: [warehouse/models, models_sql, ml/models]
macro-paths: [warehouse/macros]
seed-paths: [seeds]
test-paths: [tests/sql]

flags:
  send_anonymous_usage_stats: false
  # A test of several models must not run when only one of them is selected.
  indirect_selection: buildable

on-run-start: "{{ stackhouse.refuse_stale_settings() }}"

# `stackhouse build` leaves out the models of each tag that has no input, and makes their tables empty.
models:
  stackhouse:
    +materialized: table
    staging:
      +materialized: ephemeral
      scenarios: &scenarios {+tags: scenarios}
      sectors: &sectors {+tags: sectors}
      performance: &performance {+tags: performance}
    features:
      +materialized: view
      planned_values: &plans {+tags: plans}
    core:
      regions:
        +tags: regions
      fuel:
        fuel_use: &fuel {+tags: fuel}
        fuel_samples: *fuel
        fuel_lab_values: *fuel
        fuel_burns: *fuel
        fuel_days: *fuel
        fuel_balances: *fuel
        fuel_gaps: *fuel
      units: {merged_plans: *plans, plans: *plans}
    marts:
      ledger:
        +tags: ledger
        fuel_emissions: *fuel
        egrid_plants: &reconciliation {+tags: reconciliation}
        emission_reconciliation: *reconciliation
        emission_reconciliation_months: *reconciliation
      limits: &limits {+tags: limits}
      restatements: &restatements {+tags: restatements}
      monitoring:
        alerts: *performance
        monitored_readings: *performance
        monitor_checks: &monitoring {+tags: monitoring}
        monitor_moments: *monitoring
      regions: {+tags: regions}
      allowances: &allowances {+tags: allowances}
      performance: *performance
      scenarios: *scenarios
      sectors: *sectors
      diagnostics:
        ablations: &recipes {+tags: recipes}
        candidate_scores: *recipes
        candidate_timings: *recipes
        feature_correlations: *recipes
        feature_selection: *recipes
        imputed_values: *recipes
        lime_values: *recipes
        training_curves: *recipes
        tuning_trials: *recipes
    modelled_fills: {+tags: ledger}
    allowance_projections: *allowances
    alert_episodes: *performance
    performance_results: *performance
    monitor_tests: *monitoring
    limit_chances: *limits
    unit_limits: *limits
    run_inputs: *restatements
    scenario_results: *scenarios
    sector_results: *sectors
    region_names: {+tags: regions}

seeds:
  stackhouse:
    default_scenarios: *scenarios
    driver_roles: *scenarios
    accounting:
      warming_potentials: {+tags: ledger}
    # Otherwise dbt keeps a seed's old columns after an upgrade.
    +full_refresh: true
