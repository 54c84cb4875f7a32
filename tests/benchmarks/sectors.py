"""Builds the sector analyses of CEADs' provincial workbooks, and prints their errors and the time taken.

python tests/benchmarks/sectors.py DATA
"""

import datasets
import harness

QUALITY = ["sectors", "fuels", "clusters", "silhouette", "sse", "svm_accuracy", "majority_accuracy"]


def main():
    arguments = harness.parser(__doc__).parse_args()
    files = datasets.find(arguments.data, "ceads_provinces")
    cost = harness.build(workspace := harness.prepare(arguments.work / "sectors", files, cold=True, studies=[]))
    print(f"The whole build: {cost['cpu_seconds']:.1f} CPU-seconds")
    with harness.published(workspace) as database:
        analyses, metrics = (database.table(table).df() for table in ("sector_analyses", "sector_metrics"))

    errors = metrics.pivot(index="region", columns="model", values="mape_pct")
    errors["champion"] = metrics[metrics["is_champion"]].set_index("region")["mape_pct"]
    for table in (analyses.set_index("region")[QUALITY], errors):
        print(table.T.assign(median=table.median(), largest=table.max())[["Sichuan", "median", "largest"]].round(2))


if __name__ == "__main__":
    harness.run(main)
