"""From `players:` to bots that are built and ready."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.setup import Contest
from referee.admin.series.bots import BotSource, check_engine, demand_sandbox, prepare_bots
from referee.admin.series.workers import Workers
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.engine.files.yaml_file import KeyPath
from referee.proxy.bot import Bot
from referee.proxy.intake import MissingToolchain, list_submissions
from referee.proxy.intake.names import split_name
from referee.proxy.players.player import GameNotOffered

Listing = tuple[BotSource, KeyPath]  # With its place in the file.


class Entrants(NamedTuple):
    bots: dict[str, Bot]
    left_out: dict[str, str]  # Why they cannot be built here or play this game, which is no foul.


def list_players(contest: Contest, out: Path | None) -> list[Listing]:
    listings = list(_listings(contest, out))
    if not all(_is_built_in(source) for source, _ in listings):
        demand_sandbox(contest.settings.sandbox, contest.config.value.sandbox)
    return listings


def _is_built_in(source: BotSource) -> bool:
    if not isinstance(source.given, str):
        return False
    return (source.given if source.name else split_name(source.given)[1]).startswith("builtin:")


def _listings(contest: Contest, out: Path | None) -> Iterator[Listing]:
    players = contest.config.value.players
    if players is None:
        raise contest.config.error((), "the key 'players' is missing, or has no value")
    if isinstance(players, dict):
        yield from ((BotSource(spec, name), ("players", name)) for name, spec in players.items())
    elif isinstance(players, str):
        yield from _submissions(contest, players.removesuffix("*"), ("players",), out)
    else:
        for index, spec in enumerate(players):
            if spec.endswith(("/*", "\\*")):
                yield from _submissions(contest, spec[:-1], ("players", index), out)
            else:
                yield BotSource(spec), ("players", index)


def _submissions(contest: Contest, text: str, at: KeyPath, out: Path | None) -> list[Listing]:
    config = contest.config
    folder = config.path(text)
    if not folder.is_dir():
        raise config.error(at, f"there is no folder '{excerpt(text)}' beside this file")
    ours = {path.resolve() for path in (out, Path(config.file.source.name)) if path}
    with config.at(*at):
        found = list_submissions(folder).items()
    return [(BotSource(path, name), at) for name, path in found if path.resolve() not in ours]


def build_entrants(contest: Contest, listings: list[Listing], workers: Workers) -> Entrants:
    config, entrants, refusals = contest.config, Entrants({}, {}), []
    sources = [source for source, _ in listings]
    built = prepare_bots(contest.builder, sources, workers.local, workers.reporter)
    for (source, at), bot in zip(listings, built, strict=True):
        if isinstance(bot, RefereeError):
            raise RefereeError(f"could not prepare {source.given}: {bot}")
        if isinstance(bot, MissingToolchain) and isinstance(source.given, Path) and source.name:
            entrants.left_out[source.name] = bot.message
        elif isinstance(bot, InputError):
            with config.at(*at):
                raise bot
        elif bot.name in entrants.bots or bot.name in entrants.left_out:
            message = f"two players are called '{excerpt(bot.name)}'; name one with NAME=SPEC"
            raise config.error(at, message)
        elif refusal := _refusal(contest, at, bot):
            entrants.left_out[bot.name] = refusal.message
            refusals.append(refusal)
        else:
            entrants.bots[bot.name] = bot
    if refusals and len(entrants.bots) < len(contest.sides):
        raise refusals[0]
    return entrants


def _refusal(contest: Contest, at: KeyPath, bot: Bot) -> InputError | None:
    """An engine that does not know the game is left out. A misspelt option is an error."""
    with contest.config.at(*at):
        try:
            check_engine(bot, contest.settings)
        except GameNotOffered as refusal:
            return contest.config.error(at, refusal.message)
    return None
