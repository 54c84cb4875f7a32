"""make.py: which Pythons and systems it accepts, and what it says about the others."""

import ast
import importlib.util
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from stackhouse.workspace import dbt_project

SCRIPT = dbt_project() / "make.py"
spec = importlib.util.spec_from_file_location("make", SCRIPT)
make = importlib.util.module_from_spec(spec)
spec.loader.exec_module(make)

LINUX = make.Interpreter("3.13", "linux x86_64", (2, 36), has_libomp=False, can_make_venv=True)
MAC = LINUX._replace(platform="darwin arm64", system_version=(15, 1))
WINDOWS = LINUX._replace(platform="win-amd64", system_version=())


@pytest.mark.parametrize(
    "interpreter",
    [
        LINUX,
        MAC,
        WINDOWS,
        MAC._replace(version="3.11", has_libomp=True),
        MAC._replace(platform="darwin x86_64", system_version=(10, 16)),
        MAC._replace(system_version=(12, 0)),
    ],
)
def test_a_supported_system_has_no_problem(interpreter):
    assert interpreter.problem() is None


@pytest.mark.parametrize(
    ("interpreter", "words"),
    [
        (LINUX._replace(version="3.14"), "3.14 is too new"),
        (LINUX._replace(version="3.9"), "3.9 is too old"),
        (LINUX._replace(system_version=(2, 17)), "glibc 2.28"),
        (LINUX._replace(system_version=()), "Alpine"),
        (LINUX._replace(platform="linux armv7l"), "does not support linux armv7l"),
        (LINUX._replace(can_make_venv=False), "apt install python3.13-venv"),
        (MAC._replace(version="3.11"), "brew install libomp"),
        (MAC._replace(system_version=(11, 7)), "macOS 12"),
        (WINDOWS._replace(platform="win-arm64"), "x64"),
    ],
)
def test_an_unsupported_system_is_told_the_reason(interpreter, words):
    assert words in interpreter.problem()


def test_torch_is_left_out_only_on_macs_that_have_no_wheel():
    systems = [LINUX, WINDOWS, MAC, MAC._replace(system_version=(13, 6)), MAC._replace(platform="darwin x86_64")]
    assert [system.has_torch_wheel() for system in systems] == [True, True, True, False, False]


def test_pip_accepts_the_same_pythons():
    project = tomllib.loads((dbt_project() / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    accepted = SpecifierSet(project["requires-python"]).filter(f"3.{minor}" for minor in range(6, 20))
    assert tuple(accepted) == make.PYTHONS


def test_an_old_python_can_parse_the_script():
    assert ast.parse(SCRIPT.read_text(encoding="utf-8"), feature_version=(3, 6)).body


def test_the_search_passes_over_pythons_that_are_missing_or_unsupported(monkeypatch):
    unsupported = [sys.executable, "-c", "print('Python 3.14 is too new.')"]
    monkeypatch.setattr(make, "installed_pythons", lambda: [["no-such-python"], unsupported, [sys.executable]])
    assert make.find_python() == [sys.executable]

    monkeypatch.setattr(make, "installed_pythons", lambda: [["no-such-python"], unsupported])
    with pytest.raises(SystemExit, match=r"needs Python 3.11 to 3.13.*\nPython 3.14 is too new"):
        make.find_python()


def test_a_broken_venv_stops_the_install_and_is_not_deleted(tmp_path):
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "notes.txt").touch()

    done = subprocess.run([sys.executable, shutil.copy(SCRIPT, tmp_path), "build"], capture_output=True, text=True)

    assert done.returncode == 1
    assert "Delete .venv" in done.stderr
    assert (tmp_path / ".venv" / "notes.txt").exists()
