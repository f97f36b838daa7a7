"""Finds out which tiers work on this host, by trying them."""

import shutil
from functools import cache

from referee.engine.files.errors import InputError, RefereeError, excerpt, suggest
from referee.proxy.bot import Command, Limits, Tier
from referee.proxy.sandbox import run
from referee.proxy.sandbox.launch_spec import bot_user
from referee.proxy.sandbox.messages import User

STRONGEST_FIRST: tuple[Tier, ...] = ("bwrap", "landlock", "none")


def choose(asked: str) -> Tier:
    word = asked.strip().lower()
    if word == "auto":
        return next(tier for tier in STRONGEST_FIRST if not obstacle(tier))
    for tier in STRONGEST_FIRST:
        if tier == word:
            if reason := obstacle(tier):
                advice = "`referee doctor` says how to fix it"
                raise InputError(f"the {tier} sandbox does not work here: {reason}; {advice}")
            return tier
    hint = suggest(asked, ("auto", *STRONGEST_FIRST))
    raise InputError(f"no sandbox is called '{excerpt(asked)}'; {hint}")


def obstacle(tier: Tier) -> str | None:
    """Why the tier does not work here, if it does not."""
    user = bot_user()
    if tier == "none":
        return None
    if not run.HAS_SUPERVISORS:
        return "it needs Linux"
    if tier == "bwrap" and not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    return _try(tier, user)


@cache
def _try(tier: Tier, user: User | None) -> str | None:
    """The answer depends on `user`, which the launch looks up for itself."""
    try:
        finished = run.run_confined(Command(("/bin/sh", "-c", ":")), Limits(), tier, 60)
    except RefereeError as error:
        return str(error).partition("): ")[2] or str(error)
    return None if finished.status == 0 else finished.problem or excerpt(finished.output, 300)
