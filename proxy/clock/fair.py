"""The fair clock: it judges an answer's time without charging the bot for a busy host.

An answer inside the limit by wall time is in time. A later one is excused while the bot's CPU
time, and the wall time less the delay that others caused, are both inside the limit. If that
lasts until a ceiling, the host has failed. The clock reads no files and no sockets itself, so
tests can drive it with any time.
"""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.engine.files.units import TimeControl, format_duration
from referee.proxy.clock.audit import CoreTrial, DelayAudit
from referee.proxy.clock.usage import Usage

CEILING = 10.0  # Seconds past the limit at which we give up, or as long again as a longer limit.

_PROMPT = 0.002  # The shortest step between two looks at a bot.
_QUICK = 0.004  # An answer this quick is not worth measuring, and is charged its wall time.
# A measurement that is older than this share of the limit, within bounds, is taken again first.
_STALE_SHARE, _SOONEST_STALE, _LATEST_STALE = 1 / 200, 0.005, 0.05
_LONGEST_STEP = 0.05
_GAP = 0.001  # Longer than the referee takes between two calls, when nothing holds it up.
_ABSENCE = 0.1  # Longer than a busy host keeps the referee from running.
_MOST_GAPS = 8  # Or a bot that floods would always have its input waiting, and never be late.
_USUAL_TURNS = 40  # Over which a game clock is spread.
_MOST_ENDED = 4  # Short-lived processes can work unseen, and pass for a busy host.
_LONG_OVERTIME = 2.0  # From then on any delay is audited, in case it reaches the ceiling.
_LEAST_TIDYING, _MOST_TIDYING = 0.05, 2.0
_SOME_TIDYING = 0.001  # More than it takes a bot to go back to waiting for input.
_QUICK_ANSWERS = 2  # After more than these in a row, a bot is taken to have nothing to tidy.


class Timing(NamedTuple):
    """Seconds that an answer took: on the wall, and less the delay that the host caused."""

    wall: float = 0.0
    charged: float = 0.0
    delay: float = 0.0  # For which it was ready to run while other programs had its core.


