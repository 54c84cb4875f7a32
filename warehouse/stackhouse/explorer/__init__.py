"""`stackhouse explore`: the report's pages for any facility, unit, region or day, served to this machine alone."""

import logging
import socket
from contextlib import suppress

import click
from werkzeug.serving import make_server

from stackhouse.errors import UserError
from stackhouse.explorer.app import create_app
from stackhouse.explorer.pages import Pages
from stackhouse.workspace import Workspace

HOST = "127.0.0.1"


def serve(workspace: Workspace, port: int) -> None:
    """Port 0 picks a free one."""
    # Given a busy port, werkzeug would print its own message and exit.
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UserError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listener, suppress(KeyboardInterrupt):
        pages = Pages(workspace)
        pages.warm_up()
        # A browser opens connections that it leaves idle, and one thread would wait on them.
        server = make_server(HOST, port, create_app(pages), threaded=True, fd=listener.fileno())
        click.echo(f"Serving http://{HOST}:{listener.getsockname()[1]}/ until you press Ctrl+C.")
        server.serve_forever()
