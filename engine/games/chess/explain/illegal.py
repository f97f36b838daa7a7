"""Says why a move that was not found among the legal ones is wrong."""

from collections.abc import Sequence

from referee.engine.board import illegal_move
from referee.engine.files.errors import excerpt
from referee.engine.foul import BAD_MOVE_TEXT, Foul
from referee.engine.games.chess.explain.legend import movement_words
from referee.engine.games.chess.model.bits import EVERYWHERE, squares_of
from referee.engine.games.chess.model.men import any_of, with_article
from referee.engine.games.chess.model.patterns import OVERTAKE
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.model.reach import Movement, trace
from referee.engine.games.chess.movegen.attacks import attacker, checked, is_safe
from referee.engine.games.chess.movegen.castling import attacked_square, castles
from referee.engine.games.chess.movegen.legal import legal_captures
from referee.engine.games.chess.movegen.moves import is_lent, moves_of, paralyser, traced
from referee.engine.games.chess.notation import MOVE_TEXT, SQUARE, legal_texts, move_text

_MOST_COMPARED = 120

Cause = tuple[str, str]  # One of `REASONS`, and the words for the player.


def diagnose(position: Position, text: str) -> Foul:
    board, legal = position.variant.board, legal_texts(position)
    example = f"; a legal move here is {legal[0]}" if legal else ""
    if not MOVE_TEXT.fullmatch(text):
        shape = "a move is its start and end squares in lower case, then any new piece's letter"
        return BAD_MOVE_TEXT.broken(f"'{excerpt(text)}' is not a move: {shape}{example}")
    names = SQUARE.findall(text)
    for name in names:
        if name not in board.squares:
            problem = f"the board has no square {name}"
            return BAD_MOVE_TEXT.broken(f"'{excerpt(text)}' is not a move: {problem}{example}")
    reason, why = _cause(position, text)
    for start in (names[0] + names[1], names[0]):  # Comparing with thousands would be slow.
        legal = [move for move in legal if move.startswith(start)] or legal
    return illegal_move(text, why, legal[:_MOST_COMPARED], reason)


def _cause(position: Position, text: str) -> Cause:
    variant, board = position.variant, position.variant.board
    if position.verdict:
        return "no-such-move", f"the game has ended ({position.verdict.reason})"
    main = text.rpartition(",")[0] or text if variant.turn.shared else text
    path = SQUARE.findall(main)
    origin, target = board.squares[path[0]], board.squares[path[1]]
    if not position.occupied >> origin & 1:
        return "no-piece", f"there is no piece on {path[0]}"
    if position.man(origin).side != position.side:
        mover = variant.sides[position.side].name
        return "not-own-piece", f"{position.piece_on(origin)} is not {mover}'s to move"
    moves = moves_of(position, origin)
    alike = [move for move in moves if SQUARE.findall(move_text(variant, move)) == path]
    if not alike and len(path) == 2 and (castling := _castling(position, origin, target)):
        if not isinstance(castling, Move):
            return castling
        alike = [castling]
    if exact := next((move for move in alike if move_text(variant, move) == main), None):
        return _forbidden(position, exact) or _placement(position, exact, text[len(main) + 1 :])
    if alike:
        return _forbidden(position, alike[0]) or _mutation(position, alike, main)
    if position.man(origin).kind.paralysis and (enemy := paralyser(position, origin)) is not None:
        victim = position.piece_on(origin)
        return "paralysed", f"{victim} is paralysed by {position.piece_on(enemy)}"
    return _chain(position, moves, path) or _obstacle(position, origin, target)


def _forbidden(position: Position, move: Move) -> Cause | None:
    """Why a move that the piece could make is not allowed."""
    result = position.moved(move)
    if not is_safe(result):
        if (king := checked(result, position.side)) is None:
            return "gives-check", "it gives check, and no move may in this variant"
        enemy = attacker(result, king)
        assert enemy is not None
        reason = "castling-attacked" if move.rook else "king-in-check"
        return reason, f"it leaves {result.piece_on(king)} in check from {result.piece_on(enemy)}"
    if position.variant.turn.must_capture and not move.victims:
        for capture in legal_captures(position):
            example = move_text(position.variant, capture)
            return "capture-compulsory", f"a capture is compulsory, such as {example}"
    return None