class Clock:
    """Without `measure` it goes by wall time, less the time that the referee was held up."""

    _absences = 0.0  # Seconds for which any clock of this process has found the referee stopped.

    def __init__(
        self,
        measure: Callable[[], Usage] | None = None,
        margin: float = 0.0,
        now: Callable[[], float] = time.monotonic,
        trial: CoreTrial = lambda seconds: 0.0,
    ) -> None:
        self._measure, self._margin, self._now, self._trial = measure, margin, now, trial
        self._measured = -math.inf
        self._measuring_cost = 0.0
        self._unmeasured = 0.0  # Seconds of quick answers since then, which have been charged.
        self._usage = Usage()
        self._answers = self._quick_answers = 0  # The first answer is the bot's start-up.
        self._has_tidied = False
        self._reset(0.0, now())

    def start(
        self, seconds: float, rivals: int = 0, before_measuring: Callable[[], None] = lambda: None
    ) -> None:
        """`rivals` are other bots that may each use as much of the same core meanwhile."""
        now = self._now()
        age = now - self._measured
        is_stale = age > _LATEST_STALE or (age > _SOONEST_STALE and age > seconds * _STALE_SHARE)
        if self._measure and (is_stale or age > seconds / 10):
            before_measuring()
            self._measure()
            self._measured = now = self._now()
            self._unmeasured = 0.0
        self._reset(seconds, now, rivals)

    def _reset(self, seconds: float, now: float, rivals: int = 0) -> None:
        self._limit, self._rivals = seconds + self._margin, rivals
        self._began = self._start = self._heard = now
        self._silent = now  # Until then the bot is known to have had more to say.
        self._cpu = self._delay = self._counted_delay = self._held_up = 0.0
        self._gaps = self._ended = 0
        self._over = False
        self._audit: DelayAudit | None = None
        self._absences_before = Clock._absences

    def excuse(self) -> None:
        """The bot was waiting for the referee, perhaps ever since it was last found silent."""
        self._excuse_until(self._now())

    def excuse_set_up(self, ready: float) -> None:
        """The bot has been running since `ready`, while the referee listened to other seats."""
        frozen = Clock._absences - self._absences_before  # The whole host may have stood still.
        self._excuse_until(min(ready + frozen, self._now()))

    def _excuse_until(self, until: float) -> None:
        if until > self._silent:
            self._hold_up(until - self._silent)
            self._heard = self._silent = until
        self._over = False

    def listen(self, receive: Callable[[float], bytes | None]) -> bytes | None:
        """The first bytes from `receive(seconds to wait)`, or None when the time is up.

        Raises `RefereeError` when the host has kept the bot from using its time.
        """
        if self._over:
            return None
        now = self._now()
        if self._heard > self._silent:
            self._silent = self._heard
        if now - self._heard > _GAP and self._gaps < _MOST_GAPS and (data := receive(0)):
            self._gaps += 1
            self.excuse()  # Nobody knows how long it has been waiting to be read.
            return data
        while True:
            elapsed = now - self._start
            if elapsed < _QUICK < self._limit / 10:
                patience = _QUICK - elapsed
            elif elapsed < _PROMPT < self._limit:
                patience = _PROMPT
            elif self._is_over():
                self._over = True
                return receive(0)
            elif elapsed > self._ceiling():
                return receive(0) or self._give_up()
            else:
                now = self._now() if self._audit else now  # A trial of the core takes time.
                patience = self._step(now - self._start)
            data = receive(patience)
            before, now = now, self._now()
            overslept = now - before - patience
            if overslept > _ABSENCE:
                self._hold_up(overslept)
                self._silent += overslept
                Clock._absences += overslept
            if data:
                self._heard = now
                return data
            self._silent = before + patience if 0 < overslept <= _ABSENCE else now

    def stop(self) -> Timing:
        now = self._now()
        wall = now - self._began
        self._answers += 1
        self._quick_answers += 1
        if wall <= _QUICK:
            self._unmeasured += now - max(self._began, self._measured)
            if 0 <= wall <= self._limit and not (self._margin or self._delay):
                return Timing(wall, wall, 0.0)  # The usual quick answer, which needs no sums.
            charged = wall
        elif self._measure:
            self._quick_answers = 0
            self._update()
            # The answer came after the bot was last found silent: no more than that is certain.
            charged = max(self._cpu, self._silent - self._start - self._held_up - self._delay)
        else:
            charged = now - self._start - self._held_up
        charged = max(0.0, min(charged, wall, self._limit) - self._margin)
        return Timing(wall, charged, max(0.0, min(self._counted_delay, self._delay)))

    def may_be_tidying(self) -> bool:
        return self._quick_answers <= _QUICK_ANSWERS and self._answers > 1

    def may_listen_late(self) -> bool:
        """Heard late, a bot could slip past its limit, or be charged for its tidying."""
        return self._now() - self._start < _QUICK < self._limit / 10 and not self._has_tidied

    def startup_limit(self) -> float | None:
        """None once the bot has started."""
        return None if self._answers else self._limit

    def await_rest(self, seconds: float) -> bool:
        """After `stop`, lets the bot use this much CPU time. False if it is still at work."""
        began, before = self._now(), self._cpu
        if self._quick_answers:
            self._update()
        while self._usage.is_runnable:
            waited = self._now() - began
            if self._cpu - before >= seconds or waited > seconds + CEILING:
                return False
            time.sleep(min(max(waited / 8, self._measuring_cost), _LONGEST_STEP))
            self._update()
            self._has_tidied |= self._cpu - before > _SOME_TIDYING
        return True

    def await_quiet(self, seconds: float) -> None:
        """After `start`, lets the bot use this much CPU time on a message that needs no answer."""
        self._update()
        self.await_rest(seconds)

    def was_computing(self) -> bool:
        return self._cpu >= self._limit / 4

    def gave_way(self) -> bool:
        return bool(self._audit and self._audit.gave_way)

    def account(self) -> str:
        """What is known of an answer that did not come in time."""
        message = f"No answer came within {format_duration(self._limit - self._margin)}"
        if self._margin:
            message += f" and a margin of {format_duration(self._margin)} for the network"
        if self._measure:
            message += (
                f". After {_rounded(self._now() - self._start)} the bot had used"
                f" {_rounded(self._cpu)} of CPU time,"
                f" and the host had delayed it by {_rounded(self._delay + self._held_up)}"
            )
        return f"{message}."

    def _ceiling(self) -> float:
        return self._limit * (1 + self._rivals) + max(CEILING, self._limit)

    def _give_up(self) -> bytes | None:
        if not self.gave_way():
            raise RefereeError(
                f"the host is too busy: in {_rounded(self._now() - self._start)} it let a program"
                f" use only {_rounded(self._cpu)} of the {format_duration(self._limit)} allowed;"
                " stop the host's other work, or use fewer --jobs"
            )
        self._over = True
        return None

    def _hold_up(self, seconds: float) -> None:
        if seconds > _ABSENCE:
            self._start += seconds
        else:
            self._held_up += seconds  # Excuses waiting, but buys no CPU time.

    def _step(self, elapsed: float) -> float:
        step = min(max(_PROMPT, elapsed / 16, 10 * self._measuring_cost), _LONGEST_STEP)
        return min(step, self._limit - elapsed) if elapsed < self._limit else step

    def _is_over(self) -> bool:
        now = self._now()
        self._update()
        until = min(now, self._usage.queued_since)
        if now - self._start > self._limit and (
            self._cpu > self._limit
            or until - self._start - self._held_up - self._delay > self._limit
        ):
            return True
        if self._ended > _MOST_ENDED or now - self._start > self._limit + _LONG_OVERTIME:
            self._audit_delay()
        return False

    def _update(self) -> None:
        if not self._measure:
            return
        before = self._now()
        usage = self._usage = self._measure()
        self._measured = self._now()
        self._measuring_cost = min(self._measured - before, 2 * self._measuring_cost + 1e-4)
        self._cpu += max(0.0, usage.cpu - self._unmeasured)
        self._unmeasured = 0.0
        self._ended += usage.ended
        # Waits from before the turn cannot be saved up, to sleep them off in it.
        spare = max(0.0, self._measured - self._began - self._cpu)
        self._delay = min(self._delay + usage.delay, spare)
        self._counted_delay += usage.delay - usage.assumed

    def _audit_delay(self) -> None:
        began = self._now()
        elapsed = began - self._start - self._held_up
        self._audit = self._audit or DelayAudit(self._trial, elapsed, self._delay)
        if not self._audit.is_due(elapsed):
            return
        unproven = self._audit.unproven(elapsed, self._delay)
        # With no process unseen, the bot did wait for other programs, whatever the trial met.
        if self._ended > _MOST_ENDED:
            self._delay -= unproven
        self._audit.resume(elapsed, self._delay)
        self._held_up += self._now() - began


def tidying_time(control: TimeControl) -> float:
    """The CPU time that a bot may use just after an answer, free of charge."""
    return min(max(usual_turn(control) / 3, _LEAST_TIDYING), _MOST_TIDYING)


def usual_turn(control: TimeControl) -> float:
    """The seconds that a bot can afford to spend on each turn."""
    if control.increment is None:
        return control.seconds
    return control.seconds / _USUAL_TURNS + control.increment


def _rounded(seconds: float) -> str:
    return format_duration(round(seconds, 3))
