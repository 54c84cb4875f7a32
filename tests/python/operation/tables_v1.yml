# The tables that version 0.1.0 published. Users' queries depend on them, so keep this file as it is.
ablations: {study: varchar, entity: varchar, ablation: varchar, variant: varchar, model: varchar, period: varchar,
  features: integer, n: integer, mae: double, rmse: double, r2: double, mape_pct: double}
alerts: {study: varchar, entity: varchar, kind: varchar, variable: varchar, start_ts: timestamp, detected_ts: timestamp,
  end_ts: timestamp, is_open: boolean, readings: integer, observed: double, expected: double, size: double, size_pct: double}
allowance_outlook: {allowance_name: varchar, variable: varchar, allowed: double, start_ts: timestamp, end_ts: timestamp,
  as_of_ts: timestamp, unit_count: integer, silent_unit_count: integer, to_date: double, days_left: integer, unreported_days: double,
  projected: double, lower_bound: double, upper_bound: double, overrun_chance: double}
candidate_scores: {study: varchar, entity: varchar, model: varchar, period: varchar, n: integer, mae: double, rmse: double,
  r2: double, mape_pct: double}
candidate_timings: {study: varchar, entity: varchar, model: varchar, tune_seconds: double, fit_seconds: double,
  predict_seconds: double}
data_issues: {issue_id: bigint, file: varchar, source_row: bigint, entity: varchar, ts: timestamp, kind: varchar,
  problem: varchar, action: varchar, row_count: bigint}
egrid_plants: {facility_id: varchar, year: integer, facility_name: varchar, co2_tonnes: double, net_generation_mwh: double}
emission_decomposition: {dataset: varchar, region: varchar, year: integer, ts: timestamp, is_aggregate: boolean,
  factor: varchar, co2_change_tonnes: double}
emission_ledger: {unit_id: varchar, ts: timestamp, pollutant: varchar, reported_tonnes: double, measured_tonnes: double,
  substituted_tonnes: double, estimated_tonnes: double, model_tonnes: double, factor_tonnes: double, fuel_log_tonnes: double,
  kept_substitute_tonnes: double, best_estimate_tonnes: double, lower_bound_tonnes: double, upper_bound_tonnes: double,
  biogenic_tonnes: double, filled_hours: integer, unknown_hours: integer, studies: varchar}
emission_reconciliation: {facility_id: varchar, year: integer, stack_co2_tonnes: double, fuel_co2_tonnes: double,
  egrid_co2_tonnes: double, stack_months: integer, compared_days: integer, stack_vs_fuel_pct: double, stack_vs_egrid_pct: double}
emission_reconciliation_months: {unit_id: varchar, ts: timestamp, stack_co2_tonnes: double, fuel_co2_tonnes: double,
  compared_days: integer, compared_stack_tonnes: double, compared_fuel_tonnes: double, stack_vs_fuel_pct: double}
error_distribution: {study: varchar, entity: varchar, split: varchar, band: integer, error_from: double, error_to: double,
  n: bigint, share: double}
feature_correlations: {study: varchar, entity: varchar, feature: varchar, other_feature: varchar, pearson: double,
  spearman: double}
feature_importance: {study: varchar, entity: varchar, feature: varchar, mean_abs_shap: double, share: double, rank: integer}
feature_selection: {study: varchar, entity: varchar, stage_number: integer, stage: varchar, feature: varchar, score: double,
  is_kept: boolean}
fits: {study: varchar, entity: varchar, status: varchar, message: varchar, model: varchar, trained_from: timestamp,
  trained_before: timestamp, forecast_trained_before: timestamp, training_rows: integer, data_hash: varchar, parameters: varchar,
  versions: varchar, fit_seconds: double}
fuel_emissions: {unit_id: varchar, ts: timestamp, fuel: varchar, is_apportioned: boolean, method: varchar, co2_tonnes: double,
  biogenic_co2_tonnes: double, electricity_co2_tonnes: double, by_carbon_content_tonnes: double, by_emission_factor_tonnes: double,
  fuel_tonnes: double, fuel_m3: double, electricity_mwh: double, carbon_pct: double, carbon_source: varchar, oxidation_pct: double,
  net_heat_gj: double, gross_heat_gj: double, heat_source: varchar, co2_kg_per_gj: double, factor_source: varchar}
