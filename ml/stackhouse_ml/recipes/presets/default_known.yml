# A linear model, boosted trees on its residuals, and recalibration at every cutoff.
features:
  ramps: true
  calendar: [hour]
  start_up: true
candidates:
  recalibrated: {use: recalibrated}
