"""A server on the loopback interface stands in for the publishers'. The live addresses are never contacted."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import pytest

from stackhouse import fetch as fetching

BODY = b"country,year,co2\n" + b"Atlantis,2000,1.5\n" * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = BODY if self.server.files is None else self.server.files.get(self.path.rpartition("/")[2], b"")
        fault = fault if body else 404
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Type", "text/html" if fault == "page" else "text/csv")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as local:
        local.paths, local.faults, local.files, local.body = [], [], None, BODY
        for name, address in fetching.ADDRESSES.items():
            monkeypatch.setitem(
                fetching.ADDRESSES, name, f"http://127.0.0.1:{local.server_port}{urlsplit(address).path}"
            )
        monkeypatch.setattr(fetching, "FIRST_WAIT_SECONDS", 0)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=local.serve_forever, args=[0.01]).start()
        yield local
        local.shutdown()
