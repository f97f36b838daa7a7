"""Short ways to set up a position and ask about it."""

import textwrap

import pytest

from referee.engine.files.text import Source
from referee.engine.foul import Foul
from referee.engine.game import GameSpec
from referee.engine.games.chess.game import Chess
from referee.engine.registry import find_game, make_game

VARIANTS = ["chess", *Chess.variants()]


def game(variant, **options):
    """A shipped variant by name, or the text of a variant file."""
    if ":" not in variant:
        return find_game(f"chess/{variant}", options)
    given = tuple((key.replace("_", "-"), str(value)) for key, value in options.items())
    rules = Source("mine.yml", textwrap.dedent(variant).lstrip("\n"))
    return make_game(GameSpec("chess", given, rules))


def state(variant, position=None, moves="", **options):
    rules = game(variant, **options)
    played = rules.start(rules.seats[0], 0, position)
    for move in moves.split():
        played.play(move)
    return played


def placed(variant, pieces, rest="w", moves="", **options):
    """A position from a list such as `Ke1 ke8`, or `sKh1` where there are more than two sides."""
    rules = game(variant, **options)
    cells = rules.start(rules.seats[0], 0).picture().cells
    board = rules._variant.board
    symbols = {}
    for word in pieces.split():
        split = len(word.rstrip("0123456789")) - 1
        symbols[word[split:]] = word[:split]
    assert set(symbols) <= {cell.name for cell in cells}
    rows = ["".join(symbols.get(board.names[at], "1 ") for at in row) for row in board.rows]
    return state(variant, "/".join(map(_run_lengths, rows)) + " " + rest, moves, **options)


def _run_lengths(row):
    for run in range(26, 0, -1):
        row = row.replace("1 " * run, f"<{run}>")
    return row.replace("<", "").replace(">", "")


def targets(played, square):
    """What follows the square in each move from it."""
    return {
        move[len(square) :]
        for move in played.moves()
        if move.startswith(square) and not move[len(square)].isdigit()
    }


def words(text):
    return set(text.split())


def occupants(played):
    return {piece.cell: piece.name for piece in played.picture().pieces}


def refusal(played, move):
    before = played.position()
    with pytest.raises(Foul) as caught:
        played.play(move)
    assert played.position() == before
    return caught.value


def winner(played):
    """The winning side, `draw`, or None while the game goes on."""
    outcome = played.outcome()
    if outcome is None:
        return None
    assert outcome.reason
    return outcome.places[0][0] if outcome.places and len(outcome.places[0]) == 1 else "draw"
