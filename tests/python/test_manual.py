import re
import shlex

import click
import pytest

from stackhouse.cli import main
from stackhouse.settings import Settings
from stackhouse.settings.file import read_settings
from stackhouse.workspace import dbt_project

ROOT = dbt_project()
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def read(page):
    return page.read_text(encoding="utf-8")


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def options(command):
    return {name for parameter in command.params if isinstance(parameter, click.Option) for name in parameter.opts}


@every_page
def test_links_lead_somewhere(page):
    dead = [(file, at) for file, at in links(page) if not file.exists() or (at and at not in anchors(file))]
    assert not dead


@every_page
def test_settings_in_examples_are_valid(page, tmp_path):
    for block in re.findall(rf"```yaml\n((?:{'|'.join(Settings.model_fields)}):.*?)```", read(page), re.DOTALL):
        if not block.startswith("scheduler"):  # which is valid only where Dask is installed
            (tmp_path / "stackhouse.yml").write_text(block, encoding="utf-8")
            assert read_settings(tmp_path / "stackhouse.yml").model_fields_set


@every_page
def test_commands_in_examples_exist(page):
    for block in re.findall(r"```sh\n(.*?)```", read(page), re.DOTALL):
        for name, rest in re.findall(r'^stackhouse (\w+)((?:[^"\n]|"[^"]*")*)', block, re.MULTILINE):
            command, words = main.commands[name], shlex.split(rest, comments=True)
            used = {word for word in words if re.match(r"--?[a-z]", word)}
            assert name == "build" or used <= options(command)  # a build takes dbt's options
            for argument in command.params[:1]:
                assert not isinstance(argument.type, click.Choice) or words[0] in argument.type.choices


def test_the_index_lists_every_page():
    listed = {file for file, _ in links(DOCS / "README.md")}
    assert set(DOCS.rglob("*.md")) - listed == {DOCS / "README.md"}


def test_every_command_and_option_is_in_the_reference():
    sections = dict(re.findall(r"^## (\w+)\n(.*?)(?=^## |\Z)", read(DOCS / "commands.md"), re.DOTALL | re.MULTILINE))

    assert sections.keys() == main.commands.keys()
    for name, command in main.commands.items():
        assert not [option for option in options(command) if option.startswith("--") and option not in sections[name]]


def test_every_top_level_setting_is_in_the_reference():
    assert not [key for key in Settings.model_fields if f"`{key}`" not in read(DOCS / "settings.md")]
