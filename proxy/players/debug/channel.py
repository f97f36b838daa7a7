"""The channel to a bot that has the terminal, and all the time that it wants."""

import contextlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from referee.proxy.bot import Bot, Limits
from referee.proxy.clock.fair import Timing
from referee.proxy.players.debug.own_files import in_own_folder
from referee.proxy.players.transport.output import BotOutput
from referee.proxy.players.transport.threaded import ThreadedChannel
from referee.proxy.sandbox.launch_spec import make_launch_spec
from referee.proxy.sandbox.run import blaming_the_host

_FOR_EVER = 1e9
_SITE = Path(__file__).parent / "site"


class DebugChannel(ThreadedChannel):
    def __init__(self, bot: Bot, limits: Limits, env: Mapping[str, str]) -> None:
        spec = make_launch_spec(in_own_folder(bot), bot.connect, limits, "none", env)
        self._restore = _keep_terminal_modes()
        with blaming_the_host(spec):
            spec = spec._replace(env=_environment(spec.env))
            super().__init__(spec, None, BotOutput(bot), at_terminal=True)
        with contextlib.ExitStack() as if_interrupted:
            if_interrupted.callback(self.close)
            if bot.debugging.on_start:
                bot.debugging.on_start(self._program.process.pid)
            if_interrupted.pop_all()

    def start_clock(self, seconds: float) -> None:
        super().start_clock(_FOR_EVER)

    def stop_clock(self) -> Timing:
        return Timing(super().stop_clock().wall)  # Nothing comes off a game clock.

    def close(self) -> str:
        with self._restore:
            return super().close()


def _environment(usual: Mapping[str, str]) -> dict[str, str]:
    """The user's variables too, since debuggers are set up through them."""
    users = {name: value for name, value in os.environ.items() if not name.startswith("REFEREE_")}
    java = " ".join(filter(None, (each.get("JAVA_TOOL_OPTIONS") for each in (usual, users))))
    return {
        **users,
        **usual,
        **({"JAVA_TOOL_OPTIONS": java} if java else {}),
        "PYTHONPATH": os.pathsep.join(filter(None, (str(_SITE), usual.get("PYTHONPATH")))),
        "PYTHONDONTWRITEBYTECODE": "1",
        "REFEREE_DEBUGGERS": os.pathsep.join(filter(os.path.isabs, sys.path)),
    }


def _keep_terminal_modes() -> contextlib.ExitStack:
    """A debugger that is ended at its prompt would leave the terminal without echo."""
    restore = contextlib.ExitStack()
    if sys.platform != "win32" and os.isatty(0):
        import termios

        restore.enter_context(contextlib.suppress(termios.error))
        restore.callback(termios.tcsetattr, 0, termios.TCSANOW, termios.tcgetattr(0))
    return restore
