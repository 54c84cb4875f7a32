unit_tests:
  - name: a_day_is_taken_whole_only_for_a_pollutant_that_its_hours_lack
    model: ledger_whole_days
    given:
      - input: ref('day_readings')
        format: sql
        rows: select 'u' as unit_id
      - input: ref('unit_hours')
        format: csv
        rows: |
          unit_id,ts,is_running,co2_tonnes,nox_kg
          u,2024-01-01 05:00,true,1,
          u,2024-01-02 05:00,true,1,1
      - input: ref('unit_days')
        format: csv
        rows: |
          unit_id,ts,co2_tonnes,nox_kg
          u,2024-01-01,1,24
          u,2024-01-02,1,1
          u,2024-01-03,24,
          hourly,2024-01-03,24,24
    expect:
      format: csv
      rows: |
        unit_id,ts,for_co2,for_nox
        u,2024-01-01,false,true
        u,2024-01-03,true,true

  - name: reported_tonnes_are_split_by_their_basis
    description: Zeros while off are no monitoring.
    model: ledger_reported
    given:
      - input: ref('ledger_periods')
        format: csv
        rows: |
          unit_id,pollutant,ts,hours,is_running,tonnes,basis,heat_input_gj,heat_input_basis
          u,co2,2024-01-01 00:00,1,true,10,measured,100,measured
          u,co2,2024-01-01 01:00,1,true,20,measured,100,substituted
          u,co2,2024-01-01 02:00,1,true,40,substituted,100,measured
          u,co2,2024-01-01 03:00,1,true,,,100,measured
          u,co2,2024-01-01 04:00,1,true,5,suspect,100,measured
          u,co2,2024-01-02 00:00,24,true,80,estimated,,
          u,co2,2024-02-01 00:00,1,false,0,measured,0,measured
          u,co2,2024-03-01 00:00,1,false,0,measured,0,measured
          u,co2,2024-03-01 01:00,1,true,,,,
    expect:
      format: csv
      rows: |
        month,measured_tonnes,substituted_tonnes,estimated_tonnes,kept_hours,is_monitored,is_idle,suspect_tonnes
        2024-01-01,30,40,80,26,true,false,5
        2024-02-01,0,0,0,1,false,true,0
        2024-03-01,0,0,0,1,false,false,0

  - name: electricity_takes_the_latest_factor_up_to_its_year
    model: fuel_emissions
    given:
      - input: ref('stg_accounting')
        format: sql
        rows: |
          select '{"2020-01-01": 500, "2024-01-01": 400}'::json as electricity_co2_kg_per_mwh
      - input: ref('fuel_burns')
        format: csv
        rows: |
          ts,vintage,co2_tonnes
          2024-01-01,final,7
          2024-01-01,on_the_day,9
      - input: ref('fuel_use')
        format: csv
        rows: |
          ts,variable,value
          2019-12-31,electricity_mwh,10
          2023-12-31,electricity_mwh,10
          2024-01-01,electricity_mwh,10
          2024-01-01,fuel_tonnes,3
    expect:
      format: csv
      rows: |
        ts,co2_tonnes,electricity_co2_tonnes
        2024-01-01,7,
        2019-12-31,,
        2023-12-31,,5
        2024-01-01,,4

  - name: stack_and_fuel_are_compared_on_days_that_both_cover
    description: An invoice is compared only if the stack covers all of its days.
    model: emission_reconciliation_months
    given:
      - input: ref('fuel_days')
        format: csv
        rows: |
          unit_id,ts,vintage,is_complete,hours,is_apportioned,co2_tonnes,biogenic_co2_tonnes
          logged,2024-01-01,final,true,24,false,60,20
          logged,2024-01-02,final,true,24,false,80,0
          logged,2024-01-04,final,true,24,false,80,0
          invoiced,2024-01-01,final,true,24,true,80,0
          invoiced,2024-01-02,final,true,24,true,80,0
      - input: ref('unit_days')
        format: csv
        rows: |
          unit_id,ts,co2_tonnes,co2_missing_hours,co2_basis
          logged,2024-01-01,100,0,measured
          logged,2024-01-02,50,12,
          logged,2024-01-03,100,0,measured
          logged,2024-01-04,10,0,suspect
          invoiced,2024-01-01,100,0,measured
          invoiced,2024-01-02,50,12,
    expect:
      format: csv
      rows: |
        unit_id,stack_co2_tonnes,fuel_co2_tonnes,compared_days,stack_vs_fuel_pct
        logged,260,240,1,25
        invoiced,150,160,0,

  - name: only_a_whole_year_is_compared_with_egrid
    description: A facility with a single figure has nothing to reconcile.
    model: emission_reconciliation
    given:
      - input: ref('units')
        rows: [{unit_id: 1/a, facility_id: "1"}, {unit_id: 2/a, facility_id: "2"}, {unit_id: 3/a, facility_id: "3"}]
      - input: ref('emission_ledger')
        format: sql
        rows: |
          select unit_id, make_date(2023, month + 1, 1) as ts, 'co2' as pollutant, 10::double as reported_tonnes
          from (values ('1/a', 12), ('2/a', 11), ('3/a', 12)) as units (unit_id, months), range(months) as steps (month)
      - input: ref('fuel_days')
        rows: []
      - input: ref('emission_reconciliation_months')
        rows: []
      - input: ref('egrid_plants')
        rows: [{facility_id: "1", year: 2023, co2_tonnes: 96}, {facility_id: "2", year: 2023, co2_tonnes: 96}]
    expect:
      format: csv
      rows: |
        facility_id,stack_co2_tonnes,stack_months,stack_vs_egrid_pct
        1,120,12,25
        2,110,11,

  - name: co2e_has_no_intensity_where_it_covers_fewer_units_than_co2
    description: Each row comes for the quarter and the year, and a unit's comes again for its facility.
    model: emission_totals
    given:
      - input: ref('emission_months')
        format: sql
        rows: |
          select
            *, unit_id as facility_id, '2024-01-01'::timestamp as month, false as is_facility, true as is_in_record,
            'stack' as method, 1000 as generation_mwh, 744 as generation_hours, tonnes as measured_tonnes,
            0 as default_tonnes, 0 as below, 0 as above, 0 as shared_below, 0 as shared_above
          from (values ('a', 'co2', 1000, 744), ('a', 'co2e', 1250, 744), ('b', 'co2', 500, 744), ('b', 'co2e', 500, 0))
            as lines (unit_id, gas, tonnes, hours)
      - input: ref('warming_potentials')
        rows: []
      - input: ref('stg_accounting')
        format: sql
        rows: select 'ar5' as assessment
    expect:
      format: csv
      rows: |
        entity,gas,tonnes_per_mwh
        all,co2,0.75
        all,co2,0.75
        all,co2e,
        all,co2e,
        a,co2,1
        a,co2,1
        a,co2e,1.25
        a,co2e,1.25
        b,co2,0.5
        b,co2,0.5
        b,co2e,
        b,co2e,
        a,co2,1
        a,co2,1
        a,co2e,1.25
        a,co2e,1.25
        b,co2,0.5
        b,co2,0.5
        b,co2e,
        b,co2e,
