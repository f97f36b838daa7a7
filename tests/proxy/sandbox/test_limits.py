"""Bounded bots that take too much are stopped and named, and the match beside them goes on."""

import multiprocessing
import os
import re
import shutil
import threading
import time
import uuid

import pytest

from referee.engine.files.errors import RefereeError
from referee.engine.foul import Foul
from referee.proxy import procfs
from referee.proxy.bot import MIB, Limits
from referee.proxy.intake import BotBuilder
from referee.proxy.sandbox import choose_tier, cores
from tests.launching import (
    ask,
    eventually,
    foul_of,
    in_supervisor,
    marked,
    program,
    python,
    running,
    says,
    shell,
    usable,
)

SMALL = Limits(memory=64 * MIB, processes=8, scratch=MIB)
HOGS = {
    "memory": ("out-of-memory", "held = b'x' * (96 << 20)"),
    "memory in parts": ("out-of-memory", "os.fork(); os.fork(); held = b'x' * (24 << 20)"),
    "shared memory": (
        "out-of-memory",
        "import mmap; m = mmap.mmap(-1, 96 << 20); [m.write(b'x' * 2**20) for _ in range(96)]",
    ),
    "shared memory that is set aside": (
        "out-of-memory",
        "import mmap; tables = [mmap.mmap(-1, 8 << 20) for _ in range(10)]\n"
        "for m in tables: m.write(b'x' * (8 << 20)); m.madvise(mmap.MADV_DONTNEED)",
    ),
    "shared memory that children wrote": (
        "out-of-memory",
        "import mmap; m = mmap.mmap(-1, 80 << 20)\n"
        "for n in range(10):\n"
        "    if not os.fork(): m.seek(n << 23); m.write(b'x' * (8 << 20)); os._exit(0)\n"
        "    os.wait()",
    ),
    "forks": ("too-many-processes", "[os.fork() for _ in range(4)]"),
    "threads": (
        "too-many-processes",
        "import _thread; [_thread.start_new_thread(time.sleep, (9,)) for _ in range(40)]",
    ),
    "one file": ("out-of-disk", "open('big', 'wb').write(bytes(3 << 20))"),
    "empty files": ("out-of-disk", "[open(str(n), 'w') for n in range(400)]"),
    "deleted files": (
        "out-of-disk",
        "files = [open(n, 'wb', 0) for n in 'abc']; [os.remove(n) for n in 'abc']\n"
        "[file.write(bytes(700_000)) for file in files]",
    ),
}


@pytest.fixture(params=["bwrap", "landlock", "none"])
def tier(request):
    return usable(request.param)


@pytest.mark.parametrize("hog", HOGS)
def test_a_hog_is_named_and_its_neighbour_plays_on(tier, hog):
    rule, code = HOGS[hog]
    with running(program("cat"), tier, SMALL) as neighbour:
        assert foul_of(python(code + "\ntime.sleep(9)"), tier, SMALL).rule == rule
        assert ask(neighbour, b"still here\n") == "still here"


@pytest.mark.parametrize(
    "code",
    [
        "file = open(os.memfd_create('table'), 'wb', 0)",
        "import tempfile; file = tempfile.TemporaryFile(dir='/dev/shm', buffering=0)",
        "from ctypes import *; c = CDLL(None); c.shmat.restype = c_void_p\n"
        "for _ in range(10):\n"
        "    key = c.shmget(0, 8 << 20, 0o600); at = c.shmat(key, None, 0)\n"
        "    c.shmctl(key, 0, None)  # It goes with the bot.\n"
        "    memset(at, 1, 8 << 20); c.madvise(c_void_p(at), 8 << 20, 4)\n"
        "time.sleep(9)",
    ],
    ids=["memfd", "tmpfs", "System V"],
)
def test_shared_memory_that_only_an_unconfined_bot_can_make_counts(code):
    code += "\n[file.write(bytes(1 << 20)) for _ in range(80)]; time.sleep(9)"
    assert foul_of(python(code), "none", SMALL._replace(scratch=99 * MIB)).rule == "out-of-memory"


