"""Starter bots."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli.output import say


def new(
    language: Annotated[str, Argument(metavar="LANGUAGE", help="python, java, javascript or c.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write the bot.")],
    game: Annotated[
        str, Option("--game", metavar="GAME", help="The game that it plays.")
    ] = "squadron",
) -> None:
    """Write a starter bot that already plays."""
    from referee.engine.registry import find_game
    from referee.proxy.kits import play_command, write_kit

    found = find_game(game)
    typed = Path(game).resolve().as_posix() if Path(game).is_file() else game
    source, *others = write_kit(language, folder, found, typed)
    say(f"Wrote {source}, with {' and '.join(path.name for path in others)}. Play it with:")
    say(f"\n    {play_command(folder, found, game)}\n")