def _mutation(position: Position, forms: Sequence[Move], text: str) -> Cause:
    piece = position.piece_on(forms[0].origin)
    kinds = [position.variant.men[move.becomes].kind for move in forms if move.becomes]
    if not kinds:
        return "bad-mutation", f"{piece} does not become another piece by this move"
    choices = any_of(f"{kind.letter.lower()} ({kind.name})" for kind in kinds)
    if text[-1].isdigit():
        return "mutation-missing", f"{piece} becomes another piece, so end the move with {choices}"
    return "bad-mutation", f"{piece} can become only {choices}"


def _placement(position: Position, move: Move, text: str) -> Cause:
    variant, result = position.variant, position.moved(move)
    name, landing = variant.men[variant.turn.shared].kind.name, variant.board.names[move.landing]
    squares = SQUARE.findall(text)
    if not squares or text != landing + squares[1]:
        why = f"the move must end with ',{landing}' and the square on which the {name} is put"
    elif result.pieces[variant.turn.shared] >> (square := variant.board.squares[squares[1]]) & 1:
        why = f"the {name} must move off {squares[1]}"
    elif not (variant.board.open & ~result.occupied) >> square & 1:
        why = f"the {name} must go to an empty square, and {squares[1]} is not"
    else:
        why = f"the {name} cannot go to {squares[1]}, or would leave a check there"
    return "shared-piece", why


def _chain(position: Position, moves: Sequence[Move], path: list[str]) -> Cause | None:
    chains = [move_text(position.variant, move) for move in moves if move.stops]
    for text in chains:
        if SQUARE.findall(text)[: len(path)] == path:
            return "chain-unfinished", f"the capture must go on while it can, as in {text}"
    if len(path) == 2:
        for text in chains:
            if path[1] in SQUARE.findall(text)[3:]:
                return "no-such-move", f"a chain of captures is written jump by jump, as in {text}"
        return None
    man = position.man(position.variant.board.squares[path[0]])
    series = [pattern.capture for pattern in man.kind.patterns if pattern.repeat]
    if OVERTAKE in series:
        return "bad-chain", f"no chain of captures from {path[0]} goes that way"
    if series:
        return "no-such-move", f"a series is written as its start and end, {path[0]}{path[-1]}"
    return "no-such-move", "only a chain of captures is written in several parts"


def _castling(position: Position, origin: int, target: int) -> Cause | Move | None:
    """What stops this castling, or the move if nothing does before the king lands."""
    variant, board = position.variant, position.variant.board
    rules, man = variant.castling, position.man(origin)
    along_rank = board.place(origin)[1] == board.place(target)[1]
    if not (rules and man.kind.letter == rules.king and along_rank):
        return None
    for castle in castles(position):
        move = castle.move
        if move.origin != origin or not move.rook:
            continue
        if target == move.target:
            if blockers := castle.clear & (position.occupied | board.holes):
                blocker = position.piece_on(next(squares_of(blockers)))
                return "castling-blocked", f"{blocker} is in the way of castling"
            if (square := attacked_square(position, castle)) is not None:
                across = f"across {board.names[square]}, which is attacked"
                how = "out of check" if square == origin else across
                return "castling-attacked", f"the {man.kind.name} may not castle {how}"
            return move
        if target in (move.landing, move.rook[0]) and not man.sources[target] >> origin & 1:
            return "no-such-move", f"this castling is written {move_text(variant, move)}"
    if rules.free:
        meant = position.cells[target] == variant.rooks[man.side]
    else:
        meant = variant.start_cells[origin] == man.code and board.place(target)[0] in rules.files
        meant = meant and not man.sources[target] >> origin & 1
    owner = variant.sides[man.side].name
    return ("no-castling-right", f"{owner} has no right to castle that way") if meant else None


def _obstacle(position: Position, origin: int, target: int) -> Cause:
    """Why none of a piece's patterns takes it from one square to another."""
    board, man = position.variant.board, position.man(origin)
    if origin == target:
        return "no-such-move", "a move must end on another square than it starts on"
    if board.holes >> target & 1:
        return "square-taken", f"{board.names[target]} is a hole"
    movements = list(map(_single_jump, man.movements))
    for question in (_arrival, _blocker, _region, _screen):  # The nearest miss comes first.
        for movement in movements:
            if cause := question(position, movement, origin, target):
                return cause
    why = f"{position.piece_on(origin)} cannot go to {board.names[target]}"
    return "no-such-move", f"{why} (it {movement_words(man.kind, position.variant)})"


