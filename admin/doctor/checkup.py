"""Tries each sandbox, protection and toolchain on this host, and says how to fix what fails."""

import platform
from typing import NamedTuple

from referee.admin.doctor.protections import first_line, starts_warm, try_protections
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.engine.foul import Foul
from referee.proxy.bot import Limits, Tier
from referee.proxy.clock.meter import sees_delays
from referee.proxy.intake import BotBuilder, MissingToolchain
from referee.proxy.sandbox import run, tiers

_FIXES = {
    "it needs Linux": "Run untrusted bots in a Linux container or virtual machine.",
    "not installed": "Install it: `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.",
    "Unknown option": "Install bubblewrap 0.7 or later.",
    "x86-64 or arm64": "Use a 64-bit Python on an x86-64 or arm64 machine.",
    "seccomp:": "Run outside any container that already answers for system calls.",
}
_USUAL_FIX: dict[Tier, str] = {
    "bwrap": (
        "Allow user namespaces. On Ubuntu 24.04, give bwrap an AppArmor profile that has "
        "`userns,`; on Debian, set the sysctl kernel.unprivileged_userns_clone=1. "
        "Containers usually refuse them: the landlock tier is for those."
    ),
    "landlock": (
        "Use Linux 5.13 or later, with landlock in the kernel's `lsm=` list, "
        "and in a container, Docker 23 or later."
    ),
}


class Sandbox(NamedTuple):
    name: Tier
    works: bool
    problem: str | None
    fix: str | None
    protections: dict[str, bool]


class Toolchain(NamedTuple):
    name: str
    status: str  # "works", "missing" or "broken".
    problem: str | None = None


class Checkup(NamedTuple):
    system: str
    sandbox: Tier  # The one that `auto` takes.
    fair_clock: bool
    sandboxes: list[Sandbox]
    toolchains: list[Toolchain]


def examine() -> Checkup:
    tier = tiers.choose("auto")
    builder = BotBuilder(tier)
    return Checkup(
        f"{platform.system()} {platform.release()} on {platform.machine()}",
        tier,
        run.HAS_SUPERVISORS and sees_delays(),
        [try_sandbox(name) for name in tiers.STRONGEST_FIRST],
        [try_toolchain(builder, name, tier) for name in builder.languages],
    )


def try_sandbox(tier: Tier) -> Sandbox:
    if problem := tiers.obstacle(tier):
        fix = next((fix for sign, fix in _FIXES.items() if sign in problem), _USUAL_FIX[tier])
        return Sandbox(tier, False, problem, fix, {})
    holds = try_protections(tier)
    if starts_warm(tier):  # As function bots do. They get into the sandbox by another way.
        holds = {name: holds[name] and also for name, also in try_protections(tier, True).items()}
    return Sandbox(tier, True, None, None, holds)


def try_toolchain(builder: BotBuilder, name: str, tier: Tier) -> Toolchain:
    """Builds the language's smallest program, and runs it as a bot under the default limits."""
    try:
        bot = builder.try_language(name)
        words = first_line(bot, Limits(), tier)
        if words == "hello":
            return Toolchain(name, "works")
        problem = f"It printed '{excerpt(words)}' in place of 'hello'."
    except MissingToolchain as error:
        return Toolchain(name, "missing", error.message)
    except Foul as foul:
        problem = f"{foul.message}\n{bot.build_output[-1000:]}".strip()
    except (InputError, RefereeError) as error:
        problem = str(error)
    return Toolchain(name, "broken", problem)
