"""Starter bots, and a starter game."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli.output import say
from referee.engine.files.errors import InputError

_USUAL_GAME = "squadron"


def new(
    language: Annotated[
        str, Argument(metavar="LANGUAGE", help="python, java, javascript or c; or the word game.")
    ],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")],
    game: Annotated[
        str, Option("--game", metavar="GAME", help="The game that it plays.")
    ] = _USUAL_GAME,
    function: Annotated[
        bool, Option("--function", help="In Python: write one function, not a whole program.")
    ] = False,
) -> None:
    """Write a starter bot that already plays, or a game to edit."""
    if language.lower() == "game":
        if function:
            raise InputError("--function is for a starter bot: referee new python DIR --function")
        _new_game(folder, game)
    else:
        _new_bot(language, folder, game, function)


def _new_bot(language: str, folder: Path, game: str, as_function: bool) -> None:
    from referee.engine.kinds import UnlistedGame
    from referee.engine.registry import find_game
    from referee.proxy.kits import play_command, write_kit

    found = find_game(game)
    is_path = found.spec.plugin or Path(game).is_file()
    typed = Path(game).resolve().as_posix() if is_path else game
    source, *others = write_kit(language, folder, found, typed, as_function)
    written = f"Wrote {source}, with {' and '.join(path.name for path in others)}."
    if isinstance(found, UnlistedGame):
        written += " This game's moves are not listed, so write its move first: see README.md."
    say(f"{written} Play it with:")
    say(f"\n    {play_command(folder, found, game)}\n")


def _new_game(folder: Path, game: str) -> None:
    from referee.cli.starter_game import write_starter_game
    from referee.engine.registry import MAIN
    from referee.proxy.shell import shell_line

    if game != _USUAL_GAME:
        raise InputError("--game is for a starter bot; a new game is named after its folder")
    write_starter_game(folder)
    say(f"Wrote {folder / MAIN}, with README.md. Check it after each change with:")
    say(f"\n    {shell_line('referee', 'check-game', (folder / MAIN).as_posix())}\n")
