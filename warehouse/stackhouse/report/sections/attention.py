"""The top of the report: a few lines from each section, with the warnings first."""

from collections.abc import Iterator

from stackhouse.report.page import Block, Text
from stackhouse.report.sections import alerts, compliance, performance, quality, totals
from stackhouse.report.source import Source
from stackhouse.report.words import count

FITS = """
select count(*) filter (status = 'failed') as failed, count(*) filter (status not in ('failed', 'fitted')) as others
from fits where chosen(entity)
"""
BEATEN = """
select count(*) filter (skill < 0) as beaten, count(*) as scored
from metrics where is_champion and chosen(entity) and wape_pct is not null
"""


def blocks(source: Source) -> Iterator[Block]:
    sections = (compliance, alerts, quality, totals, performance)
    lines = [*(line for section in sections for line in section.headlines(source)), *_models(source)]
    yield from sorted(lines, key=lambda line: line.tone != "warning") or [Text("Nothing needs attention.", "good")]


def _models(source: Source) -> Iterator[Text]:
    ((failed, others),), ((beaten, scored),) = source.rows(FITS), source.rows(BEATEN)
    if failed:
        yield Text(f"{count(failed, 'prediction model')} failed to fit.", "warning")
    shortcomings = []
    if beaten:
        shortcomings.append(f"A simple baseline did better than {beaten:,} of {count(scored, 'prediction model')}.")
    if others:
        shortcomings.append(f"{count(others, 'model')} skipped, or replaced by a simple fallback.")
    if shortcomings:
        yield Text(" ".join(shortcomings), "notice")
