"""The statistical tests of 40 CFR 75 Subpart E and EPA PS-16, from the moments of paired readings."""

import numpy as np
import pandas as pd

from stackhouse_ml.tables import COUNT, FLAG, NUMBER, TEXT, TIME, schema

FEWEST_HOURS, FEWEST_LEVEL_HOURS = 720, 24
LOWEST_CORRELATION = 0.8
WORST_ACCURACY_PCT = 20
KEY = ["study", "entity", "regime", "prediction"]

CHECKS = schema(
    study=TEXT,
    entity=TEXT,
    regime=TEXT,
    prediction=TEXT,
    start_ts=TIME,
    end_ts=TIME,
    n=COUNT,
    reference_mean=NUMBER,
    mean_difference=NUMBER,
    confidence_coefficient=NUMBER,
    relative_accuracy_pct=NUMBER,
    is_biased_low=FLAG,
    f_statistic=NUMBER,
    f_critical=NUMBER,
    correlation=NUMBER,
    screening=TEXT,
    load_levels=COUNT,
    lowest_rate_correlation=NUMBER,
    highest_rate_accuracy_pct=NUMBER,
    failed_tests=TEXT,
)


def check_monitors(moments: pd.DataFrame) -> pd.DataFrame:
    """One row for each monitor in the rows of `monitor_moments`. A test that cannot be computed is not passed."""
    if moments.empty:
        return moments
    rows = _statistics(moments[(moments.load_level == "all") | (moments.n >= FEWEST_LEVEL_HOURS)])
    rows = rows.sort_values([*KEY, "load_level"], ignore_index=True)
    monitor, is_level = rows.groupby(KEY, dropna=False).ngroup(), rows.load_level != "all"
    is_normal_level = is_level & (rows.n == rows.n.where(is_level).groupby(monitor).transform("max"))
    failures = pd.DataFrame(
        {
            "relative accuracy": ~(rows.relative_accuracy_pct <= WORST_ACCURACY_PCT),
            "F-test": ~(rows.f_statistic <= rows.f_critical),
            "correlation": ~(rows.correlation >= LOWEST_CORRELATION),
            "bias": rows.is_biased_low & (is_normal_level | ~is_level),
            "too few whole hours": ~is_level.groupby(monitor).transform("any"),
        }
    )
    row, test = np.nonzero(failures.to_numpy())
    places = (" at " + rows.load_level + " load").where(is_level, "")
    failed = pd.Series(failures.columns[test] + places.to_numpy()[row], monitor[row]).groupby(level=0).agg(", ".join)

    levels = rows[is_level].groupby(monitor)
    checks = rows[~is_level].set_index(monitor[~is_level])
    checks = checks.assign(
        load_levels=is_level.groupby(monitor).sum(),
        lowest_rate_correlation=levels.correlation.min(),
        highest_rate_accuracy_pct=levels.relative_accuracy_pct.max(),
        failed_tests=failed,
    )
    verdicts = {"too_few_hours": checks.n < FEWEST_HOURS, "passed": checks.failed_tests.isna()}
    return checks.assign(screening=np.select(list(verdicts.values()), list(verdicts), "failed"))


def _statistics(moments: pd.DataFrame) -> pd.DataFrame:
    from scipy.special import fdtri, stdtrit  # the quantiles of F and t, without the second that scipy.stats takes

    n, difference = moments["n"], moments["mean_difference"]
    confidence = stdtrit(n - 1, 0.975) * moments["difference_std"] / np.sqrt(n)
    return moments.assign(
        confidence_coefficient=confidence,
        relative_accuracy_pct=100 * (difference.abs() + confidence) / moments["reference_mean"].abs(),
        is_biased_low=difference > confidence,
        f_statistic=moments["model_variance"] / moments["reference_variance"],
        f_critical=fdtri(n - 1, n - 1, 0.95),
    )
