"""The view state: every URL parameter with its type, and the parameters on which it depends."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.api.datasets import DEMO
from engine.errors import PalateError

Query = dict[str, list[str]]
Value = str | float | bool | Iterable[str] | None
CARRIED = ("data", "model", "alpha", "diner", "device")  # From page to page.


@dataclass(frozen=True)
class Of:
    """Marks a parameter that is cleared when `parent` changes, or is itself cleared.

    if_set: only where the URL holds the parent, since that has no default.
    """

    parent: str
    if_set: bool = False


Kcal = Annotated[float | None, Field(ge=0, le=100_000)]
Page = Annotated[int, Field(ge=1)]


class ViewState(BaseModel):
    """None stands for a default that the page works out from the data."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    # Every page
    data: str = DEMO
    model: Annotated[str | None, Of("data")] = None
    alpha: Annotated[float | None, Field(ge=0, le=1), Of("model")] = None
    diner: Annotated[str | None, Of("data")] = None
    recipe: Annotated[str | None, Of("diner")] = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    tour: Page | None = None
    page: Annotated[Page, Of("diner"), Of("lists"), Of("ask"), Of("search"), Of("order")] = 1

    # Diner
    top: int | None = None
    lists: str | None = None
    versus: Annotated[str | None, Of("data")] = None
    versus_alpha: Annotated[float | None, Field(ge=0, le=1), Of("versus")] = None
    ranks_page: Annotated[Page, Of("diner")] = 1

    # What if
    ask: str | None = None
    editing: str | None = None
    add: Annotated[tuple[str, ...], Of("diner")] = ()
    drop: Annotated[tuple[str, ...], Of("diner")] = ()
    likes: Annotated[tuple[str, ...], Of("data")] = ()
    why: Annotated[str | None, Of("data")] = None
    changes: bool = False

    # What if: a recipe
    kcal: Annotated[Kcal, Of("recipe")] = None
    put: Annotated[tuple[str, ...], Of("recipe")] = ()
    cut: Annotated[tuple[str, ...], Of("recipe")] = ()

    # What if: limits
    without: Annotated[tuple[str, ...], Of("data")] = ()
    diet: Annotated[tuple[str, ...], Of("data")] = ()
    cap: Annotated[Kcal, Of("data")] = None
    max: Annotated[tuple[str, ...], Of("data")] = ()
    capping: Annotated[str | None, Of("data")] = None
    menu: Annotated[tuple[str, ...], Of("data")] = ()
    out_page: Annotated[Page, Of("diner"), Of("without"), Of("diet"), Of("cap"), Of("max"), Of("menu")] = 1

    # Recipe
    dish: Annotated[str | None, Of("data")] = None
    split: Annotated[str | None, Of("data")] = None
    audience: Annotated[str | None, Of("data")] = None
    most_page: Annotated[Page, Of("model")] = 1
    never_page: Annotated[Page, Of("model")] = 1

    # Tune
    knobs: Annotated[str | None, Of("data")] = None
    untrained: Annotated[str | None, Of("model"), Of("knobs")] = None

    # Audit
    section: str | None = None
    attribute: Annotated[str | None, Of("data")] = None
    rule: Annotated[str | None, Of("data")] = None
    threshold: Annotated[int | None, Of("data")] = None
    estimated: bool = True
    box: Annotated[str | None, Of("model"), Of("attribute")] = None
    group: Annotated[str | None, Of("rule"), Of("attribute"), Of("box", if_set=True)] = None
    strength: Annotated[float | None, Field(ge=0, le=1)] = None
    nudge: Annotated[float | None, Field(ge=-100, le=100), Of("attribute")] = None

    # Compare, and the first three on Tune
    metric: Annotated[str | None, Of("data")] = None
    k: int | None = None
    protocol: str | None = None
    look: str | None = None
    rival: Annotated[str | None, Of("data")] = None
    shown: Annotated[tuple[str, ...], Of("metric"), Of("k"), Of("protocol")] = ()
    learners: Annotated[tuple[str, ...], Of("data")] = ()

    # Data
    tab: str | None = None
    search: Annotated[str, Of("data")] = ""
    order: Annotated[str | None, Of("data")] = None


class Mendable(PalateError):
    """A change of the view state would mend it. `remedy` labels the button that makes those `changes`."""

    def __init__(self, message: object, remedy: str, **changes: Value) -> None:
        super().__init__(str(message))
        self.remedy, self.changes = remedy, changes


class BadLink(Mendable):
    """A URL parameter names something that is not there, and the button clears it."""

    def __init__(self, param: str, message: object, remedy: str = "Use the default") -> None:
        super().__init__(message, remedy, **{param: None})


def parse(query: Query) -> tuple[ViewState, list[BadLink]]:
    """The state, with defaults in place of values of the wrong type, and an error for each of those."""
    given = {
        name: query[name] if get_origin(field.annotation) is tuple else query[name][-1]
        for name, field in ViewState.model_fields.items()
        if name in query
    }
    try:
        return ViewState.model_validate(given), []
    except ValidationError as error:
        causes = {str(problem["loc"][0]): problem["msg"] for problem in error.errors()}
    errors = [
        BadLink(name, f"The link's {name} cannot be {given.pop(name)!r}. {cause}.")
        for name, cause in causes.items()
    ]
    return ViewState.model_validate(given), errors


def spell(value: Value) -> list[str]:
    """A value as the URL holds it. None and an empty list leave the parameter out."""
    if value is None:
        return []
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    if isinstance(value, float):
        return [str(value).removesuffix(".0")]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(one) for one in value]
    return [str(value)]


def changed(query: Query, changes: Mapping[str, Value]) -> Query:
    """The query with those changes, and without the parameters that depended on an old value."""
    wanted = {name: spell(value) for name, value in changes.items()}
    moved = {name for name, values in wanted.items() if values != query.get(name, [])}
    stale = {name for name in query if name not in wanted and _depends(name, moved, query)}
    return {name: values for name, values in (query | wanted).items() if values and name not in stale}


def _depends(name: str, moved: set[str], query: Query) -> bool:
    field = ViewState.model_fields.get(name)
    return any(
        of.parent in moved or ((of.parent in query or not of.if_set) and _depends(of.parent, moved, query))
        for of in (field.metadata if field else [])
        if isinstance(of, Of)
    )