def test_shared_memory_counts_where_only_its_mapping_can_be_seen(monkeypatch):
    """As for any user but root."""
    in_supervisor(
        monkeypatch,
        "import os; stat = os.stat\n"
        "def hidden(path, **options):\n"
        "    if 'map_files' in str(path): raise PermissionError\n"
        "    return stat(path, **options)\n"
        "os.stat = hidden",
    )
    code = HOGS["shared memory that is set aside"][1].replace("10", "20")
    assert foul_of(python(code + "\ntime.sleep(9)"), "none", SMALL).rule == "out-of-memory"
    reserves = "import mmap; m = mmap.mmap(-1, 1 << 30); m[0] = 1; time.sleep(0.2); print('fine')"
    assert says(python(reserves), "none", SMALL) == "fine"


def test_children_that_have_ended_are_not_live_processes(tier):
    code = """
for _ in range(20):
    if not (child := os.fork()): os._exit(0)
    os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
time.sleep(0.15); print("fine")
"""
    assert says(python(code), tier, SMALL) == "fine"


@pytest.mark.parametrize(
    "script", ["exit 153", "kill -XFSZ $$", "echo 'No space left on device' >&2; exit 1"]
)
def test_a_status_or_a_phrase_is_no_evidence_of_a_full_disk(tier, script):
    assert foul_of(shell(script), tier).rule == "crashed"


def test_the_scratch_folder_holds_as_much_as_it_is_set_to(tier):
    bot = shell("head -c 70M /dev/zero > $TMPDIR/model && sleep 0.15 && echo fine")
    assert says(bot, tier, Limits(scratch=80 * MIB)) == "fine"
    assert foul_of(bot, tier, Limits(scratch=60 * MIB)).rule == "out-of-disk"


@pytest.mark.parametrize("tier", ["bwrap", "landlock"])
def test_a_write_beside_the_source_is_pointed_to_tmpdir(tier, tmp_path):
    assert "TMPDIR" in foul_of(python("open('book', 'w')", folder=tmp_path), usable(tier)).message
    assert "TMPDIR" not in foul_of(python("open('book')", folder=tmp_path), tier).message


def test_a_python_without_prlimit_sets_the_limits(tier, monkeypatch):
    in_supervisor(monkeypatch, "import resource; vars(resource).pop('prlimit', None)")
    assert says(shell("echo $(ulimit -Hn) $(ulimit -Hc)"), tier) == "1024 0"


@pytest.mark.skipif(not shutil.which("javac"), reason="needs Java")
def test_one_java_array_can_take_two_thirds_of_the_memory(tmp_path):
    (tmp_path / "Bot.java").write_text(
        "class Bot { public static void main(String[] a) throws Exception {"
        " long[] table = new long[42 << 20]; Thread.sleep(100);"
        " System.out.println(table.length); } }"
    )
    tier = choose_tier("auto")
    assert says(BotBuilder(tier).prepare_folder(tmp_path), tier) == str(42 << 20)


def test_memory_that_is_only_reserved_or_shared_by_a_fork_counts_once(tier):
    code = """
import mmap
reserved, held = mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE), b"x" * (40 << 20)
if os.fork(): time.sleep(0.3); print("fine")
else: time.sleep(9)
"""
    assert says(python(code), tier, SMALL) == "fine"


def test_a_bot_killed_because_the_host_ran_out_of_memory_has_not_fouled(monkeypatch):
    victim = shell("kill -KILL $$")
    assert foul_of(victim, "none").rule == "crashed"
    short = "import referee.proxy.procfs as p; p.kills_for_memory = iter(range(9)).__next__"
    in_supervisor(monkeypatch, short)
    assert foul_of(shell("exit 1"), "none").rule == "crashed"
    with pytest.raises(RefereeError, match="the host ran out of memory"):
        says(victim, "none")
    with pytest.raises(RefereeError, match="the host ran out of memory"):
        says(shell("sh -c 'sleep 0.3; kill -KILL $$'; exit 1"), "none")


def test_a_runtime_that_gives_up_for_lack_of_memory_is_named_so():
    bot = shell("echo 'java.lang.OutOfMemoryError: Java heap space' >&2; exit 1")
    assert foul_of(bot, "none").rule == "out-of-memory"


def test_a_bot_that_works_between_turns_is_paused(tier):
    code = """
import _thread
def ponder():
    while time.process_time() < 9: pass
_thread.start_new_thread(ponder, ())
for line in sys.stdin: print(time.process_time())
"""
    with running(python(code), tier) as channel:
        for _ in range(3):
            ask(channel, b"\n")
            (pid,) = channel._process.meter.pids
            assert eventually(lambda pid=pid: procfs.stat(pid).state == b"T")
        assert float(ask(channel, b"\n")) < 0.5


