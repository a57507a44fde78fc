"""Playing episodes of a game."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bigtom_gen.arena.decrypto.game import Decrypto
from bigtom_gen.arena.figures import moves_measure
from bigtom_gen.arena.game import Game, Table
from bigtom_gen.arena.reference.game import Reference
from bigtom_gen.arena.social.game import Social
from bigtom_gen.arena.trade.game import Trade
from bigtom_gen.errors import InputError, require_at_least, unknown
from bigtom_gen.evaluation.plays import SCRIPTED, Episode, Play, PlayManifest, load_play
from bigtom_gen.evaluation.runs import ModelUsed, holds_run, remember
from bigtom_gen.files import StrPath, as_list
from bigtom_gen.models.calls import Settings
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.pool import open_pool
from bigtom_gen.models.running import run_sync
from bigtom_gen.models.spec import ModelSpec, parse_specs
from bigtom_gen.seeds import Dice, digest

# How much of the time may go on saving the episodes so far, which a report shows if the command is killed.
SAVING_SHARE = 0.02
GAMES: dict[str, type[Game]] = {"trade": Trade, "decrypto": Decrypto, "reference": Reference, "social": Social}


def play(
    game: str,
    players: str | Sequence[str],
    run: StrPath,
    *,
    episodes: int = 20,
    judge: str | None = None,
    seed: int = 0,
    settings: Settings | None = None,
    dispatch: Dispatch | None = None,
    **options: Any,
) -> Play:
    """Play so many episodes in each arm of a game, and add them to the folder `run`. A player is a model or "scripted".

    `options` are the game's own, named as the command's flags. Raises Incomplete if calls failed, and Waiting if a
    `file/` model or a batch has yet to answer. The same call then resumes, and a larger `episodes` extends the run.
    """
    require_at_least(1, episodes=episodes)
    name, settings = game.strip().lower(), settings or Settings()
    chosen = _game(name, options)
    if judge and not chosen.is_judged:
        raise InputError(f"{name} is scored by its rules, and takes no --judge.")
    if not (given := as_list(players)):
        raise InputError("no player is given.")
    models = [each for each in given if each.strip().lower() != SCRIPTED]
    specs = parse_specs([*models, *filter(None, [judge])]) if models or judge else []
    if any(spec.label.lower() == SCRIPTED for spec in specs):
        raise InputError(f"the label {SCRIPTED!r} is that of the scripted player. Choose another.")
    labels = [ModelSpec.parse(each).label if each in models else SCRIPTED for each in given]
    chosen.seat(labels, 0)
    manifest = PlayManifest(
        game=name,
        options=chosen.model_dump(mode="json", exclude={chosen.factor}),
        materials=digest(chosen.prepare(labels, seed))[:12],
        players=labels,
        judge=ModelSpec.parse(judge).label if judge else None,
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
        remember(pool.identities, before.manifest.models if before else {})
        added = {spec: pool.add(spec, own[spec.label in manifest.players]) for spec in specs}
        kept = {spec: pool.identities.continued(spec, model.identity) or spec for spec, model in added.items()}
        labels = {spec.label: kept[spec].label for spec in specs}
        models = {kept[spec].label: model for spec, model in added.items()}
        manifest.models = {s.label: ModelUsed.of(s, models[s.label].identity, pool.identities) for s in kept.values()}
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
            await game.play(Table(episode, list(map(models.get, seats)), manifest.seed), Dice(manifest.seed, number))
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
