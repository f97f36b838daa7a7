"""A trigger file that has been read and checked."""

from collections.abc import Sequence
from functools import lru_cache

from referee.engine.census import Census, Vocabulary
from referee.engine.files.text import Source
from referee.engine.game import Game
from referee.engine.triggers import limits
from referee.engine.triggers.builtins.arguments import ArgumentReader
from referee.engine.triggers.builtins.view import GameView
from referee.engine.triggers.checker import Checker
from referee.engine.triggers.runtime.compiler import Script
from referee.engine.triggers.runtime.run import Run
from referee.engine.triggers.syntax import TriggerError, read


class Scenario:
    def __init__(self, source: Source, reader: ArgumentReader) -> None:
        self.source = source
        self.checker = Checker(reader)
        self._program: Script | None = None
        try:
            self._nodes = read(source.text)
            self.forms = self.checker.program(self._nodes)
        except TriggerError as error:
            raise self._refusal(error) from None

    def start(self, census: Census, vocabulary: Vocabulary, sides: Sequence[int]) -> Run:
        """The triggers of a new match, in which seat N plays for `sides[N]`."""
        program, seats = self._program, len(sides)
        if not program or program.reader.vocabulary != vocabulary or program.reader.seats != seats:
            try:
                program = self._program = Script(self._nodes, ArgumentReader(vocabulary, seats))
            except TriggerError as error:
                raise self._refusal(error) from None
        return Run(program, GameView(census, vocabulary, sides), self.source.name)

    def _refusal(self, error: TriggerError) -> Exception:
        place = (error.at.line, error.at.column) if error.at else ()
        return self.source.error(error.message, *place)


@lru_cache(maxsize=8)  # Every match of a contest asks for the same one.
def read_scenario(source: Source, game: Game | None = None, seats: int | None = None) -> Scenario:
    """Checks the file, against `game` if there is one. Raises `InputError`."""
    # Characters, not bytes: reading a file may have changed its encoding.
    if len(source.text) > limits.FILE_BYTES:
        raise source.error(f"the file is larger than the limit of {limits.FILE_BYTES // 1024} KiB")
    if game is None:
        return Scenario(source, ArgumentReader(None, seats))
    return Scenario(source, ArgumentReader(game.vocabulary(), seats or max(game.seats)))
