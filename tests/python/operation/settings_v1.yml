# Settings that version 0.1.0 accepts. Users have stored such files, so keep this one as it is.
sources:
- files: fuel-log.csv
  table: fuel_use
  time: Date
  columns:
    Coal burnt: {name: fuel_tonnes, unit: t, fuel: sub_bituminous_coal}
    Power bought: {name: electricity_mwh, unit: MWh}
  entity: {value: 99001/1}
- files: lab-results.csv
  table: fuel_samples
  time: Sampled
  reported: Reported
  columns:
    Carbon: {name: carbon_pct, unit: '%', fuel: sub_bituminous_coal}
    Net calorific value: {name: net_gj_per_tonne, unit: MJ/kg, fuel: sub_bituminous_coal}
  entity: {value: 99001/1}
- files: historian.csv
  table: unit_hours
  entity: Unit
  time: Timestamp
  columns: {Flue O2 (%): flue_o2_pct, Exhaust temp (C): exhaust_temperature_c}
- files: weather.csv
  table: unit_hours
  entities: [99001/*]
  time: Time
  timezone: UTC
  columns:
    Temp: {name: ambient_temperature_c, unit: F}
    RH: ambient_humidity_pct
- files: regions.csv
  table: region_years
  entity: region
  time: year
  columns: {co2_tonnes: co2_tonnes, population: population, gdp: gdp, energy_gj: energy_gj, coal_share: coal_share,
    temperature_c: temperature_c}
- files: sector-inventory.csv
  table: sector_fuel_years
  dataset: inventory
  entity: region
  time: year
  sector: sector
  fuel: fuel
  columns: {co2_tonnes: co2_tonnes}
- files: example/b1.csv
  table: unit_hours
  entity: {value: B1}
  time: Time
  running: {column: Load, above: 0}
  columns:
    Load: gross_load_mw
    CO2: {name: co2_tonnes, unit: t/h}
- files: coal-log.csv
  table: fuel_use
  entity: {value: B1}
  time: Date
  fuel: {value: bituminous coal}
  columns:
    Coal (t): {name: fuel_tonnes, unit: t}
- files: lab.csv
  table: fuel_samples
  time: Sampled
  reported: Reported
  fuel: {value: bituminous coal}
  columns: {Carbon (%): carbon_pct}
- files: pi/*.csv
  table: unit_hours
  entity: {value: B2}
  time: Timestamp
  tag: Tag
  value: Value
  running: {column: B2.LOAD, above: 5}
  interval: 15min
  stamp: start
  columns:
    B2.LOAD: gross_load_mw
    B2.CO2: {name: co2_tonnes, unit: t/h}
- files: gt7.csv
  table: unit_hours
  entity: {value: GT7}
  time: [Day, Clock]
  timezone: UTC+01:00
  unit_timezone: Europe/Berlin
  date_order: day_first
  decimal: ','
  encoding: cp1252
  min_coverage: 0.7
  running:
    column: State
    equals: [RUN, START]
  valid: {column: Quality, equals: Good}
  invalid: [-1, 32767]
  columns:
    Load: gross_load_mw
    CO2:
      name: co2_tonnes
      unit: t/h
      min: 0
      max: 900
      valid: {column: Analyser mode, differs_from: Calibration}
    NOx: {name: nox_mg_per_m3, unit: mg/Nm3}
    Heat: {name: heat_input_gj, unit: GJ/h}
    Starts: {name: starts, roll_up: sum}
    Absent: {name: vibration, optional: true}
- files: T_PEMB-*.csv
  table: unit_days
  entity: {name_of: file}
  time: Date
  columns: {MWh: generation_mwh}
- files: kiln.csv
  table: fuel_use
  entity: {value: Kiln}
  time: Month
  interval: month
  fuel: Fuel
  columns:
    t: {name: fuel_tonnes, unit: t}
- files: table1.xlsx
  sheet: CO2
  table: region_years
  entity: State
  time: across
  aggregates: [Midwest]
  columns:
    CO2: {name: co2_tonnes, unit: Mt}
- files: low.csv
  table: plans
  plan: {value: low}
  entity: U
  time: T
  columns: {MW: gross_load_mw, Hours: operating_time_hours}
studies:
- name: co2_from_fuel
  table: unit_days
  target: fuel_co2_tonnes
  known: [generation_mwh]
  horizon: 1
  test_from: '2024-07-01'
  entities: [99001/1]
- name: co2_daily_unit
  table: unit_days
  target: co2_tonnes
  known: [generation_mwh, operating_time_hours]
  horizon: 1
  test_from: '2024-07-01'
  entities: [99001/1]
  recipe:
    preset: daily_unit
    candidates:
      xgboost: {n_estimators: 50, learning_rate: 0.2}
      lstm: null
    analyses:
      lime: {steps: 7}
- name: co2_from_dispatch
  target: co2_tonnes
  known: [gross_load_mw, operating_time_hours]
  table: unit_hours
  horizon: 24
  test_from: '2024-07-01'
- name: nox_from_dispatch
  target: nox_kg
  known: [gross_load_mw, operating_time_hours]
  table: unit_hours
  horizon: 24
  test_from: '2024-07-01'
- name: nox_from_sensors
  target: nox_kg
  known: [gross_load_mw, operating_time_hours, flue_o2_pct, exhaust_temperature_c, ambient_temperature_c, ambient_humidity_pct]
  table: unit_hours
  horizon: 24
  test_from: '2024-07-01'
- name: regions
  known: [population, gdp, energy_gj, coal_share, temperature_c]
  table: region_years
  target: co2_tonnes
  horizon: all
  test_from: '2018-01-01'
  dataset: regions
- name: regions_stacking
  known: [gdp, energy_gj, coal_share]
  recipe:
    preset: stacking
    candidates: [stack, ridge]
  table: region_years
  target: co2_tonnes
  horizon: all
  test_from: '2018-01-01'
  dataset: regions
  explain: none
- name: co2_no_plan
  target: co2_tonnes
  entities: [99001/1]
  test_from: '2024-09-01'
- name: tuned_default
  target: co2_tonnes
  known: [gross_load_mw]
  entities: [B2]
  delay: 2
  seed: 3
  explain: all
  recipe:
    candidates:
      recalibrated: {rounds: 60, lessons: 20, context: 300}
- name: plain
  target: nox_mg_per_m3
  known: [gross_load_mw]
  entities: [GT7]
  horizon: all
  split: random
  recipe:
    preset: simple
    monotone: {gross_load_mw: 1}
    candidates:
      xgboost: {max_depth: 4}
      huber: {use: sklearn.linear_model.HuberRegressor}
- name: co2_lean
  target: co2_tonnes
  known: [gross_load_mw, operating_time_hours]
  horizon: 1
  recipe:
    preset: three_stage
    tuner: {trials: 30}
    selection: [tree_gain, filter, rfecv]
    candidates: [xgboost]
    analyses:
      stage_ablation: {}
- name: nox_monitor
  target: nox_mg_per_m3
  known: [ambient_temperature_c]
  horizon: all
  recipe:
    preset: ipso_ffnn
    candidates: [ipso_ffnn, ffnn]
accounting:
  factors: us_epa
  electricity_co2_kg_per_mwh: {'2023': 380, '2024': 360}
  fuels:
    Seam 4: {like: lignite, net_gj_per_tonne: 9.1}
    Tyres: {net_gj_per_tonne: 28, co2_kg_per_net_gj: 85, biogenic_pct: 25, source: Permit of 2022}
  units:
    GT7: {fuel: natural_gas, heat_basis: net}
    T_PEMB-*: {co2_kg_per_mwh: 370}
events:
- {unit: 99001/1, date: '2024-04-15', kind: maintenance, name: Overhaul}
- {unit: 99001/CC1, date: '2024-01-15', kind: maintenance, name: Overhaul}
- {unit: 99001/CC1, date: '2024-05-06', kind: maintenance, name: Overhaul}
- {unit: 99001/CC1, date: '2024-07-22', kind: retrofit, name: Low-NOx combustors}
limits:
- name: NOx over 3 hours
  units: [99001/1]
  variable: nox_kg
  value: 515
  window: 3
- name: NOx rate over 30 days
  units: [99001/1]
  variable: nox_kg
  per: generation_mwh
  value: 0.9
  window: 720
- name: NOx 3-hour
  units: [GT7]
  variable: nox_mg_per_m3
  value: 44
  window: 3
- name: NOx 30-day rate
  units: [99001/*]
  table: unit_days
  variable: nox_kg
  per: heat_input_gj
  value: 0.0645
  window: 30
allowances:
- name: Station CO2
  units: [99001/*]
  variable: co2_tonnes
  value: 4100000
- name: Ozone season NOx
  units: [99001/*]
  variable: nox_kg
  value: 1300000
  first_month: 5
  last_month: 9
  year: 2024
scenarios:
  pathways:
  - {name: baseline, study: regions}
  - {name: aggressive_decoal, study: regions}
  - {name: climate_resilience, study: regions}
  - name: late_efficiency
    rates:
    - {driver: energy_gj, percent: 2, spread: 0.5, to: 2032}
    - {driver: energy_gj, percent: -1.5, spread: 0.5, from: 2033}
    - {driver: coal_share, points: -0.01, min: 0.05}
    study: regions
  what_ifs:
  - name: load_down_10_pct
    changes:
    - {input: gross_load_mw, percent: -10}
    study: co2_from_dispatch
  - name: hot_summer
    changes:
    - input: ambient_temperature_c
      points: 3
      months: [6, 7, 8]
  - {name: low, plan: low, study: co2_from_dispatch}
  base_year: 2022
  end_year: 2050
  target_year: 2035
  draws: 500
  seed: 1
  uncertainty: [drivers, model, residual]
  other_drivers: trend
  default_rates: regional
  model: default
  replay_from: '2024-08-01'
ignore: [old, '*.bak']
