"""A ladder at a deadline, and at the end of a term.

Method. The real `referee ladder` plays Othello at 1 s a move, on every core, in the strongest
sandbox. A tenth of the teams have a bot already, so that ranked matches are being played. Then
each team uploads a zip of 100 KiB at a random moment of one minute, and loads six pages, a second
apart. The bots think for 10 ms a move and never foul. The visitors are threads of this script, so
they share the cores too. A page's time is from its request to its last byte.

Then the ranked matches are copied, without their logs, until the store has 20,000, and in a second
folder 200,000. A ladder is started on each and paused, and once both have fitted their ratings,
the same pages are loaded from each in turn. The figure is the ratio of their median times.

`keep-logs` is set so low that logs must be dropped, and their room is that of SQLite's own pages.
Two pages of 4 KiB are allowed beyond it, for the table's root and the page that is being filled.
Without `--full`, it is 12 teams in 6 s, and 2,000 against 20,000 matches.
"""

import argparse
import io
import os
import random
import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from bench.ladder_site import Site, Visitor, copy_matches, running
from bench.measure import report
from referee.admin.contest.ladder.store import LadderStore

LADDER = """
game: othello
time: 1s
roster: roster.csv
references: {{easy: "builtin:random", medium: "builtin:greedy"}}
keep-logs: {budget}K
public: true
"""
BOT = """
import random, time

def choose_move(state):
    until = time.process_time() + 0.01
    while time.process_time() < until:
        pass
    return random.choice(state.moves())
"""
PAGES = "/", "/standings", "/matches", "/public"
VISITS = 30


class Size(NamedTuple):
    teams: int
    seconds: int
    matches: int  # And ten times as many.
    budget: int  # KiB.


class Visit(NamedTuple):
    team: str
    version: int
    sent: float
    answered: float
    page_times: list[float]


def submission(chance: random.Random) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("bot.py", BOT)
        archive.writestr("weights.bin", chance.randbytes(100 * 1024))
    return buffer.getvalue()


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 1800
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("the ladder is stuck")
        time.sleep(0.5)


def visit(site: Site, team: str, start: float, seconds: int) -> Visit:
    chance = random.Random(team)
    data = submission(chance)
    time.sleep(max(0, start + chance.uniform(0, seconds) - time.time()))
    visitor, sent = Visitor(site.links[team]), time.time()
    version, answered, times = visitor.upload("bot.zip", data), time.time(), []
    own = visitor.link_to(rf"/teams/\d+/versions/{version}", "/")
    for path in (*PAGES, own or "/no-link-to-the-version", "/"):
        times.append(visitor.seconds_for(path))
        time.sleep(1)
    return Visit(team, version, sent, answered, times)


