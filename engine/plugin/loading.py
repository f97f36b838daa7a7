"""Loads a game from the operator's Python file, and keeps the list of its files."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from referee.engine.files.errors import RefereeError, printable
from referee.engine.files.text import read_source
from referee.engine.game import Game, GameSpec
from referee.engine.plugin.data import BadDeclaration, close_declarations, declared_in
from referee.engine.plugin.modules import MAX_MODULE_BYTES, BadSyntax, LocalModules
from referee.engine.plugin.private import Withheld, is_bot
from referee.engine.plugin.reads import Read, watch_reads

_STAYS_BEHIND = "students do not get it, and a change to it is not noticed"


class Plugin:
    """`code` and `data` are the game's files. Making one runs the game's Python."""

    def __init__(self, main: Path) -> None:
        self.source = read_source(main, MAX_MODULE_BYTES)
        self.main, self.modules = main, LocalModules(main)
        self.undeclared: dict[Path, str] = {}  # Files that it has read, each with a warning.
        self._playing = False  # Until then, its warnings go out with the game's own.
        self._usual_path, self._early_reads = list(sys.path), list[Read]()
        self._watch(self._early_reads.append)
        self.game_class = self._load()
        self.data = declared_in(self.modules.package)
        close_declarations(self.modules.package)
        self.code = self.modules.reachable()
        self._watch(self._notice)
        for read in self._early_reads:
            self._notice(read)

    def make(self, spec: GameSpec) -> Game:
        self._playing = False
        try:
            game = self.game_class(spec)
        finally:
            self._playing = True
        if self.undeclared:
            vars(game)["warnings"] = [*game.warnings, *self.undeclared.values()]
        return game

    def private_reads_on_loading(self) -> list[Read]:
        private = [data.path for data in self.data if data.private]
        return [read for read in self._early_reads if any(map(read.path.is_relative_to, private))]

    def _watch(self, listener: Callable[[Read], None]) -> None:
        if not is_bot():  # Whose time counts, and whose warnings nobody would see.
            watch_reads(self.modules.package, listener)

    def _load(self) -> type[Game]:
        try:
            module = self.modules.import_main()
        except (BadSyntax, BadDeclaration, Withheld):
            raise
        except Exception as error:
            cause = repr(error).replace(f"{self.modules.package}.", "")
            message = f"the game in {self.main} does not load: {cause}{_advice(error)}"
            raise RefereeError(message) from error
        classes = (value for value in vars(module).values() if isinstance(value, type))
        games = [each for each in classes if issubclass(each, Game)]
        own = [each for each in games if each.__module__ == module.__name__]
        imported = [each for each in games if each.__module__ in self.modules.imported()]
        if not (own or imported):
            raise self.source.error("no game here; define a subclass of referee.BoardGame")
        return (own or imported)[-1]

    def _notice(self, read: Read) -> None:
        if read.path in self.undeclared or not (warning := self._warning(read)):
            return
        self.undeclared[read.path] = line = printable(f"{read.place}: warning: {warning}")
        if self._playing:
            import logging

            logging.getLogger("referee").warning(line)

    def _warning(self, read: Read) -> str | None:
        path, folder = read.path, self.main.parent
        if any(path.resolve().is_relative_to(data.path.resolve()) for data in self.data):
            if not read.relative:
                return None
            return f"the game finds {path.name} only from this working folder; open its DataFile"
        if path in self.code:
            return None
        if path.is_relative_to(folder):
            name = path.relative_to(folder).as_posix()
            return (
                f"the game reads {name}, which it does not declare, so {_STAYS_BEHIND}. At the top "
                f'of {self.main.name}, write referee.DataFile("{name}"), with private=True if it '
                "is a secret"
            )
        added = (entry for entry in sys.path if entry not in self._usual_path)
        if read.importing and not any(path.is_relative_to(os.path.abspath(e)) for e in added):
            return None  # A library's.
        return (
            f"the game reads {path}, which is outside its folder, so other machines and "
            f"{_STAYS_BEHIND}. Move it beside {self.main.name}, and import or declare it there"
        )


def _advice(error: Exception) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return ""
    return f". Put that module beside the game, or install it with `{sys.executable} -m pip`"
