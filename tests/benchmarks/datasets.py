"""Finds the public files that a benchmark needs, anywhere under a data folder, and fetches those that it lacks."""

FLEET = ["az", "co", "dc", "id", "mn", "mt", "nd", "nh", "ny", "or", "ut", "vt", "wv", "wy"]
WEST = ["id", "mt", "ut", "wy"]

# The names under which `stackhouse fetch` saves a dataset come first, and then those of other copies.
FETCHED = {
    "turbine": ["gas-turbine-*.zip", "gt_20??.csv"],
    "owid": ["owid-co2-data.csv", "owid-co2-data.csv.zip"],
}
# These have no fixed address. docs/benchmarks.md says where each comes from.
BY_HAND = {
    "us_states": ["us_states.csv"],
}


def campd(data, year, states):
    """EPA's hours, as one file for each state, or as the twelve monthly files that EPA used to publish."""
    files = []
    for state in states:
        patterns = [f"emissions-hourly-{year}-{state}.csv", f"*{year}{state}[01][0-9].*"]
        if not first_found(data, patterns):
            download("campd", data, [year], [state])
        files += first_found(data, patterns)
    return files


def find(data, dataset):
    patterns = (FETCHED | BY_HAND)[dataset]
    if dataset in FETCHED and not first_found(data, patterns):
        download(dataset, data)
    if not (files := first_found(data, patterns)):
        raise FileNotFoundError(f"{data} has no {patterns[0]}. See docs/benchmarks.md for where to get it.")
    return files


def first_found(data, patterns):
    return next(filter(None, (sorted(data.rglob(pattern)) for pattern in patterns)), [])


def download(dataset, data, *selection):
    # The peers import this module too, and their environment has no Stackhouse.
    from stackhouse.fetch import fetch

    for file in fetch(dataset, data, *selection):
        print(f"Fetched {file}", flush=True)
