"""From `players:` to bots that are built and ready."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.setup import Contest
from referee.admin.match.config import provided_environment
from referee.admin.match.play import registration_foul
from referee.admin.progress import Progress
from referee.admin.series.pools.pool import Pool
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.engine.files.yaml_file import KeyPath
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder, MissingToolchain, list_submissions
from referee.proxy.intake.names import split_name
from referee.proxy.players.player import GameNotOffered

_SLOW_ENOUGH_TO_SHOW = 20


class Entry(NamedTuple):
    name: str | None
    source: str | Path  # A spec, or a submission found in a folder.
    at: KeyPath

    def is_built_in(self) -> bool:
        if isinstance(self.source, Path):
            return False
        return (self.source if self.name else split_name(self.source)[1]).startswith("builtin:")


class Roster(NamedTuple):
    bots: dict[str, Bot]
    left_out: dict[str, str]  # Why they cannot be built here or play this game, which is no foul.


def list_entries(contest: Contest, out: Path | None) -> list[Entry]:
    """Refuses to go on if strangers' code would run with no sandbox that was not asked for."""
    entries = list(_entries(contest, out))
    strangers = not all(entry.is_built_in() for entry in entries)
    if strangers and contest.settings.sandbox == "none" != contest.config.value.sandbox:
        raise InputError(
            "no sandbox works on this machine, so a bot could read or change your files. "
            "`referee doctor` says how to get one; if you trust every bot, add --sandbox none"
        )
    return entries


def _entries(contest: Contest, out: Path | None) -> Iterator[Entry]:
    players = contest.config.value.players
    if players is None:
        raise contest.config.error((), "the key 'players' is missing, or has no value")
    if isinstance(players, dict):
        yield from (Entry(name, spec, ("players", name)) for name, spec in players.items())
    elif isinstance(players, str):
        yield from _submissions(contest, players.removesuffix("*"), ("players",), out)
    else:
        for index, spec in enumerate(players):
            if spec.endswith(("/*", "\\*")):
                yield from _submissions(contest, spec[:-1], ("players", index), out)
            else:
                yield Entry(None, spec, ("players", index))


def _submissions(contest: Contest, text: str, at: KeyPath, out: Path | None) -> Iterator[Entry]:
    config = contest.config
    folder = config.path(text)
    if not folder.is_dir():
        raise config.error(at, f"there is no folder '{excerpt(text)}' beside this file")
    ours = {path.resolve() for path in (out, Path(config.file.source.name)) if path}
    with config.at(*at):
        found = list_submissions(folder)
    yield from (Entry(name, path, at) for name, path in found.items() if path.resolve() not in ours)


def builder_for(contest: Contest) -> BotBuilder:
    config = contest.config
    return BotBuilder(
        contest.settings.sandbox, provided_environment(config, config.value), config.base
    )


def build(contest: Contest, entries: list[Entry], pool: Pool, quiet: bool) -> Roster:
    builder, config, built = builder_for(contest), contest.config, {}
    with Progress(
        len(entries), "bots ready", quiet=quiet or len(entries) < _SLOW_ENOUGH_TO_SHOW
    ) as progress:
        for done in pool.run(_prepare, ((builder, entry) for entry in entries)):
            if done.value is None:
                raise RefereeError(f"could not prepare {done.job[1].source}: {done.error}")
            built[done.job[1]] = done.value
            progress.advance()
    roster, refusals = Roster({}, {}), []
    for entry in entries:
        bot = built[entry]
        if isinstance(bot, MissingToolchain) and isinstance(entry.source, Path) and entry.name:
            roster.left_out[entry.name] = bot.message
        elif isinstance(bot, InputError):
            with config.at(*entry.at):
                raise bot
        elif bot.name in roster.bots or bot.name in roster.left_out:
            message = f"two players are called '{excerpt(bot.name)}'; name one with NAME=SPEC"
            raise config.error(entry.at, message)
        elif refusal := _refusal(contest, entry, bot):
            roster.left_out[bot.name] = refusal.message
            refusals.append(refusal)
        else:
            roster.bots[bot.name] = bot
    if refusals and len(roster.bots) < len(contest.sides):
        raise refusals[0]
    return roster


def _refusal(contest: Contest, entry: Entry, bot: Bot) -> InputError | None:
    """An engine that does not know the game is left out. A misspelt option is an error."""
    with contest.config.at(*entry.at):
        try:
            if bot.speaks == "uci":  # A foul is left for its match.
                registration_foul(bot, contest.settings)
        except GameNotOffered as refusal:
            return contest.config.error(entry.at, refusal.message)
    return None


def _prepare(job: tuple[BotBuilder, Entry]) -> Bot | InputError:
    builder, entry = job
    try:
        if isinstance(entry.source, Path):
            return builder.prepare_folder(entry.source, entry.name)
        return builder.prepare(entry.source, entry.name)
    except InputError as error:
        return error