def rush(site: Site, teams: list[str], size: Size) -> None:
    for team in teams[: max(2, len(teams) // 10)]:
        Visitor(site.links[team]).upload("bot.zip", submission(random.Random(f"early {team}")))
    wait_for(lambda: site.count("ladder_deals WHERE purpose = 'ranked'"))
    start, before = time.time(), site.count("matches")
    with ThreadPoolExecutor(len(teams)) as pool:
        visits = list(pool.map(lambda team: visit(site, team, start, size.seconds), teams))
    print(f"{site.count('matches') - before} matches ended during the rush")
    wait_for(lambda: not site.count("versions WHERE state = 'waiting'"))
    print(f"Every upload had its verdict {time.time() - start:.0f} s after the rush began")

    query = "SELECT name, number, arrived, state FROM versions JOIN teams ON teams.id = team"
    stored = {(name, number): (at, state) for name, number, at, state in site.rows(query)}
    found = [stored.get((each.team, each.version), (0, "")) for each in visits]
    arrivals = [(each, arrived) for each, (arrived, _) in zip(visits, found, strict=True)]
    timed = sum(each.sent <= arrived <= each.answered for each, arrived in arrivals)
    lag = max(arrived - each.sent for each, arrived in arrivals)
    figure = (
        f"{timed} of {len(teams)} in {size.seconds} s, stamped at most {lag * 1000:.0f} ms late"
    )
    report("Uploads stored with their time of arrival", figure, "all", timed == len(teams))
    refused = sum(state != "accepted" for _, state in found)
    fouls, matches = site.count("seats WHERE foul_kind NOT NULL"), site.count("matches")
    figure = f"{fouls} in {matches} matches, and {refused} uploads not accepted"
    report("False fouls", figure, "none", not fouls + refused)
    times = [1000 * seconds for each in visits for seconds in each.page_times]
    slow = quantiles(times, n=20)[-1]
    figure = (
        f"{slow:.0f} ms (median {median(times):.0f}, longest {max(times):.0f}, of {len(times)})"
    )
    report("95% of pages within", figure, "300 ms", slow <= 300)


def log_budget(site: Site, budget: int) -> None:
    wait_for(lambda: site.count("matches") > 1.5 * site.count("logs"))
    used = site.rows("SELECT sum(pgsize) FROM dbstat WHERE name = 'logs'")[0][0] / 1024
    figure = f"{used:.0f} KiB for {site.count('logs')} of {site.count('matches')} matches"
    report("Stored logs", figure, f"at most {budget} KiB and two pages", used <= budget + 8)


def aged(out: Path, matches: int) -> Path:
    shutil.copytree(out, folder := out.with_name(f"aged-{matches}"))
    copy_matches(folder, matches)
    with LadderStore(folder, write=True) as store:
        store.staff.pause(True)
    return folder


def end_of_term(file: Path, out: Path, team: str, matches: int) -> None:
    sizes = matches, 10 * matches
    with running(file, aged(out, sizes[0])) as few, running(file, aged(out, sizes[1])) as many:
        played = "SELECT sum(standing ->> 'played') FROM ratings"
        wait_for(lambda: all(s.rows(played)[0][0] > s.count("matches") for s in (few, many)))
        pages: dict[tuple[str, str], list[Visitor]] = {}
        for who, paths in (team, PAGES), ("staff", ("/staff", "/matches")):
            visitors = [Visitor(site.links[who]) for site in (few, many)]
            own = visitors[0].link_to(r"/teams/\d+/versions/\d+", "/") if who == team else None
            pages |= {(who, path): visitors for path in filter(None, (*paths, own))}
        # Every page in each round, or a slow second of the host's would fall on one of them.
        rounds = [
            {page: [each.seconds_for(page[1]) for each in pages[page]] for page in pages}
            for _ in range(VISITS)
        ]
    ratios = {}
    for who, path in pages:
        small, large = (1000 * median(each[who, path][at] for each in rounds) for at in (0, 1))
        print(f"  {path} as {who}: {small:.1f} ms and {large:.1f} ms")
        ratios[who, path] = large / small
    figure = f"{median(ratios.values()):.2f} ×, and {max(ratios.values()):.2f} × at worst"
    what = f"Pages at {sizes[1]:,} matches beside {sizes[0]:,}"
    report(what, figure, "at most 1.5 ×", max(ratios.values()) <= 1.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    size = Size(200, 60, 20_000, 512) if parser.parse_args().full else Size(12, 6, 2_000, 64)
    with tempfile.TemporaryDirectory(prefix="referee-bench-") as name:
        folder, teams = Path(name), [f"team {number}" for number in range(size.teams)]
        os.environ["REFEREE_CACHE"] = str(folder / "cache")
        (folder / "roster.csv").write_text("\n".join(["name", *teams]))
        (file := folder / "ladder.yml").write_text(LADDER.format(budget=size.budget))
        with running(file, folder / "out") as site:
            rush(site, teams, size)
            log_budget(site, size.budget)
        end_of_term(file, site.out, teams[0], size.matches)


if __name__ == "__main__":
    main()
