import numpy as np
import pandas as pd
import pytest

from stackhouse_ml.monitoring.checks import check_monitors


def check(models, reference, model, is_running=True, mw=np.nan):
    ts = pd.date_range("2020-01-01", periods=len(reference), freq="h")
    keys = {"study": "s", "entity": "u", "regime": "r", "kind": "backtest", "is_scored": True, "is_fallback": False}
    keys |= {"target": "nox_kg"}
    moments = models.run(
        "monitor_moments",
        studies=pd.DataFrame([{"study": "s", "table_name": "unit_hours", "split": "time", "known": '["load"]'}]),
        predictions=pd.DataFrame(keys | {"ts": ts, "actual": reference, "predicted": model}),
        unit_hours=pd.DataFrame(
            {"unit_id": "u", "ts": ts, "is_running": is_running, "generation_mwh": mw, "generation_basis": "measured"}
        ),
    )
    (row,) = check_monitors(moments).itertuples()
    return row


def test_a_worked_example_with_an_off_hour_left_out(models):
    row = check(
        models, [50, 52, 48, 51, 49, 53, 47, 50, 50, 0], [48, 51, 45, 49, 48, 50, 46, 47, 48, 0], [True] * 9 + [False]
    )
    assert row.confidence_coefficient == pytest.approx(0.665686, abs=1e-6)
    assert row.relative_accuracy_pct == pytest.approx(5.331372, abs=1e-6)
    assert row.correlation == pytest.approx(0.892857, abs=1e-6)
    assert row.f_critical == pytest.approx(3.44, abs=0.005)  # from the F table, for 8 and 8 degrees of freedom
    assert (row.n, row.is_biased_low, row.screening) == (9, True, "too_few_hours")


@pytest.mark.parametrize(
    ("model", "verdict"),
    [
        (lambda y: y + 0.5, "passed"),
        (lambda y: y + 25, "failed"),
        (lambda y: y - 0.5, "failed"),
        (lambda y: 1.2 * y, "failed"),
        (lambda y: y[::-1] + 0.5, "failed"),
        (lambda y: 0 * y + 200, "failed"),
    ],
    ids=["a little high", "25% high", "biased low", "too variable", "uncorrelated", "constant"],
)
def test_each_test_can_fail_a_monitor(models, model, verdict):
    reference = np.random.default_rng(0).normal(100, 10, 720)
    assert check(models, reference, model(reference)).screening == verdict


def test_load_alone_does_not_pass_a_model_of_a_mass(models):
    mw = np.resize([100.0, 200, 300, 300], 800)
    rate = np.random.default_rng(0).normal(1, 0.05, len(mw))
    blind = check(models, mw * rate, mw * (1.01 + (rate[::-1] - 1) / 10), mw=mw)
    off_at_low_load = check(models, mw * rate, mw * (rate + np.where(mw == 100, 0.3, 0.01)), mw=mw)

    assert (blind.correlation > 0.95, blind.lowest_rate_correlation < 0.2, blind.load_levels) == (True, True, 3)
    assert blind.failed_tests == "correlation at high load, correlation at low load, correlation at mid load"
    assert off_at_low_load.failed_tests == "relative accuracy at low load"
    assert off_at_low_load.highest_rate_accuracy_pct == pytest.approx(30, abs=0.5)
    assert check(models, mw * rate, mw * (rate + 0.01), mw=mw).screening == "passed"
