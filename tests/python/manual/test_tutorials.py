"""Follows each tutorial as its reader would, with a wheel that is installed outside the checkout.

Every block before "Use your own files" is acted on. Shell and Python are run. A `text` block straight after one is
what it must print, where `...` stands for anything. Any other block belongs to the file that its sentence names.
"""

import doctest
import os
import re
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

ROOT = Path(__file__).resolve().parents[3]
BLOCK = re.compile(r"(.*?)^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pages show what Linux's pinned libraries give")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The variables of a shell in which a new virtual environment, holding the wheel, is active."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder, symlinks=True)
    variables = {name: value for name, value in os.environ.items() if not re.match("STACKHOUSE_|DBT_|PYTHON", name)}
    variables |= {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}", "XDG_CACHE_HOME": str(folder / "cache")}
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    install = ["--python", folder / "bin" / "python", "install", "--no-deps", "--no-index", *folder.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], env=variables, check=True)
    # This lends the dependencies, but not the editable install: Python reads no .pth file in a folder added this way.
    (site,) = folder.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return variables


def run(language, code, folder, variables):
    """What the code prints."""
    if code.startswith("stackhouse explore"):
        return explore(code, folder, variables)
    command = {"sh": ["sh", "-ec"], "python": ["python", "-c"]}[language]
    done = subprocess.run([*command, code], cwd=folder, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{code}\n{done.stdout}{done.stderr}"
    return done.stdout


def explore(code, folder, variables):
    """The explorer runs until it is stopped. It gets a free port, and must serve its first page."""
    command = [*code.split(), "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            printed = server.stdout.readline()
            with build_opener(ProxyHandler({})).open(re.search(r"http://127\.0\.0\.1:\d+", printed)[0]) as page:
                assert b"Harrow Creek" in page.read()
        finally:
            server.send_signal(signal.SIGTERM)
    return printed


def follow(page, folder, variables):
    """Yields each piece of code whose output the page shows, with what is shown and what was printed."""
    for prose, language, code, shown in BLOCK.findall(page.partition("\n## Use your own files")[0]):
        sentence = " ".join(prose.split())
        if language in ("sh", "python"):
            printed = run(language, code, folder, variables)
            if shown:
                yield code, shown, printed
        elif written := re.search(r"(Save this as|Add this to) `(\S+)`:$", sentence):
            with (folder / written[2]).open("w" if written[1].startswith("Save") else "a", encoding="utf-8") as file:
                file.write(code)
        elif quoted := re.search(r"`(\S+)` begins:$", sentence):
            assert (folder / quoted[1]).read_text("utf-8").startswith(code)
        else:
            assert language == "math", f"The page does not say what to do with:\n{code}"


def test_the_wheel_is_what_runs(installed, tmp_path):
    code = "import shutil, sys, stackhouse_ml, stackhouse.workspace as ours\n"
    code += "print(sys.prefix, shutil.which('stackhouse'), stackhouse_ml.__file__, ours.dbt_project(), sep='\\n')"
    prefix, *paths = map(Path, run("python", code, tmp_path, installed).splitlines())

    assert not prefix.is_relative_to(ROOT)
    assert [path.is_relative_to(prefix) for path in paths] == [True] * 3


@pytest.mark.parametrize("name", ["plant", "fleet", "policy"])
def test_tutorial_prints_what_its_page_shows(name, installed, tmp_path):
    page = (ROOT / "docs" / "tutorials" / f"{name}.md").read_text("utf-8")
    outputs = list(follow(page, tmp_path, installed))
    differences = [
        f"{code}\nThe page shows:\n{shown}\nIt printed:\n{printed}"
        for code, shown, printed in outputs
        if not doctest.OutputChecker().check_output(shown.strip(), printed.strip(), LOOSELY)
    ]

    assert len(outputs) >= 5
    if differences:
        pytest.fail("\n".join(differences), pytrace=False)
