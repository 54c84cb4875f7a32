"""Checks that constraints.txt resolves, from wheels alone, on each platform and Python that Stackhouse supports.

It also fails if a package has no pin, or if no platform uses a pin. Nothing is installed. Run it with .venv's Python.
"""

import os
import re
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import make  # noqa: E402

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
GLIBC = "manylinux_{}_{}".format(*make.OLDEST_GLIBC)
UV_PLATFORMS = {
    "linux x86_64": f"x86_64-{GLIBC}",
    "linux aarch64": f"aarch64-{GLIBC}",
    "darwin arm64": "aarch64-apple-darwin",
    "darwin x86_64": "x86_64-apple-darwin",
    "win-amd64": "x86_64-pc-windows-msvc",
}
# Each platform at its oldest, and the oldest Mac that has torch.
SYSTEMS = [(name, make.OLDEST_MACOS) for name in make.PLATFORMS] + [("darwin arm64", make.OLDEST_MACOS_FOR_TORCH)]
# torch chooses its own GPU libraries, and its CPU build has none.
GPU_LIBRARY = re.compile(r"nvidia-|cuda-|triton=")


def index_options() -> list[str]:
    """uv reads its own settings, but not the index that pip has been given."""
    if os.environ.keys() & {"UV_DEFAULT_INDEX", "UV_INDEX_URL"}:
        return []
    asked = subprocess.run(
        [sys.executable, "-m", "pip", "config", "get", "global.index-url"], capture_output=True, text=True
    )
    index = os.environ.get("PIP_INDEX_URL") or asked.stdout.strip()
    return ["--default-index", index] if index else []


def resolve(platform: str, macos: int, python: str, options: list[str]) -> subprocess.CompletedProcess[str]:
    interpreter = make.Interpreter(python, platform, (macos,), has_libomp=True, can_make_venv=True)
    command = [find_uv_bin(), "pip", "compile", "pyproject.toml", "--constraint", "constraints.txt", *options]
    command += ["--python-platform", UV_PLATFORMS[platform], "--python-version", python, "--python", sys.executable]
    command += ["--only-binary", ":all:", "--no-header", "--no-annotate"]
    command += [f"--extra={extra}" for extra in EXTRAS if extra != "neural" or interpreter.has_torch_wheel()]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0"}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def pins(text: str) -> set[str]:
    requirements = [Requirement(line) for line in text.splitlines() if line and not line.startswith("#")]
    return {f"{canonicalize_name(requirement.name)}{requirement.specifier}" for requirement in requirements}


def main() -> None:
    pinned, used = pins((ROOT / "constraints.txt").read_text(encoding="utf-8")), set()
    options = index_options()
    for (platform, macos), python in product(SYSTEMS, make.PYTHONS):
        name = f"{platform}{f', macOS {macos}' if 'darwin' in platform else ''}, Python {python}"
        resolved = resolve(platform, macos, python, options)
        if resolved.returncode:
            sys.exit(f"The pins do not resolve on {name}:\n{resolved.stderr}")
        used |= pins(resolved.stdout)
        print(f"Resolved on {name}")
    problems = [f"Add to constraints.txt: {pin}" for pin in sorted(used - pinned) if not GPU_LIBRARY.match(pin)]
    problems += [f"Remove from constraints.txt, since nothing uses it: {pin}" for pin in sorted(pinned - used)]
    sys.exit("\n".join(problems) or 0)


if __name__ == "__main__":
    main()
