"""Says why a move is illegal."""

from collections.abc import Sequence

from referee.engine.board import illegal_move
from referee.engine.foul import Foul
from referee.engine.games.hexwar.grid import ATTACK_PHASE, NAMES, SIDE_NAMES
from referee.engine.games.hexwar.movegen.generator import MoveGenerator
from referee.engine.games.hexwar.notation import PASS, Position, read_move
from referee.engine.games.hexwar.pieces import EMPTY

ILLEGAL_REASONS = {
    "no-piece": "acts from an empty cell",
    "not-your-piece": "acts with an enemy piece or a Tower",
    "wrong-phase": "uses an action of phase A in phase M",
    "wrong-result": "names the cells of a legal action, but not what they then hold",
    "not-a-move": "makes a move that the piece does not have",
    "needless-pass": "passes while another action is legal",
}


def diagnose(move: str, position: Position, legal: Sequence[str], generator: MoveGenerator) -> Foul:
    """The foul for a move that is not among `legal`. Text that is no move at all raises its own."""
    board, side, phase, _ = position
    claimed = None if move == PASS else read_move(move)
    if not legal:
        return illegal_move(move, "the game is over", legal)
    if claimed is None:
        why = "you may pass only when you have no other action"
        return illegal_move(move, why, legal, "needless-pass")
    name = NAMES[claimed.origin]
    kind, owner, _ = generator.ruleset.contents[board[claimed.origin]]
    piece = f"the {kind.name} at {name}"
    if kind.letter == EMPTY:
        return illegal_move(move, f"no piece of yours is on {name}; it is empty", legal, "no-piece")
    if owner != side:
        whose = "nobody's" if owner is None else f"{SIDE_NAMES[owner]}'s"
        why = f"no piece of yours is on {name}; the {kind.name} there is {whose}"
        return illegal_move(move, why, legal, "not-your-piece")
    its_moves = [other for other in legal if other.startswith(f"{name}:")]
    if phase != ATTACK_PHASE and move in generator.moves(board, side, ATTACK_PHASE):
        why = f"wrong phase; {piece} can do that in phase A, and this is phase M"
        return illegal_move(move, why, its_moves or legal, "wrong-phase")
    cells = dict(claimed.changes).keys()
    if alike := [other for other in its_moves if dict(read_move(other).changes).keys() == cells]:
        why = f"{piece} can act on those cells, but that is not what they would then hold"
        return illegal_move(move, why, alike, "wrong-result")
    why = f"that is not a move of {piece}" + ("" if its_moves else ", which cannot act now")
    return illegal_move(move, why, its_moves or legal, "not-a-move")
