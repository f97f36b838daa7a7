"""Pairs, plays and stores a contest's matches, from wherever an earlier run stopped."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

from referee.admin.contest import changes
from referee.admin.contest.entrants import Entrants
from referee.admin.contest.field import Field
from referee.admin.contest.formats import Batch, Deal, rotations
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.records import Archive, FailedMatch, archive
from referee.admin.contest.store.writer import ContestWriter
from referee.admin.match.result import Result
from referee.admin.progress import Progress, Reporter
from referee.admin.series.bots import sandbox_of
from referee.admin.series.fixtures import Finished, Fixture, make_fixture, play_series, tally
from referee.admin.series.ordering import ordered_for_reuse
from referee.admin.series.pools.pool import Done, Pool
from referee.admin.series.store.database import Database
from referee.engine.seeds import derive


class Tournament:
    """Making one checks the bots against the store and enters them. `remote` bots are not ours
    to launch, so they can remember whatever they were shown."""

    def __init__(
        self, contest: Contest, database: Database, entrants: Entrants, seed: int, remote: bool
    ) -> None:
        contest = changes.as_begun(contest, database)
        self._contest, self._database, self._seed, self._remote = contest, database, seed, remote
        self._writer = ContestWriter(database, contest.sides)
        self._seats = len(contest.sides)
        self.field = field = Field(contest, entrants, self._writer)
        rounds = contest.config.value.rounds
        # A given seed keeps giving the same matches, and a contest that has begun keeps its order.
        is_new = not database.fact("settings")
        by_lot = database.fact("by_lot", is_new and contest.config.value.seed is None)
        self.format = contest.format(field.bots, seed, rounds, field.absent, field.late(), by_lot)
        self._check()
        self._run: int = database.fact("runs", 0) + 1
        self._spent_before: float = database.fact("seconds", 0.0)
        self._started = time.monotonic()
        self._history: list[Batch] = []
        self._enter()

    def reopen(self, chosen: Callable[[Result], bool]) -> int:
        """Strikes out the matches whose result is `chosen`, for `play` to play again."""
        stored = self._writer.with_result(self._first_open_batch())
        self._writer.reopen(numbers := [number for number, result in stored if chosen(result)])
        return len(numbers)

    def play(self, pool: Pool, reporter: Reporter) -> None:
        status = self._writer.results.status()
        self._started = time.monotonic()
        progress = Progress(reporter, status.planned, "matches", status.matches, status.fouls)
        with progress:
            while True:
                fixtures = self._fixtures()
                if self._contest.budget.seconds is None:  # Or the order would decide who plays.
                    fixtures = ordered_for_reuse(fixtures, pool)
                for done in play_series(pool, fixtures, archive):
                    if done.error and not progress.errors:
                        warning = "warning: a match failed, and counts against nobody"
                        reporter.notice(f"{warning}: {done.error}")
                    self._store(done, progress)
                    tally(done, progress)
                if self._writer.unplayed() or not self._pair():
                    break
                progress.total = max(progress.total, progress.done + self._writer.unplayed())
                progress.total = min(progress.total, self._contest.budget.matches or progress.total)
            progress.total = progress.done
        self._database.set_facts(finished=not self._all_failed())

    def out_of_time(self) -> bool:
        seconds = self._contest.budget.seconds
        return seconds is not None and self._spent() >= seconds

    def _check(self) -> None:
        differences = list(self.field.differences())
        if stored := self._database.fact("settings"):
            rounds = stored["rounds"]
            differences += changes.changed_rounds(self._contest, self.format, rounds, self._seed)
            if self._database.fact("remote") != self._remote:
                differences.append("one of them is hosted by `serve`, and the other is not")
        changes.refuse(differences, self._database)

    def _enter(self) -> None:
        contest, field, newcomers = self._contest, self.field, self.field.newcomers()
        tier = sandbox_of(contest.settings.sandbox, field.bots.values())
        with self._database.transaction():
            for entrant in field.entrants.values():
                self._writer.enter(entrant, supersede=entrant in newcomers)
            for name in field.leavers():
                self._writer.supersede(name)
            self._writer.reopen(self._writer.failed(self._first_open_batch()))
            if mended := field.mended():
                self.reopen(lambda result: any(p.foul and p.name in mended for p in result.players))
            self._database.set_facts(
                settings=contest.description(),
                about={"note": self.format.note(), "tier": tier, **field.about()},
                members=field.members(),
                late=self.format.plan.late,
                by_lot=self.format.plan.by_lot,
                listed_by_file=contest.listed_by_file,
                seed=self._seed,
                seed_given=contest.config.value.seed is not None,
                remote=self._remote,
                runs=self._run,
                planned=contest.planned(self.format),
                finished=False,
            )

    def _first_open_batch(self) -> int:
        """A knockout's later tables rest on the results of the earlier ones, which must stand."""
        return self._writer.batches() if self.format.fixed_bracket else 1

    def _pair(self) -> bool:
        """Stores the next batch, if there is to be one. Every earlier batch is finished."""
        history = self._history
        history += map(self._writer.batch, range(len(history) + 1, self._writer.batches() + 1))
        if self._all_failed():
            return False
        deals = [] if self._exhausted(self._writer.begun()) else self.format.next_batch(history)
        with self._database.transaction():
            self._writer.add_batch(deals, self._opening_turns(deals))
            note = self.format.note([*history, Batch(deals, ())])
            about = self._database.fact("about") | {"note": note}
            places, bracket = self.format.places(history), self.format.bracket(history)
            self._database.set_facts(about=about, places=places, bracket=bracket)
        return bool(deals)

    def _all_failed(self) -> bool:
        """With nothing learnt from a batch, pairing on would knock bots out for our failure.

        A format that admits entrants loses nothing by going on, so one bad deal does not stop it.
        """
        batches = self._history if self.format.admits_entrants else self._history[-1:]
        if any(batch.deals for batch in batches) and not any(batch.played for batch in batches):
            return True
        if not self.format.fixed_bracket or len(self._history) < 2:
            return False
        # Tie-breaks give a table new deals. If those fail too, only the seeding would be left.
        return bool(_failed_tables(self._history[-1]) & _failed_tables(self._history[-2]))

    def _opening_turns(self, deals: Sequence[Deal]) -> Iterator[int]:
        """Each new table starts one opening further on, and takes the next for each deal."""
        if not self._contest.starts.book:
            yield from repeat(0)
        turns: dict[tuple[str, ...], int] = {}

        def turn(deal: Deal) -> int:
            if self._contest.solo:
                return deal.number - 1
            table = deal.key[1]
            turns[table] = turns[table] + 1 if table in turns else len(turns)
            return turns[table]

        for batch in self._history:
            for deal in batch.deals:
                turn(deal)
        yield from map(turn, deals)

    def _exhausted(self, deals_begun: int) -> bool:
        matches = self._contest.budget.matches
        one_more = self._contest.matches_a_deal(len(self.format.entrants))
        return deals_begun * self._seats + one_more > matches if matches else self.out_of_time()

    def _spent(self) -> float:
        return self._spent_before + time.monotonic() - self._started

    def _fixtures(self) -> Iterator[Fixture]:
        """A budget cuts between deals, so that each is played from every seat, or solo by all."""
        begun, last_begun = self._writer.begun(), self._writer.last_number_begun()
        for pending in self._writer.open_deals():
            if len(pending.rotations) == self._seats:
                owed = pending.reopened or (
                    self._contest.solo and pending.deal.number <= last_begun
                )
                if not owed and self._exhausted(begun):
                    continue
                begun, last_begun = begun + 1, max(last_begun, pending.deal.number)
            seatings = rotations(pending.deal.table, self._contest.sides)
            own = self._deal_seed(pending.deal)
            seed = derive(self._seed, "deal", pending.deal.number) if self._contest.solo else own
            settings = self._contest.at_opening(pending.opening, seed)
            again: tuple[str | int, ...] = ("again", pending.reopened) if pending.reopened else ()
            # A remote bot has seen the cards even of a match that an earlier run cut short.
            again += ("run", self._run) if self._remote else ()
            for rotation in pending.rotations:
                bots = [self.field.bots[name] for name in seatings[rotation]]
                unseen = derive(own, "rotation", rotation, *again)
                yield make_fixture(pending.id, rotation, settings, bots, seed, unseen)

    def _deal_seed(self, deal: Deal) -> int:
        number, names = deal.key
        editions = [self.field.entrants[name].edition for name in names]
        return derive(self._seed, "deal", number, *names, *(editions if any(editions) else ()))

    def _store(self, done: Done[Fixture, Finished[Archive]], progress: Progress) -> None:
        fixture = done.job
        with self._database.transaction():
            if done.value:
                self._writer.add_match(fixture.deal, fixture.rotation, done.value)
            else:
                names = [bot.name for bot in fixture.bots]
                failed = FailedMatch(self._contest.game.name, fixture.seed, names, str(done.error))
                self._writer.add_error(fixture.deal, fixture.rotation, failed)
            self._database.set_facts(seconds=self._spent())
            if limit := self._contest.budget.seconds:
                fit = round((progress.done + 1) * max(1.0, limit / self._spent()))
                progress.total = min(self._contest.planned(self.format), fit)
                self._database.set_facts(planned=progress.total)


def _failed_tables(batch: Batch) -> set[tuple[str, ...]]:
    return {deal.key[1] for deal in batch.deals} - {match.deal_key[1] for match in batch.played}
