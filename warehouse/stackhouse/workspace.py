"""Where a workspace keeps its files."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path

SETTINGS_NAME = "stackhouse.yml"
SETTINGS_SPELLINGS = (SETTINGS_NAME, "stackhouse.yaml", "stackhouse.yml.txt")


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def current(cls) -> Self:
        return cls(Path(os.environ.get("STACKHOUSE_HOME", ".")).resolve())

    @property
    def is_demo(self) -> bool:
        return not (self.root / "data").exists() and not any((self.root / name).exists() for name in SETTINGS_SPELLINGS)

    @property
    def inputs(self) -> Path:
        """The folder that holds `data/` and the settings. The demo's is in the cache, apart from real data."""
        return self.cache / "demo" if self.is_demo else self.root

    @property
    def data(self) -> Path:
        return self.inputs / "data"

    @property
    def settings_file(self) -> Path:
        return self.inputs / SETTINGS_NAME

    @property
    def cache(self) -> Path:
        return self.root / ".stackhouse"

    @property
    def build_database(self) -> Path:
        return self.cache / "build.duckdb"

    def discard_build_database(self) -> None:
        """Its write-ahead log goes with it."""
        for file in self.cache.glob(f"{self.build_database.name}*"):
            file.unlink()

    @property
    def store(self) -> Path:
        return self.cache / "store"

    @property
    def output(self) -> Path:
        return self.root / "output"

    @property
    def database(self) -> Path:
        return self.output / "stackhouse.duckdb"

    @property
    def databases(self) -> Path:
        """A folder for each run that is still in use, named by its ID. `database` is a link into the newest."""
        return self.output / ".databases"

    @property
    def history(self) -> Path:
        return self.output / "history"


def dbt_project() -> Path:
    """The dbt project: inside the wheel, or at the root of the checkout."""
    package = Path(__file__).resolve().parent
    return package / "project" if (package / "project").is_dir() else package.parents[1]


def installation_cache() -> Path:
    """For what depends on the code alone, and so serves every workspace of this user."""
    return user_cache_path("stackhouse") / hashlib.sha256(bytes(dbt_project())).hexdigest()[:16]
