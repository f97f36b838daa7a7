"""What a sandboxed bot cannot do. Bots reach only for what the test has set up."""

import ctypes
import errno
import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from referee.admin.doctor.protections import try_protections
from referee.engine.files.errors import InputError, RefereeError
from referee.proxy.bot import Command, Limits
from referee.proxy.sandbox import choose_tier, system_files
from referee.proxy.sandbox.isolation import syscalls
from referee.proxy.sandbox.run import run_confined
from tests.launching import in_supervisor, python, says, shell, usable
from tests.support import ROOT

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root, to become another user")
NOBODY = 65534


@pytest.fixture(params=["bwrap", "landlock"])
def tier(request):
    return usable(request.param)


@pytest.fixture
def public():
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def allowed(tier, *statements, folder=None):
    """The statements that succeed."""
    code = """
import json, resource, socket
def works(statement):
    try: exec(statement)
    except OSError: return False
    return True
print(json.dumps(list(filter(works, sys.argv[1:]))))
"""
    return json.loads(says(python(code, *statements, folder=folder), tier))


@pytest.mark.parametrize("is_warm", [False, True])
def test_every_protection_holds(tier, is_warm):
    assert [name for name, holds in try_protections(tier, is_warm).items() if not holds] == []


@as_root
def test_every_protection_holds_for_an_ordinary_user(tier, public):
    if subprocess.call(["/bin/sh", "-c", "/usr/bin/python3 -c 'import tomllib'"]):
        pytest.skip("no Python 3.11 that every user can reach")
    shutil.copytree(ROOT / "referee", public / "referee")
    code = f"""
from referee.admin.doctor.protections import try_protections
from referee.proxy.sandbox.tiers import obstacle
trials = (try_protections({tier!r}, is_warm) for is_warm in (False, True))
print(obstacle({tier!r}) or [name for holds in trials for name in holds if not holds[name]])
"""
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "env": {"PATH": os.defpath}}
    output = subprocess.check_output(["/usr/bin/python3", "-c", code], cwd=public, **user)
    if b"namespace" in output:
        pytest.skip("this host gives ordinary users no namespaces")
    assert output == b"[]\n"


@pytest.fixture
def first_landlock(monkeypatch):
    usable("landlock")
    older = "import referee.proxy.sandbox.isolation.landlock as l; l.version = lambda: 1"
    in_supervisor(monkeypatch, older)


def test_the_first_landlock_lets_a_program_move_its_own_files_and_no_others(
    first_landlock, tmp_path
):
    (own := tmp_path / "own").mkdir()
    for path in own / "code", tmp_path / "secret":
        path.touch()
    fine = [
        "os.chdir(os.environ['TMPDIR']); os.makedirs('a/b'); open('a/one', 'w')",
        "os.rename('a/one', 'a/b/two')",
        "os.link('a/b/two', 'three')",
        "os.rename('b/', 'c', src_dir_fd=os.open('a', os.O_RDONLY)); open('c/two')",
        f"os.symlink('{tmp_path}', 'out'); os.symlink('{tmp_path}/secret', 'link')",
    ]
    refused = [
        "os.rename('missing', 'a/missing')",
        f"os.rename('{own}/code', 'code')",
        f"os.link('{own}/code', 'code')",
        "os.link('out/secret', 'secret')",
        "os.link('link', 'a/secret', src_dir_fd=os.open('.', os.O_RDONLY), follow_symlinks=True)",
        "os.rename('three', 'out/three')",
        "os.rename('../' + os.path.basename(os.getcwd()), 'a/all')",
    ]
    assert allowed("landlock", *fine, *refused, folder=own) == fine


def test_every_protection_holds_with_the_first_landlock(first_landlock):
    assert [name for name, holds in try_protections("landlock").items() if not holds] == []
    assert says(shell("sleep 20 & kill $! && echo own"), "landlock") == "own"


def test_a_bot_reads_its_own_files_and_changes_none(tier, tmp_path):
    for name in ("ada", "bob"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "code").write_text(name)
    own = tmp_path / "ada" / "code"
    (tmp_path / "ada" / "link").symlink_to(tmp_path / "bob" / "code")
    before = own.stat()
    fine = ["open('code')", "open(os.environ['HOME'] + '/note', 'w')", "open('/dev/stderr', 'w')"]
    refused = [
        "open('../bob/code')",
        "open('link')",
        "open('code', 'a')",
        "open('new', 'w')",
        "os.remove('code')",
        "os.truncate('code', 0)",
        "os.chmod('code', 0)",
        "os.fchmod(os.open('code', os.O_RDONLY), 0)",
        "os.symlink(os.path.abspath('code'), p := os.environ['HOME'] + '/s'); os.chmod(p, 0)",
        "os.link('code', os.environ['HOME'] + '/h')",
        "import ctypes; os.fstat(ctypes.CDLL(None).memfd_create(b'uncounted', 0))",
        f"open({str(ROOT / 'pyproject.toml')!r})",
    ]
    assert allowed(tier, *fine, *refused, folder=own.parent) == fine
    allowed(tier, "os.utime('code', (0, 0))", "os.chown('code', 1, 1)", folder=own.parent)
    assert own.stat().st_ctime_ns == before.st_ctime_ns


