"""Scores Stackhouse's default recipe beside its peers and the baselines, against answers read from the raw files.

    python tests/benchmarks/accuracy.py DATA unseen     # data on which no constant was chosen
    python tests/benchmarks/accuracy.py DATA seen       # the rest
    python tests/benchmarks/accuracy.py DATA CASE...

The peers' predictions are kept, and are made again only when a peer, its case or its files change.
"""

import hashlib
import sys
from functools import cache
from itertools import groupby

import datasets
import harness
import pandas as pd
from cases import CASES, SEEN, UNSEEN

TABLES = {"unseen": UNSEEN, "seen": SEEN}
PEERS = {"Tuned LightGBM": "with_lightgbm.py", "XGBoost": "with_xgboost.py", "mlforecast": "with_mlforecast.py"}
BASELINES = {"Recent factor": "recent_factor.py", "Last reading": "last_reading.py"}
BACKTEST = """
    select entity, ts, cutoff, predicted, lower_bound, upper_bound
    from predictions where kind = 'backtest' and study = ?"""

peer_python = cache(harness.peer_python)


def peer_predictions(script, name, rows, data, work, quick=False):
    """None if they are not there yet and the run is to be quick."""
    code = b"".join((harness.PEER_SCRIPTS / file).read_bytes() for file in (script, "task.py", "requirements.txt"))
    # Rounded, because the last digit of a sum can depend on the order of the files.
    content = pd.util.hash_pandas_object(rows.round({"y": 6})).to_numpy().tobytes()
    key = hashlib.sha256(code + content + repr(CASES[name].study(name)).encode()).hexdigest()[:12]
    file = work / "predictions" / f"{name}-{script.removesuffix('.py')}-{key}.parquet"
    if not file.exists():
        if quick and script in PEERS.values():
            return None
        print(f"{name}: running {script}", file=sys.stderr, flush=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        python = sys.executable if script in BASELINES.values() else peer_python(work)
        unfinished = file.with_suffix(".part")
        harness.measure([python, "-B", harness.PEER_SCRIPTS / script, data, name, unfinished], file.with_suffix(".log"))
        unfinished.replace(file)
    return pd.read_parquet(file)


def beside(answers, predictions, tool):
    """Every tool is scored on the same rows, so it may leave none out."""
    predictions = predictions.astype({"ts": answers.ts.dtype})
    rows = answers.merge(predictions, how="left", on=["entity", "ts"], validate="one_to_one")
    if missing := rows.predicted.isna().sum():
        sys.exit(f"{tool} has no prediction for {missing} of the {len(rows)} scored rows.")
    return rows


def coverage(case, ours, rows):
    """With no plan, only units that were running at the cutoff count: any interval covers one that stays off."""
    if not case.known:
        running = rows[rows.y > 0]
        ours = ours.merge(pd.DataFrame({"entity": running.entity, "cutoff": running.ts + pd.Timedelta(hours=1)}))
    return ours.y.between(ours.lower_bound, ours.upper_bound).mean()


def score(name, workspace, data, work, quick):
    case = CASES[name]
    rows = case.read(data)
    answers = case.scored(rows)
    with harness.published(workspace) as database:
        ours = beside(answers, database.execute(BACKTEST, [name]).df(), "Stackhouse")
    errors = {"Stackhouse": case.error(ours.y, ours.predicted)} | dict.fromkeys(PEERS)
    for tool, script in (PEERS | BASELINES).items():
        if (predictions := peer_predictions(script, name, rows, data, work, quick)) is not None:
            theirs = beside(answers, predictions, tool)
            errors[tool] = case.error(theirs.y, theirs.predicted)
    least = min(error for error in errors.values() if error is not None)
    cells = {tool: f"**{error:.2f}**" if error == least else error for tool, error in errors.items()}
    counts = {"Case": case.title, "Series": answers.entity.nunique()}
    return counts | cells | {"Coverage": f"{coverage(case, ours, rows):.0%}"}


def build_cases(names, data, work):
    """Cases on the same files share one build. Explanations are left out, since they change no prediction."""
    case, studies = CASES[names[0]], [CASES[name].study(name) | {"explain": "none"} for name in names]
    workspace = harness.prepare(work / case.dataset, case.files(data), studies=studies, sources=case.sources())
    harness.build(workspace)
    return workspace


def compare(names, data, work, quick):
    for dataset, group in groupby(names, lambda name: CASES[name].dataset):
        group = list(group)
        if dataset in datasets.FILES and not datasets.available(data, dataset):
            continue
        workspace = build_cases(group, data, work)
        yield from (score(name, workspace, data, work, quick) for name in group)


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("cases", nargs="+", choices=[*TABLES, *CASES], metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--quick", action="store_true", help="run no peer, and score those whose predictions are kept")
    arguments = parser.parse_args()
    tables = [list(TABLES[name]) for name in arguments.cases if name in TABLES]
    for names in [*tables, [name for name in CASES if name in arguments.cases]]:
        if rows := list(compare(names, arguments.data, arguments.work, arguments.quick)):
            harness.print_table(rows)


if __name__ == "__main__":
    harness.run(main)
