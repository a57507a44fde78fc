"""Arguments that mean the same in every command."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Argument, Option
from typer.core import TyperCommand

from bigtom_gen.core.errors import InputError

if TYPE_CHECKING:
    from bigtom_gen.core.requests import Settings
    from bigtom_gen.models.dispatch import Dispatch

MODEL_HELP = (
    "openai/NAME[@URL], anthropic/NAME[@URL], hf/REPO_OR_FOLDER, file/FOLDER or py/MODULE:NAME, optionally after "
    "LABEL=."
)
STDOUT = Path("-")
_CALLS = "Model calls"
_MONEY = "Cost"

Split = Annotated[str, Argument(metavar="SPLIT", help="A split's folder, or a bundled split such as 'builtin'.")]
NewSplit = Annotated[str, Argument(metavar="SPLIT", help="The folder to write the split to.")]
Suite = Annotated[str | None, Option(help="A bundled suite, a YAML file or MODULE:NAME. Default: paper, for tom.")]
Conditions = Annotated[list[str] | None, Option(metavar="GLOB", help="Only these conditions. Repeatable.")]
OtherTemplate = Annotated[str | None, Option(help="A template's name or path, in place of the split's own.")]
Limit = Annotated[int | None, Option(metavar="SCENARIOS", help="Only the first so many scenarios.")]
Levels = Annotated[list[int] | None, Option(metavar="N", help="For a ladder, such as mail: a level. Repeatable.")]
Run = Annotated[Path, Option("--output", "-o", metavar="RUN", help="The run's folder.")]
Host = Annotated[str, Option(help="The address to listen on. The default is this machine alone.")]
Port = Annotated[int, Option(help="The port to listen on, or 0 for any free one.")]
Seed = Annotated[int, Option(help="The seed of every random draw.")]
Methods = Annotated[
    list[str] | None,
    Option(
        help="0shot, 0shot-cot, 1shot, 1shot-cot, simtom, track, track-lines, FILE.jinja or MODULE:NAME. "
        "1shot@CONDITION shows an example of that condition. Repeatable."
    ),
]
Prices = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL=IN/OUT",
        help="A model's dollars a million tokens, as m=0.4/1.6. Repeatable.",
        rich_help_panel=_MONEY,
    ),
]
Keys = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL=VARIABLE", help="The variable with a model's own API key. Repeatable.", rich_help_panel=_CALLS
    ),
]
Topic = Annotated[list[str] | None, Option(help="A topic to write about. Repeatable.")]
Topics = Annotated[Path | None, Option(help="A text file with one topic a line.")]
Json = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]

MaxTokens = Annotated[int | None, Option(help="Cap on a reply's tokens, reasoning included.", rich_help_panel=_CALLS)]
Temperature = Annotated[float | None, Option(help="Sent only if given; hf/ is greedy without.", rich_help_panel=_CALLS)]
TopP = Annotated[float | None, Option(help="Sent only if given.", rich_help_panel=_CALLS)]
Effort = Annotated[str | None, Option(help="Such as low, medium or high.", rich_help_panel=_CALLS)]
Device = Annotated[str | None, Option(help="For hf/: cpu, cuda, mps, or auto to spread it.", rich_help_panel=_CALLS)]
Dtype = Annotated[str | None, Option(help="For hf/: float32, bfloat16 or float16.", rich_help_panel=_CALLS)]
Concurrency = Annotated[int | None, Option(help="Calls in flight per model. APIs: 16.", rich_help_panel=_CALLS)]
Timeout = Annotated[float | None, Option(help="Seconds for one try of a call. Default: 1200.", rich_help_panel=_CALLS)]
Ray = Annotated[str | None, Option(metavar="ADDRESS", help="Run hf/ on this Ray cluster.", rich_help_panel=_CALLS)]
Batch = Annotated[
    bool, Option("--batch", help="Use the batch APIs: half the price, and slower.", rich_help_panel=_MONEY)
]
Wait = Annotated[
    float | None, Option(metavar="SECONDS", help="Exit with 3 if a batch takes longer.", rich_help_panel=_MONEY)
]
MaxCost = Annotated[
    float | None, Option(metavar="DOLLARS", help="For these models in this folder, in all.", rich_help_panel=_MONEY)
]
DryRun = Annotated[bool, Option("--dry-run", help="Only print calls, tokens and cost.", rich_help_panel=_MONEY)]


class Calls(TypedDict):
    settings: "Settings"
    dispatch: "Dispatch"


def _dispatch(
    *,
    concurrency: Concurrency = None,
    timeout: Timeout = None,
    batch: Batch = False,
    wait: Wait = None,
    max_cost: MaxCost = None,
    price: Prices = None,
    key: Keys = None,
) -> "Dispatch":
    from bigtom_gen import Dispatch
    from bigtom_gen.models.prices import parse_prices

    return Dispatch(concurrency, timeout, batch, wait, max_cost, parse_prices(price or ()), keys=_keys(key or ()))


def _settings(
    *,
    max_tokens: MaxTokens = None,
    temperature: Temperature = None,
    top_p: TopP = None,
    reasoning_effort: Effort = None,
    device: Device = None,
    dtype: Dtype = None,
) -> "Settings":
    from bigtom_gen import Settings

    return Settings(max_tokens, temperature, reasoning_effort, device, dtype, top_p)


def _keys(texts: Iterable[str]) -> dict[str, str]:
    pairs = [(label.strip(), variable.strip()) for label, _, variable in (text.rpartition("=") for text in texts)]
    if not all(label for label, _ in pairs):
        raise InputError("--key takes a model's label and the name of an environment variable, as in m=MY_KEY.")
    if len(dict(pairs)) < len(pairs):
        raise InputError("--key is given twice for one model. Give it once.")
    return dict(pairs)


class Command(TyperCommand):
    """Refuses a flag that is given twice and can take only one value, of which the parser would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for flag, count in Counter(given).items():
            is_switch = getattr(flag, "is_flag", False) and not flag.secondary_opts
            if count > 1 and not (flag.multiple or is_switch):
                raise InputError(f"{flag.opts[0]} is given {count} times, and `bigtom {self.name}` takes it only once.")
        return super().parse_args(ctx, args)


def with_flags(name: str, **makers: Callable[..., Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the makers' parameters as flags. It gets what they make, as a dict in its parameter `name`."""
    flags = {made: signature(maker).parameters for made, maker in makers.items()}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def called(**given: Any) -> None:
            made = {key: maker(**{flag: given.pop(flag) for flag in flags[key]}) for key, maker in makers.items()}
            command(**given, **{name: made})

        parameters = [each for each in signature(command).parameters.values() if each.name != name]
        parameters += [parameter for own in flags.values() for parameter in own.values()]
        called.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        called.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return called

    return decorate


calling = with_flags("calls", settings=_settings, dispatch=_dispatch)
dispatching = with_flags("calls", dispatch=_dispatch)


def topics_of(listed: list[str] | None, file: Path | None) -> list[str]:
    from bigtom_gen.generation.steering import read_topics

    return [*(listed or ()), *(read_topics(file) if file else ())]


def write_output(path: Path, lines: Iterable[str]) -> None:
    from bigtom_gen.core.files import refuse_stored, write_lines

    if path == STDOUT:
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    else:
        refuse_stored(path)
        write_lines(path, lines)