def test_a_bot_has_no_capabilities_and_cannot_change_the_devices(tier):
    code = """
status = open("/proc/self/status").read()
try: os.chmod("/dev/null", os.stat("/dev/null").st_mode)  # The same mode, so harmless if allowed.
except OSError: print(int(status.split("CapPrm:")[1].split()[0], 16))
"""
    assert says(python(code), tier) == "0"


def test_calls_newer_than_the_filter_are_absent(tier):
    code = """
import ctypes
setxattrat = 463
ctypes.CDLL(None, use_errno=True).syscall(setxattrat, -1, None, 0, None, None, 0)
print(ctypes.get_errno())
"""
    assert says(python(code), tier) == str(errno.ENOSYS)


@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
def test_the_numbers_of_calls_agree_with_libseccomp(machine):
    try:
        resolve = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name_arch
    except OSError:
        pytest.skip("needs libseccomp")
    column, architecture = syscalls._MACHINES[machine]
    theirs = {name: resolve(architecture, name.encode()) for name in syscalls._NUMBERS}
    # -1 is a name newer than the library. Other negative numbers are calls that the machine lacks.
    known = {name: n if n >= 0 else None for name, n in theirs.items() if n != -1}
    assert len(known) > 90
    assert known == {name: syscalls._NUMBERS[name][column] for name in known}


def test_a_bot_inherits_only_its_three_streams(tier):
    code = "print([fd for fd in range(64) if os.path.exists(f'/proc/self/fd/{fd}')])"
    assert says(python(code), tier) == "[0, 1, 2]"


def test_no_kind_of_socket_reaches_the_host(tier, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.socket(socket.AF_UNIX) as unix:
        udp.bind(("127.0.0.1", 0))
        unix.bind(name := f"\0referee-test-{os.getpid()}")
        unix.listen()
        assert not allowed(tier, f"socket.socket(socket.AF_UNIX).connect({name!r})")
        allowed(tier, f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})")
        with pytest.raises(BlockingIOError):
            udp.recv(1, socket.MSG_DONTWAIT)


def test_a_bot_cannot_change_the_limits_of_another_process(tier):
    with subprocess.Popen(["sleep", "20"]) as other:
        reached = allowed(tier, f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))")
        other.kill()
    assert not reached


@pytest.mark.parametrize("path", ["/usr/local/src/a", "/usr/src/app", "/opt/a", "/srv", "/home/a"])
def test_places_where_people_keep_their_work_are_not_system_folders(path):
    assert not any(system_files.is_within(path, root) for root in system_files.system_paths())


@as_root
@pytest.mark.parametrize("tier", ["bwrap", "landlock", "none"])
def test_bots_and_builds_can_run_as_another_user(tier, public, tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_BOT_USER", "nobody")
    usable(tier)
    build = Command(("/bin/sh", "-c", "id -u > built && chmod 644 built"), public)
    assert run_confined(build, Limits(), tier, 30).status == 0
    assert (public / "built").stat().st_uid == public.stat().st_uid == 0
    bot = shell(
        'echo x > /dev/stderr && touch "$HOME/a" && echo $(cat built; id -u)', folder=public
    )
    assert says(bot, tier) == f"{NOBODY} {NOBODY}"
    tmp_path.chmod(0o700)
    with pytest.raises(RefereeError, match="out of reach of the user nobody"):
        says(shell("echo", folder=tmp_path), tier)


@pytest.mark.parametrize("name", ["root", "no such user"])
def test_an_unfit_bot_user_is_refused(name, monkeypatch):
    monkeypatch.setenv("REFEREE_BOT_USER", name)
    with pytest.raises(InputError, match="REFEREE_BOT_USER"):
        choose_tier("none")


def test_a_named_tier_is_never_weakened(monkeypatch, tmp_path):
    usable("landlock")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert choose_tier("auto") == "landlock"
    with pytest.raises(InputError, match="not installed"):
        choose_tier("bwrap")
    with pytest.raises(InputError, match="did you mean 'landlock'"):
        choose_tier("landlok")


def test_a_sandbox_that_cannot_be_set_up_is_the_hosts_failure(monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no namespaces left' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RefereeError, match="no namespaces left"):
        says(shell("echo hello"), "bwrap")