fuel_samples: {unit_id: varchar, ts: timestamp, reported_ts: timestamp, fuel: varchar, variable: varchar, value: double}
fuel_use: {unit_id: varchar, ts: timestamp, fuel: varchar, variable: varchar, value: double, hours: integer, is_apportioned: boolean}
imputed_values: {study: varchar, entity: varchar, ts: timestamp, variable: varchar, value: double}
issued_forecasts: {run_id: varchar, issued_at: timestamp, study: varchar, entity: varchar, table_name: varchar,
  dataset: varchar, target: varchar, model: varchar, cutoff: timestamp, ts: timestamp, step: integer, predicted: double,
  lower_bound: double, upper_bound: double, actual: double, error: double, is_covered: boolean, is_latest: boolean}
lime_values: {study: varchar, entity: varchar, model: varchar, ts: timestamp, feature: varchar, feature_value: double,
  weight: double, contribution: double, local_r2: double}
limit_checks: {limit_name: varchar, unit_id: varchar, kind: varchar, start_ts: timestamp, end_ts: timestamp, variable: varchar,
  per: varchar, grain: varchar, window_steps: integer, limit_value: double, windows: integer, exceedances: integer,
  highest_average: double, exceedance_chance: double}
metrics: {study: varchar, entity: varchar, model: varchar, is_champion: boolean, is_baseline: boolean, split: varchar,
  n: bigint, mean_actual: double, mae: double, rmse: double, mse: double, r2: double, mape_pct: double, wape_pct: double,
  bias: double, coverage: double, skill: double}
monitor_checks: {study: varchar, entity: varchar, regime: varchar, prediction: varchar, start_ts: timestamp, end_ts: timestamp,
  n: integer, reference_mean: double, mean_difference: double, confidence_coefficient: double, relative_accuracy_pct: double,
  is_biased_low: boolean, f_statistic: double, f_critical: double, correlation: double, screening: varchar}
plans: {plan: varchar, unit_id: varchar, grain: varchar, ts: timestamp, variable: varchar, value: double}
prediction_totals: {study: varchar, entity: varchar, target: varchar, kind: varchar, period: varchar, ts: timestamp,
  steps: integer, measured_steps: integer, actual: double, predicted: double, lower_bound: double, upper_bound: double}
predictions: {study: varchar, entity: varchar, target: varchar, model: varchar, kind: varchar, cutoff: timestamp,
  ts: timestamp, step: integer, last_reading_ts: timestamp, actual: double, predicted: double, lower_bound: double,
  upper_bound: double, predicted_frozen: double, is_fallback: boolean, is_scored: boolean, regime: varchar}
region_drivers: {dataset: varchar, region: varchar, year: integer, ts: timestamp, is_aggregate: boolean, variable: varchar,
  value: double}
region_years: {dataset: varchar, region: varchar, year: integer, ts: timestamp, is_aggregate: boolean, co2_tonnes: double}
runs: {run_id: varchar, built_at: timestamp, is_demo: boolean, is_current: boolean, version: varchar, files_read: integer,
  rows_read: bigint, rows_kept: bigint, studies: integer, failed_fits: integer, settings: varchar}
scenario_drivers: {study: varchar, scenario: varchar, entity: varchar, variable: varchar, ts: timestamp, value: double,
  rule: varchar}
scenario_iamc: {model: varchar, scenario: varchar, region: varchar, variable: varchar, unit: varchar, year: integer,
  value: double}
scenario_notes: {study: varchar, scenario: varchar, entity: varchar, is_skipped: boolean, message: varchar}
scenario_paths: {study: varchar, scenario: varchar, entity: varchar, ts: timestamp, p05: double, p50: double, p95: double,
  is_extrapolated: boolean, is_total: boolean}
scenario_peaks: {study: varchar, scenario: varchar, entity: varchar, is_total: boolean, peak_status: varchar, peak_year: integer,
  peak_year_p05: integer, peak_year_p95: integer, target_year: integer, peak_year_sd: double, peak_level: double,
  peak_level_p05: double, peak_level_p95: double, peak_level_sd: double, chance_of_peak_by_target: double, chance_still_rising: double}
sector_analyses: {dataset: varchar, region: varchar, status: varchar, message: varchar, sectors: integer, fuels: integer,
  first_test_year: integer, clusters: integer, eps: double, min_samples: integer, silhouette: double, sse: double,
  svm_accuracy: double, majority_accuracy: double, log_offset_tonnes: double}
sector_cluster_profiles: {dataset: varchar, region: varchar, cluster: integer, fuel: varchar, mean_co2_tonnes: double,
  cluster_share_pct: double, scaled_mean: double, scaled_variance: double, scaled_p25: double, scaled_p50: double,
  scaled_p75: double}
