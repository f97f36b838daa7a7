"""Ways into a sandbox that bubblewrap has made. Each takes the number of a process inside it."""

import fcntl
import os
import socket

from referee.proxy import procfs
from referee.proxy.sandbox.isolation import seccomp, syscalls

_KINDS = ("net", "ipc", "uts", "cgroup", "pid", "mnt", "user")
_OWNER_OF_NAMESPACE = 0xB701
_POWERS = (
    *(b"Uid", b"Gid", b"Groups", b"CapInh", b"CapPrm", b"CapEff", b"CapAmb"),
    *(b"NoNewPrivs", b"Seccomp", b"Seccomp_filters"),
)


def join(pid: int, kinds: tuple[str, ...] = _KINDS) -> None:
    """For good, and with all the powers of their owner. Only children get a number inside."""
    paths = {kind: f"/proc/{pid}/ns/{kind}" for kind in kinds}
    theirs = {k: os.open(path, os.O_RDONLY) for k, path in paths.items() if _differs(k, path)}
    owner = fcntl.ioctl(theirs["net"], _OWNER_OF_NAMESPACE)
    if is_of_another_user := _differs("user", owner):
        syscalls.call("setns", owner, syscalls.CLONE_NEWUSER)
    for kind, namespace in theirs.items():
        if kind != "user" or not os.path.sameopenfile(namespace, owner):
            syscalls.call("setns", namespace, 0)
    if is_of_another_user:  # Entering it has refilled the set, which bubblewrap had emptied.
        syscalls.empty_bounding_set()


def drop_powers() -> None:
    """As bubblewrap does, just before it starts a program."""
    syscalls.drop_capabilities()
    seccomp.install(seccomp.program(), has_broker=False)


def check_alike(joined: int, inside: int) -> None:
    """Raises OSError unless the kernel shows that one is confined just as the other is."""
    if _confinement_of(joined) != _confinement_of(inside):
        raise OSError("a process that joined the sandbox is not confined like the rest")


def socket_beside(pid: int) -> socket.socket:
    """A TCP socket on a sandbox's private loopback. A child fetches it: there is no way back."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            if not (child := os.fork()):
                try:
                    join(pid, ("net",))
                    made = socket.socket()
                    socket.send_fds(theirs, [b"."], [made.fileno()])
                except OSError as error:
                    theirs.send(str(error).encode())
                finally:
                    os._exit(0)
        reason, descriptors, _, _ = socket.recv_fds(ours, 1024, 1)
    os.waitpid(child, 0)
    if not descriptors:
        raise OSError(f"cannot listen inside the sandbox: {reason.decode()}")
    return socket.socket(fileno=descriptors[0])


def _differs(kind: str, namespace: str | int) -> bool:
    return not os.path.samestat(os.stat(f"/proc/self/ns/{kind}"), os.stat(namespace))


def _confinement_of(pid: int) -> list[object]:
    status = procfs.read(f"/proc/{pid}/status").splitlines()
    root = os.stat(f"/proc/{pid}/root")
    return [
        (root.st_dev, root.st_ino),
        *(line for line in status if line.partition(b":")[0] in _POWERS),
        *(os.readlink(f"/proc/{pid}/ns/{kind}") for kind in _KINDS),
    ]
