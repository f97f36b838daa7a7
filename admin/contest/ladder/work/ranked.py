"""Plays the ranked tables, and has the ratings worked out again as results come in."""

import math
import time
from collections import deque
from functools import partial

from referee.admin.contest.formats.base import Table
from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.ranking.evidence import Constraints, sorted_table
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.deadlines import deadline, is_in_time
from referee.admin.contest.ladder.store.records import Version
from referee.admin.contest.ladder.work.bots import described, stand_in
from referee.admin.contest.ladder.work.dealer import Dealer, Dealt
from referee.admin.contest.ladder.work.queue import Job, Queue
from referee.admin.contest.ladder.work.survey import Field, Question, Survey, survey

_RATINGS = "working out the ratings"
_REST_FACTOR = 4  # A survey waits this many times as long as the last one took.
_LEAST_REST = 0.25
_MOST_TABLES = 2000
_ATTEMPTS = 3
_BARRED_FOR = 60.0


class RankedWork:
    def __init__(self, ladder: Ladder, store: LadderStore, queue: Queue, dealer: Dealer) -> None:
        self._ladder, self._store, self._queue, self._dealer = ladder, store, queue, dealer
        self._field = Field({}, frozenset())
        self._tables: deque[Table] = deque()
        self._deals: list[Dealt] = []
        self._controls: dict[int, Dealt] = {}  # For each version at a table that we failed.
        self._barred: dict[Table, float] = {}
        self._stale, self._survey_due, self._dealt_since = True, 0.0, 0
        self._is_held_back = False
        self._begun_meanwhile: list[Table] = []

    def waiting(self) -> int:
        return len(self._tables) * len(self._ladder.sides)

    def is_settled(self) -> bool:
        return not (self._stale or self._tables or self._deals or self._barred)

    def next_due(self) -> float:
        """When a survey that has just been held back may start."""
        is_held_back, self._is_held_back = self._is_held_back, False
        return self._survey_due if is_held_back else math.inf

    def rate(self) -> None:
        """Starts a survey, if anything has changed and the last has had its rest."""
        self._look_at_field()
        now = time.monotonic()
        for table in [table for table, until in self._barred.items() if until < now]:
            del self._barred[table]
            self._stale = True
        self._is_held_back = self._stale and now < self._survey_due
        if not self._stale or self._is_held_back:
            return
        # Enough tables to keep every worker busy until the next survey is done.
        most = min(2 * self._queue.pools.capacity("match") + 2 * self._dealt_since, _MOST_TABLES)
        under_way = [_names(dealt) for dealt in self._deals]
        benched = set(map(str, self._controls))
        constraints = Constraints(max(most, 4), under_way, benched, set(self._barred))
        question = Question(
            self._store.database.folder, self._ladder.sides, self._field, constraints
        )
        work, done = Work("ratings", since=time.time()), partial(self._surveyed, self._field)
        job = Job(_RATINGS, _RATINGS, work, "ratings", survey, question, done, None, self._outdate)
        if self._queue.offer(job):
            self._stale, self._dealt_since, self._begun_meanwhile = False, 0, []

    def offer(self) -> None:
        for dealt in list(self._deals):
            if self._is_wanted(dealt) and self._dealer.failures(dealt) < _ATTEMPTS:
                self._play(dealt)
            elif not self._dealer.is_running(dealt):
                self._give_up(dealt)
        for version, control in list(self._controls.items()):
            if self._is_wanted(control):
                self._dealer.offer(control, partial(self._clear, version))
            else:
                self._dealer.abandon(control)
                self._clear(version)
        most = 2 * self._queue.pools.capacity("match") + 1  # Some wait for a build or a retry.
        while self._tables and self._queue.has_room("match") and len(self._deals) < most:
            table = self._tables.popleft()
            versions = [self._version(int(name)) for name in table]
            work = Work("ranked", tuple(each.name for each in versions), None, time.time())
            dealt = Dealt("a ranked match", work, self._dealer.seatings(versions))
            if self._may_begin(dealt):
                self._deals.append(dealt)
                self._begun_meanwhile.append(sorted_table(table))
                self._dealt_since += 1
                self._play(dealt)

    def _look_at_field(self) -> None:
        database, teams = self._store.database, self._store.teams.playing()
        now, usual = database.now(), deadline(database)
        still_open = frozenset(
            team.id
            for team in teams
            if not team.reference
            and is_in_time(now, deadline(database, team) if team.extension else usual)
        )
        field = Field({team.id: team.active for team in teams if team.active}, still_open)
        self._stale |= field != self._field
        self._field = field

    def _is_wanted(self, dealt: Dealt) -> bool:
        active, still_open = self._field
        return all(
            v.id < 0 or v.team in still_open or active.get(v.team) == v.id for v in dealt.table
        )

    def _may_begin(self, dealt: Dealt) -> bool:
        """It was chosen a while ago. Teams may have come since, to take the stand-ins' seats."""
        ids = {version.id for version in dealt.table}
        rows = len(set(self._field.active.values()) - self._controls.keys())
        is_padded = sum(each < 0 for each in ids) > max(0, len(ids) - rows)
        return self._is_wanted(dealt) and not is_padded and not self._controls.keys() & ids

    def _version(self, number: int) -> Version:
        return (self._store.uploads.get(number) if number > 0 else None) or stand_in(-number)

    def _play(self, dealt: Dealt) -> None:
        """A starved match counts. A bot that is losing could otherwise try to look starved."""
        self._dealer.offer(dealt, partial(self._store_deal, dealt))

    def _store_deal(self, dealt: Dealt) -> None:
        with self._store.database.writing():
            self._look_at_field()
            if self._is_wanted(dealt):
                self._dealer.store(dealt, "ranked")
        self._deals.remove(dealt)
        self._stale = True

    def _give_up(self, dealt: Dealt) -> None:
        """Each of its versions then plays stand-ins, which shows whether it makes us fail."""
        if has_failed := self._is_wanted(dealt):
            self._barred[sorted_table(_names(dealt))] = time.monotonic() + _BARRED_FOR
            for version in (each for each in dealt.table if each.id > 0):
                label, work = f"playing {described(version)}", Work("trial", (version.name,))
                seatings = self._dealer.seatings([version])
                control = Dealt(label, work._replace(since=time.time()), seatings, version.team)
                self._controls.setdefault(version.id, control)
        self._dealer.abandon(dealt, keep_note=has_failed)
        self._deals.remove(dealt)
        self._stale = True

    def _clear(self, version: int) -> None:
        self._controls.pop(version, None)
        self._stale = True

    def _outdate(self, error: str) -> None:
        self._stale = True

    def _surveyed(self, field: Field, found: Survey) -> None:
        self._survey_due = time.monotonic() + max(_REST_FACTOR * found.seconds, _LEAST_REST)
        self._store.table.update(found.ratings, field.active)
        self._tables.clear()
        for table in found.tables:
            if sorted_table(table) in self._begun_meanwhile:
                self._begun_meanwhile.remove(sorted_table(table))
            else:
                self._tables.append(table)


def _names(dealt: Dealt) -> Table:
    return tuple(str(version.id) for version in dealt.table)
