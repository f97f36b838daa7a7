"""Whole contests side by side with fastchess: `python -m bench.fastchess PATH [--full]`.

Each side runs as a whole command, pinned to one core, and they take turns. Both play the same
openings with each colour, on a clock of 60 s + 1 s, with no adjudication, and keep every game:
fastchess as PGN, and Referee as a log in its store. Referee has its sandbox, its fair clock and
its report on. The figures are from the mean wall times, with the range of single runs, and CPU
times are given too, for use on a busy machine. The two must play the same games, move for move,
or the benchmark fails.

The engines that answer at once recite random games that end in a repetition on the 101st ply.
Each opening has its own, so that a cache of positions would gain no more than in real play.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bench.measure import pinned, report
from referee import BoardState, load_game

REFEREE = Path(sys.executable).with_name("referee")
PLIES = 101
STOCKFISH_GAMES = 80
INSTANT_GAMES = 1000
CONTEST = """\
game: chess
options: {{max-plies: 10000}}
players:
  one: uci:{command}
  two: uci:{command}
openings: book.epd
rounds: {rounds}
time: 60s+1s
"""


class Work(NamedTuple):
    engine: Path
    limits: Sequence[str]  # Both programs spell them alike.
    book: Sequence[str]


class Spent(NamedTuple):
    wall: float
    cpu: float  # With the engines'.


Runs = list[Spent]


def openings() -> Iterator[BoardState]:
    """Positions after six random plies, no two with the same board."""
    chance, game, boards = random.Random(0), load_game("chess"), set()
    while True:
        state = game.start(2, 0)
        assert isinstance(state, BoardState)
        for _ in range(6):
            if not state.outcome():
                state.play(chance.choice(state.moves()))
        if not state.outcome() and (board := state.position().split()[0]) not in boards:
            boards.add(board)
            yield state


def random_game(state: BoardState, chance: random.Random) -> list[str] | None:
    """Eight plies before the end, both sides begin to move to and fro. None if they cannot."""
    played: list[str] = []
    while len(played) < PLIES and not state.outcome():
        legal = state.moves()
        if len(played) < PLIES - 6:
            move = chance.choice(legal)
        elif (move := played[-2][2:4] + played[-2][:2]) not in legal:
            return None
        state.play(move)
        played.append(move)
    return played if len(played) == PLIES and state.outcome() else None


def instant_work(folder: Path, games: int) -> Work:
    chance, book, rows = random.Random(0), list[str](), []
    for state in openings():
        start = state.position()
        if moves := random_game(state, chance):
            book.append(start)
            recited = "".join(move.ljust(5) for move in moves)
            rows.append(f'{{"{start.split()[0]}", "{recited}"}},')
        if 2 * len(book) == games:
            break
    (folder / "games.h").write_text("\n".join(sorted(rows)))
    source, engine = Path(__file__).with_name("instant_engine.c"), folder / "instant"
    subprocess.run(["cc", "-O2", "-I", folder, source, "-o", engine], check=True)
    return Work(engine, [], book)


def commands(fastchess: Path, work: Work, folder: Path) -> list[list[str | Path]]:
    """Each side's, to be run in `folder`."""
    rounds, command = len(work.book), " ".join([str(work.engine), *work.limits])
    (folder / "book.epd").write_text("\n".join(work.book) + "\n")
    (folder / "contest.yml").write_text(CONTEST.format(command=command, rounds=rounds))
    theirs = (
        f"-engine name=one -engine name=two -rounds {rounds} -openings file=book.epd format=epd "
        "-pgnout file=fastchess.pgn append=false -each tc=60+1"
    )
    return [
        [fastchess, *theirs.split(), f"cmd={work.engine}", *work.limits],
        [REFEREE, "run", "contest.yml", "--out", "out", "--jobs", "1"],
    ]


def games_in(pgn: str) -> list[tuple[str, ...]]:
    """Who had White, the moves and the result of each game, in no order of play."""
    games = []
    for game in pgn.split("[Event ")[1:]:
        (white,) = re.findall(r'\[White "(\w+)"\]', game)
        games.append((white, *re.sub(r"\{[^}]*\}|\[[^]]*\]|^.*|\d+\.+", "", game).split()))
    return sorted(games)


