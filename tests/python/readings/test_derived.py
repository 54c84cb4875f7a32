"""A mass that `flue_gas:` derives is only as good as its concentration and its flow."""

import numpy as np
import pandas as pd
import pytest

from builds import built

SETTINGS = """
studies: []
sources:
  - files: stack.csv
    table: unit_hours
    entity: {value: B1}
    time: Time
    columns: {Load: gross_load_mw, SO2: so2_mg_per_nm3, Flow: {name: flue_gas_nm3, unit: Nm3/h}}
    flue_gas: {concentrations: {so2: SO2}, flow: Flow, wet: []}
exclude:
  - {unit: B1, variable: flue_gas_nm3, from: 2024-01-25, to: 2024-01-25, reason: Blocked probe}
keep:
  - {unit: B1, variable: so2_kg, from: 2024-01-25 12:00, to: 2024-01-25, reason: Checked by hand}
"""
SATURATED, FROZEN, EXCLUDED = range(100, 110), range(300, 340), range(576, 588)


def test_the_mass_is_refilled_where_an_input_is_suspect_or_excluded(tmp_path):
    chance, hours = np.random.default_rng(0), pd.date_range("2024-01-01", periods=744, freq="h")
    load = 300 + 100 * np.sin(np.arange(744) / 4) + chance.normal(0, 5, 744)
    flow, so2 = 3000 * load * chance.normal(1, 0.01, 744), chance.normal(4000, 40, 744)
    true_tonnes = (flow * so2).sum() / 1e9
    so2[SATURATED], so2[FROZEN] = 9999, 2500
    flow[EXCLUDED] /= 2
    stack = pd.DataFrame({"Time": hours, "Load": load, "SO2": so2, "Flow": flow})

    models = built(tmp_path, {"stack.csv": stack.to_csv(index=False)}, SETTINGS)

    fills = models["gap_fills"].query("variable == 'so2_kg'")
    expected = dict.fromkeys(hours[[*SATURATED, *FROZEN]], "follows_input") | dict.fromkeys(hours[EXCLUDED], "excluded")
    assert dict(zip(fills.ts, fills.reason, strict=True)) == expected
    (best,) = models["emission_ledger"].query("pollutant == 'so2'").best_estimate_tonnes
    assert best == pytest.approx(true_tonnes, rel=0.001)
