models:
  - name: intensity_changes
    description: >
      One row per unit, month, variable, comparison and cause: that cause's part of the change in emissions or heat
      input per MWh. The causes add up to the whole.
    config: {access: public, contract: {enforced: true}}
    data_tests:
      - unique_key: {arguments: {columns: [unit_id, ts, variable, comparison, cause]}}
    columns:
      - name: unit_id
        data_type: varchar
        description: "{{ doc('unit_id') }}"
      - name: ts
        data_type: timestamp
        description: The month's first midnight.
      - name: variable
        data_type: varchar
        description: A pollutant's column, or `heat_input_gj` for the heat rate.
      - name: comparison
        data_type: varchar
        description: >
          `month_before` or `year_before`.
      - name: cause
        data_type: varchar
        description: >
          `load_mix`, `starts_and_stops`, `control_state`, `performance` (at the same load and state) or
          `unmeasured_hours`.
      - name: earlier_ts
        data_type: timestamp
        description: The first midnight of the month that it is compared with.
      - name: change
        data_type: double
        description: The cause's part of the change, in the variable's unit per MWh.
      - name: change_tonnes
        data_type: double
        description: >-
          That part times the month's generation. NULL for heat input, and if the earlier month generated under a tenth
          as much.
      - name: intensity
        data_type: double
        description: The month's amount per MWh, as in `unit_months`. It is the same for every cause.
      - name: earlier_intensity
        data_type: double
        description: The same for the earlier month.
      - name: matched_share
        data_type: double
        description: >
          The share of steady generation that the two months made at the same loads. The nearer to 1, the surer the
          split.
