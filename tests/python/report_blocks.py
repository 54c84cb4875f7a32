"""What one section of the report holds, without drawing it."""

from stackhouse.report.page import Section, Text
from stackhouse.report.sections import emissions
from stackhouse.report.source import Source


def flatten(blocks):
    for block in blocks:
        yield from flatten(block.blocks) if isinstance(block, Section) else [block]


def page(database, name=None, section=emissions):
    """The section's blocks, by their title or their text."""
    with database.cursor() as cursor:
        blocks = Section.of("", section.blocks(Source.about(cursor, name))).blocks
    return {block.text if isinstance(block, Text) else block.title: block for block in flatten(blocks)}
