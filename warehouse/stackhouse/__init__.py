"""The warehouse around the models: settings, file readers, publishing, the command line and the Python API."""

from pathlib import Path
from typing import TYPE_CHECKING

from stackhouse.errors import StaleOutputWarning, UserError

if TYPE_CHECKING:
    from stackhouse.api import Warehouse

__all__ = ["StaleOutputWarning", "UserError", "open"]
__version__ = "0.2.0"


def open(path: str | Path | None = None) -> "Warehouse":
    """The built workspace in the folder `path`. Default: $STACKHOUSE_HOME, or the current folder."""
    from stackhouse.api import Warehouse  # the command line starts without its libraries

    return Warehouse(path)
