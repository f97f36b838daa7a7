"""`referee ladder --demo`: a real ladder, to which made-up teams upload their versions."""

import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from referee.admin.contest.ladder.store.records import Refusal
from referee.cli.ladder.demo_teams import TEAMS
from referee.cli.ladder.service import Running, Service, running, until_stopped
from referee.cli.output import say
from referee.engine.files.csv_file import csv_text
from referee.engine.files.errors import InputError
from referee.engine.files.writing import write_file

_FILE = "demo.yml"
_SETTINGS = """\
title: Othello ladder (demo)
game: othello
time: 1s
roster: demo-roster.csv
references: {easy: "builtin:random", medium: "builtin:greedy"}
uploads: {per-day: 50, max-size: 5M}
public: true
"""
_SHOWN_TEAM = "Corner Cutters"


def run_demo(out: Path | None, service: Service) -> None:
    with until_stopped("Stopped."), ExitStack() as stack:
        folder = out or Path(stack.enter_context(TemporaryDirectory(prefix="referee-ladder-")))
        site = stack.enter_context(running(_write_files(folder), folder, service))
        _upload_those_due(site)
        _show_links(site)
        while True:
            site.wait(0.5)
            _upload_those_due(site)


def _write_files(folder: Path) -> Path:
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _FILE).exists():
        raise InputError("this folder is not the demo's; name an empty one", str(folder))
    write_file(folder / _FILE, _SETTINGS)
    rows = [(f"{team} captain", team) for team in TEAMS]
    write_file(folder / "demo-roster.csv", csv_text([("name", "team"), *rows]))
    return folder / _FILE


def _show_links(site: Running) -> None:
    people = site.store.people
    team = site.store.teams.named(_SHOWN_TEAM)
    assert team
    staff = next(account for account in people.all() if account.staff)
    say(f"{site.ladder.title}: its teams are made up, and its matches are real. Ctrl-C stops it.\n")
    say(f"As the team {_SHOWN_TEAM}:  {people.link(people.of_team(team.id)[0].id)}")
    say(f"As the staff:  {people.link(staff.id)}")
    say(f"For the lecture hall:  {site.url}/public\n")
    say("To enter a bot of your own: referee submit mybot --to LINK")
    sys.stdout.flush()


def _upload_those_due(site: Running) -> None:
    store = site.store
    for name, bots in TEAMS.items():
        team = store.teams.named(name)
        assert team
        versions = store.uploads.of_team(team.id)
        if len(versions) >= len(bots) or any(each.state == "waiting" for each in versions):
            continue
        if team.active and all(at.version != team.active for at in store.table.history(team.id)):
            continue  # Each version is to leave its mark in the team's history.
        with suppress(Refusal):  # A visitor may have withdrawn the team.
            bot = bots[len(versions)].encode()
            store.uploads.add(store.people.of_team(team.id)[0], {"bot.py": bot})
