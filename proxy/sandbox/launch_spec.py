"""Turns a `Command` into a `LaunchSpec`: its environment, its user and its placeholders."""

import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from typing import Literal

from referee.engine.files.errors import InputError, excerpt
from referee.engine.plugin.private import refuse_to_show
from referee.proxy.bot import MIB, Command, Limits, Tier
from referee.proxy.sandbox.messages import LONGEST_COMMAND, LaunchSpec, User
from referee.proxy.sandbox.system_files import system_paths

BOT_USER = "REFEREE_BOT_USER"

_CLEAN = {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}
_PYTHON = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
# Off Linux there is no telling where programs live, and Windows starts nothing without these.
_NEEDED_ELSEWHERE = ("PATH", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "LOCALAPPDATA")


class CannotStart(Exception):
    """The program is at fault, and not the host."""


def make_launch_spec(
    command: Command,
    connect: Literal["stdio", "tcp"] | None,
    limits: Limits,
    tier: Tier,
    env: Mapping[str, str] = {},
    trusted: bool = False,
) -> LaunchSpec:
    megabytes = limits.memory // MIB
    heap = str(max(16, min(megabytes * 3 // 4, megabytes - 80)))  # The runtime needs the rest.
    own = {name: value.replace("{heap}", heap) for name, value in command.env}
    folder = command.folder or ("." if trusted else None)
    spec = LaunchSpec(
        argv=tuple(word.replace("{heap}", heap) for word in command.argv),
        env={**(os.environ if trusted else _clean_environment()), **_PYTHON, **own, **env},
        folder=os.path.abspath(folder) if folder else None,
        readable=tuple(map(os.path.abspath, command.readable)),
        connect=connect,
        tier="none" if trusted else tier,
        limits=None if trusted else limits,
        user=None if trusted else bot_user(),
        temporary=tempfile.gettempdir(),
        bwrap=os.path.abspath(shutil.which("bwrap") or "/usr/bin/bwrap") if tier == "bwrap" else "",
        preload=command.preload if trusted else (),
        warm=None if trusted else command.warm,
    )
    if not trusted:
        system = system_paths() if tier != "none" else ()
        refuse_to_show((*spec.readable, *filter(None, [spec.folder]), *system))
    if flaw := _flaw_in(spec):
        raise CannotStart(f"could not be started: {flaw}")
    return spec


def _flaw_in(spec: LaunchSpec) -> str | None:
    """Why no system could start it."""
    words = [*spec.argv, *spec.env, *spec.env.values()]
    if not spec.argv or not spec.argv[0]:
        return "its command is empty"
    try:
        encoded = [os.fsencode(word) for word in words]
    except UnicodeError:
        return "its command holds a character that this system cannot pass on"
    if any(b"\0" in word for word in encoded) or any(not n or "=" in n[1:] for n in spec.env):
        return "its command holds a NUL character, or a variable without a proper name"
    if spec.limits and sum(len(word) + 9 for word in encoded) > LONGEST_COMMAND:
        return f"its command is longer than {LONGEST_COMMAND:,} bytes"
    return None


def bot_user() -> User | None:
    """The user that untrusted programs run as, if it is not the referee's own."""
    if not (name := os.environ.get(BOT_USER)):
        return None
    if sys.platform != "linux" or os.geteuid() != 0:
        raise InputError(f"{BOT_USER} works only for root on Linux; unset it, or run as root")
    import pwd

    try:
        entry = pwd.getpwuid(int(name)) if name.isdecimal() else pwd.getpwnam(name)
    except KeyError:
        raise InputError(f"{BOT_USER}: there is no user called '{excerpt(name)}'") from None
    if entry.pw_uid == 0:
        raise InputError(f"{BOT_USER} must name an unprivileged user, such as nobody")
    return User(entry.pw_name, entry.pw_uid, entry.pw_gid)


def _clean_environment() -> dict[str, str]:
    if sys.platform == "linux":
        return _CLEAN
    needed = {name: os.environ[name] for name in _NEEDED_ELSEWHERE if name in os.environ}
    return {"LANG": "en_US.UTF-8", **needed}
