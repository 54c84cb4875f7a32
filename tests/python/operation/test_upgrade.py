"""The settings, tables and commands of version 0.1.0 still work. test_publishing.py opens its stored history."""

from pathlib import Path

import yaml

from stackhouse.cli import main
from stackhouse.settings.file import read_settings
from stackhouse.workspace import dbt_project

HERE = Path(__file__).parent
OPTIONS = {
    "init": [],
    "build": [],
    "sql": ["-f", "--format"],
    "report": ["--entity", "-o", "--output"],
    "docs": ["--port"],
    "package": [],
    "fetch": ["--year", "--state", "--daily"],
}


def test_released_settings_are_read_as_they_were_meant():
    settings = read_settings(HERE / "settings_v1.yml")
    recipes = {study.name: study.resolved_recipe() for study in settings.studies}
    model = recipes["tuned_default"].candidates["recalibrated"].build()

    assert (len(settings.sources), len(recipes), len(settings.limits), len(settings.events)) == (15, 12, 4, 4)
    assert (model.rounds, model.lessons, model.context) == (60, 20, 300)
    assert list(recipes["co2_lean"].selection) == ["tree_gain", "filter", "rfecv"]
    assert list(settings.accounting.electricity_co2_kg_per_mwh.values()) == [380, 360]
    assert settings.accounting.fuels["Seam 4"].net_gj_per_tonne == 9.1


def test_each_released_column_keeps_its_type_or_is_in_the_changelog(demo):
    released = yaml.safe_load((HERE / "tables_v1.yml").read_text(encoding="utf-8"))
    today = set(demo.sql("select table_name, column_name, lower(data_type) from duckdb_columns()").fetchall())
    changelog = (dbt_project() / "CHANGELOG.md").read_text(encoding="utf-8")

    changed = [
        f"`{table}.{column}`"
        for table, columns in released.items()
        for column, kind in columns.items()
        if (table, column, kind) not in today
    ]

    assert changed == ["`emission_ledger.studies`"]
    assert all(name in changelog for name in changed)


def test_released_commands_keep_their_options():
    for name, options in OPTIONS.items():
        assert set(options) <= {option for parameter in main.commands[name].params for option in parameter.opts}
