"""One self-contained HTML page, from the published tables alone."""

import re
from pathlib import Path

from stackhouse.errors import UserError
from stackhouse.publish.reading import open_published
from stackhouse.report.page import Section, render
from stackhouse.report.sections import (
    accuracy,
    alerts,
    attention,
    compliance,
    cover,
    emissions,
    performance,
    quality,
    regions,
    scenarios,
    sectors,
)
from stackhouse.report.source import Source
from stackhouse.workspace import Workspace


def write_report(workspace: Workspace, entity: str | None = None, file: Path | None = None) -> Path:
    if file is None:
        suffix = "" if entity is None else "-" + re.sub(r"\W+", "-", entity)[:60]
        file = workspace.output / f"report{suffix}.html"
    if file.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page. Give --output a name that ends in .html, in place of {file}.")
    with open_published(workspace) as database:
        source = Source.about(database, entity)
        page = render(cover.cover(source), sections(source))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page, encoding="utf-8")
    return file


def sections(source: Source) -> list[Section]:
    return [
        Section.of("Needs attention", attention.blocks(source)),
        Section.of("Emissions", emissions.blocks(source)),
        Section.of("Limits and allowances", compliance.blocks(source)),
        Section.of("Alerts", alerts.blocks(source)),
        Section.of("Performance", performance.blocks(source)),
        Section.of("Regions", regions.blocks(source)),
        Section.of("Predictions", accuracy.blocks(source)),
        Section.of("Scenarios", scenarios.blocks(source)),
        Section.of("Sectors", sectors.blocks(source)),
        Section.of("Data quality", quality.blocks(source)),
    ]
