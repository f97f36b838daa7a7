"""Trigger files: checked and put into words, or edited in the browser."""

import shutil
import signal
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from referee.cli import flags, output

if TYPE_CHECKING:
    from referee.engine.game import Game


def triggers(
    file: Annotated[Path, Argument(metavar="FILE", help="A file of scenario triggers.")],
    game: Annotated[
        str | None,
        Option("--game", metavar="GAME", help="Check its units, resources, seats and cells too."),
    ] = None,
    options: flags.GameOptions = None,
    json: flags.Json = False,
    edit: Annotated[
        bool, Option("--edit", help="Edit it with menus in the browser. FILE may be new.")
    ] = False,
    port: Annotated[
        int, Option(min=0, max=65535, help="The editor's port. Default: any that is free.")
    ] = 0,
) -> None:
    """Check a trigger file and say in plain English what each trigger does, or edit it."""
    from referee.cli.match_flags import open_game
    from referee.engine.files.errors import InputError
    from referee.engine.files.text import read_source
    from referee.engine.triggers import limits, mission_of, read_scenario
    from referee.engine.triggers.describe import describe

    if options and game is None:
        raise InputError("-o sets one of a game's options, so it needs --game")
    if edit and json:
        raise InputError("--edit opens a page, so it has nothing to print for --json")
    if port and not edit:
        raise InputError("--port is the editor's, so it needs --edit")
    rules = None if game is None else open_game(game, options)
    if edit:
        _edit(file, rules, port)
        return
    source = read_source(file, limits.FILE_BYTES)
    entries, mission = describe(read_scenario(source, rules)), mission_of(source)
    triggers = [{"line": e.line, "text": e.text} for e in entries if e.is_trigger]
    if json:
        start = [{"line": e.line, "text": e.text} for e in entries if not e.is_trigger]
        found = {"file": str(file), "game": game, "start": start, "triggers": triggers}
        output.print_json(found | mission._asdict())
        return
    count = f"{len(triggers)} trigger{'s' * (len(triggers) != 1)}"
    checked = f"for {game}" if rules else "(add --game to check its units and places)"
    output.say(f"{file}: {count}, no errors {checked}.")
    width = min(shutil.get_terminal_size().columns, 100)
    for paragraph in filter(None, [mission.title, *mission.description.split("\n")]):
        output.say(textwrap.fill(paragraph, width))
    if entries:
        output.say("Each seat runs its own copy. Seats are counted from 0.\n")
    for entry in entries:
        label = f"line {entry.line:<{len(str(entries[-1].line))}}  "
        lines = textwrap.wrap(entry.text, max(width - len(label), 20), break_on_hyphens=False)
        output.say(label + f"\n{' ' * len(label)}".join(lines))


def _edit(file: Path, game: "Game | None", port: int) -> None:
    from referee.admin.web.editor.app import editor_app
    from referee.admin.web.editor.session import Session
    from referee.admin.web.server import serving
    from referee.engine.registry import list_games

    games = [name for name in list_games() if name != "openspiel"]  # A family, and itself no game.
    session = Session(file, game, games)
    for stop in signal.Signals:  # Unsaved work outlives a closed terminal too.
        if stop.name in ("SIGTERM", "SIGHUP") and signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(editor_app(session), port) as address:
        output.say(f"Editing {file} at {address}/edit/{session.secret}/ (Ctrl-C stops)")
        sys.stdout.flush()
        while True:
            time.sleep(3600)
    if kept := session.close():
        output.warn(f"There were unsaved changes. They are in {kept}, and {file} is as it was.")
