"""What protects this host from bots, and which languages it can run."""

import textwrap
from typing import TYPE_CHECKING

from referee.cli import flags
from referee.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from referee.admin.doctor.checkup import Checkup


def doctor(as_json: flags.Json = False) -> None:
    """Try each sandbox and toolchain, and say how to fix what fails."""
    from referee.admin.doctor.checkup import examine

    warn("Trying each sandbox, and building a small program in each language…")
    checkup = examine()
    if as_json:
        print_json(checkup)
        return
    say(f"{checkup.system}\n")
    _show_sandboxes(checkup)
    if checkup.fair_clock:
        say("Clock: fair. A bot is not charged for the delay that a busy host causes.\n")
    else:
        say("Clock: wall time only. Keep the host idle during matches, or allow more time.\n")
    _show_toolchains(checkup)


def _show_sandboxes(checkup: "Checkup") -> None:
    working = [sandbox for sandbox in checkup.sandboxes if sandbox.works]
    print_table(
        ["Protection", *(sandbox.name for sandbox in working)],
        (
            [name, *("yes" if sandbox.protections[name] else "no" for sandbox in working)]
            for name in working[0].protections
        ),
    )
    say()
    for sandbox in checkup.sandboxes:
        if not sandbox.works:
            say(f"The {sandbox.name} sandbox does not work: {sandbox.problem}\n  {sandbox.fix}")
        elif sandbox.name != "none" and not all(sandbox.protections.values()):
            say(f"The {sandbox.name} sandbox starts, but failed a test above. Do not rely on it.")
    if checkup.sandbox == "none":
        say("Sandbox: none works. `run` and `grade` refuse submissions without `--sandbox none`.")
    else:
        say(f"Sandbox: `auto` takes {checkup.sandbox}.")


def _show_toolchains(checkup: "Checkup") -> None:
    print_table(["Language", "Toolchain"], (toolchain[:2] for toolchain in checkup.toolchains))
    for toolchain in checkup.toolchains:
        if toolchain.problem:
            say(f"\n{toolchain.name}:\n{textwrap.indent(toolchain.problem, '  ')}")
