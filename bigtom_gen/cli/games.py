"""The commands that have models act."""

from typing import Annotated, Any

from typer import Argument, Option

import bigtom_gen as api
from bigtom_gen.cli import options
from bigtom_gen.core.errors import InputError


def _of(games: str, text: str, metavar: str | None = None) -> Any:
    return Option(help=f"{games}: {text}", metavar=metavar, rich_help_panel="Options of the games")


@options.calling
def play(
    game: Annotated[str, Argument(metavar="GAME", help="trade, decrypto, reference, social or favour.")],
    player: Annotated[list[str], Option(help=f"`scripted`, or {options.MODEL_HELP} Repeatable.")],
    output: options.Run,
    episodes: Annotated[int, Option(help="For each order, or each agent.")] = 20,
    judge: Annotated[str | None, Option(help="social, favour: the model that scores talks and hypotheses.")] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    turns: Annotated[int | None, _of("all", "the most turns of an episode.")] = None,
    order: Annotated[list[int] | None, _of("trade", "the order of beliefs to elicit. Default: 0, 1 and 2.")] = None,
    rules: Annotated[str | None, _of("trade", "workshop (default), kitchen or a YAML file.")] = None,
    perturb: Annotated[int | None, _of("trade", "exchange parts between so many pairs of recipes.")] = None,
    seats: Annotated[int | None, _of("trade", "2 to 4. Default: one for each player.")] = None,
    policy: Annotated[list[str] | None, _of("trade", "a weight of the scripted player, as w1=0.5.", "NAME=X")] = None,
    cards: Annotated[int | None, _of("reference", "2 to 8. Default: 6.")] = None,
    agent: Annotated[list[str] | None, _of("social, favour", "plain, stom or oracle. Default: all three.")] = None,
    split: Annotated[str | None, _of("social", "the situations. Default: builtin-social.")] = None,
    given: Annotated[bool | None, _of("social, favour", "give stom the situation's own hypotheses.")] = None,
    *,
    calls: options.Calls,
) -> None:
    """Have models or scripted players play a game, and print its measures.

    Example: `bigtom play trade --player openai/NAME --player scripted -o runs/trade`
    """
    if malformed := [each for each in policy or () if "=" not in each]:
        raise InputError(f"--policy {malformed[0]}: give a name and a number, as w1=0.5.")
    weights = dict(each.lower().replace(" ", "").split("=", 1) for each in policy) if policy else None
    played = api.report(
        api.play(
            game,
            player,
            output,
            episodes=episodes,
            judge=judge,
            seed=seed,
            turns=turns,
            order=order,
            rules=rules,
            perturb=perturb,
            seats=seats,
            policy=weights,
            cards=cards,
            agent=agent,
            split=split,
            given=given,
            **calls,
        )
    )
    print(played.to_json() if as_json else played)