def timed(command: Sequence[str | Path], folder: Path) -> Spent:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started, before = time.perf_counter(), os.times()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    wall, after = time.perf_counter() - started, os.times()
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return Spent(wall, sum(after[2:4]) - sum(before[2:4]))


def side_by_side(fastchess: Path, work: Work, runs: int) -> tuple[Runs, Runs, str]:
    """fastchess's seconds, Referee's, and the score on which they agree."""
    times: list[Runs] = [[], []]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for _ in range(runs):
            shutil.rmtree(folder / "out", ignore_errors=True)
            for command, spent in zip(commands(fastchess, work, folder), times, strict=True):
                spent.append(timed(command, folder))
        ours = games_in(subprocess.check_output([REFEREE, "pgn", folder / "out"], text=True))
        theirs = games_in((folder / "fastchess.pgn").read_text())
    if ours != theirs or len(ours) != 2 * len(work.book):
        sys.exit(f"The games differ: {score(theirs)} for fastchess, {score(ours)} for Referee.")
    return times[0], times[1], score(ours)


def mean(runs: Runs) -> Spent:
    return Spent._make(map(statistics.mean, zip(*runs, strict=True)))


def report_row(what: str, figures: str, theirs: Runs, ours: Runs, target: float) -> None:
    wall, cpu = (a / b for a, b in zip(mean(theirs), mean(ours), strict=True))
    each = [a.wall / b.wall for a, b in zip(theirs, ours, strict=True)]
    report(what, f"{figures}, {wall:.2f} times as fast", f"{target} times", wall >= target)
    print(f"Single runs: {min(each):.2f} to {max(each):.2f}. By CPU time: {cpu:.2f}.")


def score(games: Sequence[Sequence[str]]) -> str:
    draws = sum(game[-1] == "1/2-1/2" for game in games)
    wins = sum(game[-1] == ("1-0" if game[0] == "one" else "0-1") for game in games)
    return f"+{wins} ={draws} -{len(games) - wins - draws}"


def stockfish_row(fastchess: Path, runs: int) -> None:
    if not (found := shutil.which("stockfish") or shutil.which("/usr/games/stockfish")):
        print("Stockfish is not installed, so its games are skipped.")
        return
    book = [state.position() for state in islice(openings(), STOCKFISH_GAMES // 2)]
    theirs, ours, agreed = side_by_side(fastchess, Work(Path(found), ["nodes=1000"], book), runs)
    what = f"Stockfish at nodes=1000, {STOCKFISH_GAMES} games, {agreed} under both"
    figures = f"{mean(ours).wall:.1f} s against {mean(theirs).wall:.1f} s"
    report_row(what, figures, theirs, ours, 0.9)


def instant_row(fastchess: Path, runs: int, games: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        theirs, ours, _ = side_by_side(fastchess, instant_work(Path(folder), games), runs)
    what = f"Engines that answer at once, {games} games of {PLIES} plies, games a second"
    figures = f"{games / mean(ours).wall:.0f} against {games / mean(theirs).wall:.0f}"
    report_row(what, figures, theirs, ours, 0.35)


def main() -> None:
    parser = argparse.ArgumentParser(description="Whole contests side by side with fastchess.")
    parser.add_argument("fastchess", nargs="?", default=shutil.which("fastchess"), type=Path)
    parser.add_argument("--full", action="store_true", help="seven runs of each, not one")
    parser.add_argument("--only", choices=["stockfish", "instant"])
    parser.add_argument("--deals", type=int, default=INSTANT_GAMES // 2, help="for `instant`")
    args = parser.parse_args()
    if not args.fastchess:
        print("Skipped. Give the path of a fastchess program, or put one on the PATH.")
        return
    if not os.access(args.fastchess, os.X_OK) or args.fastchess.is_dir():
        parser.error(f"{args.fastchess} is not a program")
    fastchess, runs = args.fastchess.resolve(), 7 if args.full else 1
    with pinned():
        if args.only != "instant":
            stockfish_row(fastchess, runs)
        if args.only != "stockfish":
            instant_row(fastchess, runs, 2 * args.deals)


if __name__ == "__main__":
    main()
