"""Trigger files, checked and put into words."""

import shutil
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags, output


def triggers(
    file: Annotated[Path, Argument(metavar="FILE", help="A file of scenario triggers.")],
    game: Annotated[
        str | None,
        Option("--game", metavar="GAME", help="Check its units, resources, seats and cells too."),
    ] = None,
    options: flags.GameOptions = None,
    json: flags.Json = False,
) -> None:
    """Checks a trigger file, and says in plain English what each trigger does."""
    from referee.cli.match_flags import open_game
    from referee.engine.files.errors import InputError
    from referee.engine.files.text import read_source
    from referee.engine.triggers import limits, read_scenario
    from referee.engine.triggers.describe import describe

    if options and game is None:
        raise InputError("-o sets one of a game's options, so it needs --game")
    rules = None if game is None else open_game(game, options)
    entries = describe(read_scenario(read_source(file, limits.FILE_BYTES), rules))
    triggers = [{"line": e.line, "text": e.text} for e in entries if e.is_trigger]
    if json:
        start = [{"line": e.line, "text": e.text} for e in entries if not e.is_trigger]
        output.print_json({"file": str(file), "game": game, "start": start, "triggers": triggers})
        return
    count = f"{len(triggers)} trigger{'s' * (len(triggers) != 1)}"
    checked = f"for {game}" if rules else "(add --game to check its units and places)"
    output.say(f"{file}: {count}, no errors {checked}.")
    if entries:
        output.say("Each seat runs its own copy. Seats are counted from 0.\n")
    width = min(shutil.get_terminal_size().columns, 100)
    for entry in entries:
        label = f"line {entry.line:<{len(str(entries[-1].line))}}  "
        lines = textwrap.wrap(entry.text, max(width - len(label), 20), break_on_hyphens=False)
        output.say(label + f"\n{' ' * len(label)}".join(lines))
