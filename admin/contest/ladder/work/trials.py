"""Judges each upload: it must build, and play stand-ins from two seats without a foul."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.records import State, Version
from referee.admin.contest.ladder.work.bots import Bots, build_key, described
from referee.admin.contest.ladder.work.dealer import Dealer, Dealt, Played
from referee.admin.contest.ladder.work.queue import Queue
from referee.admin.contest.ladder.work.retries import error_of
from referee.admin.contest.ladder.work.turns import Turns
from referee.admin.match.result import CalledFoul
from referee.engine.files.errors import RefereeError
from referee.proxy.bot import Bot

_STARVED = "the host took much of a bot's thinking time; use fewer --jobs, or a quieter machine"
_FAILED = (
    "The server failed to judge it, and the staff can see why. It is tried again, and becomes "
    "active if it passes. It costs no quota until it has a verdict."
)
_ATTEMPTS = 5  # Before the team is told that we fail.
_STARVED_TRIALS = 3  # With a foul in each, before the upload is left without a verdict.
_SEATS_TRIED = 2


class _Fouled(NamedTuple):
    rotation: int
    seat: int
    foul: CalledFoul
    starved: bool


class TrialWork:
    def __init__(self, store: LadderStore, queue: Queue, bots: Bots, dealer: Dealer) -> None:
        self._store, self._queue, self._bots, self._dealer = store, queue, bots, dealer
        self._turns = Turns()
        self._trials: dict[int, tuple[Dealt, Bot]] = {}  # Of the uploads that are built.
        self._starved: Counter[int] = Counter()
        self._given_up: set[int] = set()  # Until the next start, when the server may be mended.

    def offer(self) -> None:
        """A team has one upload under way at a time. One that keeps failing us steps aside."""
        uploads = self._store.uploads
        waiting = self._turns.in_order(uploads.waiting(), lambda each: each.team)
        waiting += (each for each in uploads.worth_another_try() if each.id not in self._given_up)
        waiting.sort(key=lambda each: (self._failures(each) > 0, each.id not in self._trials))
        for unwanted in self._trials.keys() - {version.id for version in waiting}:
            if not self._dealer.is_running(self._trials[unwanted][0]):
                self._dealer.abandon(self._trials.pop(unwanted)[0], keep_note=True)
        under_way = {version.team: version.id for version in waiting if self._is_running(version)}
        for version in waiting:
            if under_way.get(version.team, version.id) != version.id:
                work = Work("build", (version.name,), version.id, version.arrived)
                self._queue.waiting.append(work)
                continue
            if self._offer(version):
                self._turns.serve(version.team)
            if not (failures := self._failures(version)) or self._is_running(version):
                under_way[version.team] = version.id
            if failures >= _ATTEMPTS and version.state == "waiting":  # The disk may be full.
                error_of(partial(uploads.judge, version.id, "unjudged", _FAILED, _report(None)))

    def _offer(self, version: Version) -> bool:
        if version.id not in self._trials or not self._bots.has(version):
            if self._is_running(version):
                return False
            return self._bots.offer_build(version, partial(self._built, version))
        dealt, _ = self._trials[version.id]
        judge, vet = partial(self._judge_trial, version), partial(self._vet, version)
        return self._dealer.offer(dealt, judge, vet)

    def _is_running(self, version: Version) -> bool:
        if trial := self._trials.get(version.id):
            return self._dealer.is_running(trial[0]) or self._queue.is_running(build_key(version))
        return self._queue.is_running(build_key(version))

    def _failures(self, version: Version) -> int:
        if trial := self._trials.get(version.id):
            return self._dealer.failures(trial[0])
        return self._queue.retries.times(build_key(version))

    def _built(self, version: Version, bot: Bot | str) -> None:
        if isinstance(bot, str):
            message = f"It could not be judged, and does not count towards your quota: {bot}"
            self._store.uploads.judge(version.id, "unjudged", message, _report(None))
            self._given_up.add(version.id)
        elif bot.failure:
            message = f"It could not be run: {bot.failure}"
            self._store.uploads.judge(version.id, "rejected", message, _report(bot), bot)
        else:
            self._bots.keep(version, bot)
            work = Work("trial", (version.name,), version.id, version.arrived)
            seatings = self._dealer.seatings([version])[:_SEATS_TRIED]
            dealt = Dealt(f"the trial of {described(version)}", work, seatings, version.team)
            self._trials.setdefault(version.id, (dealt, bot))
            return
        if earlier := self._trials.pop(version.id, None):
            self._dealer.abandon(earlier[0])

    def _vet(self, version: Version, rotation: int, played: Played) -> None:
        fouled = _fouled(self._trials[version.id][0], rotation, played)
        if not fouled and any(each.foul and not each.foul.turn for each in played.result.players):
            raise RefereeError("a stand-in did not start in time; allow more with 'startup'")
        if fouled and fouled.starved:
            self._starved[version.id] += 1
            if self._starved[version.id] < _STARVED_TRIALS:
                raise RefereeError(_STARVED)

    def _judge_trial(self, version: Version) -> None:
        dealt, bot = self._trials[version.id]
        fouls = filter(None, (_fouled(dealt, *each) for each in sorted(dealt.played.items())))
        fouled = min(fouls, key=lambda each: each.starved, default=None)
        state, message = _verdict(fouled)
        with self._store.database.writing(durable=True):
            report = _report(bot) | {"match": self._dealer.store(dealt, "trial", version.id)}
            if fouled:
                report["match"] += fouled.rotation
                report["foul"] = fouled.foul._asdict()
                report["case"] = dealt.played[fouled.rotation].kept.cases.get(fouled.seat)
            self._store.uploads.judge(version.id, state, message, report, bot)
        del self._trials[version.id], self._starved[version.id]
        if state == "unjudged":
            self._given_up.add(version.id)


def _fouled(trial: Dealt, rotation: int, played: Played) -> _Fouled | None:
    seat = trial.seatings[rotation].index(trial.table[0])
    foul = played.result.players[seat].foul
    return _Fouled(rotation, seat, foul, played.result.starved) if foul else None


def _verdict(fouled: _Fouled | None) -> tuple[State, str]:
    if not fouled:
        return "accepted", "It builds, and played its trial without a foul."
    foul, seat = fouled.foul, f" in seat {fouled.seat}" if fouled.rotation else ""
    cause = foul.message.partition("\n")[0]
    text = f"It fouled {foul.when} of its trial match{seat} ({foul.rule}): {cause}"
    if not foul.turn:
        text = f"It fouled before its trial match{seat} began ({foul.rule}): {cause}"
    if fouled.starved:
        excuse = "The server was too busy to judge it, so it does not count towards your quota."
        return "unjudged", f"{excuse} {text}"
    return "rejected", text


def _report(bot: Bot | None) -> dict[str, Any]:
    built = {"build_output": bot.build_output if bot else "", "notes": bot.notes if bot else ()}
    return built | dict.fromkeys(("match", "foul", "case"))
