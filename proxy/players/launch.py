"""Starts a bot, or a build, in its sandbox."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.engine.files.units import format_duration
from referee.proxy.bot import Bot, Command, Limits, Tier
from referee.proxy.players.channel import Channel
from referee.proxy.players.transport.unstarted import UnstartedChannel
from referee.proxy.sandbox.launch_spec import flaw_in, make_order
from referee.proxy.sandbox.messages import Ended, Order
from referee.proxy.sandbox.portable import CannotStart, PlainProcess

# Without supervisors there is no sandbox, and the clock goes by wall time.
HAS_SUPERVISORS = sys.platform == "linux" and os.path.exists("/proc/self/task")


class Finished(NamedTuple):
    status: int | None  # None exactly when there is a `problem`.
    output: str  # Its stdout and stderr together, capped.
    problem: str | None  # Such as "did not finish within 60s".


def launch(bot: Bot, limits: Limits, tier: Tier, env: Mapping[str, str] = {}) -> Channel:
    """Returns at once. A bot that cannot start fouls at its first read."""
    if bot.failure:
        return UnstartedChannel(bot.failure)
    order = make_order(bot.command, bot.connect, limits, tier, env, bot.trusted)
    if flaw := flaw_in(order):
        return UnstartedChannel(f"The bot could not be started: {flaw}.")
    try:
        with _blaming_the_host(order):
            if HAS_SUPERVISORS:
                from referee.proxy.players.transport.supervised import SupervisedChannel

                return SupervisedChannel(order)
            from referee.proxy.players.transport.threaded import ThreadedChannel

            return ThreadedChannel(order)
    except CannotStart as error:
        return UnstartedChannel(f"The bot {error}.")


def run_confined(command: Command, limits: Limits, tier: Tier, seconds: float) -> Finished:
    """Runs a program to its end, with no input and no network. It may write to its folder."""
    order = make_order(command, None, limits, tier)
    if flaw := flaw_in(order):
        return Finished(None, "", f"could not be started: {flaw}")
    try:
        with _blaming_the_host(order):
            ended = (
                _run_supervised(order, seconds)
                if HAS_SUPERVISORS
                else PlainProcess(order).stop(seconds)
            )
    except CannotStart as error:
        return Finished(None, "", str(error))
    if ended.breach:
        return Finished(None, ended.output, ended.breach.phrase)
    if ended.status is None:
        return Finished(None, ended.output, f"did not finish within {format_duration(seconds)}")
    return Finished(ended.status, ended.output, None)


def _run_supervised(order: Order, seconds: float) -> Ended:
    from referee.proxy.sandbox.supervised import SupervisedProcess

    custody = SupervisedProcess(order)
    try:
        custody.await_start()
        custody.await_end(seconds)
    finally:
        ended = custody.stop(0.0)
    return ended


@contextlib.contextmanager
def _blaming_the_host(order: Order) -> Iterator[None]:
    if order.tier != "none" and not HAS_SUPERVISORS:
        raise RefereeError(f"the {order.tier} sandbox needs Linux")
    try:
        yield
    except OSError as error:
        raise RefereeError(f"cannot start a program: {error}") from error
