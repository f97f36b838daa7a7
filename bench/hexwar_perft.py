"""Hexwar's perft against python-chess's on standard chess, and the time to load the game.

Method. Both engines count the same way: they make every move above the last ply, and count the
legal moves at the last ply without making them. Each starts from its opening position and from a
middle-game one. Rates are nodes a second of CPU time, the best of three runs. Hexwar's game is
made afresh for every run, so growing its decision tree is part of the time. Loading is the CPU time
that a new process takes to import Hexwar, read the built-in rules and list the first moves.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

import chess

from referee.engine.games.hexwar.game import Hexwar

TARGET = 0.5
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MELEE = (
    "a1=h,a3=i,b2=c,b4=f,c1=k,c3=b,c5=f,d2=f,d5=k,d8=T,e3=i,e4=f,e6=f,f4=f,f6=g,f8=F,g6=F,"
    "g8=F,g9=I,h4=T,h7=K,h10=F,i7=F,i9=B,i11=K,j8=F,j10=C,k9=I,k11=H w M 14"
)
LOAD = """
import time, referee.engine.board, referee.engine.registry
start = time.process_time()
referee.engine.registry.find_game("hexwar").start(2, 0).moves()
print(time.process_time() - start)
"""


def chess_perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    nodes = 0
    for move in board.legal_moves:
        board.push(move)
        nodes += chess_perft(board, depth - 1)
        board.pop()
    return nodes


def hexwar_perft(position: str | None, depth: int) -> int:
    return Hexwar().start(2, 0, position).perft(depth)


def rate(count: Callable[[], int]) -> tuple[int, float]:
    best = float("inf")
    for _ in range(3):
        start = time.process_time()
        nodes = count()
        best = min(best, time.process_time() - start)
    return nodes, nodes / best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="search one ply deeper")
    more = int(parser.parse_args().full)
    trials = [("opening", None, 5, chess.STARTING_FEN, 4), ("middle game", MELEE, 4, KIWIPETE, 3)]
    for name, position, depth, fen, chess_depth in trials:
        nodes, ours = rate(partial(hexwar_perft, position, depth + more))
        chess_nodes, theirs = rate(partial(chess_perft, chess.Board(fen), chess_depth + more))
        print(
            f"{name}: Hexwar {ours:,.0f} nodes/s ({nodes:,} nodes), "
            f"python-chess {theirs:,.0f} nodes/s ({chess_nodes:,} nodes): "
            f"ratio {ours / theirs:.2f} (target at least {TARGET})"
        )
    loads = [float(subprocess.check_output([sys.executable, "-c", LOAD])) for _ in range(5)]
    print(f"loading: {min(loads) * 1000:.0f} ms (aim: under 60 ms)")


if __name__ == "__main__":
    main()
