"""Starts a bot afresh for each match that a server has for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple, NoReturn

from referee.admin.match.connect.relay import Ending, Relay
from referee.admin.match.connect.server import Address, Server, ServerGone
from referee.admin.match.conversation import converse
from referee.admin.match.play import start_player
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Notify
from referee.engine.board import BoardGame
from referee.engine.files.errors import InputError, excerpt
from referee.engine.game import Game, GameSpec
from referee.engine.registry import UnknownGame, make_game, plugin_for
from referee.engine.seeds import seed_or_fresh
from referee.proxy.bot import Bot
from referee.proxy.protocol.description import Description
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.exchange import Registering

_RETRY_SECONDS = 0.25
_NAME_IT = "name its Python with --game FILE.py"


class NotPlayed(Exception):
    """The bot failed before it could register, or the server of a single match went away."""


class Visit(NamedTuple):
    bot: Bot
    address: Address
    plugin: str | None  # The game's Python, if the user has named it.
    patience: float  # Seconds for which to keep trying a server that is not there.
    settings_for: Callable[[Game], MatchSettings]  # For the bot's sandbox and its start-up.
    tell: Notify


def play_at_server(visit: Visit) -> Iterator[Ending]:
    """Ends after a single match, or when a contest's server has gone."""
    known: Description | None = None
    while True:
        try:
            description = _describe(visit)
        except ServerGone as gone:
            if known:
                visit.tell("The server has gone.")
                return
            advice = "start `referee serve` first, and check --host and --port"
            raise InputError(f"cannot reach {visit.address}: {gone}; {advice}") from None
        if description != known:
            game, known = _game(description, visit), description
            what = "a contest" if description.is_contest else "a match"
            visit.tell(f"Connecting {visit.bot.name} to {what} of {game.name}.")
        try:
            yield _play(visit, game, description)
        except ServerGone as gone:
            if not description.is_contest:
                raise NotPlayed(f"The server went before the match was over: {gone}.") from None
            time.sleep(_RETRY_SECONDS)  # Perhaps only this connection has failed.
        if not description.is_contest:
            return


def _describe(visit: Visit) -> Description:
    deadline = time.monotonic() + visit.patience
    while True:
        try:
            with closing(Server(visit.address)) as server:
                return server.describe()
        except ServerGone:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_RETRY_SECONDS)


def _play(visit: Visit, game: Game, description: Description) -> Ending:
    """The bot starts before it calls, so that loading takes none of the server's time."""
    bot, settings = visit.bot, visit.settings_for(game)._replace(time=description.time)
    if isinstance(game, _UnknownGame):
        bot = bot._replace(share_rules=False)
    elif bot.function and bot.share_rules is None:  # Its user has the rules, even a hidden game's.
        bot = bot._replace(share_rules=True)
    # Where each deal draws its own rules, the bot takes them from START.
    with closing(start_player(bot, game.for_deal(0), settings, seed_or_fresh(None))) as player:
        exchange = Registering(0, dialect_for(game).grammar)
        if foul := converse(player, exchange, settings.startup).foul:
            raise NotPlayed(f"{bot.name} did not start: {foul.message}")
        events, legal = exchange.registration.events, exchange.registration.legal
        hello = {"name": bot.name, "events": str(events).lower(), "legal": str(legal).lower()}
        with closing(Server(visit.address)) as server:
            server.register(hello)
            return Relay(server, player, description.time, visit.tell).play()


def _game(description: Description, visit: Visit) -> Game:
    name, bot = description.game.name, visit.bot
    plugin = plugin_for(name, visit.plugin)
    if visit.plugin not in (None, plugin, name):
        raise InputError(f"the server plays '{excerpt(name)}', which is not the game in --game")
    try:
        return make_game(description.game._replace(plugin=plugin))
    except UnknownGame:
        unknown = f"the server plays '{excerpt(name)}', which is not installed here"
        if bot.spec in ("builtin:greedy", "builtin:cheater"):
            raise InputError(f"{unknown}; {_NAME_IT}") from None
        if bot.function:
            visit.tell(f"warning: {unknown}, so the bot cannot look ahead; {_NAME_IT}")
        return _UnknownGame(description.game)


class _UnknownGame(BoardGame):
    """An operator's own game, of which only the name and the options are known."""

    hidden = True

    def __init__(self, spec: GameSpec) -> None:
        self.spec, self.name, self.settings = spec, spec.name, dict(spec.options)

    def start(self, seats: int, seed: int, position: str | None = None) -> NoReturn:
        raise InputError(f"the rules of {self.name} are not here; {_NAME_IT}")
