"""Plain labels for the names of variables, model inputs, models and codes."""

import re

from stackhouse.report.words import capital, split_name

NAMES = {
    "(baseline)": "starting level",
    "(recalibration)": "correction from recent readings",
    "(trend)": "trend over time",
    "recent_factor": "recent emission factor",
    "rfe": "recursive elimination",
    "spearman": "Spearman's correlation",
    "pearson": "Pearson's correlation",
    "xgboost": "XGBoost",
    "lstm": "LSTM",
    "tft": "TFT",
    "svr": "SVR",
    "mlp": "MLP",
    "hour": "time of day",
    "weekday": "day of the week",
    "season": "time of year",
    "hours_since_start_up": "hours since start-up",
    "is_first_running_step": "first {step} after a start",
    "steps_ahead": "{step}s ahead",
    "steps_since_start_or_stop": "{step}s since a start or stop",
    "share_running": "recent share of time running",
    "recent_movement": "recent variability",
    "analogue_scatter": "spread after similar {cycle}s",
    "change_to_analogue": "level after similar {cycle}s",
    "change_to_analogue_move": "change after similar {cycle}s",
    "change_to_step_2": "reading 2 {step}s back",
    "change_to_step_4": "reading 4 {step}s back",
    "change_to_cycle_start": "reading a {cycle} before the last",
    "change_to_cycle_mean": "mean of the last {cycle}",
    "change_to_cycle_low": "low of the last {cycle}",
    "change_to_cycle_high": "high of the last {cycle}",
    "change_to_usual_at_cutoff": "usual level at the cutoff",
    "change_to_same_time_1": "same {step}, a {cycle} before",
    "change_to_same_time_2": "same {step}, 2 {cycle}s before",
    "change_to_same_time_7": "same {step}, 7 {cycle}s before",
    "change_to_same_time_low": "same {step}, recent low",
    "change_to_same_time_median": "same {step}, recent median",
    "change_to_same_time_high": "same {step}, recent high",
    "change_to_same_time_recent": "same {step}, recent mean",
    "change_to_same_time_usual": "same {step}, longer mean",
}
# Inputs that are derived from a variable, by the ending of their name.
ENDINGS = {
    r"sin": "{name} (sine)",
    r"cos": "{name} (cosine)",
    r"lag_1": "{name}, 1 {step} before",
    r"lag_(\d+)": "{name}, {0} {step}s before",
    r"mean_(\d+)": "{name}, {0}-{step} mean",
    r"std_(\d+)": "{name}, {0}-{step} spread",
    r"ramp_(\d+)": "{name}, movement in {0} {step}s",
    r"ramp": "change in {name}",
    r"trend": "trend in {name}",
    r"scaled": "{name} (standardised)",
    r"(?<=_(?:gj|m3|kg)_)rate|(?<=_mwh_)rate|(?<=_tonnes_)rate": "{name} per running hour",
}
CYCLES = {"hour": "day", "day": "week"}


def label(name: str, grain: str = "step") -> str:
    """`nox_kg_lag_24` is "NOx, 24 hours before" in an hourly study, and `load_mix` is "Load mix"."""
    return capital(phrase(name, grain))


def phrase(name: str, grain: str = "step") -> str:
    """The label, for the middle of a sentence."""
    if name in NAMES:
        return NAMES[name].format(step=grain, cycle=CYCLES.get(grain, "cycle"))
    for ending, pattern in ENDINGS.items():
        if found := re.fullmatch(rf"(.+)_(?:{ending})", name):
            stem, *numbers = found.groups()
            return pattern.format(*numbers, name=phrase(stem, grain), step=grain)
    return split_name(name)[0]
