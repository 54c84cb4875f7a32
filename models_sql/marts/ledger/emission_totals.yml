models:
  - name: emission_totals
    description: >
      One row per unit, facility or everything, quarter or year, and gas: the figure to report. Choose one `level` and
      one `period` before adding rows up.
    config: {access: public, contract: {enforced: true}}
    data_tests:
      - unique_key: {arguments: {columns: [level, entity, period, ts, gas]}}
    columns:
      - name: level
        data_type: varchar
        description: "`unit`, `facility` or `all`."
      - name: entity
        data_type: varchar
        description: "The unit, the facility, or `all`. A unit that belongs to no facility stands for itself."
      - name: period
        data_type: varchar
        description: "`quarter` or `year`, by the calendar."
      - name: ts
        data_type: timestamp
        description: "{{ doc('ts') }}"
      - name: gas
        data_type: varchar
        description: >
          `co2`, of which `co2_biogenic` is a part; `ch4`; `n2o`; `co2e`, which is fossil CO2 with those two; a
          pollutant of the ledger, such as `nox`; or `co2_purchased_electricity`, which is in no other row.
      - name: tonnes
        data_type: double
        description: "The best estimate over all but the unknown hours. NULL when nothing is known."
      - name: lower_bound_tonnes
        data_type: double
        description: >
          The low end of the interval, which covers fills and factors, and not the stack meters' own error or the
          unknown hours.
      - name: upper_bound_tonnes
        data_type: double
        description: "The high end of that interval."
      - name: method
        data_type: varchar
        description: "`stack`, `fuel`, `factor` (heat input, generation or electricity times a factor) or `mixed`."
      - name: measured_share
        data_type: double
        description: >
          The share of the tonnes that the stack measured or, by the fuel method, that comes from logged fuel and not
          from a filled gap.
      - name: default_factor_share
        data_type: double
        description: "The share of the tonnes that rests on a published or given factor, and not on a lab result."
      - name: unknown_hours
        data_type: bigint
        description: >
          The hours of the calendar period that the total leaves out, added up over the units. For `co2e`, those in
          which any of its three gases is unknown.
      - name: generation_mwh
        data_type: double
        description: "The period's generation, with suspect readings refilled."
      - name: tonnes_per_mwh
        data_type: double
        description: >-
          Over the units and months whose tonnes and generation cover the same hours. NULL for CO2e if those are fewer
          than for CO2.
      - name: warming_potentials
        data_type: varchar
        description: "For `co2e`, the assessment report and the values."

  - name: emission_months
    description: >
      One row per unit, month and gas. Of its margins `below` and `above`, the `shared` part is a published factor's
      error.
  - name: greenhouse_months
    description: >
      One row per unit and month of each year that the unit has any of: its method, and its CO2, CH4 and N2O by that
      method. `tonnes` is all its CO2, and is NULL where another line of the facility counts it.
