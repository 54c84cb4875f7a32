"""What a page is made of, and its HTML. Jinja escapes all text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, Self

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotnine import geom_tile, ggplot

from stackhouse.report import words
from stackhouse.report.subject import Link

NUMBER = re.compile(r"[-+<>]?[\d,.]+(e[-+]\d+)?(%| \S{1,8})?|\N{EN DASH}")
NAME_COLUMNS = ("Unit", "Facility", "Region")


@dataclass
class Text:
    text: str
    tone: Literal["plain", "good", "notice", "warning"] = "plain"
    links: Sequence[Link | str | None] = ()  # each is linked where its text stands in `text`

    @property
    def parts(self) -> list[Link | str]:
        links = {link.text: link for link in self.links if isinstance(link, Link)}
        if not links:
            return [self.text]
        longest_first = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
        return [links.get(part, part) for part in re.split(rf"(?<!\w)({longest_first})(?!\w)", self.text)]


@dataclass
class Table:
    """Every row of `frame`, or the first `most`. `source` is the published table that they come from."""

    title: str
    frame: pd.DataFrame
    source: str
    note: str = ""
    most: int | None = None
    PROSE_LENGTH: ClassVar[int] = 32  # a longer cell takes a whole line on a phone

    @cached_property
    def cells(self) -> list[list[Link | str]]:
        rows = self.frame.iloc[: self.most].itertuples(index=False)
        return [[value if isinstance(value, Link) else words.cell(value) for value in row] for row in rows]

    @property
    def rows(self) -> list[list[str]]:
        return [list(map(str, row)) for row in self.cells]

    @property
    def has_prose(self) -> bool:
        return any(len(text) > self.PROSE_LENGTH for row in self.rows for text in row)

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds numbers, with or without a short unit."""
        columns = zip(self.frame.columns, zip(*self.rows, strict=True), strict=True)
        return [name not in NAME_COLUMNS and all(map(NUMBER.fullmatch, texts)) for name, texts in columns]


@dataclass(eq=False)
class Figure:
    title: str
    plot: ggplot
    note: str = ""
    is_wide: bool = True
    height: float = 3.2

    @property
    def scrolls(self) -> bool:
        """A heat map cannot be made narrow, so on a phone it scrolls sideways."""
        return self.is_wide and any(isinstance(layer.geom, geom_tile) for layer in self.plot.layers)

    @property
    def has_narrow_version(self) -> bool:
        return self.is_wide and not self.scrolls


@dataclass
class Section:
    title: str
    blocks: list["Block"]
    is_folded: bool = False

    @classmethod
    def of(cls, title: str, blocks: Iterable["Block"], is_folded: bool = False) -> Self:
        return cls(title, [block for block in blocks if not is_empty(block)], is_folded)

    def figures(self) -> Iterator[Figure]:
        for block in self.blocks:
            if isinstance(block, Section):
                yield from block.figures()
            elif isinstance(block, Figure):
                yield block


@dataclass
class Choice:
    """One of several sections, such as studies. The report has them all, and the explorer makes one at a time."""

    title: str
    make: Callable[[], Iterable["Block"]]
    is_folded: bool = False

    def section(self) -> Section:
        return Section.of(self.title, self.make(), self.is_folded)


Block = Text | Table | Figure | Section | Choice


@dataclass
class Cover:
    title: str
    subtitle: Text
    tiles: list[tuple[str, str]]
    footer: str
    is_demo: bool


def is_empty(block: Block) -> bool:
    return (isinstance(block, Table) and block.frame.empty) or (isinstance(block, Section) and not block.blocks)


def templates() -> Environment:
    """Their names start at the package, as in `report/page.html`."""
    environment = Environment(loader=PackageLoader("stackhouse", "."), autoescape=True, undefined=StrictUndefined)
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment
