"""Public calls check their arguments against their annotations, so a wrong type gets a PalateError."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache, wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from engine.errors import PalateError

P = ParamSpec("P")
T = TypeVar("T")
LENIENT = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)


def _as_id(value: Any) -> Any:
    """An id that pandas read as an integer means its digits."""
    return str(value) if hasattr(value, "__index__") else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)


Id = Annotated[str, BeforeValidator(_as_id)]
Texts = Annotated[str | Iterable[str], "one text or several"]
Length = Annotated[int, Field(ge=1)]


def checked(call: Callable[P, T]) -> Callable[P, T]:
    """Values are converted where that loses nothing: 5.0 is 5, and 2.5 is refused. `Texts` become a list."""
    signature = inspect.signature(call)
    typed = {
        name: parameter.annotation
        for name, parameter in signature.parameters.items()
        if parameter.kind != parameter.VAR_KEYWORD and parameter.annotation is not parameter.empty
    }

    @wraps(call)
    def run(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            bound = signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise PalateError(f"{call.__name__}() cannot be called that way: {error}.") from None
        for name in bound.arguments.keys() & typed.keys():
            value = bound.arguments[name]
            if value is not signature.parameters[name].default and type(value) is not typed[name]:
                bound.arguments[name] = _converted(value, typed[name], name)
        return call(*bound.args, **bound.kwargs)

    return run


def _converted(value: Any, annotation: Any, name: str) -> Any:
    try:
        return _adapter(annotation).validate_python((value,))[0]
    except ValidationError as error:
        raise PalateError(f"{name} cannot be {value!r:.60}. {error.errors()[0]['msg']}.") from None


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    if annotation in (Texts, Texts | None):
        annotation = Annotated[list[Id], BeforeValidator(_as_list)]
    return TypeAdapter(tuple[annotation], config=LENIENT)  # A bare dataclass would take no config.
