"""Chess moves refereed a second, against python-chess's asyncio loop with the same engines.

The engines are two Python processes that answer at once from a recorded game of 200 plies. Ours:
`play_match` with a game clock, in the sandbox, with the log written out. The peer: `chess.engine`
with the same clock, which checks each move and looks for the game's end, but keeps no log. All
are pinned to one core, the two take turns, and the medians are compared. A game is timed from its
first move to its last, on the wall, so the engines' own time counts and start-up does not
(`short_games` measures that). The referee's own CPU time is given too, for use on a busy machine.
"""

import asyncio
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

import chess
import chess.engine

from bench.measure import pinned, report
from referee.admin.match.events import Opened
from referee.admin.match.log_xml import write_log
from referee.admin.match.match import Match
from referee.admin.match.play import start_player
from referee.admin.match.settings import MatchSettings, match_settings
from referee.engine.registry import find_game, make_game
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder
from referee.proxy.sandbox import choose_tier

PLIES = 200
SECONDS, INCREMENT = 60.0, 1.0
ENGINE = """
import os, sys
moves, ply = sys.argv[1].split(","), 0
for line in sys.stdin:
    if line.startswith("position"):
        ply = max(line.count(" ") - 2, 0)
    elif line.startswith("go"):
        os.write(1, f"bestmove {moves[ply]}\\n".encode())
    elif line == "uci\\n":
        os.write(1, b"uciok\\n")
    elif line == "isready\\n":
        os.write(1, b"readyok\\n")
    elif line == "quit\\n":
        break
"""


class Spent(NamedTuple):
    wall: float = 0.0
    cpu: float = 0.0

    def until_now(self) -> "Spent":
        return Spent(time.perf_counter() - self.wall, time.process_time() - self.cpu)


def now() -> Spent:
    return Spent().until_now()


def recorded_game(seed: int) -> list[str]:
    chance, board = Random(seed), chess.Board()
    while len(board.move_stack) < PLIES:
        board.push(chance.choice(list(board.legal_moves)))
        if board.is_game_over(claim_draw=True):
            board = chess.Board()
    return [move.uci() for move in board.move_stack]


def ours(settings: MatchSettings, bot: Bot) -> Spent:
    players = [start_player(bot, make_game(settings.game), settings, 0) for _ in range(2)]
    match = Match(settings, players, 0)
    events = match.events()
    next(event for event in events if isinstance(event, Opened))
    started = now()
    for _ in events:
        pass
    write_log(match.log())
    spent = started.until_now()
    for player in players:
        player.close()
    assert match.turns == PLIES
    return spent


async def peer(bot: Bot) -> Spent:
    engines = [(await chess.engine.popen_uci(list(bot.command.argv)))[1] for _ in range(2)]
    board, left = chess.Board(), [SECONDS, SECONDS]
    started = now()
    while len(board.move_stack) < PLIES and not board.is_game_over():
        side, asked = len(board.move_stack) % 2, time.monotonic()
        limit = chess.engine.Limit(
            white_clock=left[0], black_clock=left[1], white_inc=INCREMENT, black_inc=INCREMENT
        )
        played = await engines[side].play(board, limit)
        left[side] += INCREMENT - (time.monotonic() - asked)
        assert played.move
        board.push(played.move)
    spent = started.until_now()
    for engine in engines:
        await engine.quit()
    assert len(board.move_stack) == PLIES
    return spent


def main() -> None:
    game, tier = find_game("chess", {"max-plies": PLIES}), choose_tier("auto")
    settings = match_settings(game, 2, time=f"{SECONDS}s+{INCREMENT}s", sandbox=tier)
    pairs = []
    with tempfile.TemporaryDirectory() as folder, pinned():
        (script := Path(folder, "scripted.py")).write_text(ENGINE, encoding="utf-8")
        for seed in range(100 if "--full" in sys.argv else 25):
            command = ["python3", "-S", str(script), ",".join(recorded_game(seed))]
            bot = BotBuilder(tier).prepare(f"uci:{shlex.join(command)}")
            pairs.append((ours(settings, bot), asyncio.run(peer(bot))))
    (wall, cpu), (peer_wall, peer_cpu) = (
        [statistics.median(column) / PLIES for column in zip(*side, strict=True)]
        for side in zip(*pairs, strict=True)
    )
    ratio = peer_wall / wall
    figure = f"{1 / wall:,.0f}, {ratio:.2f} times python-chess's {1 / peer_wall:,.0f}"
    report(f"Moves a second (sandbox: {tier})", figure, "1 time, and 2.5 beyond it", ratio >= 1)
    print(f"The referee's own CPU a move: {cpu * 1e6:.0f} µs, against {peer_cpu * 1e6:.0f} µs")


if __name__ == "__main__":
    main()
