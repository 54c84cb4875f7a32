"""Installs Stackhouse into .venv, then builds, tests or lints it. The Makefile calls this, and so do Windows users.

It starts on whichever Python is at hand, so it keeps to the standard library and the syntax of Python 3.6.
"""

import argparse
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from typing import Iterator, List, NamedTuple, Optional, Tuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
VENV_PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))

PYTHONS = ("3.11", "3.12", "3.13")
# The oldest systems for which every pinned package has a wheel.
OLDEST_GLIBC = (2, 28)
OLDEST_MACOS = 12
OLDEST_MACOS_FOR_TORCH = 14
# Linux and macOS are named as `platform` names them, and Windows by the build of Python, which may be emulated.
PLATFORMS = ("linux x86_64", "linux aarch64", "darwin arm64", "darwin x86_64", "win-amd64")

COMMANDS = {
    "install": [],
    "build": ["dbt build"],
    "test": ["pytest --numprocesses 2 --dist loadfile"],
    "lint": [
        "ruff check .",
        "ruff format --check .",
        "mypy",
        "sqlfluff lint --processes 2 models_sql warehouse/models tests/sql",
    ],
}


class Interpreter(NamedTuple):
    """What decides whether a Python can run Stackhouse."""

    version: str
    platform: str
    system_version: Tuple[int, ...]  # of glibc or macOS
    has_libomp: bool
    can_make_venv: bool

    def problem(self) -> Optional[str]:
        """Why it cannot, with the fix."""
        if self.version not in PYTHONS:
            is_new = _numbers(self.version) > _numbers(PYTHONS[-1])
            reason = "too new: dbt 1.11 crashes on it" if is_new else "too old"
            return f"Python {self.version} is {reason}. Install Python {PYTHONS[-1]}."
        if self.platform.startswith("win") and self.platform not in PLATFORMS:
            return f"DuckDB or PyArrow has no wheel for {self.platform}. Install the 64-bit (x64) build of Python."
        if self.platform not in PLATFORMS:
            return f"Stackhouse does not support {self.platform}. Use one of the systems in docs/install.md."
        if self.platform.startswith("linux") and self.system_version < OLDEST_GLIBC:
            return "The libraries need glibc {}.{} or later. Use a newer Linux, and not Alpine.".format(*OLDEST_GLIBC)
        if self.platform.startswith("darwin"):
            # A Python that was built for macOS 10 sees every later release as 10.16.
            if self.system_version < (OLDEST_MACOS,) and self.system_version != (10, 16):
                return f"PyArrow needs macOS {OLDEST_MACOS} or later. Update macOS."
            if self.version == "3.11" and not self.has_libomp:
                return "On Python 3.11, XGBoost needs libomp. Run `brew install libomp`, or install Python 3.13."
        if not self.can_make_venv:
            return f"This Python cannot make a virtual environment. Run `sudo apt install python{self.version}-venv`."
        return None

    def has_torch_wheel(self) -> bool:
        is_recent_mac = self.platform == "darwin arm64" and self.system_version >= (OLDEST_MACOS_FOR_TORCH,)
        return is_recent_mac or not self.platform.startswith("darwin")


def this_interpreter() -> Interpreter:
    libc, libc_version = platform.libc_ver()
    homebrew = "/opt/homebrew" if platform.machine() == "arm64" else "/usr/local"
    return Interpreter(
        version="{}.{}".format(*sys.version_info),
        platform=sysconfig.get_platform() if os.name == "nt" else f"{sys.platform} {platform.machine()}",
        system_version=_numbers(libc_version if libc == "glibc" else platform.mac_ver()[0]),
        # XGBoost looks in Homebrew's folder. A conda Python adds its own.
        has_libomp=any(Path(root, "lib/libomp.dylib").exists() for root in (f"{homebrew}/opt/libomp", sys.base_prefix)),
        # Debian leaves ensurepip out of its Python. A virtual environment that has pip does not need it.
        can_make_venv=bool(find_spec("ensurepip") or (sys.prefix != sys.base_prefix and find_spec("pip"))),
    )


def _numbers(version: str) -> Tuple[int, ...]:
    return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())


