"""Queries on the published tables, for the subject of one page."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self

import pandas as pd
from duckdb import BinderException, CatalogException, DuckDBPyConnection

from stackhouse.errors import UserError
from stackhouse.publish.reading import open_published
from stackhouse.report import words
from stackhouse.report.search import Directory
from stackhouse.report.subject import EVERYTHING, Kind, Link, Subject
from stackhouse.workspace import Workspace

CHOSEN = """
create or replace temp macro chosen(name) as
getvariable('entity') is null or list_contains(getvariable('members'), name)
"""


@contextmanager
def published(workspace: Workspace) -> Iterator[DuckDBPyConnection]:
    with open_published(workspace) as database:
        try:
            yield database
        except (BinderException, CatalogException) as error:
            raise UserError(
                "The output lacks a table or column, so it may be from an earlier version."
                f" Run `stackhouse build` again. ({str(error).splitlines()[0]})"
            ) from error


@dataclass(frozen=True)
class Source:
    """In a query, `chosen(name)` keeps the page's units or region, and `$key` is from `where`."""

    database: DuckDBPyConnection
    directory: Directory
    subject: Subject
    parameters: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def about(cls, database: DuckDBPyConnection, name: str | None) -> Self:
        """For whatever a user calls `name`, or for everything."""
        directory = Directory(database)
        return cls.of(database, directory, EVERYTHING if name is None else directory.find(name))

    @classmethod
    def of(cls, database: DuckDBPyConnection, directory: Directory, subject: Subject) -> Self:
        source, members = cls(database, directory, subject), [subject.id]
        if subject.kind == "facility":
            members = [unit for unit, facility in directory.facility_of.items() if facility == subject.id]
        database.execute("set variable entity = ?::varchar", [source.entity])
        database.execute("set variable members = ?::varchar[]", [members])
        database.execute(CHOSEN)
        return source

    @property
    def kind(self) -> Kind:
        return self.subject.kind

    @property
    def entity(self) -> str | None:
        return None if self.subject == EVERYTHING else self.subject.id

    def where(self, **parameters: Any) -> Self:
        return replace(self, parameters=self.parameters | parameters)

    def frame(self, query: str) -> pd.DataFrame:
        used = {name: self.parameters[name] for name in re.findall(r"\$(\w+)", query)}
        return self.database.execute(query, used).df()

    def rows(self, query: str) -> list[Any]:
        return list(self.frame(query).itertuples(index=False))

    def unit(self, unit_id: str) -> Link | str:
        """With its plant's name, as `Hunter (6165/1)`."""
        return self.directory.link(Subject("unit", unit_id))

    def facility(self, facility_id: str) -> Link | str:
        return self.directory.link(Subject("facility", facility_id))

    def region(self, name: str) -> Link | str:
        return self.directory.link(Subject("region", name))

    def day(self, unit_id: str, ts: datetime) -> Link | None:
        """The date, linked to that day of the unit."""
        return None if pd.isna(ts) else Link(words.day(ts), Subject("day", unit_id, pd.Timestamp(ts).date()))
