"""Applies a user's settings to a preset."""

from collections.abc import Mapping
from typing import Any

SINGLE_PARTS = ("imputation", "tuner", "intervals")
NAMED_PARTS = ("preprocessing", "selection", "candidates", "analyses")


def overridden(preset: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings merge and null removes. A list of parts means exactly those, in that order."""
    merged = dict(preset)
    for key, change in overrides.items():
        if change is None:
            merged.pop(key, None)
        elif key in SINGLE_PARTS:
            merged[key] = _part(preset.get(key, {}), change, key)
        elif key in NAMED_PARTS:
            merged[key] = _named_parts(preset.get(key, {}), change, key)
        else:
            merged[key] = _merged(preset.get(key), change)
    return merged


def _named_parts(preset: Mapping[str, Any], change: Any, key: str) -> dict[str, Any]:
    if isinstance(change, list) and all(isinstance(name, str) for name in change):
        return {name: preset.get(name, {"use": name}) for name in change}
    if not isinstance(change, Mapping):
        raise ValueError(f"recipe.{key}: give a list of names, or a mapping from each name to its settings")
    parts = dict(preset)
    for name, settings in change.items():
        if settings is not None:
            parts[name] = _part(preset.get(name, {"use": name}), settings, f"{key}.{name}")
        elif parts.pop(name, None) is None:
            raise ValueError(
                f"recipe.{key}.{name}: null removes a part, but the preset has only: {', '.join(preset) or 'none'}. "
                f"To add it, write `{name}: {{}}`"
            )
    return parts


def _part(preset: Mapping[str, Any], change: Any, key: str) -> dict[str, Any]:
    if isinstance(change, str):
        change = {"use": change}
    if not isinstance(change, Mapping):
        raise ValueError(f"recipe.{key}: give a part's name, or a mapping of its settings")
    if "search" in preset:  # a value that the user fixes is no longer searched for
        preset = {**preset, "search": {name: values for name, values in preset["search"].items() if name not in change}}
    return _merged(preset, change)


def _merged(preset: Any, change: Any) -> Any:
    if not isinstance(change, Mapping):
        return change
    if not isinstance(preset, Mapping) or change.get("use", preset.get("use")) != preset.get("use"):
        preset = {}  # another class would not take the preset's arguments
    merged = {**preset} | {key: _merged(preset.get(key), value) for key, value in change.items()}
    return {key: value for key, value in merged.items() if value is not None}
