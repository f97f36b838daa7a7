"""Launches bots and plays a match between them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial

from referee.admin.match.conversation import converse
from referee.admin.match.events import Observer
from referee.admin.match.log import Log
from referee.admin.match.match import Match
from referee.admin.match.reuse import loan_for
from referee.admin.match.settings import MatchSettings
from referee.admin.match.watchdog import watched
from referee.engine.files.errors import RefereeError
from referee.engine.foul import Foul, Kind
from referee.engine.game import Game
from referee.engine.registry import make_game
from referee.engine.seeds import derive
from referee.proxy.bot import Bot
from referee.proxy.clock.fair import tidying_time
from referee.proxy.intake.rules import with_rules
from referee.proxy.players.builtin import SOUND_SPECS, briefed
from referee.proxy.players.launch import launch
from referee.proxy.players.player import Player, ProxyPlayer
from referee.proxy.players.reuse.offer import launch_reusable
from referee.proxy.players.reuse.shelf import shelf_in_use
from referee.proxy.protocol.dialects import dialect_for
from referee.proxy.protocol.exchange import Registering
from referee.proxy.protocol.outbound import Goodbye

_BOT_SEEDS = 2**31  # Fits an int in any language.


def play_match(
    settings: MatchSettings,
    bots: Sequence[Bot | Player],
    seed: int,
    observers_for: Callable[[Match], Sequence[Observer]] = lambda match: (),
) -> Log:
    """`seed` is the deal's. A `Player` among the bots is one that is already connected."""
    with ExitStack() as cleanup, watched(make_game(settings.game)):
        game, players = make_game(settings.game).for_deal(seed), []
        # This can take seconds, in which a bot that had been launched would run off the clock.
        ready = [_ready(bot, game, settings) if isinstance(bot, Bot) else bot for bot in bots]
        for seat, bot in enumerate(ready):
            if isinstance(bot, Bot):
                bot = _start(bot, game, settings, bot_seed(seed, seat), len(bots))
            cleanup.callback(bot.close)
            players.append(bot)
        if shelf := shelf_in_use():
            shelf.settle()
        match = Match(settings, players, seed, game)
        log = match.run(observers_for(match))
    for bot, player in zip(bots, log.result.players, strict=True):
        # Our own bots may be late under a tight limit. Any other foul of theirs is our failure.
        is_ours = isinstance(bot, Bot) and bot.trusted and bot.spec in SOUND_SPECS
        if is_ours and player.foul and player.foul.kind != Kind.TIMING:
            raise RefereeError(f"the built-in bot {player.name} failed: {player.foul.message}")
    debugged = (
        s for s, bot in enumerate(bots) if isinstance(bot, Bot) and bot.debugging.at_terminal
    )
    return log._replace(debugged=tuple(debugged))


def bot_seed(deal_seed: int, seat: int) -> int:
    """The `REFEREE_BOT_SEED` of this seat, which tells nothing about the deal."""
    return derive(deal_seed, "bot", seat) % _BOT_SEEDS


def start_player(
    bot: Bot, game: Game, settings: MatchSettings, seed: int, seats: int | None = None
) -> Player:
    """With the number of `seats`, it may take over a kept process, and be kept in its turn."""
    return _start(_ready(bot, game, settings), game, settings, seed, seats)


def _ready(bot: Bot, game: Game, settings: MatchSettings) -> Bot:
    return briefed(bot, game) if bot.trusted else with_rules(bot, game, settings.game)


def _start(bot: Bot, game: Game, settings: MatchSettings, seed: int, seats: int | None) -> Player:
    env = {"REFEREE_BOT_SEED": str(seed % _BOT_SEEDS)}
    tidying = tidying_time(settings.time)
    start = partial(launch, limits=settings.limits, tier=settings.sandbox, env=env, tidying=tidying)
    loan = loan_for(bot, seats, settings) if seats else None
    if bot.speaks == "uci":
        from referee.proxy.players.uci.player import launch_engine

        return launch_engine(bot, game, settings.time, start, loan)
    if bot.function:
        from referee.proxy.players.function.player import launch_function

        return launch_function(bot, settings.startup, start)
    if loan:
        return launch_reusable(loan, seed % _BOT_SEEDS, partial(start, bot))
    return ProxyPlayer(bot.name, start(bot))


def registration_foul(
    bot: Bot, settings: MatchSettings, seed: int = 0, seats: int | None = None
) -> Foul | None:
    """Tries that the bot starts. An engine with a wrong option or game raises `UnfitPlayer`."""
    game = make_game(settings.game).for_deal(0)
    with closing(start_player(bot, game, settings, seed, seats)) as player:
        foul = converse(player, Registering(0, dialect_for(game).grammar), settings.startup).foul
        player.dismiss(Goodbye("That is all."), has_fouled=bool(foul))
    return foul
