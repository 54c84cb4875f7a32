"""Makes the explorer's pages on demand, and keeps the latest few of the published run."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from importlib import import_module

import pandas as pd
import plotnine as p9

from stackhouse.explorer import day
from stackhouse.report import CONTENTS, style
from stackhouse.report.drawing import draw
from stackhouse.report.page import Block, Choice, Cover, Figure, Section, is_empty
from stackhouse.report.search import Directory
from stackhouse.report.sections.cover import cover
from stackhouse.report.source import Source, published
from stackhouse.report.subject import EVERYTHING, Subject
from stackhouse.workspace import Workspace

MOST_PAGES = 64
# This part is only a few lines, so it heads the first tab and has none of its own.
SUMMARY = "Needs attention"


class UnknownSubjectError(LookupError):
    """No facility, unit or region has the subject's ID."""


@dataclass(frozen=True)
class Request:
    """A part or a choice that the subject lacks gives way to its first."""

    subject: Subject
    part: str = ""
    choice: str = ""


@dataclass
class Page:
    run_id: str
    cover: Cover
    parts: list[str]
    days: list[date]  # those that a unit has data for
    last_day: date | None  # the last on which it ran, which the date picker starts at
    part: str = ""
    blocks: list[Block] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    chosen: Section | None = None
    drawings: dict[tuple[int, bool], str] = field(default_factory=dict)

    @property
    def figures(self) -> list[Figure]:
        return list(Section("", [*self.blocks, *filter(None, [self.chosen])]).figures())


class Pages:
    """The database is open only while a page is made, so that a build can always publish."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # matplotlib is not thread-safe. Also, DuckDB would give a second connection the first one's file, however old.
        self._lock = threading.RLock()
        self._run_id = ""
        self._directory: Directory
        self._parts: dict[Subject, list[str]] = {}
        self._pages: dict[Request, Page] = {}

    def warm_up(self) -> None:
        """The first page, the first search and the first figure load much that the later ones reuse."""
        self.directory().search("warm up")
        self.page(Request(EVERYTHING))
        import_module("stackhouse_ml.engine.question")  # for a day's SHAP values
        draw(Figure("", style.plot(pd.DataFrame({"x": [0, 1]}), "x", "x") + p9.geom_point()), is_demo=False)

    def directory(self) -> Directory:
        with self._source(EVERYTHING) as source:
            return source.directory

    def page(self, request: Request) -> Page:
        with self._source(request.subject) as source:
            self._pages[request] = page = self._pages.pop(request, None) or self._make(source, request)
            if len(self._pages) > MOST_PAGES:
                del self._pages[next(iter(self._pages))]
            return page

    def figure(self, request: Request, run_id: str, position: int, for_phone: bool) -> str | None:
        """None once another run is published: its figure would not be the one that the page describes."""
        with self._lock:
            page = self._pages.get(request) or self.page(request)
            if page.run_id != run_id or position not in range(len(figures := page.figures)):
                return None
            if (position, for_phone) not in page.drawings:
                page.drawings[position, for_phone] = draw(figures[position], page.cover.is_demo, for_phone)
            return page.drawings[position, for_phone]

    @contextmanager
    def _source(self, subject: Subject) -> Iterator[Source]:
        with self._lock, published(self._workspace) as database:
            ((run_id,),) = database.execute("select run_id from runs where is_current").fetchall()
            if run_id != self._run_id:
                self._directory, self._run_id, self._parts, self._pages = Directory(database), run_id, {}, {}
            listed = Subject("unit", subject.id) if subject.kind == "day" else subject
            if listed != EVERYTHING and listed not in self._directory.entries:
                raise UnknownSubjectError(subject.id)
            yield Source.of(database, self._directory, subject)

    def _make(self, source: Source, request: Request) -> Page:
        days = day.days_with_data(source) if source.kind in ("unit", "day") else []
        page = Page(
            self._run_id,
            cover(source),
            self._parts_of(source),
            days,
            day.last_running_day(source) or days[-1] if days else None,
        )
        if source.subject.day in days:
            blocks = list(day.blocks(source, self._workspace))
        elif source.kind == "day":
            return page
        else:
            page.part = request.part if request.part in page.parts else next(iter(page.parts), "")
            shown = [SUMMARY] * (page.part not in page.parts[1:]) + [page.part] * bool(page.part)
            blocks = [block for title in shown for block in CONTENTS[title](source)]
        page.blocks = [block for block in blocks if not isinstance(block, Choice) and not is_empty(block)]
        if choices := {block.title: block for block in blocks if isinstance(block, Choice)}:
            page.choices = list(choices)
            page.chosen = choices.get(request.choice, choices[page.choices[0]]).section()
        return page

    def _parts_of(self, source: Source) -> list[str]:
        """A part's first block is enough to show that it has something to say."""
        if source.kind == "day":
            return []
        if source.subject not in self._parts:
            self._parts[source.subject] = [
                title
                for title, blocks in CONTENTS.items()
                if title != SUMMARY and not all(map(is_empty, blocks(source)))
            ]
        return self._parts[source.subject]
