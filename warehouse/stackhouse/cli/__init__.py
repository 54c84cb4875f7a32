"""The `stackhouse` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import signal
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from stackhouse import __version__
from stackhouse.errors import UserError
from stackhouse.workspace import Workspace, dbt_project

FORMATS = click.Choice(["table", "csv", "json"])


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Turn emission files into tables of totals, predictions and scenarios.

    The workspace is the current folder, or $STACKHOUSE_HOME. Files go in its data/, and results come out in output/.
    """


@main.command()
def init() -> None:
    """Make data/ and draft stackhouse.yml from the files in it."""
    from stackhouse.cli.init import init_workspace

    click.echo(init_workspace(Workspace.current()))


@main.command()
@click.argument("tutorial", type=click.Choice(["plant", "fleet", "policy"]))
def sample(tutorial: str) -> None:
    """Write a tutorial's simulated files into an empty workspace."""
    from stackhouse.demo.samples import write_sample

    click.echo(write_sample(Workspace.current(), tutorial))


@main.command()
def check() -> None:
    """Read stackhouse.yml and data/ without building. Lists how each column is read, and every problem."""
    from stackhouse.cli.check import check_workspace

    report, problems = check_workspace(Workspace.current())
    click.echo(report)
    if problems:
        raise UserError("\n- ".join([f"{len(problems)} to correct before a build:", *problems]))
    click.echo("Nothing here would stop a build.")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("dbt_flags", nargs=-1, type=click.UNPROCESSED)
def build(dbt_flags: tuple[str, ...]) -> None:
    """Read data/, fit the studies, test everything and publish output/.

    With no data/ and no stackhouse.yml it builds a simulated demo. DBT_FLAGS go to `dbt build`. Only a full build
    publishes. If nothing has changed since the last one, nothing is built, unless you pass --full-refresh.
    """
    from stackhouse.cli.build import build_workspace

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    click.echo(build_workspace(Workspace.current(), dbt_flags))


@main.command()
@click.argument("name", required=False)
@click.option("--all", "with_empty", is_flag=True, help="List the empty tables too.")
def tables(name: str | None, with_empty: bool) -> None:
    """List the tables that have rows, by subject. With a NAME, describe that table and its columns."""
    from stackhouse.cli.tables import all_tables, one_table
    from stackhouse.publish.reading import open_published

    with open_published(Workspace.current()) as database:
        click.echo("\n".join(one_table(database, name) if name else all_tables(database, with_empty)))


@main.command()
@click.argument("query")
@click.option("-f", "--format", "form", type=FORMATS, default="table", show_default=True)
def sql(query: str, form: str) -> None:
    """Run a query on the published tables. QUERY is SQL, or - to read it from standard input.

    For a list of the tables: stackhouse tables
    """
    from stackhouse.cli.query import print_query

    print_query(Workspace.current(), click.get_text_stream("stdin").read() if query == "-" else query, form)


@main.command()
@click.argument("plan", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--study", "studies", multiple=True, help="May be repeated. Default: each that the plan can serve.")
@click.option("--explain", "is_explained", is_flag=True, help="Print each prediction's SHAP values in its place.")
@click.option("-f", "--format", "form", type=FORMATS, default="csv", show_default=True)
def predict(plan: Path, studies: tuple[str, ...], is_explained: bool, form: str) -> None:
    """Predict emissions under a plan, with the last build's models.

    PLAN is a file with unit_id, ts, and the columns that a study knows ahead, such as gross_load_mw.
    """
    import duckdb

    from stackhouse.cli.predict import predict_file
    from stackhouse.cli.query import print_rows

    print_rows(duckdb.from_df(predict_file(Workspace.current(), plan, studies, is_explained)), form)


@main.command()
@click.argument("unit")
@click.argument("periods", nargs=-1, metavar="[[EARLIER] LATER]")
@click.option("--variable", "variables", multiple=True, help="Such as nox_kg. May be repeated. Default: all.")
def explain(unit: str, periods: tuple[str, ...], variables: tuple[str, ...]) -> None:
    """Say why a unit's emissions per MWh changed between two periods. UNIT is an ID, or a name such as "Hunter 3".

    A period is 2024, 2024-Q2, 2024-04, 2024-04-15, or two of those as FIRST..LAST. One period alone is compared with
    the 30 operating days before it. With none, the latest operating day is.
    """
    from stackhouse.cli.explain import explain as explain_change
    from stackhouse.publish.reading import open_published

    with open_published(Workspace.current()) as database:
        click.echo(explain_change(database, unit, periods, variables))


@main.command()
@click.option("--entity", metavar="NAME", help="One facility, unit or region, by name or ID, in place of the overview.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: output/report.html.")
def report(entity: str | None, output: Path | None) -> None:
    """Write the published results as one HTML page."""
    from stackhouse.report import write_report

    click.echo(write_report(Workspace.current(), entity, output))


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True, help="0 picks a free one.")
def explore(port: int) -> None:
    """Serve the report's pages on 127.0.0.1, for any facility, unit, region and day."""
    from stackhouse.explorer import serve

    serve(Workspace.current(), port)


@main.command()
@click.option("--facility", metavar="NAME", help="Its ID or name. Default: the only one.")
@click.option("--year", type=int, help="Default: the facility's last.")
@click.option("--units", type=click.Choice(["metric", "us"]), default="metric", show_default=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: a file in output/.")
def export(facility: str | None, year: int | None, units: str, output: Path | None) -> None:
    """Write one facility's year as a workbook: totals, gaps, factors, findings and the files' hashes."""
    from stackhouse.export import write_export

    click.echo(write_export(Workspace.current(), facility, year, units == "us", output))


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 picks a free one.")
def docs(port: int) -> None:
    """Serve the lineage and column docs on 127.0.0.1."""
    from stackhouse.cli.docs import serve_docs

    serve_docs(Workspace.current(), port)


@main.command()
def package() -> None:
    """Print a packages.yml for your own dbt project."""
    import yaml

    click.echo(yaml.safe_dump({"packages": [{"local": str(dbt_project())}]}), nl=False)


@main.command()
@click.argument("dataset", type=click.Choice(["campd", "turbine", "owid", "edgar", "wdi"]))
@click.option("--year", "years", type=int, multiple=True, help="For campd. May be repeated.")
@click.option("--state", "states", multiple=True, help="For campd: a two-letter code. May be repeated.")
@click.option("--daily", is_flag=True, help="For campd: daily files in place of hourly ones.")
def fetch(dataset: str, years: tuple[int, ...], states: tuple[str, ...], daily: bool) -> None:
    """Download public data into data/."""
    from stackhouse.fetch import fetch as download

    for file in download(dataset, Workspace.current().root / "data", years, states, daily):
        click.echo(file)
