"""Brings the stored people and teams in line with the roster and the references."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from referee.admin.classlist.handin import Person
from referee.admin.classlist.join import without_default_group
from referee.admin.classlist.roster import Roster
from referee.admin.contest.ladder.store.database import LadderDatabase
from referee.admin.contest.ladder.store.people import People, new_secret
from referee.admin.contest.ladder.store.recognition import Group, same_people, same_teams
from referee.admin.contest.ladder.store.records import STAFF, STAND_IN
from referee.admin.contest.ladder.store.teams import Teams
from referee.admin.contest.store.members import identity
from referee.engine.files.errors import printable
from referee.engine.files.writing import unused_name
from referee.proxy.intake.names import listing


def enrol(database: LadderDatabase, roster: Roster, references: Sequence[str]) -> list[str]:
    """Says what changed since the roster before, and which teams had to get another name."""
    with database.writing() as sql:
        before = _Listed(database)
        if not before.people:
            _add_person(database, STAFF)
        people = [p._replace(overdue=None) for p in without_default_group((), roster.people)]
        known_teams = _known_teams(database)
        ids = _store_people(database, people)
        groups = _groups(references, dict(zip(ids, people, strict=True)))
        known = same_teams(known_teams, groups[len(references) :])
        known |= dict(sql.execute("SELECT key, id FROM teams WHERE reference"))
        clashes = _store_teams(database, groups, known)
        persons = People(database).persons
        members = {t.name: list(map(identity, persons(t.id))) for t in Teams(database).all()}
        columns = {key: value for key, value in roster._asdict().items() if key != "people"}
        database.set_facts(members=members, references=list(references), roster=columns)
        return [*(_changes(before, _Listed(database)) if before.people else ()), *clashes]


def _add_person(database: LadderDatabase, name: str) -> int:
    query = "INSERT INTO people (name, session, token, identity) VALUES (?, ?, ?, '{}')"
    return database.sql.execute(query, (name, new_secret(), new_secret())).lastrowid or 0


def _store_people(database: LadderDatabase, roster: Sequence[Person]) -> list[int]:
    rows = database.rows("SELECT id, identity FROM people WHERE team")
    known = same_people({at: Person(**json.loads(text)) for at, text in rows}, roster)
    database.sql.execute("UPDATE people SET listed = 0 WHERE team")
    ids = []
    for place, (person, name) in enumerate(zip(roster, _names_apart(roster), strict=True)):
        ids.append(known.get(place) or _add_person(database, name))
        query = "UPDATE people SET name = ?, identity = ?, listed = 1 WHERE id = ?"
        database.sql.execute(query, (name, json.dumps(person._asdict()), ids[-1]))
    return ids


def _names_apart(roster: Sequence[Person]) -> list[str]:
    """Whoever hands out the links must be able to tell namesakes apart, and from the staff."""
    uses, names = Counter([STAFF, *(p.name.casefold() for p in roster)]), dict[str, None]()
    for p in roster:
        marks = p.email, p.login, p.student_id, p.canvas_id, p.github, p.team, p.section
        mark = next((mark for mark in marks if mark not in ("", p.name)), "student")
        name = p.name if uses[p.name.casefold()] == 1 else f"{p.name} ({mark})"
        names[unused_name(name, names, "{} ({})")] = None
    return list(names)


def _groups(references: Sequence[str], people: Mapping[int, Person]) -> list[Group]:
    """References first, so that no team takes their names. Whoever has no team is one."""
    groups = {f"reference:{name}": (name, set[int]()) for name in references}
    for at, person in people.items():
        key = f"team:{person.team.casefold()}" if person.team else f"person:{at}"
        groups.setdefault(key, (person.team or person.name, set()))[1].add(at)
    return [Group(key, name, frozenset(members)) for key, (name, members) in groups.items()]


def _known_teams(database: LadderDatabase) -> dict[int, Group]:
    """In the order of their claims to go on, where several join in one."""
    query = """SELECT id, key, name, members FROM teams WHERE NOT reference
        ORDER BY NOT listed, withdrawn, active IS NULL, -json_array_length(members), -active"""
    rows = database.rows(query)
    return {at: Group(key, name, frozenset(json.loads(ids))) for at, key, name, ids in rows}


def _store_teams(
    database: LadderDatabase, groups: Sequence[Group], known: Mapping[str, int]
) -> list[str]:
    """A team's name in matches follows its label only until its first upload."""
    sql, labels, clashes = database.sql, set[str](), []
    stored = {team.id: team for team in Teams(database).all()}
    names = {team.name for team in stored.values()}
    fixed = {team for (team,) in sql.execute("SELECT DISTINCT team FROM versions")}
    sql.execute("UPDATE teams SET listed = 0")
    for key, wanted, members in groups:
        taken = labels | {wanted} if re.fullmatch(rf"{STAND_IN}( \d+)?", wanted) else labels
        labels.add(label := unused_name(printable(wanted), taken, "{} ({})"))
        old = stored.get(known.get(key, 0))
        if label != printable(wanted) and not (old and old.label == label):
            clashes.append(f"The name {printable(wanted)} is taken, so one team is called {label}.")
        is_kept = old and (old.id in fixed or label in (old.name, old.label))
        names.add(name := old.name if old and is_kept else unused_name(label, names, "{} ({})"))
        query = """INSERT INTO teams (id, name, label, key, members, reference)
            VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET listed = 1,
            (name, label, key, members) = (excluded.name, excluded.label, excluded.key,
            excluded.members)"""
        row = old and old.id, name, label, key, json.dumps(sorted(members)), not members
        added = sql.execute(query, row).lastrowid
        moves = [(old.id if old else added, person) for person in members]
        sql.executemany("UPDATE people SET team = ? WHERE id = ?", moves)
    return clashes


class _Listed:
    def __init__(self, database: LadderDatabase) -> None:
        self.people = {account.id: account for account in People(database).all()}
        self.teams = {team.id: team.label for team in Teams(database).all() if team.listed}


def _changes(old: _Listed, new: _Listed) -> Iterator[str]:
    def told(what: str, names: Iterable[str]) -> list[str]:
        return [f"{what}: {text}."] if (text := listing(names, 20)) else []

    yield from told(
        "New on the roster", (p.name for at, p in new.people.items() if at not in old.people)
    )
    yield from told(
        "No longer on the roster", (p.name for at, p in old.people.items() if at not in new.people)
    )
    moved = (p for at, p in new.people.items() if old.people.get(at, p).team != p.team)
    yield from told("Changed team", (f"{p.name} to {new.teams[p.team or 0]}" for p in moved))
    renamed = (at for at, label in new.teams.items() if old.teams.get(at, label) != label)
    yield from told("Renamed", (f"{old.teams[at]} to {new.teams[at]}" for at in renamed))
    yield from told("New on the ladder", map(new.teams.__getitem__, new.teams.keys() - old.teams))
    yield from told("Off the ladder", map(old.teams.__getitem__, old.teams.keys() - new.teams))
