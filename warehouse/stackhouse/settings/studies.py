"""The settings that say what to predict, and where."""

from collections import Counter
from datetime import datetime
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, NaiveDatetime, field_validator, model_validator

from stackhouse.settings.base import Block

if TYPE_CHECKING:
    from stackhouse_ml.recipes.spec import Recipe

GRAINS: dict[str, Literal["hour", "day", "year"]] = {"unit_hours": "hour", "unit_days": "day", "region_years": "year"}
MAX_STEPS = 100_000


class StudyBlock(Block):
    name: str = Field(min_length=1)
    table: Literal["unit_hours", "unit_days", "region_years"] = "unit_hours"
    target: str
    known: list[str] = []
    horizon: Annotated[int, Field(ge=1, le=MAX_STEPS)] | Literal["all"] | None = None
    delay: int = Field(0, ge=0, le=MAX_STEPS)
    test_from: NaiveDatetime | None = None
    entities: list[str] | None = Field(None, min_length=1)
    dataset: str | None = None
    recipe: str | dict[str, Any] = "default"
    explain: Literal["none", "recent", "all"] = "recent"
    split: Literal["time", "random"] = "time"
    seed: int = Field(0, ge=0, lt=2**31)

    def resolved_recipe(self) -> "Recipe":
        from stackhouse_ml.recipes.presets import resolve

        return resolve(self.recipe, GRAINS[self.table], has_known=bool(self.known))

    @field_validator("known", "entities", mode="before")
    @classmethod
    def _one_is_a_list(cls, value: Any) -> Any:
        return [value] if isinstance(value, str | int) else value

    @field_validator("test_from", mode="before")
    @classmethod
    def _number_is_a_year(cls, value: Any) -> Any:
        """Left alone, 2013 would be read as seconds since 1970."""
        if not isinstance(value, int | float) and not (isinstance(value, str) and value.isdigit()):
            return value
        if not 1000 <= float(value) <= 9999:
            raise ValueError("write a date as 2017-10-01, or a year as 2017")
        return datetime(int(value), 1, 1)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.target in self.known:
            raise ValueError(f"the target {self.target} cannot also be known. Remove it from `known`")
        if repeated := _repeated(self.known):
            raise ValueError(f"`known` has {repeated} twice. Remove one")
        if self.dataset is not None and self.table != "region_years":
            raise ValueError("`dataset` is only for `table: region_years`. Remove it")
        if self.table == "region_years" and isinstance(self.horizon, int) and self.horizon > 100:
            raise ValueError("`horizon` is in years here. Use at most 100, or all")
        if self.test_from and self.test_from != _step_start(self.test_from, GRAINS[self.table]):
            start = _step_start(self.test_from, GRAINS[self.table])
            raise ValueError(f"`test_from` must be the start of one {GRAINS[self.table]}. Use {start}")
        return self


class StudySettings(Block):
    studies: list[StudyBlock] | None = None
    scheduler: str | None = None

    @field_validator("studies")
    @classmethod
    def _study_names_differ(cls, studies: list[StudyBlock] | None) -> list[StudyBlock] | None:
        if repeated := _repeated([study.name for study in studies or []]):
            raise ValueError(f"two studies are called '{repeated}'. Rename one")
        return studies

    @field_validator("scheduler")
    @classmethod
    def _dask_is_installed(cls, scheduler: str | None) -> str | None:
        if scheduler is not None and not find_spec("distributed"):
            raise ValueError("this needs the `cluster` extra. In the checkout, run: pip install '.[cluster]'")
        return scheduler


def _repeated(names: list[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _step_start(ts: datetime, grain: str) -> datetime:
    day = ts.replace(hour=0, minute=0, second=0, microsecond=0)
    return {"hour": day.replace(hour=ts.hour), "day": day, "year": day.replace(month=1, day=1)}[grain]
