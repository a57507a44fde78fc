"""Playing episodes of a game."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bigtom_gen.core.errors import InputError, require_at_least, unknown
from bigtom_gen.core.files import StrPath
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.seeds import Dice, digest
from bigtom_gen.games.cells import moves_measure
from bigtom_gen.games.decrypto.game import Decrypto
from bigtom_gen.games.game import Game, Referee
from bigtom_gen.games.reference.game import Reference
from bigtom_gen.games.social.game import Favour, Social
from bigtom_gen.games.trade.game import Trade
from bigtom_gen.models.concurrency import run_sync
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import open_pool
from bigtom_gen.models.spec import ModelLike, Models, ModelSpec, listed_models, parse_specs
from bigtom_gen.store.plays import SCRIPTED, Episode, Play, PlayManifest, load_play
from bigtom_gen.store.runs import holds_run

# How much of the time may go on saving the episodes so far, which a report shows if the command is killed.
SAVING_SHARE = 0.02
GAMES: dict[str, type[Game]] = {game.__name__.lower(): game for game in (Trade, Decrypto, Reference, Social, Favour)}


def play(
    game: str,
    players: Models,
    run: StrPath,
    *,
    episodes: int = 20,
    judge: ModelLike | None = None,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
    turns: int | None = None,
    order: int | Sequence[int] | None = None,
    rules: StrPath | None = None,
    perturb: int | None = None,
    seats: int | None = None,
    policy: Mapping[str, Any] | None = None,
    cards: int | None = None,
    agent: str | Sequence[str] | None = None,
    split: StrPath | None = None,
    given: bool | None = None,
) -> Play:
    """Play so many episodes in each arm of a game, and add them to the folder `run`. A player is a model or "scripted".

    Each game takes some of the keywords from `turns` on. Raises Incomplete if calls failed, and Waiting if a
    `file/` model or a batch has yet to answer. The same call then resumes, and a larger `episodes` extends the run.
    """
    require_at_least(1, episodes=episodes)
    name, settings = game.strip().lower(), settings or Settings()
    options: dict[str, Any] = {"turns": turns, "cards": cards, "agent": agent, "split": split, "given": given}
    options |= {"order": order, "rules": rules, "perturb": perturb, "seats": seats, "policy": policy}
    chosen = _game(name, {option: value for option, value in options.items() if value is not None})
    if judge and not chosen.is_judged:
        raise InputError(f"{name} is scored by its rules, and takes no --judge.")
    if not (
        seated := [
            None if str(each).strip().lower() == SCRIPTED else ModelSpec.of(each) for each in listed_models(players)
        ]
    ):
        raise InputError("no player is given.")
    models = [each for each in [*seated, judge] if each]
    specs = parse_specs(models) if models else []
    if any(spec.label.lower() == SCRIPTED for spec in specs):
        raise InputError(f"the label {SCRIPTED!r} is that of the scripted player. Choose another.")
    labels = [spec.label if spec else SCRIPTED for spec in seated]
    chosen.seat(labels, 0)
    manifest = PlayManifest(
        game=name,
        options=chosen.model_dump(mode="json", exclude={chosen.factor}),
        materials=digest(chosen.prepare(labels, seed))[:12],
        players=labels,
        judge=ModelSpec.of(judge).label if judge else None,
        settings={name: value for name, value in settings.given().items() if name != "device"},
        seed=seed,
        wanted=dict.fromkeys(chosen.arms, episodes),
    )
    holds_run(Path(run), "play")
    return run_sync(_play(chosen, Play(Path(run), manifest), specs, settings, dispatch or Dispatch()))


def _game(name: str, options: dict[str, Any]) -> Game:
    if name not in GAMES:
        raise InputError(unknown("game", name, GAMES))
    if strange := [option for option in options if option not in GAMES[name].model_fields]:
        raise InputError(f"{name} takes no --{strange[0]}. Its options are --{', --'.join(GAMES[name].model_fields)}.")
    try:
        return GAMES[name](**options)
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(part for part in first["loc"] if isinstance(part, str))
        raise InputError(f"--{place} {first['input']}: {first['msg']}.") from None


async def _play(game: Game, run: Play, specs: list[ModelSpec], settings: Settings, dispatch: Dispatch) -> Play:
    manifest = run.manifest
    async with open_pool(run.path, dispatch) as pool:
        # The players' settings are what is studied, and are not the judge's.
        own = {True: settings, False: Settings(device=settings.device, dtype=settings.dtype)}
        before = load_play(run.path) if holds_run(run.path, "play") else None
        pool.identities.remember_all(before.manifest.models if before else {})
        added = {spec: pool.add(spec, own[spec.label in manifest.players]) for spec in specs}
        kept = {spec: pool.identities.continued(spec, model.identity) or spec for spec, model in added.items()}
        labels = {spec.label: kept[spec].label for spec in specs}
        models = {kept[spec].label: model for spec, model in added.items()}
        manifest.models = {s.label: pool.identities.used(s, models[s.label].identity) for s in kept.values()}
        manifest.players = [labels.get(label, label) for label in manifest.players]
        manifest.judge = labels[manifest.judge] if manifest.judge else None
        wanted = [(number, arm) for number in range(max(manifest.wanted.values())) for arm in game.arms]
        if before and before.episodes:
            _take_up(run, before)
        pool.check_ready()
        # Before any call, so that a run which is killed knows what it lacks.
        run.save_manifest()
        await pool.resume()

        due = time.monotonic()

        async def one(place: tuple[int, str]) -> None:
            nonlocal due
            number, arm = place
            seats = [*game.seat(manifest.players, number), *filter(None, [manifest.judge])]
            episode = Episode(number=number, arm=arm, unit=str(number), players=seats)
            await game.play(Referee(episode, list(map(models.get, seats)), manifest.seed), Dice(manifest.seed, number))
            run.episodes.append(episode)
            if models and (started := time.monotonic()) >= due:
                _save(game, run)
                due = started + (time.monotonic() - started) / SAVING_SHARE

        done = {(episode.number, episode.arm) for episode in run.episodes}
        played, failures = await pool.attempt("episodes", [place for place in wanted if place not in done], one)
        if played or not pool.fault:
            _save(game, run)
        elif before:
            before.save_manifest()
        else:
            (run.path / "run.json").unlink()
        pool.finish(failures)
    return run


def _save(game: Game, run: Play) -> None:
    arms = list(run.manifest.wanted)
    run.episodes = sorted(run.episodes, key=lambda each: (each.number, arms.index(each.arm)))
    measures = [*game.measure(run.episodes), moves_measure(run.episodes)] if run.episodes else []
    run.measures = [measure for measure in measures if any(row.cells for row in measure.rows)]
    run.save()


def _take_up(run: Play, before: Play) -> None:
    """Keep the episodes that the folder holds, if they are of the same experiment."""
    ours, theirs = (
        each.model_dump(exclude={"release", "wanted"}) | {"models": {k: v.identity for k, v in each.models.items()}}
        for each in (run.manifest, before.manifest)
    )
    if differing := next((name for name in ours if ours[name] != theirs[name]), None):
        raise InputError(
            f"{run.path} holds episodes with other {differing} ({theirs[differing]}). Use a new folder; a copy of "
            "journal.sqlite in it saves making the same calls again."
        )
    run.episodes, asked = list(before.episodes), run.manifest.wanted
    run.manifest.wanted = before.manifest.wanted | asked
    for episode in run.episodes:
        if episode.arm in asked:
            run.manifest.wanted[episode.arm] = max(run.manifest.wanted[episode.arm], episode.number + 1)