sector_clusters: {dataset: varchar, region: varchar, sector: varchar, cluster: integer, main_fuel: varchar, mean_co2_tonnes: double,
  cluster_share_pct: double}
sector_coefficient_paths: {dataset: varchar, region: varchar, model: varchar, penalty: double, cluster: integer,
  coefficient: double, is_chosen: boolean, validation_log_mse: double, validation_log_r2: double}
sector_coefficients: {dataset: varchar, region: varchar, model: varchar, is_champion: boolean, cluster: integer,
  coefficient: double}
sector_confusion: {dataset: varchar, region: varchar, cluster: integer, predicted_cluster: integer, sector_years: integer}
sector_fitted_values: {dataset: varchar, region: varchar, year: integer, model: varchar, actual: double, fitted: double}
sector_fuel_profiles: {dataset: varchar, region: varchar, sector: varchar, fuel: varchar, year: integer, is_test: boolean,
  co2_tonnes: double, scaled: double}
sector_fuel_years: {dataset: varchar, region: varchar, sector: varchar, fuel: varchar, year: integer, co2_tonnes: double}
sector_metrics: {dataset: varchar, region: varchar, model: varchar, is_champion: boolean, n: integer, mae: double,
  rmse: double, r2: double, mape_pct: double, max_error_pct: double, bias: double, training_log_mse: double, training_log_r2: double,
  validation_log_mse: double, penalty: double, l1_ratio: double, intercept: double, sparsity: double}
sector_predictions: {dataset: varchar, region: varchar, year: integer, model: varchar, is_champion: boolean, actual: double,
  predicted: double}
sector_roc_curves: {dataset: varchar, region: varchar, cluster: integer, point: integer, false_positive_rate: double,
  true_positive_rate: double, auc: double}
shap_values: {study: varchar, entity: varchar, kind: varchar, ts: timestamp, feature: varchar, feature_value: double,
  shap_value: double}
source_files: {file: varchar, status: varchar, layout: varchar, reason: varchar, rows_read: bigint, rows_kept: bigint}
studies: {study: varchar, table_name: varchar, dataset: varchar, target: varchar, known: varchar, horizon: integer,
  delay: integer, test_from: timestamp, recipe: varchar, recipe_definition: varchar, explain: varchar, split: varchar,
  seed: integer, is_default: boolean}
training_curves: {study: varchar, entity: varchar, model: varchar, curve: varchar, iteration: integer, rmse: double,
  mae: double}
tuning_trials: {study: varchar, entity: varchar, model: varchar, trial: integer, parameters: varchar, validation_mae: double,
  is_pruned: boolean, is_best: boolean}
unit_days: {unit_id: varchar, ts: timestamp, is_running: boolean, operating_time_hours: double, gross_load_mw: double,
  generation_mwh: double, heat_input_gj: double, heat_input_basis: varchar, co2_tonnes: double, co2_basis: varchar,
  nox_kg: double, nox_basis: varchar, so2_kg: double, so2_basis: varchar, co2_missing_hours: integer, co2_measured_share: double,
  co2_tonnes_per_mwh: double, nox_missing_hours: integer, nox_measured_share: double, nox_kg_per_mwh: double, so2_missing_hours: integer,
  so2_measured_share: double, so2_kg_per_mwh: double, missing_hours: integer}
unit_hours: {unit_id: varchar, ts: timestamp, ts_utc: timestamp, is_running: boolean, operating_time_hours: double,
  gross_load_mw: double, generation_mwh: double, heat_input_gj: double, heat_input_basis: varchar, co2_tonnes: double,
  co2_basis: varchar, nox_kg: double, nox_basis: varchar, so2_kg: double, so2_basis: varchar, coverage: double}
unit_months: {unit_id: varchar, ts: timestamp, operating_time_hours: double, generation_mwh: double, heat_input_gj: double,
  co2_tonnes: double, nox_kg: double, so2_kg: double, co2_missing_hours: integer, co2_measured_share: double, co2_tonnes_per_mwh: double,
  nox_missing_hours: integer, nox_measured_share: double, nox_kg_per_mwh: double, so2_missing_hours: integer, so2_measured_share: double,
  so2_kg_per_mwh: double, missing_hours: integer}
unit_readings: {unit_id: varchar, grain: varchar, ts: timestamp, variable: varchar, value: double, basis: varchar}
units: {unit_id: varchar, layout: varchar, facility_id: varchar, facility_name: varchar, state: varchar, fuel: varchar,
  unit_type: varchar, latitude: double, longitude: double, first_ts: timestamp, last_ts: timestamp}
