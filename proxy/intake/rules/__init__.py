"""Puts the rules within a bot's reach, as folders of the cache that its sandbox shows."""

from referee.engine.game import Game, GameSpec
from referee.proxy.bot import Bot
from referee.proxy.intake.rules.wanted import wants_of


def with_rules(bot: Bot, game: Game | None, drawn_from: GameSpec | None = None) -> Bot:
    """A bot that asks for none of this is left as it is.

    `game` is the deal's, and `drawn_from` the contest's. Without a game, as when a program is tried
    to see whether it is a bot, a small one stands in.
    """
    if bot.trusted or bot.failure or not any(wants := wants_of(bot)):
        return bot
    from referee.proxy.intake.rules.showing import show_rules

    return show_rules(bot, wants, game, drawn_from)
