models:
  - name: suspect_readings
    description: >
      One row per unit, period and variable whose reading failed screening or is named in `exclude`. It stays as
      reported, with the basis `suspect`, and `gap_fills` has what replaces it.
    config: {access: public, contract: {enforced: true}}
    data_tests:
      - unique_key: {arguments: {columns: [unit_id, grain, ts, variable]}}
    columns:
      - name: unit_id
        data_type: varchar
        description: "{{ doc('unit_id') }}"
      - name: grain
        data_type: varchar
        description: "{{ doc('grain') }}"
      - name: ts
        data_type: timestamp
        description: "{{ doc('ts') }}"
      - name: variable
        data_type: varchar
        description: "{{ doc('variable') }} `generation_mwh` stands for the load too."
      - name: value
        data_type: double
        description: The reading, as reported.
      - name: reason
        data_type: varchar
        description: >
          `zero_while_burning`, `frozen`, `spike`, `saturated`, `jump_of_scale`, `more_energy_out_than_in`,
          `more_than_any_fuel_gives`, `follows_heat_input`, `follows_input` or `excluded`.
      - name: explanation
        data_type: varchar
        description: The reason in words, or the one given in `exclude`.
