"""`--show-output` and `--debug`: following bots from the terminal."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from referee.cli.output import warn
from referee.engine.files.errors import InputError, excerpt, printable, suggest
from referee.proxy.bot import Bot, Debugging
from referee.proxy.players.debug.own_files import can_run_in_own_folder, own_folder


def followed(
    bots: Sequence[Bot], show_output: bool, debug: Sequence[str] = (), wait: bool = False
) -> list[Bot]:
    """`debug` names bots. With `wait`, each of those starts and then waits for Enter."""
    if wait and not debug:
        raise InputError("--wait-for-debugger needs --debug NAME")
    debugged = {_named(name, bots).name for name in debug}
    ready = []
    for bot in bots:
        show = partial(_show_line, printable(bot.name)) if show_output else None
        bot = bot._replace(debugging=Debugging(own_folder(bot), show))
        if bot.name in debugged:
            on_start = partial(_announce, bot, wait)
            bot = bot._replace(debugging=Debugging(own_folder(bot), None, True, on_start))
        ready.append(bot)
    return ready


def _named(name: str, bots: Sequence[Bot]) -> Bot:
    found = [bot for bot in bots if bot.name == name]
    found = found or [bot for bot in bots if Path(bot.spec) == Path(name)]
    if not found:
        hint = suggest(name, [bot.name for bot in bots])
        raise InputError(f"--debug: no bot here is called '{excerpt(name)}'; {hint}")
    if found[0].trusted:
        raise InputError(f"--debug: '{excerpt(name)}' is built in; name a bot of your own")
    return found[0]


def _show_line(name: str, line: str) -> None:
    sys.stderr.write(f"[{name}] {line}\n")  # In one piece, since each bot's come from a thread.
    sys.stderr.flush()


def _announce(bot: Bot, wait: bool, pid: int) -> None:
    warn(f"Debugging {bot.name}: process {pid}, with no sandbox and no clock.")
    if bot.command.folder and not can_run_in_own_folder(bot):
        warn(f"It needs unpacked, built or added files, so it runs from {bot.command.folder}")
    if wait:
        warn("Attach your debugger, then press Enter.")
        sys.stdin.readline()
