"""Finds, before any data is read, what would stop a recipe from running."""

import inspect
from importlib.util import find_spec
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from stackhouse_ml.recipes import registry
from stackhouse_ml.recipes.spec import Candidate, Part, Range, Recipe, parts_in

# The methods by which a part can serve under each key: any one will do.
ROLES = {
    "imputation": ("fill",),
    "preprocessing": ("transform", "rows_to_keep"),
    "selection": ("get_support",),
    "candidates": ("predict",),
    "tuner": ("search",),
    "intervals": ("bounds",),
    "analyses": ("run",),
}
FOR_REGRESSORS = ("imputation", "preprocessing", "selection", "monotone", "tuner", "analyses")


def check_recipe(recipe: Recipe, preset: Recipe) -> None:
    """Only the parts that differ from the preset are checked, since checking a part imports its library."""
    unchanged = dict(preset.parts())
    for key, part in recipe.parts():
        try:
            _check_torch(part)
            if part != unchanged.get(key):
                _check_part(part, role=key.partition(".")[0])
        except ValueError as error:
            raise ValueError(f"recipe.{key}: {error}") from None
    if recipe != preset:
        _check_candidates(recipe, preset)


def _check_candidates(recipe: Recipe, preset: Recipe) -> None:
    """Refuses settings that would have no effect."""
    from stackhouse_ml.forecaster import Forecaster
    from stackhouse_ml.forecasters.baselines import BASELINES

    regressors = [
        name for name, each in recipe.candidates.items() if not issubclass(registry.load(each.use), Forecaster)
    ]
    for name, candidate in recipe.candidates.items():
        if name in BASELINES:
            raise ValueError(f"recipe.candidates.{name}: a baseline has this name. Choose another")
        if candidate.search and name not in regressors:
            raise ValueError(f"recipe.candidates.{name}.search: only scikit-learn regressors are tuned. Remove it")
        if candidate.search and not (recipe.tuner or preset.tuner):
            raise ValueError(
                f"recipe.candidates.{name}.search: the recipe has no tuner. Add `tuner: grid` or `tuner: tpe`"
            )
    for key in FOR_REGRESSORS:
        if getattr(recipe, key) and not regressors:
            raise ValueError(
                f"recipe.{key}: this acts on scikit-learn regressors, and the recipe has none. "
                "Add one, as in `candidates: {xgboost: {}}`, or set this key to null"
            )
    for name, analysis in recipe.analyses.items():
        if analysis.arguments.get("model") not in (None, *regressors):
            raise ValueError(f"recipe.analyses.{name}.model: use one of: {', '.join(regressors)}")


def _check_torch(part: Part) -> None:
    if any(registry.needs_torch(inner.use) for inner in part.walk()) and find_spec("torch") is None:
        raise ValueError(
            "this part needs torch. In the checkout, run: pip install '.[neural]', or set the part to null"
        )


def _check_part(part: Part, role: str) -> None:
    built = _built(part)
    if not any(hasattr(built, method) for method in ROLES[role]):
        raise ValueError(f"'{part.use}' cannot serve here: it has no method {' or '.join(ROLES[role])}")
    for name, values in part.search.items() if isinstance(part, Candidate) else ():
        if name not in built.get_params():
            raise ValueError(f"search.{name}: '{part.use}' has no such setting")
        if not values:
            raise ValueError(f"search.{name}: give at least one value")
        for value in (values.low, values.high) if isinstance(values, Range) else values:
            if "__" not in name:
                _built(Part(use=part.use, **part.arguments | {name: value}))


def _built(part: Part) -> Any:
    for inner in part.walk():
        _check_arguments(registry.load(inner.use), inner.arguments)
    try:
        built = part.build()
    except TypeError as error:
        raise ValueError(str(error)) from None
    if hasattr(built, "_parameter_constraints"):  # scikit-learn's own, which it would check only when fitting
        built._validate_params()
    return built


def _check_arguments(kind: type, arguments: dict[str, Any]) -> None:
    is_ours = kind.__module__.startswith("stackhouse_ml.")
    declared = inspect.signature(kind, eval_str=is_ours).parameters
    takes_any_keyword = any(parameter.kind is parameter.VAR_KEYWORD for parameter in declared.values())
    accepted = list(kind().get_params(deep=False) if takes_any_keyword else declared)
    for name, value in arguments.items():
        if name not in accepted:
            raise ValueError(f"'{name}' is not a setting of {kind.__name__}. It has: {', '.join(accepted) or 'none'}")
        if is_ours and not any(parts_in(value)):
            _check_type(name, value, declared[name].annotation)


def _check_type(name: str, value: Any, annotation: Any) -> None:
    adapter: TypeAdapter[Any] = TypeAdapter(annotation, config=ConfigDict(arbitrary_types_allowed=True))
    try:
        adapter.validate_python(value, strict=not isinstance(value, list))
    except ValidationError as error:
        raise ValueError(f"{name} is {value!r}. {error.errors()[0]['msg']}") from None
