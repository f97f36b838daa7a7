"""What a short match between two Python bots costs, as functions and as programs.

Every bot plays a random legal move. The program is the Python starter kit. A match is ten rounds
of the prisoner's dilemma, from launch to the last process's end, in the strongest sandbox. The
course's environment is this Python, which has NumPy, and its `requirements` name a library of its
own, which builds a table as it loads. The ways take turns, pinned to one core, and medians are
shown, so the first two matches, which start the warm processes, do not count.
"""

import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from bench.measure import pinned, report
from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.registry import find_game
from referee.proxy.bot import Bot, Tier
from referee.proxy.intake import BotBuilder
from referee.proxy.intake.toolchains.environment import Environment
from referee.proxy.kits import write_kit
from referee.proxy.sandbox import choose_tier

GAME = find_game("dilemma", {"rounds": 10})
FUNCTION = "def choose_move(state, turn):\n    return turn.random.choice(turn.moves)\n"
ROWS = {  # What the bots import, and the target.
    "": ("nothing", 1),
    "import numpy\n": ("NumPy", 3),
    "import tables\n": ("a course's library", 3),
}
LIBRARY = {
    "tables.py": "BITS = bytes(n.bit_count() for n in range(1 << 21))",
    "tables-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tables\nVersion: 1",
    "tables-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true",
    "tables-1.dist-info/RECORD": "",
}


def make_course(folder: Path) -> Environment:
    with zipfile.ZipFile(file := folder / "tables-1-py3-none-any.whl", "w") as wheel:
        for path, text in LIBRARY.items():
            wheel.writestr(path, text)
    (folder / "requirements.txt").write_text(f"--no-index\n./{file.name}\n")
    return Environment(folder / "requirements.txt", tools=(("python3", Path(sys.executable)),))


def make_bot(builder: BotBuilder, folder: Path, is_function: bool, imports: str) -> Bot:
    folder.mkdir()
    if not is_function:
        write_kit("python", folder, GAME, "dilemma")
    file = folder / "bot.py"
    file.write_text(imports + (FUNCTION if is_function else file.read_text()))
    bot = builder.prepare_folder(folder)
    assert bool(bot.function) == is_function and not bot.failure, bot.failure
    return bot


def seconds_for(bot: Bot, tier: Tier, seed: int) -> float:
    settings = match_settings(GAME, 2, sandbox=tier)
    started = time.perf_counter()
    log = play_match(settings, [bot, bot], seed)
    spent = time.perf_counter() - started
    assert not log.cases, log.result
    return spent


def main() -> None:
    tier = choose_tier("auto")
    ways = [(is_function, imports) for imports in ROWS for is_function in (True, False)]
    with tempfile.TemporaryDirectory() as folder, pinned():
        builder = BotBuilder(tier, make_course(Path(folder)))
        bots = [make_bot(builder, Path(folder, str(n)), *way) for n, way in enumerate(ways)]
        seeds = range(100 if "--full" in sys.argv else 15)
        rounds = [[seconds_for(bot, tier, seed) for bot in bots] for seed in seeds]
    ms = {way: 1000 * statistics.median(each[n] for each in rounds) for n, way in enumerate(ways)}
    for imports, (what, target) in ROWS.items():
        function, program = ms[True, imports], ms[False, imports]
        figure = f"{function:.0f} ms against {program:.0f} ms, {program / function:.1f}× as fast"
        what = f"Functions against programs that import {what} ({tier})"
        report(what, figure, f"at least {target}×", program / function >= target)


if __name__ == "__main__":
    main()
