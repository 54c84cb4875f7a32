"""One self-contained HTML page, from the published tables alone."""

import base64
import gc
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from stackhouse.errors import UserError
from stackhouse.progress import track
from stackhouse.report.drawing import draw
from stackhouse.report.page import Block, Choice, Cover, Section, templates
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
from stackhouse.report.source import Source, published
from stackhouse.workspace import Workspace

# The parts of the report, which are also the tabs of the explorer.
CONTENTS: dict[str, Callable[[Source], Iterable[Block]]] = {
    "Needs attention": attention.blocks,
    "Emissions": emissions.blocks,
    "Limits and allowances": compliance.blocks,
    "Alerts": alerts.blocks,
    "Performance": performance.blocks,
    "Regions": regions.blocks,
    "Predictions": accuracy.blocks,
    "Scenarios": scenarios.blocks,
    "Sectors": sectors.blocks,
    "Data quality": quality.blocks,
}


def write_report(workspace: Workspace, entity: str | None = None, file: Path | None = None) -> Path:
    if file is None:
        suffix = "" if entity is None else "-" + re.sub(r"\W+", "-", entity)[:60]
        file = workspace.output / f"report{suffix}.html"
    if file.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page. Give --output a name that ends in .html, in place of {file}.")
    with published(workspace) as database:
        source = Source.about(database, entity)
        page = _render(cover.cover(source), sections(source))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page, encoding="utf-8")
    return file


def sections(source: Source) -> list[Section]:
    return [
        Section.of(title, (block.section() if isinstance(block, Choice) else block for block in blocks(source)))
        for title, blocks in CONTENTS.items()
    ]


def _render(front: Cover, parts: list[Section]) -> str:
    page = Section.of(front.title, parts)
    figures = list(page.figures())
    gc.freeze()  # drawing sets off many collections, and each would walk all that the libraries have loaded
    images = {
        (figure, for_phone): "data:image/svg+xml;base64,"
        + base64.b64encode(draw(figure, front.is_demo, for_phone).encode()).decode()
        for figure in track(figures, len(figures), "figures")
        for for_phone in {False, figure.has_narrow_version}
    }
    return templates().get_template("report/page.html").render(cover=front, sections=page.blocks, images=images)
