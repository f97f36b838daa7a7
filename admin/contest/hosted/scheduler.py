"""Seats remote bots: a match starts once all its players are waiting in the lobby."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue

from referee.admin.match.result import Result
from referee.admin.series.fixtures import Fixture
from referee.admin.series.pools.pool import Pool, Reply, Task, attempt
from referee.engine.files.units import format_duration
from referee.engine.seeds import derive
from referee.proxy.bot import Bot
from referee.proxy.players.lobby import Lobby
from referee.proxy.players.player import Player
from referee.proxy.protocol.rules import DID_NOT_START

MOST_MATCHES = 16  # At once. They share this process, and remote bots are timed by the wall.
_LOOK_AHEAD = 2000
_POLL_SECONDS = 0.02
_ABSENT = "it did not connect within"


def has_absentee(result: Result) -> bool:
    fouls = [player.foul for player in result.players if player.foul]
    return any(f.rule == DID_NOT_START.name and f.message.startswith(_ABSENT) for f in fouls)


class RemoteScheduler(Pool):
    """A pool for `play_series`, whose fixtures it withdraws when the contest is out of time.

    A player forfeits only after `patience` seconds away, and once nobody else can play. Unless the
    operator has `started` the contest, nobody is away until half of the players have come.
    """

    size = _LOOK_AHEAD

    def __init__(
        self, lobby: Lobby, patience: float, out_of_time: Callable[[], bool], started: bool
    ) -> None:
        self._lobby, self._patience, self._out_of_time = lobby, patience, out_of_time
        self._started = started
        self._came: dict[str, float] = {}  # When each was last here, by the wall clock.
        self._pending: list[Task] = []
        self._playing: dict[Task, tuple[str, ...]] = {}  # Those who are present.
        self._full_tables = self.forfeits = 0
        self._ended: SimpleQueue[tuple[Task, Reply]] = SimpleQueue()
        # This clock stops while nobody at all is connected, which may be our network's fault.
        self._clock, self._ticked = 0.0, time.monotonic()
        self._seen: dict[str, float] = {}
        self._considered: object = None

    def _start(self, task: Task) -> None:
        self._pending.append(task)
        self._considered = None

    def _next(self, seconds: float) -> tuple[Task, Reply] | None:
        if self._ended.empty():
            self._lobby.poll(min(seconds, _POLL_SECONDS))
            self._drop_deals_out_of_time()
            self._seat_players()
            return None
        task, reply = self._ended.get()
        present = self._playing.pop(task, ())
        self._full_tables -= len(present) == len(task.job.bots)
        return task, reply

    def _drop_deals_out_of_time(self) -> None:
        if self._out_of_time():
            left = Counter(task.job.deal for task in self._pending)
            for task in [t for t in self._pending if left[t.job.deal] == len(t.job.bots)]:
                self._pending.remove(task)
                self._ended.put((task, Reply()))

    def _seat_players(self) -> None:
        now, waiting = time.monotonic(), set(self._lobby.waiting())
        busy = {name for names in self._playing.values() for name in names}
        self._clock += now - self._ticked if self._started and (waiting or busy) else 0.0
        self._ticked = now
        self._seen |= dict.fromkeys(waiting | busy, self._clock)
        self._came |= dict.fromkeys(waiting | busy, now)
        if self._considered == (situation := (waiting, busy, len(self._playing), int(now * 2))):
            return
        self._considered, free = situation, waiting - busy
        for task in list(self._pending):
            if {bot.name for bot in task.job.bots} <= free:
                self._begin(task, free)
        names = {bot.name for task in self._pending for bot in task.job.bots}
        lately = {name for name, last in self._came.items() if now - last <= self._patience}
        self._started |= 2 * len(lately) >= len(names | busy | lately) > 0
        if self._full_tables:
            return
        gone = {n for n in names if self._clock - self._seen.get(n, 0.0) > self._patience}
        if any(gone.isdisjoint(bot.name for bot in task.job.bots) for task in self._pending):
            return
        for task in list(self._pending):
            if {bot.name for bot in task.job.bots} <= free | gone:
                self._begin(task, free)

    def _begin(self, task: Task, free: set[str]) -> None:
        if len(self._playing) >= MOST_MATCHES:
            return
        fixture: Fixture = task.job
        absence = f"{_ABSENT} {format_duration(self._patience)}"
        present = tuple(bot.name for bot in fixture.bots if bot.name in free)
        players: list[Player | Bot] = [
            self._lobby.take(bot.name) if bot.name in free else bot._replace(failure=absence)
            for bot in fixture.bots
        ]
        if task.attempts > 1:  # They have seen the deal that failed.
            fixture = fixture._replace(seed=derive(fixture.seed, "attempt", task.attempts))
        free.difference_update(present)
        self._pending.remove(task)
        self._playing[task] = present
        self._full_tables += len(present) == len(players)
        self.forfeits += len(present) < len(players)

        def referee() -> None:
            self._ended.put((task, attempt(partial(task.function, connected=players), fixture)))

        threading.Thread(target=referee, daemon=True).start()
