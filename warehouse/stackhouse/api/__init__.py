"""A built workspace, from Python. Nothing here starts dbt, takes a lock or writes a file."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from threading import get_ident
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakSet

import duckdb
import pandas as pd

from stackhouse.api.forecasts import Forecasts
from stackhouse.errors import StaleOutputWarning, UserError
from stackhouse.publish.catalogue import check_table, list_tables
from stackhouse.publish.freshness import changed_inputs
from stackhouse.publish.reading import open_published
from stackhouse.store import key_of
from stackhouse.workspace import Workspace

if TYPE_CHECKING:
    import ibis

MOST_NAMED = 3


class Warehouse:
    """The last published build of a workspace. Each call sees the newest one."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.workspace = Workspace.current() if path is None else Workspace(Path(path).expanduser().resolve())
        self._backends: dict[tuple[Path, int], ibis.BaseBackend] = {}
        self._connections: WeakSet[duckdb.DuckDBPyConnection] = WeakSet()
        with open_published(self.workspace) as database:
            if changed := changed_inputs(self.workspace, database):
                more = f" and {len(changed) - MOST_NAMED} more" * (len(changed) > MOST_NAMED)
                message = (
                    f"{', '.join(changed[:MOST_NAMED])}{more} changed after the last build, whose answers these are."
                )
                warnings.warn(f"{message} Run `stackhouse build`.", StaleOutputWarning, stacklevel=3)

    def __repr__(self) -> str:
        return f"stackhouse.open({str(self.workspace.root)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the database. Tables that were asked for before can no longer be read."""
        self._backends.clear()
        for connection in self._connections:
            connection.close()

    def tables(self) -> pd.DataFrame:
        """The tables that have rows: `subject`, `name`, `rows` and `summary`."""
        with open_published(self.workspace) as database:
            return list_tables(database).query("rows > 0").reset_index(drop=True)

    def table(self, name: str) -> "ibis.Table":
        """A published table. It stays that of the present build, whatever is built later."""
        check_table(self._backend().con, name)
        return self.sql(f'from "{name}"')

    def sql(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None) -> "ibis.Table":
        """The result of a query in DuckDB's SQL. `parameters` fill its `?` or `$name` places."""
        backend, name = self._backend(), f"query_{key_of(query, parameters)}"
        try:
            # A pivot is several statements, of which the last is the query.
            if [each.type for each in backend.con.extract_statements(query)][-1:] != [duckdb.StatementType.SELECT]:
                raise UserError("Give a query that only reads. The published tables cannot be changed.")
            # DuckDB itself reads the query. ibis would rewrite it first, and knows less of the dialect.
            backend.con.register(name, backend.con.sql(query, params=parameters))
        except duckdb.Error as error:
            raise UserError(str(error)) from None
        return backend.table(name)

    def predict(self, study: str, plan: pd.DataFrame) -> pd.DataFrame:
        """The study's target under a plan of `unit_id`, `ts` and known columns: `predicted` and its 90% bounds."""
        return self._ask(study, plan, Forecasts.predictions)

    def explain(self, study: str, plan: pd.DataFrame) -> pd.DataFrame:
        """The SHAP values of what `predict` gives. Those of one unit and time add up to its prediction."""
        return self._ask(study, plan, Forecasts.explanations)

    def what_if(self, study: str, plan: pd.DataFrame, changes: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
        """Predictions with changes to the plan, such as `{"input": "gross_load_mw", "percent": -10}`, and without."""
        return self._ask(study, plan, lambda forecasts: forecasts.what_if(changes))

    def _ask(self, study: str, plan: pd.DataFrame, question: Callable[[Forecasts], pd.DataFrame]) -> pd.DataFrame:
        run = self.workspace.database.resolve()
        try:
            with open_published(self.workspace) as database:
                return question(Forecasts(self.workspace, database, study, plan))
        except (duckdb.Error, UserError):
            if self.workspace.database.resolve() == run:
                raise
        # A build has published meanwhile, and removed the files that were being read.
        return self._ask(study, plan, question)

    def _backend(self) -> "ibis.BaseBackend":
        import ibis

        file = self.workspace.database.resolve()
        # A connection serves one thread. Those of an earlier build stay open for as long as their tables are in use.
        if (backend := self._backends.get((file, get_ident()))) is None:
            backend = ibis.duckdb.from_connection(open_published(self.workspace))
            self._connections.add(backend.con)
            self._backends = {key: each for key, each in self._backends.copy().items() if key[0] == file}
            self._backends[file, get_ident()] = backend
        return backend
