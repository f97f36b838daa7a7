"""Judges each upload: it must build, and play one match against stand-ins without a foul."""

from collections import Counter
from functools import partial
from typing import Any

from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.records import State, Version
from referee.admin.contest.ladder.work.bots import Bots, build_key, described
from referee.admin.contest.ladder.work.dealer import Dealer, Dealt, Played
from referee.admin.contest.ladder.work.queue import Queue
from referee.admin.contest.ladder.work.retries import error_of
from referee.admin.contest.ladder.work.turns import Turns
from referee.engine.files.errors import RefereeError
from referee.proxy.bot import Bot

STARVED = "the host took much of a bot's thinking time; use fewer --jobs, or a quieter machine"

_DELAYED = "The server failed to judge it and will try again. It costs no quota while it waits."
_STARVED_TRIALS = 3  # With a foul in each, before the upload is left without a verdict.


class TrialWork:
    def __init__(self, store: LadderStore, queue: Queue, bots: Bots, dealer: Dealer) -> None:
        self._store, self._queue, self._bots, self._dealer = store, queue, bots, dealer
        self._turns = Turns()
        self._trials: dict[int, tuple[Dealt, Bot]] = {}  # Of the uploads that are built.
        self._starved: Counter[int] = Counter()

    def offer(self) -> None:
        """A team has one upload under way at a time. One that keeps failing us steps aside."""
        waiting = self._turns.in_order(self._store.uploads.waiting(), lambda each: each.team)
        waiting.sort(key=lambda each: (self._has_failed(each), each.id not in self._trials))
        busy = {version.team for version in waiting if self._is_running(version)}
        for version in waiting:
            if self._is_running(version):
                continue
            if version.team in busy:
                work = Work("build", (version.name,), version.id, version.arrived)
                self._queue.waiting.append(work)
                continue
            if self._offer(version):
                self._turns.serve(version.team)
            if not self._has_failed(version):
                busy.add(version.team)
            elif not version.message:  # The disk may be full.
                error_of(partial(self._store.uploads.delay, version.id, _DELAYED))

    def _offer(self, version: Version) -> bool:
        if version.id not in self._trials or not self._bots.has(version):
            return self._bots.offer_build(version, partial(self._built, version))
        dealt, _ = self._trials[version.id]
        judge, vet = partial(self._judge_trial, version), partial(self._vet, version)
        return self._dealer.offer(dealt, judge, vet)

    def _is_running(self, version: Version) -> bool:
        if trial := self._trials.get(version.id):
            return self._dealer.is_running(trial[0]) or self._queue.is_running(build_key(version))
        return self._queue.is_running(build_key(version))

    def _has_failed(self, version: Version) -> bool:
        if trial := self._trials.get(version.id):
            return bool(self._dealer.failures(trial[0]))
        return bool(self._queue.retries.times(build_key(version)))

    def _built(self, version: Version, bot: Bot | str) -> None:
        if isinstance(bot, str):
            message = f"It could not be judged, and does not count towards your quota: {bot}"
            self._store.uploads.judge(version.id, "unjudged", message, _report(None))
        elif bot.failure:
            message = f"It could not be run: {bot.failure}"
            self._store.uploads.judge(version.id, "rejected", message, _report(bot), bot)
        else:
            self._bots.keep(version, bot)
            work = Work("trial", (version.name,), version.id, version.arrived)
            seatings = self._dealer.seatings([version])[:1]
            dealt = Dealt(f"the trial of {described(version)}", work, seatings, version.team)
            self._trials.setdefault(version.id, (dealt, bot))
            return
        if earlier := self._trials.pop(version.id, None):
            self._dealer.abandon(earlier[0])

    def _vet(self, version: Version, played: Played) -> None:
        own, *others = played.result.players
        if not own.foul and any(other.foul and not other.foul.turn for other in others):
            raise RefereeError("a stand-in did not start in time; allow more with 'startup'")
        if own.foul and played.result.starved:
            self._starved[version.id] += 1
            if self._starved[version.id] < _STARVED_TRIALS:
                raise RefereeError(STARVED)

    def _judge_trial(self, version: Version) -> None:
        dealt, bot = self._trials[version.id]
        state, message = _verdict(played := dealt.played[0])
        foul = played.result.players[0].foul
        with self._store.database.writing(durable=True):
            report = _report(bot) | {
                "match": self._dealer.store(dealt, "trial", version.id),
                "foul": foul and foul._asdict(),
                "case": played.kept.first_case,
            }
            self._store.uploads.judge(version.id, state, message, report, bot)
        del self._trials[version.id], self._starved[version.id]


def _verdict(played: Played) -> tuple[State, str]:
    if not (foul := played.result.players[0].foul):
        return "accepted", "It builds, and played its trial match without a foul."
    cause = foul.message.partition("\n")[0]
    fouled = f"It fouled {foul.when} of its trial match ({foul.rule}): {cause}"
    if not foul.turn:
        fouled = f"It fouled before its trial match began ({foul.rule}): {cause}"
    if played.result.starved:
        excuse = "The server was too busy to judge it, so it does not count towards your quota."
        return "unjudged", f"{excuse} {fouled}"
    return "rejected", fouled


def _report(bot: Bot | None) -> dict[str, Any]:
    built = {"build_output": bot.build_output if bot else "", "notes": bot.notes if bot else ()}
    return built | dict.fromkeys(("match", "foul", "case"))
