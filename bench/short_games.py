"""Whole games a second, each with two fresh bot processes in the sandbox.

The bots are the C starter kit, which plays a random legal move. A game is chess cut off at 100
plies, with clocks, lists of legal moves and the log (written out) all on; one that ends sooner
is not counted. Everything is pinned to one core, and the figure is from the median wall time of
a game, from launch to the last process's end. Each sandbox that works here is measured in turn
with no sandbox at all, which is the floor.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import get_args

from bench.measure import pinned, report
from referee.admin.match.log_xml import write_log
from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.files.errors import InputError
from referee.engine.registry import find_game
from referee.proxy.bot import Bot, Tier
from referee.proxy.intake import BotBuilder
from referee.proxy.kits import write_kit
from referee.proxy.sandbox import choose_tier

PLIES = 100
TARGET = 15
GAME = find_game("chess", {"max-plies": PLIES})


def works(tier: Tier) -> bool:
    try:
        return choose_tier(tier) == tier
    except InputError:
        return False


def seconds_for(bot: Bot, tier: Tier, seed: int) -> float | None:
    settings = match_settings(GAME, 2, time="60s+1s", sandbox=tier)
    started = time.perf_counter()
    log = play_match(settings, [bot, bot], seed)
    write_log(log)
    spent = time.perf_counter() - started
    assert not log.cases, log.result
    return spent if log.result.turns == PLIES else None


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, pinned():
        times: dict[Tier, list[float]] = {tier: [] for tier in get_args(Tier) if works(tier)}
        write_kit("c", Path(folder), GAME, "chess")
        bot = BotBuilder(choose_tier("auto")).prepare_folder(Path(folder))
        for seed in range(300 if "--full" in sys.argv else 40):
            for tier, seconds in times.items():
                seconds += filter(None, [seconds_for(bot, tier, seed)])
    rates = {tier: 1 / statistics.median(seconds) for tier, seconds in times.items()}
    floor = rates.pop("none")
    print(f"Games of {PLIES} plies a second, without a sandbox: {floor:.1f}")
    for tier, rate in rates.items():
        figure = f"{rate:.1f}, {rate / floor:.0%} of that"
        report(f"In the {tier} sandbox", figure, f"at least {TARGET}", rate >= TARGET)


if __name__ == "__main__":
    main()
