"""Random mixtures of concepts, in which the shortcuts must agree with the slow, plain way."""

from random import Random

import pytest
import yaml

from referee.engine.files.errors import InputError
from referee.engine.games.chess.model.bits import squares_of
from referee.engine.games.chess.movegen.legal import legal_moves
from referee.engine.games.chess.movegen.moves import moves_of
from referee.engine.games.chess.notation import move_text
from tests.engine.games.chess.support import game
from tests.engine.games.chess.test_play import check_position

MOVES = [
    *("N", "NN", "R", "B2", "nN", "nC", "fsWbF", "gQ", "mRcpR", "fmWfceFifmnD", "fhNN", "imDWeF"),
    {"parlett": "2-3+"},
    {"chain": ["W", "B2"], "outward": True},
    {"chain": ["F", "gR"], "exhaustive": False},
    {"betza": "F", "capture": "overtake", "repeat": True},
    {"betza": "K", "over": "friend", "repeat": True},
    {"betza": "R2", "capture": "range"},
    {"betza": "B", "passable": True},
    {"betza": "R", "not-onto": "rank 1", "from": "files a-c"},
]
TRAITS = [
    *({}, {}, {}, {}, {"iron": True}, {"paralysis": True}, {"custodial": True}, {"facing": "back"}),
    {"cannot-take": ["B"]},
    {"relay": {"betza": "D", "to": ["K", "B"]}},
    {"mutate": {"when": "capture", "to": ["R", "K"], "optional": True}},
]
BOARDS = [
    {"board": {"files": 6, "ranks": 6, "wrap": wrap}, "start": "r1nkbr/pppppp/6/2*3/PPPPPP/R1NKBR"}
    for wrap in ("none", "files")
]
BOARDS.append({"extends": "glinski"})
RULES = [{}, {}, {"turn": {"moves": 2}}, {"turn": {"must-capture": True}}, {"stalemate": "skip"}]


def mixture(chance):
    pieces = {
        letter: {"moves": chance.sample(MOVES, chance.randint(1, 2))} | chance.choice(TRAITS)
        for letter in chance.sample("NBRK", 2)
    }
    return yaml.safe_dump(
        {"extends": "chess", "pieces": pieces} | chance.choice(BOARDS) | chance.choice(RULES)
    )


def moves_the_slow_way(position):
    """All but castling: those after which no reply at all takes a royal piece."""
    variant, safe = position.variant, []
    for origin in squares_of(position.armies[position.side]):
        for move in moves_of(position, origin):
            result = position.moved(move)
            royals = result.where(variant.royals[position.side])
            enemies = squares_of(result.armies[1 - position.side])
            if not any(reply.victims & royals for at in enemies for reply in moves_of(result, at)):
                safe.append(move)
    captures = [move for move in safe if move.victims] if variant.turn.must_capture else []
    return {move_text(variant, move) for move in captures or safe}


def play_a_mixture(seed):
    chance = Random(seed)
    while True:
        try:
            rules = game(mixture(chance), max_plies=60)
            break
        except InputError as error:
            assert "in check" in error.message
    played = rules.start(2, 0)
    while not played.outcome():
        if chance.random() < 0.15:
            position = played._position
            ours = {move_text(position.variant, m) for m in legal_moves(position) if not m.rook}
            assert ours == moves_the_slow_way(position), played.position()
            check_position(rules, played, chance)
        played.play(chance.choice(played.moves()))


@pytest.mark.parametrize("seed", range(12))
def test_a_mixture(seed):
    play_a_mixture(seed)
