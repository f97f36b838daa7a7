"""Which bots may keep their process from one match to the next."""

from referee.admin.match.settings import MatchSettings
from referee.engine.game import Game
from referee.engine.kinds import rolls_dice
from referee.proxy.bot import Bot
from referee.proxy.players.reuse.shelf import Place, shelf_in_use


def why_never(game: Game, seats: int) -> str | None:
    """How remembering a deal could help a bot in this game, if it could."""
    if game.hidden:
        return "hidden information"
    if rolls_dice(game):
        return "chance"
    return "one seat" if seats == 1 else None


def may_be_kept(bot: Bot, settings: MatchSettings) -> bool:
    """As far as the operator's word goes. A bot that is no engine must also offer it."""
    if bot.trusted or bot.failure or bot.function or any(bot.debugging[1:]):
        return False
    is_installed_engine = bot.speaks == "uci" and not bot.source
    return is_installed_engine if settings.reuse is None else settings.reuse


def place_for(bot: Bot, game: Game, seats: int, settings: MatchSettings) -> Place | None:
    """None if its process is to end with this match."""
    shelf = shelf_in_use()
    if not shelf or not may_be_kept(bot, settings) or why_never(game, seats):
        return None
    terms = bot.digest, bot.command, settings._replace(position=None)
    return Place(shelf, bot.name, terms, settings.startup, seats * settings.limits.memory)
