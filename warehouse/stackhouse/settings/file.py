"""Reads `stackhouse.yml`. Each thing that is wrong with it gets a message that names the key and the fix."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from stackhouse.errors import UserError
from stackhouse.settings import Settings
from stackhouse.workspace import SETTINGS_NAME, SETTINGS_SPELLINGS

MAX_BYTES = 2_000_000
MAX_VALUES = 500_000  # after aliases are expanded
MAX_DEPTH = 50


class _Loader(yaml.SafeLoader):
    """Plain values stay text unless they are plainly something else: unit 007 is not 7, and Norway is not false."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?((0|[1-9][0-9]*)?\.[0-9]+([eE][-+]?[0-9]+)?|[1-9][0-9]*[eE][-+]?[0-9]+)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def parse_settings(file: Path) -> tuple[Settings, list[str]]:
    """The settings that are valid, and what is wrong with the others. A wrong entry of a list spoils only itself."""
    for near_miss in map(file.with_name, SETTINGS_SPELLINGS[1:]):
        if near_miss.exists() and not file.exists():
            raise UserError(f"{near_miss.name} would not be read. Rename it to {file.name}.")
    document = _document(file) if file.exists() else {}
    try:
        return Settings.model_validate(document), []
    except ValidationError as error:
        problems: list[Any] = error.errors()
    for key, *rest in {problem["loc"][:2] for problem in problems}:
        if isinstance(document.get(key), list) and rest and isinstance(rest[0], int):
            document[key][rest[0]] = None
        else:
            document.pop(key, None)
    kept = {key: list(filter(None, value)) if isinstance(value, list) else value for key, value in document.items()}
    try:
        settings = Settings.model_validate(kept)
    except ValidationError:
        settings = Settings()
    return settings, [f"{file.name}: {text}" for text in _explained(problems)]


def recipe_problems(settings: Settings) -> Iterator[str]:
    """What is wrong with each study's recipe. This is a separate step, since it imports the recipe's libraries."""
    for study in settings.studies or []:
        try:
            study.resolved_recipe()
        except ValueError as error:
            yield f"{SETTINGS_NAME}: study '{study.name}': {error}"


def read_settings(file: Path) -> Settings:
    settings, problems = parse_settings(file)
    if problems := [*problems, *recipe_problems(settings)]:
        raise UserError("\n".join(problems))
    return settings


def _document(file: Path) -> dict[str, Any]:
    if file.stat().st_size > MAX_BYTES:
        raise UserError(f"{file.name} is larger than the limit of {MAX_BYTES // 10**6} MB. Put data in data/.")
    try:
        document = yaml.load(file.read_bytes(), _Loader) or {}
        is_too_big = any(count > MAX_VALUES or depth > MAX_DEPTH for count, depth in enumerate(_depths(document)))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "Indent with spaces, and put quotes around text that has : or # in it, or starts with * or %"
        raise UserError(
            f"{file.name}{line}: {error.problem}. {'Keep one' if 'twice' in str(error) else hint}."
        ) from None
    except yaml.YAMLError:
        raise UserError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        is_too_big = True
    if is_too_big:
        raise UserError(f"{file.name} is past the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels. Shorten it.")
    if not isinstance(document, dict):
        raise UserError(f"{file.name} must hold keys, such as `studies:`. The keys are: {_listed(Settings)}.")
    # A key with nothing under it, as when its entries are commented out, is as good as absent.
    return {key: value for key, value in document.items() if value is not None}


def _depths(value: Any, depth: int = 0) -> Iterator[int]:
    yield depth
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _depths(inner, depth + 1)


def _explained(problems: list[Any]) -> list[str]:
    """One message for each key. A union gives a problem for each of its types, and the deepest says most."""
    by_key: dict[str, list[Any]] = {}
    for problem in problems:
        by_key.setdefault(_locate(problem["loc"])[0], []).append(problem)
    # A misspelt key also makes the right one missing.
    misspelt = {problem["loc"][:-1] for problem in problems if problem["type"] == "extra_forbidden"}
    return [
        _message(own)
        for key, own in by_key.items()
        if not (own[0]["type"] == "missing" and own[0]["loc"][:-1] in misspelt)
        and not any(other.startswith((f"{key}.", f"{key}[")) for other in by_key)
    ]


def _message(problems: list[Any]) -> str:
    problem = max(problems, key=lambda one: one["type"] == "value_error")
    key, block = _locate(problem["loc"])
    if problem["type"] == "extra_forbidden":
        close = get_close_matches(str(problem["loc"][-1]).lower(), _fields(block), n=1)
        return f"{key}: no such key. " + (f"Did you mean `{close[0]}`?" if close else f"Use: {_listed(block)}.")
    if problem["type"] == "missing":
        return f"{key} is missing. Add it."
    if problem["type"] == "value_error":
        return f"{key}{': ' if key else ''}{problem['msg'].removeprefix('Value error, ').rstrip('.')}."
    if problem["type"].startswith("date"):
        return f"{key} is {str(problem['input'])[:80]!r}. Write it as 2017-10-01, or as 2017-10-01 06:00."
    options = dict.fromkeys(one["msg"].removeprefix("Input ") for one in problems)
    return (
        f"{key} is {str(problem['input'])[:80]!r}, but {', or '.join(text[0].lower() + text[1:] for text in options)}."
    )


def _locate(location: tuple[int | str, ...]) -> tuple[str, type[BaseModel]]:
    """The key as the user wrote it, without pydantic's names for types, and the block that holds it."""
    key, holder, inside = "", Settings, [Settings]
    for name in location:
        if isinstance(name, int):
            key += f"[{name + 1}]"
        elif named := [block for block in inside if block.__name__ == name]:
            inside = named
        elif not re.fullmatch(r"(constrained-)?(str|int|float|bool|date|datetime)|[\w-]+\[.*\]", name):
            key += f".{name}"
            holder = inside[0] if inside else holder
            if field := _fields(holder).get(name):
                inside = list(_blocks(field.annotation))  # type: ignore[arg-type]
    return key.lstrip("."), holder


def _blocks(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _blocks(inner)


def _fields(block: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field for name, field in block.model_fields.items()}


def _listed(block: type[BaseModel]) -> str:
    return ", ".join(_fields(block))
