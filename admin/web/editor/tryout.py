"""Plays built-in bots under a scenario in the background, and counts what happens."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from threading import Event, Thread
from typing import Any, NamedTuple

from referee.admin.match.events import Observer
from referee.admin.match.log import Log
from referee.admin.match.match import Match
from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.admin.series.pools.pool import attempt
from referee.admin.web.replay.places import cell_names
from referee.engine.files.errors import RefereeError
from referee.engine.files.text import Source
from referee.engine.game import Game
from referee.engine.triggers import read_scenario
from referee.engine.triggers.describe import describe
from referee.proxy.players.builtin import builtin_bot

MATCH_SECONDS = 30.0


class _Played(NamedTuple):
    log: Log
    fired: Sequence[Mapping[tuple[int, int], int]]


class Tryout(Thread):
    """Match N has the seed N, so `referee play --seed N` repeats it."""

    def __init__(self, game: Game, triggers: Source, bots: Sequence[str], matches: int) -> None:
        super().__init__(daemon=True)
        self._settings = match_settings(game, len(bots), triggers=triggers)
        self._bots = [builtin_bot(kind, f"{kind}-{seat}") for seat, kind in enumerate(bots)]
        self._triggers: dict[tuple[int, int], list[str]] = {}
        for each in describe(read_scenario(triggers, game, len(bots)), cell_names(game)):
            if each.is_trigger:
                self._triggers.setdefault((each.line, each.column), []).append(each.text)
        self._matches, self._error = matches, ""
        self._stopping = Event()
        self.played: list[_Played] = []

    def run(self) -> None:
        for seed in range(1, self._matches + 1):
            reply = attempt(self._play, seed)
            if self._stopping.is_set():
                return
            if problem := reply.error or reply.refusal:
                self._error = f"Match {seed} did not finish: {problem}"
                return

    def stop(self) -> None:
        """The match ends at its next move."""
        self._stopping.set()

    def report(self) -> dict[str, Any]:
        running = self.is_alive()  # Asked first, so that a last match is never left out.
        played, seats = list(self.played), range(len(self._bots))
        results = [each.log.result for each in played]
        return {
            "running": running,
            "planned": self._matches,
            "error": self._error,
            "seats": [
                {"bot": bot.spec, **Counter(result.players[seat].outcome for result in results)}
                for seat, bot in enumerate(self._bots)
            ],
            "triggers": [
                {
                    "line": place[0],
                    "readings": readings,
                    "matches": sum(any(place in seat for seat in each.fired) for each in played),
                    "times": [sum(each.fired[s].get(place, 0) for each in played) for s in seats],
                }
                for place, readings in self._triggers.items()
            ],
            "matches": [{"turns": result.turns, "reason": result.reason} for result in results],
        }

    def _play(self, seed: int) -> None:
        deadline, started = time.monotonic() + MATCH_SECONDS, list[Match]()

        def keep_time(_: object) -> None:
            if self._stopping.is_set() or time.monotonic() > deadline:
                raise RefereeError(
                    f"it was still going after {MATCH_SECONDS:g} s and {started[0].turns:,} plies. "
                    "A trigger on “Plies played” can end a mission that goes on too long."
                )

        def observers(match: Match) -> list[Observer]:
            started.append(match)
            return [keep_time]

        log = play_match(self._settings, self._bots, seed, observers)
        assert started[0].scenario
        self.played.append(_Played(log, started[0].scenario.fired()))
