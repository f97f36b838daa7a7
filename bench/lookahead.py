"""How fast a bot looks ahead, and how well the examples play.

Speed: one walk of the game tree calls `moves`, `after`, `outcome` and `evaluate`. Once a first walk
has filled the game's tables, it is timed by CPU in this process, and in a sandboxed function bot on
its `state`, by turns and on one core. The best of each counts. The same walk through the rules
program is timed by the wall clock, from Python.

Strength: each example meets `builtin:random`, in both seats by turns.
"""

import inspect
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from bench.measure import pinned, report
from referee.admin.match.log import Log
from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.bot import Bot
from referee.proxy.intake import BotBuilder
from referee.proxy.intake.rules import with_rules
from referee.proxy.sandbox import choose_tier

EXAMPLES = Path(__file__).parents[1] / "examples"
DEPTHS = {"chess": 3, "hexwar": 2, "othello": 5, str(EXAMPLES / "connect_four.py"): 3}
FULL = "--full" in sys.argv
MATCHES, ROUNDS = (10, 5) if FULL else (2, 2)
SECONDS = "0.2s"
TIER = choose_tier("auto")
BUILDER = BotBuilder(TIER)
RANDOM = BUILDER.prepare("builtin:random")

WALKER = """
def choose_move(state):
    print(*timed_walk(state, {depth}), file=sys.stderr)
    return "stop"  # A foul ends the match.
"""


def timed_walk(start: Any, depth: int) -> tuple[int, float]:
    def walk(state: Any, depth: int) -> int:
        if state.outcome() or not depth:
            state.evaluate(0)
            return 1
        return 1 + sum(walk(state.after(move), depth - 1) for move in state.moves())

    walk(start, depth)
    began = time.process_time()
    return walk(start, depth), time.process_time() - began


def through_program(bot: Bot, name: str, depth: int) -> tuple[int, float]:
    shown = with_rules(bot._replace(share_rules=True), find_game(name))
    program, pipe = dict(shown.command.env)["REFEREE_RULES"], subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True, bufsize=1) as rules:

        def ask(line: str) -> list[str]:
            assert rules.stdin and rules.stdout
            rules.stdin.write(line and f"{line}\n")
            return rules.stdout.readline().split()[1:]

        def walk(depth: int) -> int:
            if ask("outcome") != ["none"] or not depth:
                ask("evaluate 0")
                return 1
            nodes = 1
            for move in ask("moves"):
                ask(f"play {move}")
                nodes += walk(depth - 1)
                ask("undo")
            return nodes

        ask("")  # It says that it is ready.
        ask("start")
        walk(depth)
        began = time.perf_counter()
        return walk(depth), time.perf_counter() - began


def play(name: str, bots: list[Bot], seed: int, limit: str) -> Log:
    return play_match(match_settings(find_game(name), 2, time=limit, sandbox=TIER), bots, seed)


def speed(name: str, depth: int, folder: Path) -> None:
    head = "import sys, time\nfrom typing import Any\n"
    (folder / "bot.py").write_text(
        head + inspect.getsource(timed_walk) + WALKER.format(depth=depth)
    )
    bot, game = BUILDER.prepare(str(folder)), find_game(name)
    here, there = [], []
    for _ in range(ROUNDS):
        nodes, seconds = timed_walk(game.start(2, 0), depth)
        here.append(seconds)
        counted, taken = play(name, [bot, RANDOM], 0, "60s").stderr[0].split()[:2]
        assert int(counted) == nodes
        there.append(float(taken))
    piped_nodes, piped = through_program(bot, name, depth)
    assert piped_nodes == nodes
    ratio = min(here) / min(there)
    figure = (
        f"{nodes / min(there):,.0f} nodes a second, {ratio:.2f} × the engine; "
        f"{nodes / piped:,.0f} through REFEREE_RULES"
    )
    report(f"{game.name}, through `state`", figure, "at least 0.9 ×", ratio >= 0.9)


def strength(example: str, name: str) -> None:
    bot, outcomes = BUILDER.prepare(str(EXAMPLES / "search" / example)), Counter[str]()
    for seed in range(MATCHES):
        seat = seed % 2
        own = play(name, [RANDOM, bot] if seat else [bot, RANDOM], seed, SECONDS).result.players[
            seat
        ]
        outcomes["foul" if own.foul else own.outcome] += 1
    figure = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    share = (outcomes["victory"] + outcomes["draw"] / 2) / MATCHES
    what = f"{example} against random at {find_game(name).name}, {SECONDS} a move"
    report(what, figure, "at least 75% of the points", share >= 0.75)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, pinned():
        for name, depth in DEPTHS.items():
            speed(name, depth, Path(folder))
    for name in DEPTHS:
        strength("alpha_beta.py", name)
    for example in ("mcts.py", "java") if FULL else ():
        strength(example, "othello")


if __name__ == "__main__":
    main()
