"""Plays a deal's matches, and stores them together once all have ended.

Every deal has a fresh random seed, and one table whose versions are fixed before it is drawn.
Nothing of it is stored or shown until it is whole, and it is never dealt again. So no version can
have been written with knowledge of a deal that it gets.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.log_budget import LogBudget
from referee.admin.contest.ladder.store.records import Purpose, Version
from referee.admin.contest.ladder.work.bots import Bots, build_key, stand_in
from referee.admin.contest.ladder.work.queue import Job, Queue
from referee.admin.contest.ladder.work.retries import error_of
from referee.admin.contest.store.records import Archive, archive
from referee.admin.match.log import Log
from referee.admin.match.settings import MatchSettings, digest
from referee.admin.series.fixtures import Finished, make_fixture, play_fixture
from referee.admin.series.seating import rotations
from referee.admin.series.starts import Starts
from referee.engine.kinds import rolls_dice
from referee.engine.registry import make_game
from referee.engine.seeds import derive, fresh_seed
from referee.proxy.bot import Bot
from referee.proxy.intake.building.control import check_files
from referee.proxy.protocol.exchange import TURN


class Kept(NamedTuple):
    archive: Archive
    course: str  # A digest, equal for matches that went the same way.
    cases: Mapping[int, str]  # Of the fouls, by seat.


Played = Finished[Kept]


@dataclass(eq=False)
class Dealt:
    label: str  # As in a `Job`.
    work: Work
    seatings: Sequence[tuple[Version, ...]]
    team: int | None = None
    seed: int = field(default_factory=fresh_seed, repr=False)
    played: dict[int, Played] = field(default_factory=dict)  # By rotation.
    has_failed: bool = False
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def table(self) -> tuple[Version, ...]:
        return self.seatings[0]

    @property
    def versions(self) -> set[Version]:
        return {version for seated in self.seatings for version in seated}

    def job_keys(self) -> list[str]:
        return [f"{self.key} {rotation}" for rotation in range(len(self.seatings))]


class _Match(NamedTuple):
    settings: MatchSettings
    starts: Starts
    bots: Sequence[Bot]
    seed: int
    rotation: int


class Dealer:
    def __init__(
        self, ladder: Ladder, store: LadderStore, queue: Queue, bots: Bots, budget: LogBudget
    ) -> None:
        self._ladder, self._store, self._queue = ladder, store, queue
        self._bots, self._budget = bots, budget

    def seatings(self, versions: Sequence[Version]) -> list[tuple[Version, ...]]:
        """One for each seat. Stand-ins fill the table, and the first two given are opponents."""
        sides, table = self._ladder.sides, list(versions)
        table += map(stand_in, range(1, len(sides) - len(table) + 1))
        if 1 < len(versions) < len(sides):
            across = next((seat for seat, side in enumerate(sides) if side != sides[0]), 1)
            table.insert(across, table.pop(1))
        return rotations(table, sides)

    def offer(
        self,
        dealt: Dealt,
        whole: Callable[[], None],
        vet: Callable[[int, Played], None] = lambda rotation, played: None,
    ) -> bool:
        """Whether a match starts. One for which `vet` or `whole` raises is played again."""
        is_ranked = dealt.work.kind == "ranked"
        if dealt.has_failed and not is_ranked:  # The game may fail in this deal alone.
            if self.is_running(dealt):
                return False
            dealt.seed, dealt.played, dealt.has_failed = fresh_seed(), {}, False
        bots = {v.id: bot for v in dealt.versions if (bot := self._bots.get(v))}
        if len(bots) < len(dealt.versions):
            return False
        starts, started = self._ladder.starts, False
        if book := starts.book:  # The whole book need not travel.
            starts = Starts([book[derive(dealt.seed, "opening") % len(book)]])

        def done(rotation: int, played: Played) -> None:
            vet(rotation, played)
            dealt.played[rotation] = played
            if len(dealt.played) == len(dealt.seatings):
                whole()

        def failed(rotation: int, error: str) -> None:
            dealt.has_failed = True
            dealt.played.pop(rotation, None)
            for version in bots:
                self._bots.forget(version)
            if is_ranked:  # The disk may be full.
                error_of(lambda: self._store.troubles.void((v for v in bots if v > 0), error))

        for rotation, key in enumerate(dealt.job_keys()):
            if rotation not in dealt.played:
                seated = [bots[version.id] for version in dealt.seatings[rotation]]
                match = _Match(self._ladder.settings, starts, seated, dealt.seed, rotation)
                then = partial(done, rotation), dealt.team, partial(failed, rotation)
                job = Job(key, dealt.label, dealt.work, "match", _play, match, *then)
                started |= self._queue.offer(job)
        return started

    def failures(self, dealt: Dealt) -> int:
        """The most in a row, of any of its builds or matches."""
        keys = *dealt.job_keys(), *map(build_key, dealt.versions)
        return max(map(self._queue.retries.times, keys))

    def is_running(self, dealt: Dealt) -> bool:
        return any(map(self._queue.is_running, dealt.job_keys()))

    def abandon(self, dealt: Dealt, keep_note: bool = False) -> None:
        for key in dealt.job_keys():
            self._queue.retries.forget(key, None if keep_note else dealt.label)

    def store(self, dealt: Dealt, purpose: Purpose, cause: int | None = None) -> int:
        """The id of its first match."""
        deals, played = self._store.deals, [dealt.played[at] for at in range(len(dealt.seatings))]
        courses = sorted(
            digest([version.id for version in seated], match.kept.course)
            for seated, match in zip(dealt.seatings, played, strict=True)
        )
        with self._store.database.writing():
            deal = deals.add_deal(purpose, dealt.table, cause, len(played), digest(courses))
            for rotation, (result, sandbox, seconds, kept) in enumerate(played):
                match = Finished(result, sandbox, seconds, kept.archive)
                deals.add_match(deal, rotation, dealt.seatings[rotation], match)
                self._budget.count(kept.archive.log)
        return deal


def _play(match: _Match) -> Played:
    settings, starts, bots, seed, rotation = match
    settings = starts.for_deal(settings, len(bots), 0, seed)
    fixture = make_fixture(0, rotation, settings, bots, seed, derive(seed, "rotation", rotation))
    played = play_fixture(fixture, _keep)
    for bot in bots:  # One that lost a file of its own to a clean-up may only have played worse.
        if not bot.trusted:
            check_files(bot.command, settings.sandbox)
    return played


def _keep(log: Log) -> Kept:
    said = [(answer.seat, answer.said) for answer in log.answers if answer.moment == TURN]
    ends = [(player.rank, player.score) for player in log.result.players]
    game = make_game(log.settings.game)
    chance = log.result.seed if game.hidden or rolls_dice(game) else None  # It may yet tell.
    course = digest(log.settings.position, chance, said, ends)
    return Kept(archive(log), course, log.cases)
