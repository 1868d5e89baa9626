"""The options that choose a checkpoint, declared once for every command that trains or reads one."""

import inspect
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from engine.cli.output import remark
from engine.errors import PalateError
from engine.models.registry import MODELS

if TYPE_CHECKING:
    from engine.api.recommender import Recommender
    from engine.store.checkpoints import Checkpoint

Name = Annotated[str, Argument(help="A data set; see `palate list`.")]
Device = Annotated[str, Option(help="auto, cpu or cuda.")]
Alpha = Annotated[float | None, Option(help="bcpmlp's fusion α, 0 to 1. Needs no retraining.")]
ProtocolName = Annotated[str, Option(help="full ranks the catalogue; sampled ranks 500 drawn items.")]
Preset = Annotated[str | None, Option(help="tuned (the default) or paper.")]
AsTested = Annotated[
    bool, Option("--as-tested", help="The lists that are evaluated, which know nothing of the test rows.")
]
Strength = Annotated[float, Option(help="The calibration's strength: 0 is no change, and 1 all the way.")]
Nudge = Annotated[
    float, Option(metavar="PERCENT", help="Aim this far above each user's forecast; -10 is a tenth less.")
]
AttributeName = Annotated[
    str | None, Option(metavar="COLUMN", help="A column of numbers on the recipes; calories by default.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


@dataclass(frozen=True)
class Choice:
    model: Annotated[str, Option(help=f"One of {', '.join(MODELS)}.")] = "schgn"
    preset: Preset = None
    levels: Annotated[int | None, Option(help="The number of calorie levels.")] = None
    alpha_ssl: Annotated[float | None, Option(help="schgn's self-supervised weight α.")] = None
    seed: Annotated[int | None, Option(help="The training seed; 0 by default.")] = None
    without: Annotated[
        list[str] | None,
        Option(
            help="Leave out schgn's calories, ssl, images or graph; bcpmlp's transfer, quadruple or pmlp."
        ),
    ] = None
    source: Annotated[str | None, Option(help="bcpmlp's source model: svdpp or ncf.")] = None
    other: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any other setting, such as epochs=10.")
    ] = None
    device: Device = "auto"

    @property
    def settings(self) -> dict[str, Any]:
        """The keyword arguments of `Workspace.train` and `Workspace.load`."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        for assignment in given.pop("other", []):
            name, equals, value = assignment.partition("=")
            if not equals or name in ("self", "cls", "name", "data", "report"):
                raise PalateError(
                    f"--set cannot read {assignment!r}. Write a setting and its value, as in epochs=10."
                )
            given[name.replace("-", "_")] = None if value == "None" and name not in vars(self) else value
        return given

    def load(self, name: str, alpha: float | None = None) -> "Recommender":
        from engine import Workspace

        recommender = Workspace().load(name, **self.settings).fused_at(alpha)
        if (found_in := recommender.stored.name) != name:
            remark(f"This was trained on an earlier release's {name}, so it uses those rows: {found_in}.")
        remark(*(recommender.notes if recommender.checkpoint else recommender.warnings))
        return recommender


def options_for(checkpoint: "Checkpoint") -> str:
    """What to type to choose this checkpoint."""
    if checkpoint.has_earlier_defaults:
        return f"--model {checkpoint.key}  # {checkpoint.label}"
    words = [f"--model {checkpoint.model}"]
    for name, value in checkpoint.options.items():
        flag = f"--{name.replace('_', '-')} " if name in Choice.__dataclass_fields__ else f"--set {name}="
        words += [flag + shlex.quote(str(part)) for part in (value if isinstance(value, list) else [value])]
    return " ".join(words)


def pairs(given: list[str] | None, example: str) -> dict[str, str]:
    """The values of an option that is repeated as NAME=VALUE."""
    for pair in given or []:
        if "=" not in pair:
            raise PalateError(f"{pair!r} needs an equals sign, as in {example}.")
    return dict(pair.split("=", 1) for pair in given or [])


def with_choice(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of Choice in place of the command's `choice` parameter."""
    fields = inspect.signature(Choice).parameters

    @wraps(command)
    def run(**options: Any) -> None:
        command(choice=Choice(**{name: options.pop(name) for name in fields}), **options)

    own = inspect.signature(command).parameters.values()
    parameters = [new for old in own for new in (fields.values() if old.name == "choice" else [old])]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
