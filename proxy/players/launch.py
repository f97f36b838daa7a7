"""Starts a bot in its sandbox, and gives the channel to it."""

from collections.abc import Mapping

from referee.proxy.bot import Bot, Limits, Tier
from referee.proxy.players.channel import Channel
from referee.proxy.protocol import rules
from referee.proxy.sandbox import run
from referee.proxy.sandbox.launch_spec import CannotStart, make_launch_spec


def launch(bot: Bot, limits: Limits, tier: Tier, env: Mapping[str, str] = {}) -> Channel:
    """Returns at once. A bot that cannot start fouls at its first read."""
    if bot.failure:
        return _UnstartedChannel(bot.failure)
    try:
        spec = make_launch_spec(bot.command, bot.connect, limits, tier, env, bot.trusted)
        with run.blaming_the_host(spec):
            if run.HAS_SUPERVISORS:
                from referee.proxy.players.transport.supervised import SupervisedChannel

                return SupervisedChannel(spec)
            from referee.proxy.players.transport.threaded import ThreadedChannel

            return ThreadedChannel(spec)
    except CannotStart as error:
        return _UnstartedChannel(f"The bot {error}.")


class _UnstartedChannel(Channel):
    def __init__(self, reason: str) -> None:
        self._reason = reason

    def read(self) -> bytes:
        raise rules.DID_NOT_START.broken(self._reason)
