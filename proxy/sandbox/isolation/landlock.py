"""The second tier: Landlock and a seccomp filter, for hosts that refuse namespaces."""

import os
import stat
import struct
from collections.abc import Iterable

from referee.proxy.sandbox.isolation import seccomp, syscalls
from referee.proxy.sandbox.system_files import DEVICES, system_paths

_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_OF_FILES = _EXECUTE | _WRITE | _READ | _TRUNCATE
_MAKE_DEVICES = 1 << 6 | 1 << 11
_BIND, _CONNECT = 1, 2
_ABSTRACT_SOCKETS_AND_SIGNALS = 3
_BENEATH, _PORT = 1, 2
# Runtimes size themselves by these. The rest of /proc would show other programs' command lines.
_FACTS = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu")


def version() -> int:
    try:
        return syscalls.call("landlock_create_ruleset", None, 0, 1)
    except OSError as error:
        raise OSError(f"this kernel does not offer Landlock ({error.strerror})") from None


def confine(abi: int, readable: Iterable[str], writable: Iterable[str], port: int | None) -> int:
    """Confines this process. Returns the descriptor on which the syscall broker is asked."""
    rights = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    network = _BIND | _CONNECT if abi >= 4 else 0
    handled = struct.pack("QQQ", rights, network, _ABSTRACT_SOCKETS_AND_SIGNALS if abi >= 6 else 0)
    ruleset = syscalls.call("landlock_create_ruleset", handled, len(handled), 0)
    for path in (*system_paths(), *_FACTS, *readable):
        _allow(ruleset, path, _EXECUTE | _READ | _LIST)
    for path in (*DEVICES, *writable):
        _allow(ruleset, path, rights & ~_MAKE_DEVICES)
    if port and network:
        syscalls.call("landlock_add_rule", ruleset, _PORT, struct.pack("QQ", _CONNECT, port), 0)
    syscalls.drop_capabilities()
    syscalls.call("landlock_restrict_self", ruleset, 0)
    return seccomp.install(seccomp.program(abi), has_broker=True)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= _OF_FILES
    syscalls.call("landlock_add_rule", ruleset, _BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)
