"""What a page is made of, and its HTML. Jinja escapes all text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotnine import ggplot

from stackhouse.progress import track
from stackhouse.report import words
from stackhouse.report.style import data_uri
from stackhouse.report.subject import Link


@dataclass
class Text:
    text: str
    tone: Literal["plain", "good", "notice", "warning"] = "plain"
    links: Sequence[Link | str | None] = ()  # each is linked where its text stands in `text`


@dataclass
class Table:
    """Every row of `frame`, or the first `most`. `source` is the published table that they come from."""

    title: str
    frame: pd.DataFrame
    source: str
    note: str = ""
    most: int | None = None

    @property
    def rows(self) -> list[list[str]]:
        return [list(map(words.cell, row)) for row in self.frame.iloc[: self.most].itertuples(index=False)]

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds numbers, with or without a short unit."""
        pattern = r"[-+<>]?[\d,.]+(%| \S{1,8})?|\N{EN DASH}"
        is_name = self.frame.columns.isin(["Unit", "Region"])
        return list(pd.DataFrame(self.rows).apply(lambda column: column.str.fullmatch(pattern).all()) & ~is_name)


@dataclass(eq=False)
class Figure:
    title: str
    plot: ggplot
    note: str = ""
    is_wide: bool = True
    height: float = 3.2


@dataclass
class Section:
    title: str
    blocks: list["Block"]
    is_folded: bool = False

    @classmethod
    def of(cls, title: str, blocks: Iterable["Block"], is_folded: bool = False) -> Self:
        return cls(title, [block for block in blocks if not _is_empty(block)], is_folded)

    def figures(self) -> Iterator[Figure]:
        for block in self.blocks:
            if isinstance(block, Section):
                yield from block.figures()
            elif isinstance(block, Figure):
                yield block


Block = Text | Table | Figure | Section


@dataclass
class Cover:
    title: str
    subtitle: str
    tiles: list[tuple[str, str]]
    footer: str
    is_demo: bool


def render(cover: Cover, sections: Sequence[Section]) -> str:
    page = Section.of(cover.title, sections)
    figures = list(page.figures())
    images = {
        figure: data_uri(figure.plot, figure.is_wide, figure.height, cover.is_demo)
        for figure in track(figures, len(figures), "figures")
    }
    environment = Environment(
        loader=PackageLoader("stackhouse.report", "."), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template("page.html").render(cover=cover, sections=page.blocks, images=images)


def _is_empty(block: Block) -> bool:
    return (isinstance(block, Table) and block.frame.empty) or (isinstance(block, Section) and not block.blocks)
