"""A build pays only for the libraries that its data needs."""

import re

from builds import build, write_workspace
from plant_files import epa_csv, unit_hours

HEAVY = {"ibis", "scipy", "shap", "sklearn", "statsmodels", "torch", "xgboost"}


def test_models_with_no_input_import_nothing_heavy(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    write_workspace(tmp_path, {"a.csv": epa_csv({"1": unit_hours(days=2)})}, "studies: []")

    # With a selection, even the domains that have no input are built.
    printed = build(tmp_path, "--select", "package:stackhouse").stderr

    imported = set(re.findall(r"^import time:.*\| +(\S+)$", printed, re.MULTILINE))
    assert {"stackhouse.jobs.sectors", "stackhouse_ml.monitoring.checks"} <= imported
    assert not HEAVY & imported
