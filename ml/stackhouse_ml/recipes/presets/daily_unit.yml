# Four rankings and recursive elimination, then a linear model, XGBoost and an LSTM. See docs/recipes/daily_unit.md.
features:
  windows: [28]  # the month to date would leak, so monthly inputs are of the last four weeks
  observed: [generation_mwh, operating_time_hours]
  calendar: true
preprocessing: [min_max]
selection:
  pearson: {}
  spearman: {}
  tree_gain: {}
  permutation: {}
  rfe:
    use: rfecv
    estimator: {use: xgboost, n_estimators: 50, max_depth: 3, learning_rate: 0.2}
    patience: 3
tuner: {use: grid, folds: 3}
candidates:
  linear: {}
  xgboost:
    learning_rate: 0.3
    max_depth: 6
    n_estimators: 100
    search:
      learning_rate: [0.01, 0.1, 0.2]
      max_depth: [3, 5, 7]
      n_estimators: [50, 100, 200]
  lstm:
    window: 7
    hidden: 32
    epochs: 60
    batches: 150
    search:
      window: [5, 7, 10]
analyses: [tuning_ablation]
