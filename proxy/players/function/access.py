"""What a bot's sandbox is shown of Referee."""

from pathlib import Path

from referee.engine.game import Game
from referee.proxy import IMPORT_ROOT
from referee.proxy.bot import Bot


def with_rules(bot: Bot, game: Game) -> Bot:
    if not bot.function:
        return bot
    package = Path(IMPORT_ROOT, "referee")
    code = (package / name for name in ("__init__.py", "proxy", "engine"))
    return bot._replace(command=bot.command._replace(readable=(*bot.command.readable, *code)))
