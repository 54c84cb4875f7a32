"""What a recipe is made of."""

from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from stackhouse_ml.features import Features
from stackhouse_ml.recipes import registry


class Part(BaseModel):
    """A class, by registry name or import path. Every other key is an argument, which may itself be a part."""

    model_config = ConfigDict(extra="allow", frozen=True)

    use: str

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"use": value} if isinstance(value, str) else value

    @field_validator("use")
    @classmethod
    def _is_named(cls, use: str) -> str:
        registry.path_of(use)
        return use

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(self.model_extra or {})

    def build(self, seed: int = 0) -> Any:
        built = registry.load(self.use)(**_built(self.arguments, seed))
        if built.get_params(deep=False).get("random_state", seed) is None:
            built.set_params(random_state=seed)
        return built

    def walk(self) -> Iterator["Part"]:
        """This part, and those among its arguments."""
        yield self
        for inner in parts_in(self.arguments):
            yield from inner.walk()


class Range(BaseModel):
    """Numbers for a tuner to draw from: whole ones if both ends are whole."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    low: int | float
    high: int | float
    log: bool = False

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low > self.high or (self.log and self.low <= 0):
            raise ValueError("low must not exceed high, and must be above 0 on a log scale")
        return self


Space = dict[str, list[Any] | Range]


class Candidate(Part):
    """A scikit-learn regressor, or a `Forecaster`."""

    search: Space = {}  # argument -> the values for the tuner to try
    effort: float = Field(1.0, gt=0)  # its number of trials, as a share of the tuner's
    max_rows: int | None = Field(None, ge=2)  # it is trained on a sample of this many, if there are more
    comparator: bool = False  # scored, but never the champion


class Recipe(BaseModel):
    """The order of `preprocessing` and `selection` is the order in which they run."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    features: Features = Features()
    pooled: bool = False
    imputation: Part | None = None
    preprocessing: dict[str, Part] = {}
    selection: dict[str, Part] = {}
    monotone: dict[str, Literal[-1, 1]] = {}  # feature -> the direction in which trees may respond to it
    candidates: dict[str, Candidate] = Field(min_length=1)
    tuner: Part | None = None
    intervals: Part = Part(use="adaptive_conformal")
    analyses: dict[str, Part] = {}

    @model_validator(mode="after")
    def _has_a_possible_champion(self) -> Self:
        if all(candidate.comparator for candidate in self.candidates.values()):
            raise ValueError("every candidate is a comparator. Set `comparator: false` on one")
        return self

    def parts(self) -> Iterator[tuple[str, Part]]:
        """Each part, with its key in the settings."""
        for key, value in self:
            if isinstance(value, Part):
                yield key, value
            elif isinstance(value, dict):
                yield from ((f"{key}.{name}", part) for name, part in value.items() if isinstance(part, Part))


def _built(value: Any, seed: int) -> Any:
    if isinstance(value, list):
        return [_built(item, seed) for item in value]
    if not isinstance(value, dict):
        return value
    return Part(**value).build(seed) if "use" in value else {key: _built(item, seed) for key, item in value.items()}


def parts_in(value: Any) -> Iterator[Part]:
    if isinstance(value, dict) and "use" in value:
        yield Part(**value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_in(item)
