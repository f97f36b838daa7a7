"""Hexwar's options, and the start of a match."""

from referee.engine.census import Vocabulary
from referee.engine.files.errors import InputError
from referee.engine.game import GameSpec
from referee.engine.games.hexwar.explain.drawing import with_side_names
from referee.engine.games.hexwar.explain.how_to_play import hexwar_rules
from referee.engine.games.hexwar.explain.illegal import ILLEGAL_REASONS
from referee.engine.games.hexwar.grid import ATTACK_PHASE, NAMES
from referee.engine.games.hexwar.movegen.compiler import Ruleset
from referee.engine.games.hexwar.notation import Position, read_pieces, read_position
from referee.engine.games.hexwar.pieces import CASTLE, EMPTY, Board, mirrored
from referee.engine.games.hexwar.rule_file.rule_codes import DEFAULT_SET, choose_rules
from referee.engine.games.hexwar.rule_file.rulebook import built_in_rulebook, read_rulebook
from referee.engine.games.hexwar.state import HexwarState, SharedRules
from referee.engine.how_to_play import ExplainedGame, reason_in_words
from referee.engine.options import Option

_STANDARD = "standard"
_STANDARD_SETUP = (
    "f6=T,h4=T,j10=C,k11=H,i9=B,h11=I,j11=I,k9=I,i11=K,k8=K,k10=K,"
    "g10=F,g11=F,h8=F,h9=F,h10=F,i8=F,i10=F,j7=F,j8=F,j9=F,k7=F"
)


class Hexwar(ExplainedGame):
    name = "hexwar"
    summary = "A war game on hexagons whose rules are a YAML file, after Honey War."
    file_option = "file"
    illegal_reasons = ILLEGAL_REASONS
    options = (
        Option("file", "", "A rule file to use in place of the built-in one."),
        Option("rules", DEFAULT_SET, "Sets and optional rules, such as simulator,no-short,long."),
        Option("setup", _STANDARD, "The pieces, such as j10=C,h8=F. With none of b's, mirrored."),
        Option("turn-limit", 200, "The game is drawn after this turn.", low=1, high=10_000),
    )

    def __init__(self, spec: GameSpec | None = None) -> None:
        super().__init__(spec)
        book = read_rulebook(self.spec.rules) if self.spec.rules else built_in_rulebook()
        self.warnings = book.warnings
        self._on = on = choose_rules(self.settings["rules"], book.rules, book.sets)
        self._rules = SharedRules(Ruleset(book, on), self.settings["turn-limit"])
        if self.settings["setup"] != _STANDARD:
            self._opening()  # A file without the standard pieces is fine until they are needed.

    def start(self, seats: int, seed: int, position: str | None = None) -> HexwarState:
        if position is None:
            return HexwarState(self._rules, Position(self._opening(), 0, ATTACK_PHASE, 1))
        return HexwarState(self._rules, read_position(position, self._rules.contents))

    def how_to_play(self, seats: int) -> list[str]:
        return hexwar_rules(self._rules.ruleset, self._on, self._rules.turn_limit)

    def rule_text(self) -> str:
        return self._rules.book.source.text

    def vocabulary(self) -> Vocabulary:
        return self._rules.vocabulary

    def _opening(self) -> Board:
        contents, text, where = self._rules.contents, self.settings["setup"], "option 'setup'"
        if text == _STANDARD:
            text, where = _STANDARD_SETUP, "the standard set-up (change it with -o setup=…)"
        board = read_pieces(text, contents, where)
        if all(contents[held].side != 1 for held in board):
            for cell, held in enumerate(mirrored(board)):
                if held != EMPTY:
                    if board[cell] not in (EMPTY, held):
                        raise InputError(f"in {where}, {NAMES[cell]} meets a mirror image")
                    board[cell] = held
        if any(castles.isdisjoint(board) for castles in self._rules.castles):
            raise InputError(f"in {where}, each side needs a {contents.kinds[CASTLE].name} (C)")
        return board


@reason_in_words.register
def _hexwar_reason(game: Hexwar, reason: str) -> str:
    return with_side_names(reason)
