import re
import shutil
import socket
import subprocess

import requests

from builds import COMMAND, environment, stackhouse


def test_serves_the_docs_on_loopback_and_nothing_else(demo_workspace, tmp_path):
    workspace = shutil.copytree(demo_workspace, tmp_path / "copy", symlinks=True)
    command = [*COMMAND, "docs", "--port", "0"]
    with subprocess.Popen(command, env=environment(workspace), stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with requests.Session() as client:
                client.trust_env = False
                page, other = client.get(address, timeout=30), client.get(f"{address}manifest.json", timeout=30)
        finally:
            server.terminate()

    assert "model.stackhouse.unit_hours" in page.text
    assert "One row per unit and hour" in page.text
    assert '"doc.stackhouse.__overview__"' in page.text
    assert other.status_code == 404


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = stackhouse(tmp_path, "docs", "--port", str(port))

    assert done.returncode == 1
    assert f"Port {port} cannot be used" in done.stderr
