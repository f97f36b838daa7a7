"""Standard chess against python-chess: perft, refereeing a game, and the time to load.

Method. Both engines count the same way: they make every move above the last ply, and count the
legal moves at the last ply without making them. Our game is made afresh for every run, so filling
its tables is part of the time. Refereeing replays the same seeded random games in both: judge the
move's text, make it, ask whether the game is over by any automatic rule, and write the FEN; then
the same with the legal moves listed as text. Figures are CPU time, the best of five runs. Loading
is what a new process takes to import the engine, read the variant and list the first moves.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import chess

from bench.hexwar_perft import KIWIPETE, chess_perft
from bench.measure import report
from referee.engine.games.chess.game import Chess

LOAD = """
import time, referee.engine.board, referee.engine.registry
start = time.process_time()
referee.engine.registry.find_game("chess").start(2, 0).moves()
print(time.process_time() - start)
"""

Games = Sequence[Sequence[str]]


def our_perft(fen: str, depth: int) -> int:
    return Chess().start(2, 0, fen).perft(depth)


def random_games(game: Chess, count: int) -> Games:
    games = []
    for seed in range(count):
        state, chance, moves = game.start(2, seed), Random(seed), []
        while not state.outcome():
            moves.append(chance.choice(state.moves()))
            state.play(moves[-1])
        games.append(moves)
    return games


def referee_ours(game: Chess, games: Games, listing: bool) -> None:
    for moves in games:
        state = game.start(2, 0)
        for move in moves:
            if listing:
                state.moves()
            state.play(move)
            state.outcome()
            state.position()


def referee_theirs(games: Games, listing: bool) -> None:
    for moves in games:
        board = chess.Board()
        for move in moves:
            if listing:
                [legal.uci() for legal in board.legal_moves]
            board.push_uci(move)
            _ = board.outcome() or board.halfmove_clock >= 100 or board.is_repetition(3)
            board.fen()


def race(*contenders: Callable[[], object]) -> list[float]:
    """Each one's best time. They take turns, so that a busy moment does not fall on one alone."""
    best = [float("inf")] * len(contenders)
    for _ in range(5):
        for index, work in enumerate(contenders):
            start = time.process_time()
            work()
            best[index] = min(best[index], time.process_time() - start)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="search one ply deeper")
    more = int(parser.parse_args().full)
    for name, fen, depth in (("opening", chess.STARTING_FEN, 4), ("middle game", KIWIPETE, 3)):
        counts = (
            partial(our_perft, fen, depth + more),
            partial(chess_perft, chess.Board(fen), depth + more),
        )
        (nodes,) = {count() for count in counts}
        ours, theirs = (nodes / seconds for seconds in race(*counts))
        figure = f"{ours:,.0f} nodes/s, python-chess {theirs:,.0f}: ratio {ours / theirs:.2f}"
        report(f"perft, {name}", figure, "ratio at least 1", ours >= theirs)
    game = Chess()
    games = random_games(game, 10)
    microseconds = 1e6 / sum(map(len, games))
    for name, listing in (("a ply", False), ("a ply with its legal moves", True)):
        times = race(
            partial(referee_ours, game, games, listing), partial(referee_theirs, games, listing)
        )
        ours, theirs = (seconds * microseconds for seconds in times)
        figure = f"{ours:.0f} µs, python-chess {theirs:.0f} µs: {theirs / ours:.1f} times as fast"
        report(f"refereeing {name}", figure, "at least as fast", ours <= theirs)
    load = min(float(subprocess.check_output([sys.executable, "-c", LOAD])) for _ in range(5))
    report("loading", f"{load * 1000:.0f} ms", "under 60 ms", load < 0.06)


if __name__ == "__main__":
    main()
