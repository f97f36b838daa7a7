"""Decides which rules a bot may have, and adds their folders and variables to its command."""

import os
import shlex
import sys
from functools import partial
from pathlib import Path

from referee.engine.game import Game, GameSpec
from referee.engine.game_files import has_private_data
from referee.engine.games.squadron.deck_file import deck_source
from referee.engine.kinds import SampledGame
from referee.engine.lookahead.shared import GAME_VARIABLE, NOT_SHARED, SharedGame
from referee.engine.registry import entry_point_of, make_game
from referee.proxy import IMPORT_ROOT
from referee.proxy.bot import Bot, Command
from referee.proxy.intake.cache import key_of
from referee.proxy.intake.rules.entries import shown_entry
from referee.proxy.intake.rules.game_copy import copied_game
from referee.proxy.intake.rules.library import bots_library
from referee.proxy.intake.rules.packages import linked_packages
from referee.proxy.intake.rules.wanted import RULES_VARIABLE, Wants
from referee.proxy.intake.rules.warm_start import warm_start
from referee.proxy.intake.toolchains.executables import toolchain_program
from referee.proxy.intake.toolchains.python import bare_python
from referee.proxy.players.function.terms import BOOT

_HIDES = (
    "this game hides something, so bots get its rules only if the environment has "
    "`share-rules: true`"
)
_DRAWN = "for_deal() draws this game's rules from the deal's seed, which no bot may have"
_STAND_IN = GameSpec("builtin:othello")
_START = (
    "import os, sys; sys.path.append(sys.argv[1]); os.environ[sys.argv[2]] = sys.argv[3]; "
    "from referee.proxy.players.rules_program import main; main()"
)
_LOAD = (
    "import sys; sys.path.append(sys.argv[1]); sys.stdout = sys.stderr; "
    "from referee.engine.lookahead.shared import rules_failure; "
    "sys.exit(rules_failure() or print('hello', file=sys.__stdout__))"
)


def show_rules(bot: Bot, wants: Wants, game: Game | None, drawn_from: GameSpec | None) -> Bot:
    library = bots_library(with_games=bot.share_rules is not False)
    command, env = bot.command, dict(bot.command.env)
    readable = [*command.readable, library]
    if bot.function:
        boot = str(library / os.path.relpath(BOOT, IMPORT_ROOT))
        command = command._replace(argv=tuple(boot if w == BOOT else w for w in command.argv))
    elif wants.python:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (env.get("PYTHONPATH"), str(library))))
    shared, shown = _shown_game(game, drawn_from, bot.share_rules, library, wants)
    readable = list(dict.fromkeys([*readable, *shown.readable]))
    env |= shown.env
    if bot.function:
        is_drawn = game and game.spec != drawn_from
        driver = command._replace(readable=(*command.readable, library))
        warm = warm_start(driver, shared, None if is_drawn else env[GAME_VARIABLE])
        command = command._replace(warm=warm)
    else:  # A function's control is its driver, which loads the rules.
        bot = bot._replace(controls=partial(_controls, bot, library, shown))
    return bot._replace(command=command._replace(readable=tuple(readable), env=tuple(env.items())))


def _controls(bot: Bot, library: Path, shown: Command) -> list[Bot]:
    """A program's failure is its own only if the rules that it was shown load."""
    python = bare_python()
    readable = *toolchain_program(python, Path()).readable, library, *shown.readable
    argv = str(python), "-I", "-c", _LOAD, str(library)
    loader = Bot("rule-loading", "", "", Command(argv, None, readable, shown.env))
    return [*(bot.controls() if bot.controls else ()), loader]


def _shown_game(
    game: Game | None, drawn_from: GameSpec | None, share: bool | None, library: Path, wants: Wants
) -> tuple[SharedGame, Command]:
    """The command has the files and the variables, and no program."""
    shared, readable = _share(game or make_game(_STAND_IN), drawn_from, share)
    shared = shared._replace(stands_in=game is None)
    python = bare_python() if wants.program and shared.spec else None
    program = "rules.cmd" if os.name == "nt" else "rules"

    def write(folder: Path) -> None:
        (folder / "game.json").write_text(shared.text(), encoding="ascii")
        if python:
            argv = [python, "-I", "-c", _START, library, GAME_VARIABLE, folder / "game.json"]
            (folder / program).write_text(_script(list(map(str, argv))), encoding="utf-8")
            (folder / program).chmod(0o755)

    folder = shown_entry("rules", key_of(shared.text(), python, library), write).folder
    env = {GAME_VARIABLE: str(folder / "game.json")}
    if python:
        readable += toolchain_program(python, Path()).readable
        env[RULES_VARIABLE] = str(folder / program)
    return shared, Command((), None, (folder, *readable), tuple(env.items()))


def _share(
    game: Game, drawn_from: GameSpec | None, share: bool | None
) -> tuple[SharedGame, list[Path]]:
    spec, squadron = game.spec, None
    if game.dialect == "squadron":
        squadron = game.deck.aircraft, dict(game.settings)  # type: ignore[attr-defined]
    if share is False:
        return SharedGame(game.dialect, None, NOT_SHARED, squadron), []
    is_own = bool(spec.plugin or entry_point_of(spec))
    if is_own and not share and (game.hidden or has_private_data(spec)):
        return SharedGame(game.dialect, None, _HIDES, squadron), []
    is_drawn = is_own and drawn_from and _is_drawn_in_secret(game, drawn_from)
    if drawn_from and is_drawn:
        spec = drawn_from
    obstacle = _DRAWN if is_drawn and not isinstance(game, SampledGame) else ""
    copy = copied_game(spec) if is_own else None
    readable, packages = [], linked_packages(spec)
    if copy:
        spec, readable = spec._replace(plugin=str(copy)), [copy.parent]
    if spec.rules and squadron:  # A deck in XML would need lxml.
        spec = spec._replace(rules=deck_source(squadron[0]))
    elif spec.rules:
        spec = spec._replace(rules=spec.rules._replace(name=os.path.basename(spec.rules.name)))
    shared = SharedGame(game.dialect, spec, obstacle, squadron, str(packages[0]))
    return shared, [*readable, *packages]


def _is_drawn_in_secret(game: Game, drawn_from: GameSpec) -> bool:
    """Whether the deal has made the game differ in some way that START does not tell."""
    if type(game).for_deal is Game.for_deal or game is make_game(drawn_from):
        return False
    drawn = set(game.spec.options) - set(drawn_from.options)
    return game.spec == drawn_from or any(game.settings.get(name) is None for name, _ in drawn)


def _script(argv: list[str]) -> str:
    if sys.platform == "win32":
        from subprocess import list2cmdline

        return f"@{list2cmdline(argv)}\n"
    return f"#!/bin/sh\nexec {shlex.join(argv)}\n"
