# Every published table by subject, with what it is for. Its grain and columns are in the YAML beside its model.
Units and files:
  units: Each unit, with its plant, state, fuel and span of data
  unit_hours: Load, heat input and emissions by the hour, as reported
  unit_days: The same by the day
  unit_months: The same by the month
  unit_readings: "Other readings: sensors, weather, concentrations and steam"
  plans: Planned load and other inputs that are known ahead
  source_files: Each file, and how many of its rows were read
  data_issues: What was wrong in the data, and what was done about it
  variables: Each variable's unit and plausible range, and whether it adds up
Totals and gaps:
  emission_totals: The figures to report, by quarter and year, with method and interval
  emission_ledger: Each month's total, split into measured, substituted and filled parts
  gap_fills: The estimate for each missing or untrusted reading
  suspect_readings: Readings that failed screening, and why
  restatements: Figures that have changed since an earlier build, and the cause
  emission_reconciliation: A facility's yearly CO2 by stack, fuel log and eGRID, side by side
  emission_reconciliation_months: A unit's monthly CO2 by stack and fuel log
  egrid_plants: eGRID's yearly CO2 and generation for each plant
Fuel:
  fuel_use: The fuel log
  fuel_samples: Lab results
  fuel_emissions: Daily CO2 from fuel, with every number behind it
  emission_factors: The factors and heat values that were applied, and their sources
  fuel_balances: Fuel burned according to deliveries and stock surveys
  fuel_gaps: Days that the fuel log lacks
Predictions:
  studies: Each prediction task and its settings
  predictions: Backtests and forecasts, with 90% intervals
  prediction_totals: Predicted totals by day and month, for units and facilities
  metrics: Each model's test error, beside two baselines
  shap_values: How much each input moved each prediction
  feature_importance: Which inputs matter most to each unit or region
  fits: Which model each unit or region got, or why it got none
  issued_forecasts: Every forecast as it was issued, and how it turned out
  runs: Each published build
Monitoring:
  alerts: Changes in a unit's behaviour, with tonnes at stake and likely cause
  limit_checks: Each day against each permit limit
  allowance_outlook: Emissions so far against each allowance, and the likely end of year
  monitor_checks: Whether a model is accurate enough to stand in for an analyser
Performance:
  intensity_changes: Why emissions per MWh changed from one period to another
  avoidable_emissions: Emissions above what the unit has shown that it can do
  control_states: The days on which each pollution control was on
  heat_rate_curves: Heat rate by load
  unit_load_bands: Daily sums by load band, from which the tables above are made
Regions:
  region_years: Yearly CO2 by region and dataset
  region_drivers: Population, GDP, energy, other gases and other drivers
  emission_decomposition: Each year's change in CO2, split among its drivers
  decoupling_states: How CO2 moved against GDP
Scenarios:
  scenario_paths: Emissions under each scenario or what-if, with a range
  scenario_drivers: What each scenario assumes
  scenario_peaks: When emissions peak, and how high
  target_checks: The chance of meeting each target, and the rate that would
  scenario_iamc: The median paths in the IAMC format
  scenario_notes: What was left out of a scenario, and why
Sectors:
  sector_fuel_years: CO2 by sector and fuel
  sector_decomposition: Each year's change in CO2, by sector, fuel and cause
  sector_analyses: Whether each region's sector analysis ran, and how well it clustered
  sector_clusters: The cluster that each sector falls in
  sector_cluster_profiles: Each cluster's mix of fuels
  sector_fuel_profiles: The values that sectors are clustered on
  sector_metrics: Each regression's test error, beside baselines
  sector_predictions: Each regression's estimates for the test years
  sector_fitted_values: Each regression's fit to the training years
  sector_coefficients: Each cluster's coefficient
  sector_coefficient_paths: The coefficients as the penalty grows
  sector_confusion: The cluster classifier's confusion matrix
  sector_roc_curves: The cluster classifier's ROC curves
Model diagnostics:
  error_distribution: A histogram of each model's backtest errors
  candidate_scores: Each candidate model's training and validation error
  candidate_timings: How long each candidate took
  tuning_trials: Each set of hyperparameters that was tried
  training_curves: Error as training or feature elimination went on
  feature_selection: The features that each stage of selection kept
  feature_correlations: Correlations among the target and the features
  ablations: The error with one piece of a recipe taken away
  lime_values: LIME explanations of some predictions
  imputed_values: Drivers that the stacking recipe filled in
