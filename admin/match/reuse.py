"""Which bots may keep their process from one match to the next."""

import pickle
from functools import lru_cache

from referee.admin.match.settings import MatchSettings
from referee.engine.game import Game, GameSpec
from referee.engine.kinds import rolls_dice
from referee.engine.registry import make_game
from referee.engine.seeds import derive
from referee.proxy.bot import Bot
from referee.proxy.intake.contents import mentions
from referee.proxy.players.reuse.loan import Loan
from referee.proxy.players.reuse.shelf import shelf_in_use

_DEALS_TRIED = 16


def loan_for(bot: Bot, seats: int, settings: MatchSettings) -> Loan | None:
    """None if its process is to end with this match."""
    shelf = shelf_in_use()
    if not shelf or not may_be_kept(bot, settings) or _secret_of(settings.game, seats):
        return None
    terms = bot.digest, bot.command, settings._replace(position=None)
    return Loan(shelf, bot.name, terms, settings.startup, room=seats * settings.limits.memory)


def may_be_kept(bot: Bot, settings: MatchSettings) -> bool:
    """As far as the operator's word goes. A bot that is no engine must also offer it."""
    if bot.trusted or bot.failure or bot.function:
        return False
    if not (bot.is_installed if settings.reuse is None else settings.reuse):
        return False
    # UCI cannot tell an engine another seed, so one that reads its own would repeat its games.
    return bot.speaks != "uci" or not mentions(bot.command, bot.digest, "REFEREE_BOT_SEED")


def reuse_warnings(settings: MatchSettings, seats: int) -> list[str]:
    if not settings.reuse or not (secret := _secret_of(settings.game, seats)):
        return []
    name = make_game(settings.game).name
    return [f"warning: no bot is reused, as {name} {secret}, and a bot could remember a deal"]


@lru_cache(maxsize=64)
def _secret_of(spec: GameSpec, seats: int) -> str | None:
    """Why a bot that remembers a deal would have an advantage, if it would."""
    game = make_game(spec)
    if game.hidden:
        return "hides information"
    if seats == 1:
        return "is played alone"
    if rolls_dice(game):
        return "has chance"
    is_ours = type(game).__module__.startswith("referee.")
    return None if is_ours or _ignores_its_seed(game, seats) else "may have chance"


def _ignores_its_seed(game: Game, seats: int) -> bool:
    """An operator's game does not say whether it has chance, but keeps any in its state."""
    seeds = [derive(0, "deal", number) for number in range(_DEALS_TRIED)]
    try:
        if game.for_deal(seeds[0]) is not game:
            return False
        states = [game.start(seats, seed) for seed in seeds]
        return len(set(map(pickle.dumps, states))) == 1
    except Exception:  # Nothing is known of a state that cannot be pickled.
        return False
