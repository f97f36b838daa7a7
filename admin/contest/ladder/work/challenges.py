"""Plays the challenges: one unranked deal each, from every seat."""

from functools import partial

from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.records import Challenge
from referee.admin.contest.ladder.work.dealer import Dealer, Dealt
from referee.admin.contest.ladder.work.turns import Turns

_ATTEMPTS = 4
_FAILED = "The server could not play it. It does not count towards your quota."


class ChallengeWork:
    def __init__(self, store: LadderStore, dealer: Dealer) -> None:
        self._store, self._dealer = store, dealer
        self._turns = Turns()
        self._deals: dict[int, Dealt] = {}

    def offer(self) -> None:
        waiting = self._turns.in_order(self._store.challenges.waiting(), lambda each: each.team)
        for dropped in self._deals.keys() - {challenge.id for challenge in waiting}:
            if not self._dealer.is_running(self._deals[dropped]):
                self._dealer.abandon(self._deals.pop(dropped))
        for challenge in waiting:
            if challenge.id not in self._deals:
                self._deals[challenge.id] = self._deal(challenge)
        for challenge in sorted(waiting, key=lambda each: not self._has_begun(each)):
            dealt = self._deals[challenge.id]
            if self._dealer.failures(dealt) >= _ATTEMPTS:
                self._store.challenges.end(challenge.id, "dropped", _FAILED)
            elif self._dealer.offer(dealt, partial(self._end, challenge, dealt)):
                self._turns.serve(challenge.team)

    def _has_begun(self, challenge: Challenge) -> bool:
        dealt = self._deals[challenge.id]
        return bool(dealt.played) or self._dealer.is_running(dealt)

    def _deal(self, challenge: Challenge) -> Dealt:
        ids = challenge.version, challenge.opponent_version
        versions = list(filter(None, map(self._store.uploads.get, ids)))
        # In a solo game, each of the two plays the deal alone.
        seatings = self._dealer.seatings(versions[:1])
        solo = len(seatings[0]) == 1
        seatings = [(each,) for each in versions] if solo else self._dealer.seatings(versions)
        work = Work("challenge", tuple(each.name for each in versions), None, challenge.asked)
        label = f"challenge {challenge.id}, of {versions[0].name}"
        return Dealt(label, work, seatings, challenge.team)

    def _end(self, challenge: Challenge, dealt: Dealt) -> None:
        with self._store.database.writing():
            if (now := self._store.challenges.get(challenge.id)) and now.state == "waiting":
                self._dealer.store(dealt, "challenge", challenge.id)
                self._store.challenges.end(challenge.id, "played")
