"""`stackhouse predict`: a plan file, read as a build reads it, through the Python API."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

from stackhouse.api import Warehouse
from stackhouse.api.plans import KEYS, standard_times
from stackhouse.errors import UserError
from stackhouse.ingest import raw
from stackhouse.ingest.findings import ROW_SET_ASIDE, VALUE_SET_ASIDE
from stackhouse.ingest.load import load
from stackhouse.publish.reading import open_published
from stackhouse.settings.file import parse_settings
from stackhouse.settings.sources import MAIN_PLAN
from stackhouse.workspace import Workspace

MOST_LISTED = 5
STUDIES = (
    "select study, target, table_name, split = 'time' and known != '[]' as takes_a_plan from studies order by study"
)


def predict_file(workspace: Workspace, file: Path, studies: Sequence[str], is_explained: bool) -> pd.DataFrame:
    """Every plan in the file, under `studies`, or else under each study that it can serve."""
    house, values = Warehouse(workspace.root), _read(workspace, file)
    with open_published(workspace) as database:
        built = database.sql(STUDIES).df().set_index("study")
    answers = []
    for name, own in values.groupby("plan"):
        plan = own.pivot(index=KEYS, columns="variable", values="value").reset_index()
        chosen = studies or _studies_for(built, is_hourly=(own.grain == "hour").any())
        for study, rows in _answers(house, plan, chosen, is_explained, may_skip=not studies):
            labels = {"study": study, "target": built.target[study], "plan": name}
            answers.append(pd.DataFrame(labels, rows.index).join(rows))
    rows = pd.concat(answers, ignore_index=True)
    return rows.drop(columns="plan") if set(rows.plan) == {MAIN_PLAN} else rows


def _answers(
    house: Warehouse, plan: pd.DataFrame, studies: Sequence[str], is_explained: bool, may_skip: bool
) -> Iterator[tuple[str, pd.DataFrame]]:
    skipped = []
    for study in studies:
        try:
            rows = house.explain(study, plan) if is_explained else house.predict(study, plan)
        except UserError as error:
            if not may_skip:
                raise
            skipped.append(str(error))
            continue
        # The inputs differ from study to study, and are in the file already.
        yield (
            study,
            rows if is_explained else rows.drop(columns=rows.columns[len(KEYS) : rows.columns.get_loc("predicted")]),
        )
    if len(skipped) == len(studies):
        raise UserError("\n".join(dict.fromkeys(skipped)) or "No study has `known` columns that this plan could set.")
    for problem in dict.fromkeys(skipped):
        click.echo(f"Left out: {problem}", err=True)


def _studies_for(built: pd.DataFrame, is_hourly: bool) -> list[str]:
    """An hourly plan goes to the daily studies only where there is no hourly one."""
    hourly, daily = (
        list(built.index[built.takes_a_plan & (built.table_name == name)]) for name in ("unit_hours", "unit_days")
    )
    return hourly if is_hourly and hourly else daily


def _read(workspace: Workspace, file: Path) -> pd.DataFrame:
    """The file is loaded alone, under the name that `sources:` would know it by."""
    is_in_data = file.resolve().is_relative_to(workspace.data.resolve())
    name = file.resolve().relative_to(workspace.data.resolve()) if is_in_data else Path(file.name)
    settings = parse_settings(workspace.settings_file)[0].model_copy(update={"ignore": []})
    with TemporaryDirectory() as folder:
        (copy := Path(folder, "data", name)).parent.mkdir(parents=True)
        shutil.copyfile(file, copy)
        loaded = load(Workspace(Path(folder)), settings)
        values, findings = loaded[raw.PLANS].to_pandas(), loaded[raw.FINDINGS].to_pandas()
    rows = findings.source_row.astype("Int64").astype(str)
    said = f"{file}, row " + rows + ": " + findings.problem.astype(str)
    is_refused = (findings.action == ROW_SET_ASIDE) | (findings.kind == "conflict")
    if problems := loaded.problems + [f"{each}." for each in said[is_refused][:1]]:
        raise UserError("\n".join(problems).replace(f"data/{name.as_posix()}", str(file)))
    for each in said[findings.action == VALUE_SET_ASIDE][:MOST_LISTED]:
        click.echo(f"{each}. The value is left out.", err=True)
    if values.empty:
        raise UserError(
            f"{file} holds no plan. A plan has the columns unit_id, ts, and those that a study knows ahead."
        )
    with open_published(workspace) as database:
        values["ts"] = standard_times(database, values.unit_id, values.ts_utc).fillna(values.ts)
    return values.astype(dict.fromkeys(["plan", "unit_id", "variable"], str)).drop_duplicates(
        ["plan", *KEYS, "variable"], keep="last"
    )
