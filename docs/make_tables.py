"""Writes tables.md from the YAML beside each published model, and the page that dbt's docs open on."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment

from stackhouse.publish.catalogue import subjects

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "tables.md"
OVERVIEW = ROOT / "models_sql" / "overview.md"
INTRODUCTION = """\
<!-- Generated from the models' YAML. Change that, then run: python docs/make_tables.py -->
# Tables

Every table is in schema `main` of `output/stackhouse.duckdb`, and in `output/parquet/`. The columns of its key are in
**bold**. Quantities are metric and end in their unit. A missing value is NULL, never NaN. For queries, see the
[cookbook](cookbook.md).
"""
WELCOME = """\
{# Generated. Change docs/make_tables.py or the catalogue, then run: python docs/make_tables.py #}
{% docs __overview__ %}
# Stackhouse

Stackhouse turns emission files into the tables below. Each is in schema `main` of `output/stackhouse.duckdb`, and in
`output/parquet/`. Quantities are metric and end in their unit, and `ts` is local standard time.

Open a table for its columns, its SQL and the tables that it is made from. The other models in the tree on the left are
steps on the way, and are not published. `stackhouse tables` says which tables have rows for your data.
"""


def page() -> str:
    lines = [INTRODUCTION, *_index("#{}"), ""]
    for subject, tables in subjects().items():
        lines += ["", f"## {subject}"]
        for name in tables:
            (file,) = (ROOT / "models_sql").rglob(f"{name}.yml")
            lines += _table(yaml.safe_load(file.read_text("utf-8"))["models"][0])
    text = Environment().from_string("\n".join(lines)).render(doc=_doc_blocks().__getitem__)
    return text.replace("\n\n\n", "\n\n") + "\n"


def overview() -> str:
    return "\n".join([WELCOME, *_index("#!/model/model.stackhouse.{}"), "{% enddocs %}", ""])


def _index(address: str) -> Iterator[str]:
    yield from ["| Subject | Table | What it holds |", "|---|---|---|"]
    for subject, tables in subjects().items():
        for number, (name, summary) in enumerate(tables.items()):
            yield f"| {'' if number else f'**{subject}**'} | [{name}]({address.format(name)}) | {summary} |"


def _doc_blocks() -> dict[str, str]:
    text = "".join(file.read_text("utf-8") for file in (ROOT / "models_sql").rglob("*.md"))
    return {name: _one_line(body) for name, body in re.findall(r"{% docs (\w+) %}(.*?){% enddocs %}", text, re.DOTALL)}


def _table(model: dict[str, Any]) -> Iterator[str]:
    (key,) = (test["unique_key"]["arguments"]["columns"] for test in model["data_tests"] if "unique_key" in test)
    yield from ["", f"### {model['name']}", "", _one_line(model["description"]), ""]
    yield from ["| Column | Type | Meaning |", "|---|---|---|"]
    for column in model["columns"]:
        name = f"**`{column['name']}`**" if column["name"] in key else f"`{column['name']}`"
        yield f"| {name} | {column['data_type']} | {_one_line(column['description'])} |"


def _one_line(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
    OVERVIEW.write_text(overview(), encoding="utf-8", newline="\n")