def _single_jump(movement: Movement) -> Movement:
    """Two squares name one overtake, never a chain of them."""
    if movement.pattern.capture != OVERTAKE:
        return movement
    return movement._replace(pattern=movement.pattern._replace(repeat=False))


def _passer(position: Position, square: int) -> int | None:
    """Where an enemy stands that could have crossed this square and been taken in passing."""
    for man in position.variant.men.values():
        if man.passable and man.side != position.side:
            for origin in squares_of(man.sources[square]):
                for landing, trail in man.trails[origin].items():
                    if trail >> square & 1 and position.cells[landing] == man.code:
                        return landing
    return None


def _holds(position: Position, reach: int, target: int) -> bool:
    return bool((reach | reach >> position.variant.board.size) >> target & 1)


def _arrival(position: Position, movement: Movement, origin: int, target: int) -> Cause | None:
    """The pattern gets there, so the trouble is with what stands there, or with the relay."""
    variant, man = position.variant, position.man(origin)
    if not _holds(position, traced(position, movement, origin)[0], target):
        return None
    piece, name = position.piece_on(origin), variant.board.names[target]
    if movement.relay and not is_lent(position, movement, origin):
        lender = variant.men[movement.relay].kind.name
        return "not-relayed", f"{piece} moves that way only while a friendly {lender} reaches it"
    overtakes = movement.pattern.capture == OVERTAKE
    if not position.occupied >> target & 1:
        if overtakes:
            return "cannot-capture", f"{piece} cannot capture the piece that it would jump"
        why = f"{piece} goes to {name} only to capture, and nothing is there"
        if movement in man.passers and (passer := _passer(position, target)) is not None:
            late = f"can be taken in passing only right after it crosses {name}"
            why += f" ({position.piece_on(passer)} {late})"
        return "nothing-to-capture", why
    other, there = position.man(target), position.piece_on(target)
    if other.side == man.side:
        return "square-taken", f"{there} is {variant.sides[man.side].name}'s own"
    if other.kind.neutral or overtakes:
        return "square-taken", f"{there} is in the way, and cannot be taken"
    if not man.armed:
        return "cannot-capture", f"{piece} never captures, and {name} is occupied"
    if not man.can_take(other):
        return "cannot-capture", f"{piece} cannot take {with_article(other.kind.name)}"
    return "cannot-capture", f"{piece} cannot capture that way, and {name} is occupied"


def _blocker(position: Position, movement: Movement, origin: int, target: int) -> Cause | None:
    board = position.variant.board
    ways = [way for way in movement.direct_ways if not way.term.beyond]
    if movement.relay and not is_lent(position, movement, origin):
        return None
    for way in ways:
        blockers = way.paths(board, origin).get(1 << target, 0) & position.occupied
        if origin in way.behind(board, target):
            for square in board.line(origin, way.stride.vector):
                if square == target:
                    break
                if (blockers | board.holes) >> square & 1:
                    return "path-blocked", f"its path is blocked by {position.piece_on(square)}"
        for square in squares_of(blockers):
            return "path-blocked", f"its path is blocked by {position.piece_on(square)}"
    if _holds(position, trace(board, movement, origin, 0, EVERYWHERE)[0], target):
        return "path-blocked", f"every path to {board.names[target]} is blocked"
    return None


def _region(position: Position, movement: Movement, origin: int, target: int) -> Cause | None:
    legs = tuple(tuple(way._replace(origins=EVERYWHERE) for way in leg) for leg in movement.legs)
    anywhere = movement._replace(legs=legs, origins=EVERYWHERE, targets=EVERYWHERE)
    if not _holds(position, traced(position, anywhere, origin)[0], target):
        return None
    pattern = movement.pattern
    if pattern.targets and not movement.targets >> target & 1:
        where = f"onto {pattern.targets.words}"
    elif pattern.origins and not movement.origins >> origin & 1:
        where = f"from {pattern.origins.words}"
    else:
        where = f"from {position.man(origin).kind.initial.words}"
    return "wrong-region", f"the {position.man(origin).kind.name} moves that way only {where}"


def _screen(position: Position, movement: Movement, origin: int, target: int) -> Cause | None:
    board = position.variant.board
    for way in movement.direct_ways:
        if way.term.beyond and origin in list(way.behind(board, target))[way.term.least :]:
            why = f"{position.piece_on(origin)} has no fitting piece to hop"
            return "nothing-to-hop", f"{why} on its way to {board.names[target]}"
    return None
