# A linear model and boosted trees on the features that SQL offers, with no selection, tuning or recalibration.
features:
  lags: [1, 2, 3, 4, 5, 6, 7, 24, 48, 168]
  windows: [6, 7, 24, 28, 168]
  ramps: true
  scaled: true
  calendar: true
  start_up: true
preprocessing: [standardise]
candidates:
  linear: {use: ridge}
  xgboost: {n_estimators: 100, max_depth: 5, learning_rate: 0.1, max_bin: 128}
