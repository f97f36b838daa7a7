"""Starts a bot in its sandbox, and gives the channel to it."""

from collections.abc import Mapping
from functools import partial

from referee.engine.foul import Foul
from referee.proxy.bot import Bot, Limits, Tier
from referee.proxy.players.channel import Channel
from referee.proxy.players.transport.base import HostCheck
from referee.proxy.players.transport.output import BotOutput
from referee.proxy.protocol import rules
from referee.proxy.sandbox import run
from referee.proxy.sandbox.launch_spec import CannotStart, make_launch_spec


def launch(
    bot: Bot, limits: Limits, tier: Tier, env: Mapping[str, str] = {}, tidying: float = 0.0
) -> Channel:
    """Returns at once. A bot that cannot start fouls at its first read.

    `tidying` is the CPU time that the bot may use after each answer, free of charge.
    """
    if bot.failure:
        return _UnstartedChannel(bot.failure, None)
    if bot.trusted or bot.debugging.at_terminal:
        return _start(bot, limits, tier, env, None, 0.0)
    return _start(bot, limits, tier, env, partial(_check_host, bot, limits, tier), tidying)


def _start(
    bot: Bot,
    limits: Limits,
    tier: Tier,
    env: Mapping[str, str] = {},
    host_check: HostCheck | None = None,
    tidying: float = 0.0,
) -> Channel:
    try:
        if bot.debugging.at_terminal:
            from referee.proxy.players.debug.channel import DebugChannel

            return DebugChannel(bot, limits, env)
        spec = make_launch_spec(bot.command, bot.connect, limits, tier, env, bot.trusted)
        spec = spec._replace(is_installed=bot.is_installed)
        with run.blaming_the_host(spec):
            if run.HAS_SUPERVISORS:
                from referee.proxy.players.transport.supervised import SupervisedChannel

                return SupervisedChannel(spec, host_check, tidying, BotOutput(bot))
            from referee.proxy.players.transport.threaded import ThreadedChannel

            return ThreadedChannel(spec, host_check, BotOutput(bot))
    except CannotStart as error:
        return _UnstartedChannel(f"The bot {error}.", host_check)


def _check_host(bot: Bot, limits: Limits, tier: Tier, foul: Foul, startup: float | None) -> None:
    from referee.proxy.players.control import check_host

    check_host(bot, limits, tier, partial(_start, limits=limits, tier=tier), foul, startup)


class _UnstartedChannel(Channel):
    def __init__(self, reason: str, host_check: HostCheck | None) -> None:
        self._reason, self._host_check = reason, host_check

    def read(self) -> bytes:
        foul = rules.DID_NOT_START.broken(self._reason)
        if self._host_check:
            self._host_check(foul, None)
        raise foul
