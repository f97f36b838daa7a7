"""Writing the report of 200 bots and 20,000 short matches, and opening its pages.

A few real one-battle Squadron matches are played between built-in bots, some with a foul. Their
logs are stored again and again under 200 names, as a round-robin's would be. The report is then
written by the installed command, on one core, beside the floor: reading the standings from the
same store. Chromium opens the pages from disk, each timed until it has been painted (the median
of three, with a cold cache), beside an empty page.
The default has a fifth of the matches; `--full` has all.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from bench.measure import pinned, report
from referee.admin.contest.formats import Deal
from referee.admin.contest.setup import read_contest
from referee.admin.contest.store.records import Archive, Entrant, archive
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.match.log import Log
from referee.admin.match.play import play_match
from referee.admin.series.fixtures import Finished
from referee.admin.series.store.database import Database
from referee.proxy.players.builtin import builtin_bot

BOTS = 200
_OPPONENTS = ("greedy",) * 5 + ("random",) * 3 + ("cheater", "garbler")
_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    matches = 20_000 if "--full" in sys.argv else 4_000
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "out"
        store_contest(folder, matches)
        with pinned():
            floor, seconds = _run("standings", folder), _run("report", folder)
        site = folder / "report"
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        figure = f"{seconds:.1f} s, {seconds / floor:.1f} times `standings`; {size / 1e6:.0f} MB"
        report(f"Report of {BOTS} bots and {matches:,} matches", figure, "60 s", seconds <= 60)
        (site / "empty.html").write_text("<!doctype html><title>Empty</title>")
        empty, front, table = _open(site / f"{name}.html" for name in ("empty", "index", "table"))
        figure = f"{front:.2f} s (an empty page {empty:.2f} s, the cross-table {table:.2f} s)"
        report("Its front page opens in", figure, "1 s", front <= 1)


def store_contest(folder: Path, matches: int) -> None:
    file = folder.with_name("contest.yml")
    file.write_text("game: squadron\noptions: {battles: 1}\nplayers: {a: builtin:random}\n")
    contest = read_contest(file)
    logs = [
        play_match(contest.settings, [builtin_bot("greedy"), builtin_bot(kind)], seed)
        for seed, kind in enumerate(_OPPONENTS)
    ]
    names, chance = [f"student-{number:03}" for number in range(BOTS)], Random(1)
    deals = [Deal(table, 1) for table in chance.sample(list(combinations(names, 2)), matches // 2)]
    with Database(folder, "contest", write=True) as database, database.transaction():
        database.set_facts(settings=contest.description(), seed=1, finished=True)
        writer = ContestWriter(database, contest.sides)
        for name in names:
            writer.enter(Entrant(name, 0, name, name, (), None, ""), supersede=False)
        writer.add_batch(deals, [0] * len(deals))
        for deal in writer.open_deals():
            for rotation in deal.rotations:
                log = chance.choice(logs)
                seats = zip(log.result.players, deal.deal.table, strict=True)
                result = log.result._replace(players=[p._replace(name=name) for p, name in seats])
                writer.add_match(deal.id, rotation, as_stored(log._replace(result=result)))


def as_stored(log: Log) -> Finished[Archive]:
    return Finished(log.result, "none", 0.0, archive(log))


def _run(command: str, folder: Path) -> float:
    started = time.perf_counter()
    arguments = [sys.executable, "-m", "referee", command, str(folder)]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def _open(pages: Iterable[Path]) -> Iterator[float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for path in pages:
            yield median(_load(browser, path) for _ in range(3))


def _load(browser: Browser, path: Path) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.evaluate(_PAINTED)  # Its process is up.
        started = time.perf_counter()
        page.goto(path.as_uri())
        page.evaluate(_PAINTED)
        return time.perf_counter() - started


if __name__ == "__main__":
    main()
