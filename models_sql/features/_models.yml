models:
  - name: entity_readings
    description: >
      One row per grain, entity, period and variable with no column in unit_hours or unit_days. Units have no dataset.
  - name: entity_variables
    description: >
      One row per grain, entity and variable that has a value while running: what there is to study. The variable
      (periods) stands for the rows of unit_hours or unit_days, whatever they hold.
  - name: completed_plans
    description: >
      One row per plan, grain, unit, period and variable: the plans, and what follows from an hourly dispatch.
  - name: planned_values
    description: The rows of `completed_plans`, stored once for the models that read them.
  - name: series_keys
    description: "One row per study and entity, with a key of all the data that its series is read from."
  - name: study_bases
    description: >
      One row per unit and period that screening touches, with the bases that could be told at the time. Hindsight
      would carry the future into a backtest.
