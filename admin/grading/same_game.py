"""Keeps a folder that was graded with an installed game from being graded with ours of its name."""

from collections.abc import Iterable

from referee.admin.series.store.database import Database
from referee.engine.files.errors import InputError
from referee.engine.game import BUILT_IN, Game

_FACT = "games"  # The names of those that were not Python files.


def check_same_games(games: Iterable[Game], database: Database) -> None:
    """Comes before the seed is stored. A folder from version 1.0 has a seed, and no list."""
    names = {game.spec.name for game in games if not game.spec.plugin}
    before = database.fact(_FACT)
    is_older = before is None and database.fact("seed") is not None
    for name in sorted(name.removeprefix(BUILT_IN) for name in names if name.startswith(BUILT_IN)):
        if is_older or name in (before or ()):
            message = (
                f"this folder was graded before with a game other than the built-in '{name}'. "
                f"Install your own '{name}' again, or give --out a new folder. Nothing was altered"
            )
            raise InputError(message, str(database.folder))
    database.set_facts(**{_FACT: sorted({*names, *(before or ())})})