def test_what_a_child_did_before_a_turn_is_not_charged_to_it(tier):
    code = """
print("up")
input()
if os.fork(): os.wait()
while time.process_time() < 0.015: pass  # Too little to be paused for.
os.execv("/bin/sh", ["sh", "-c", "read go; sleep 20", sys.argv[1][::-1]])
"""
    mark = uuid.uuid4().hex
    with running(python(code, mark[::-1]), tier) as channel:
        assert ask(channel) == "up"
        channel.send(b"fork\n")
        assert eventually(lambda: marked(mark) and channel._process._poll.poll(0))
        with pytest.raises(Foul, match="timeout") as raised:
            ask(channel, b"go\n", seconds=0.05)
    assert re.search(r"had used (0s|\dms) of CPU time", raised.value.message)


def test_a_quiet_bot_is_never_paused(tier):
    code = """
signal.signal(signal.SIGCONT, lambda *_: print("resumed", end=" "))
for line in sys.stdin: print("here")
"""
    with running(python(code), tier) as channel:
        for _ in range(2):
            assert ask(channel, b"\n") == "here"
            time.sleep(0.1)


@pytest.mark.parametrize("tier", ["bwrap", "landlock"])
def test_a_bot_keeps_its_one_core_and_its_priority(tier):
    code = """
before = os.nice(0)
os.sched_setaffinity(0, range(os.cpu_count())); os.nice(5)
print(len(os.sched_getaffinity(0)), os.nice(0) - before)
"""
    assert says(python(code), usable(tier)) == "1 0"


def test_matches_spread_over_the_cores_that_the_referee_may_use():
    allowed, claims = os.sched_getaffinity(0), []
    together = threading.Barrier(min(60, 12 * len(allowed)))

    def match():
        claims.append((cores.claim(), cores.claim()))
        together.wait()

    threads = [threading.Thread(target=match) for _ in range(together.parties)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    assert all(first is second for first, second in claims)
    used = {first.number for first, _ in claims}
    assert used <= allowed
    assert len(used) >= min(2, len(allowed))


def test_the_loss_of_a_supervisor_is_no_foul_and_leaves_no_bot(tier, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))  # Its scratch folder stays behind.
    mark = uuid.uuid4().hex
    with running(shell("echo up; sleep 20; :", mark), tier) as channel:
        assert ask(channel) == "up"
        channel._process._supervisor.process.kill()
        with pytest.raises(RefereeError, match="stopped"):
            ask(channel)
    assert eventually(lambda: not marked(mark))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_starts_its_own_supervisor():
    parent = shell("echo $PPID")
    ours = says(parent, "none")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(says, (parent, "none")) != ours
    assert says(parent, "none") == ours


@pytest.mark.parametrize("hog", ["memory", "forks", "one file"])
def test_an_installed_engine_that_had_room_is_still_held_to_its_limits(hog):
    rule, code = HOGS[hog]
    code = code.replace("96 <<", "200 <<").replace("3 <<", "41 <<")
    engine = python(f"time.sleep(0.15)\n{code}\ntime.sleep(9)")._replace(is_installed=True)
    limits = SMALL._replace(memory=160 * MIB, scratch=40 * MIB)
    assert foul_of(engine, choose_tier("auto"), limits).rule == rule


@pytest.mark.parametrize("is_installed", [False, True])
def test_only_an_installed_engine_that_rests_is_counted_less_often(
    is_installed, monkeypatch, tmp_path
):
    spy = f"""
from referee.proxy.sandbox.supervisor.supervision import Supervision
def interval(self, usual=Supervision._interval):
    with open({str(tmp_path / "interval")!r}, "a") as file:
        print(seconds := usual(self), file=file)
    return seconds
Supervision._interval = interval
"""
    in_supervisor(monkeypatch, spy)
    (seen := tmp_path / "interval").touch()
    # It works too little to be paused at once.
    code = """
input(); print(flush=True); input()
for _ in range(20):
    until = time.process_time() + 0.02
    while time.process_time() < until: pass
    time.sleep(0.5)
"""
    with running(python(code)._replace(is_installed=is_installed), "none") as channel:
        ask(channel, b"go\n")
        at_rest = ["0.1" if is_installed else "0.02"] * 5
        assert eventually(lambda: seen.read_text().split()[-5:] == at_rest)
        seen.write_text("")
        channel.send(b"ponder\n")
        assert eventually(lambda: "0.02" in seen.read_text().split())