def ask(python: List[str], question: str) -> Optional[str]:
    """What another Python prints for a method of its `Interpreter`, or None if it does not start."""
    code = f"import make; print(make.this_interpreter().{question}() or '')"
    try:
        printed = subprocess.check_output([*python, "-B", "-E", "-c", code], cwd=ROOT, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return None
    return printed.decode().strip()


def installed_pythons() -> Iterator[List[str]]:
    """The commands that may start a supported Python: this one, then the others from the newest down."""
    yield [sys.executable]
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for version in reversed(PYTHONS):
        yield ["py", f"-{version}"] if os.name == "nt" else [f"python{version}"]
        # pyenv's own commands start only the version that is selected.
        for python in sorted(pyenv.glob(f"versions/{version}.*/bin/python")):
            yield [str(python)]


def find_python() -> List[str]:
    problems = []
    for python in installed_pythons():
        problem = ask(python, "problem")
        if problem == "":
            return python
        if problem and problem not in problems:
            problems.append(problem)
    heading = f"Stackhouse needs Python {PYTHONS[0]} to {PYTHONS[-1]}, and found none here that can run it."
    sys.exit("\n".join([heading, *problems]))


def make_venv() -> None:
    """A .venv that is there is never deleted, since it may hold packages of the user's own."""
    if not VENV.exists():
        python = find_python()
        print(f"Making .venv with {' '.join(python)}", flush=True)
        run([*python, "-m", "venv", str(VENV)])
    problem = ask([VENV_PYTHON], "problem")
    if problem != "":
        reason = problem or "It does not start."
        sys.exit(f"The Python in .venv cannot run Stackhouse. {reason}\nDelete .venv, and run this command again.")
    if not shutil.which("pip", path=str(PROGRAMS)):
        run([VENV_PYTHON, "-m", "ensurepip", "--default-pip"])


def install(for_development: bool) -> None:
    """Does nothing if the dependencies are as they were at the last install."""
    digest = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    record = VENV / ("installed-dev" if for_development else "installed")
    if record.exists() and record.read_bytes() == digest.digest():
        return
    # With wheels only, a missing one stops the install at once, where a compiler would fail much later.
    pip = [VENV_PYTHON, "-m", "pip", "install", "--quiet", "--only-binary", ":all:"]
    extras = ["dev", "cluster"] if for_development else []
    if for_development and ask([VENV_PYTHON], "has_torch_wheel"):
        extras.append("neural")
    elif for_development:
        print("torch has no wheel for this Mac, so the tests of the neural networks will be skipped.")
    print("Installing into .venv, which takes a few minutes the first time", flush=True)
    run([*pip, "--constraint", "constraints.txt", "--editable", f".[{','.join(extras)}]" if extras else "."])
    if for_development:
        # BI drivers hold an older DuckDB, and a test opens the output with it.
        run([*pip, "--upgrade", "--no-deps", "--target", str(VENV / "duckdb-1.4"), "duckdb==1.4.*"])
    _check_libraries_load()
    record.write_bytes(digest.digest())


def _check_libraries_load() -> None:
    """A wheel can install and still lack a library of the system. A build would find that only halfway through."""
    if subprocess.call([VENV_PYTHON, "-c", "import duckdb, xgboost"]):
        fix = "Install the Microsoft Visual C++ Redistributable (x64)" if os.name == "nt" else "See docs/install.md"
        sys.exit(f"DuckDB or XGBoost is installed but does not load, for the reason above. {fix}.")


def run(command: List[str]) -> None:
    # Otherwise Windows reads and writes text in its own code page.
    exit_code = subprocess.call(command, cwd=ROOT, env={**os.environ, "PYTHONUTF8": "1"})
    if exit_code:
        sys.exit(exit_code)


def main() -> None:
    parser = argparse.ArgumentParser(description="Install Stackhouse into .venv, then build, test or lint it.")
    parser.add_argument("target", choices=list(COMMANDS))
    target = parser.parse_args().target
    make_venv()
    install(for_development=target in ("test", "lint"))
    for command in COMMANDS[target]:
        print(command, flush=True)
        program, *arguments = command.split()
        run([str(PROGRAMS / program), *arguments])


if __name__ == "__main__":
    main()
