import subprocess
import sys

import pytest

from stackhouse_ml.recipes import checks, presets, registry
from stackhouse_ml.recipes.spec import Recipe


@pytest.fixture(autouse=True)
def torch_is_installed(monkeypatch):
    monkeypatch.setattr(checks, "find_spec", lambda name: True)


def resolve(preset="three_stage", **overrides):
    return presets.resolve({"preset": preset, **overrides}, "hour", has_known=True)


@pytest.mark.parametrize("name", presets.names())
def test_a_preset_passes_the_checks_on_users_parts_and_survives_json(name):
    recipe = resolve(name)
    checks.check_recipe(recipe, preset=Recipe(name="other", candidates={"other": "linear"}))
    restored = Recipe.model_validate_json(recipe.model_dump_json())
    assert list(restored.parts()) == list(recipe.parts())


def test_resolving_and_loading_every_part_imports_nothing_heavy():
    script = """
import sys
from stackhouse_ml.recipes import presets, registry
presets.resolve("simple", "hour", True)
assert "sklearn" not in sys.modules
for name in registry.PARTS:
    registry.load(name)
assert not {"torch", "optuna", "shap", "statsmodels"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_mapping_changes_only_what_it_names():
    preset, changed = (
        resolve(),
        resolve(tuner={"trials": 3}, selection={"rfecv": {"folds": 5}}, candidates={"tft": None}),
    )
    assert (changed.tuner.use, changed.tuner.arguments) == ("tpe", {"trials": 3})
    assert list(changed.selection) == list(preset.selection)
    assert changed.selection["rfecv"].arguments == {"folds": 5}
    assert changed.candidates == {name: each for name, each in preset.candidates.items() if name != "tft"}


def test_a_list_picks_and_orders_parts_and_keeps_their_settings():
    recipe = resolve(selection=["tree_gain", "nca", "filter"], candidates=["svr"])
    assert list(recipe.selection) == ["tree_gain", "nca", "filter"]
    assert recipe.candidates == {"svr": resolve().candidates["svr"]}


def test_another_class_starts_from_no_arguments():
    assert resolve(tuner="grid").tuner.arguments == {}


def test_a_fixed_value_is_not_searched_for():
    xgboost = resolve(candidates={"xgboost": {"max_depth": 2}}).candidates["xgboost"]
    assert xgboost.build().max_depth == 2
    assert set(xgboost.search) == {"n_estimators", "learning_rate", "subsample"}


def test_the_seed_reaches_parts_inside_parts():
    selector = resolve("daily_unit").selection["rfe"].build(seed=7)
    assert (selector.random_state, selector.estimator.random_state) == (7, 7)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"preset": "three_stages"}, "no preset called 'three_stages'. Use one of: default, daily_unit"),
        ({"tunner": {}}, "recipe.tunner: no such key"),
        ({"tuner": {"trails": 5}}, "recipe.tuner: 'trails' is not a setting of TpeSearch. It has: trials"),
        ({"tuner": {"trials": 0}}, "recipe.tuner: trials is 0"),
        ({"features": {"lags": [1, 12]}}, "recipe.features.lags: 12 is not offered by the hour"),
        ({"tuner": 5}, "recipe.tuner: give a part's name"),
        ({"selection": "nca"}, "recipe.selection: give a list of names"),
        ({"selection": ["svr"]}, "recipe.selection.svr: 'svr' cannot serve here"),
        ({"selection": {"nca": None}}, "recipe.selection.nca: null removes a part"),
        ({"candidates": []}, "recipe.candidates: .* at least 1"),
        ({"candidates": ["tft"]}, "every candidate is a comparator"),
        ({"candidates": ["lightgbm"]}, "recipe.candidates.lightgbm.use: there is no part called"),
        ({"candidates": {"mine": "nowhere.Model"}}, "recipe.candidates.mine: cannot import"),
        ({"candidates": {"mine": "math.sqrt"}}, "recipe.candidates.mine: .* not a scikit-learn-style class"),
        ({"candidates": {"last_reading": "linear"}}, "a baseline has this name"),
        ({"candidates": {"xgboost": {"depth": 3}}}, "'depth' is not a setting of XGBRegressor"),
        ({"candidates": {"svr": {"C": -1}}}, "recipe.candidates.svr: The 'C' parameter"),
        ({"candidates": {"svr": {"search": {"kernel": ["round"]}}}}, "The 'kernel' parameter"),
        ({"candidates": {"svr": {"search": {"C": {"low": 9, "high": 1}}}}}, "svr.search.C: low must not exceed"),
        ({"candidates": {"arima": {"search": {"p": [1]}}}}, "only scikit-learn regressors are tuned"),
        ({"analyses": {"lime": {"model": "arima"}}}, "recipe.analyses.lime.model: use one of: xgboost"),
        ({"analyses": {"split_ratios": {"ratios": [[80, 20]]}}}, "recipe.analyses.split_ratios: ratios is"),
        ({"preset": "simple", "candidates": {"linear": {"search": {"alpha": [1]}}}}, "the recipe has no tuner"),
        ({"preset": "default", "selection": ["nca"]}, "recipe.selection: this acts on scikit-learn regressors"),
    ],
)
def test_a_mistake_names_its_key(overrides, message):
    with pytest.raises(ValueError, match=message):
        resolve(**overrides)


def test_a_recipe_of_known_columns_needs_some():
    with pytest.raises(ValueError, match="Give the study `known` columns"):
        presets.resolve("ipso_ffnn", "hour", has_known=False)


@pytest.mark.parametrize("name", ["daily_unit", "three_stage", "ipso_ffnn"])
def test_without_torch_a_neural_recipe_stops_with_the_install_command(name, monkeypatch):
    neural = [key for key, candidate in resolve(name).candidates.items() if registry.needs_torch(candidate.use)]
    monkeypatch.setattr(checks, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"recipe.candidates.lstm: .*pip install '\.\[neural\]'"):
        resolve(name)
    assert resolve(name, candidates=dict.fromkeys(neural)).candidates


def test_regions_share_a_model_under_any_preset():
    assert presets.resolve("simple", "year", has_known=True).pooled
    assert not resolve("simple").pooled
