"""Blame needs a control: a failure counts against a bot only where a known-good program runs.

The control takes the bot's own path, just after the failure: its cache, tier, limits and tools.
"""

import re
import tempfile
import time
from collections.abc import Callable
from contextlib import closing

from referee.engine.files.errors import RefereeError, excerpt
from referee.engine.foul import Foul
from referee.proxy.bot import Bot, Limits, Tier
from referee.proxy.players.channel import Channel
from referee.proxy.sandbox.supervisor.shortages import check_room, with_cure

_USUAL_SECONDS = 30.0
_PROOF_SECONDS = 30.0  # For which a bot that fails in the very same way needs no new control.

_proved: dict[object, float] = {}  # When each failure was last found to be its bot's.


def check_host(
    bot: Bot,
    limits: Limits,
    tier: Tier,
    start: Callable[[Bot], Channel],
    foul: Foul,
    startup: float | None,
) -> None:
    """Raises `RefereeError` if the host may be to blame. `startup` is a limit that was missed."""
    try:
        if tier != "bwrap":  # Its scratch folder is on the host's disk.
            check_room(tempfile.gettempdir())
    except OSError as error:
        raise RefereeError(f"'{bot.name}' cannot be judged: {with_cure(error)}") from None
    controls = bot.controls() if bot.controls else ()  # This also checks the bot's own files.
    failure = bot.command, limits, tier, foul.rule, _without_figures(foul)
    now = time.monotonic()
    if not controls or now - _proved.get(failure, -_PROOF_SECONDS) < _PROOF_SECONDS:
        return
    for control in controls:
        if problem := _problem_of(start(control), startup or _USUAL_SECONDS):
            raise RefereeError(
                f"'{bot.name}' failed, but so does a {control.name} program that only prints hello"
                f" (sandbox: {tier}): {problem}. {_cure(problem)}"
            )
    for known, moment in list(_proved.items()):
        if now - moment > _PROOF_SECONDS:
            _proved.pop(known, None)
    _proved[failure] = now


def _without_figures(foul: Foul) -> str:
    """Times and addresses differ from one match to the next. An exit status must be the same."""
    first, _, stderr = foul.message.partition("\n")
    return first.partition(". After ")[0] + re.sub(r"0x\w+|\d+", "", stderr)


def _problem_of(channel: Channel, seconds: float) -> str | None:
    words = b""
    with closing(channel):
        channel.start_clock(seconds)
        try:
            while b"hello" not in words.split():
                if len(words) > 2000:
                    return f"it printed '{excerpt(words, 300)}'"
                words += channel.read()
        except Foul as foul:
            printed = f" It printed '{excerpt(words, 300)}'" if words else ""
            message = excerpt(" ".join(foul.message.split()), 500)
            return f"{foul.rule}: {message}{printed}".rstrip(".")
    return None


def _cure(problem: str) -> str:
    if "Permission denied" in problem or "Operation not permitted" in problem:
        return "Keep REFEREE_CACHE and the toolchain on disks that are not mounted noexec"
    if problem.startswith("timeout"):
        return "Allow more time with the `startup` setting"
    if problem.startswith("out-of-memory"):
        return "Allow more with the `memory` setting"
    return "Repair the toolchain, or raise the host's `ulimit`s; `referee doctor` tries them"
