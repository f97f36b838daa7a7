"""A bot that is a fork of a warm process is confined as any other, and has nothing of another's."""

import json
import os
import shutil
import signal
import subprocess
import sys
import uuid

import pytest

from referee.admin.doctor.protections import try_protections, warm_only
from referee.engine.files.errors import RefereeError
from referee.proxy import procfs
from referee.proxy.bot import MIB, Limits
from referee.proxy.players.launch import launch
from referee.proxy.sandbox.supervisor.warm.pool import MOST
from tests import launching
from tests.launching import PYTHON, ask, eventually, foul_of, marked, python, running, says, usable
from tests.proxy.players import test_launch, test_timing
from tests.proxy.sandbox import test_confinement, test_limits
from tests.support import ROOT

# A supervisor whose warm processes are all taken by other tests would start these bots cold.
pytestmark = pytest.mark.usefixtures("own_supervisors")

SANDBOXES = ["bwrap", "landlock"]
WHOSE_FORK = "print(open('/proc/self/cmdline').read().split('\\0')[-2])"


@pytest.fixture(params=[*SANDBOXES, "none"])
def tier(request):
    return usable(request.param)


@pytest.fixture(params=SANDBOXES)
def sandbox(request):
    return usable(request.param)


@pytest.fixture
def all_warm(monkeypatch):
    """The Python bots of other tests start warm, or else say only `cold`."""

    def launch_warm(bot, *others):
        return launch(warm_only(bot) if bot.command.argv[0] == PYTHON else bot, *others)

    monkeypatch.setattr(launching, "launch", launch_warm)


def warm(code, mark="", loading="", **changes):
    """Its warm process has `mark` in its command line, and runs `loading` first."""
    bot = warm_only(python(code))
    program, flags, boot, root = bot.command.warm.argv
    start = bot.command.warm._replace(argv=(program, flags, loading + boot, root, mark), **changes)
    return bot._replace(command=bot.command._replace(warm=start))


def new_mark():
    return uuid.uuid4().hex


def test_the_trials_of_confinement(all_warm, sandbox, tmp_path):
    test_confinement.test_a_bot_reads_its_own_files_and_changes_none(sandbox, tmp_path)
    test_confinement.test_a_bot_has_no_capabilities_and_cannot_change_the_devices(sandbox)
    test_confinement.test_calls_newer_than_the_filter_are_absent(sandbox)
    test_confinement.test_a_bot_inherits_only_its_three_streams(sandbox)
    test_confinement.test_no_kind_of_socket_reaches_the_host(sandbox, tmp_path)
    test_confinement.test_a_bot_cannot_change_the_limits_of_another_process(sandbox)
    test_limits.test_a_bot_keeps_its_one_core_and_its_priority(sandbox)


def test_the_trials_of_time(all_warm, tier):
    test_limits.test_a_bot_that_works_between_turns_is_paused(tier)
    test_limits.test_what_a_child_did_before_a_turn_is_not_charged_to_it(tier)
    test_launch.test_start_up_is_not_charged_as_thinking(tier)


def test_a_timeout_says_what_a_fork_was_doing(all_warm):
    foul = foul_of(python("time.sleep(9)"), usable("bwrap"), seconds=0.05)
    assert foul.rule == "timeout" and "sleep" in foul.message
    test_timing.test_a_timeout_after_a_pause_says_so()


@pytest.mark.parametrize("hog", ["shared memory that children wrote", "threads", "deleted files"])
def test_the_limits_that_the_doctor_does_not_try(all_warm, sandbox, hog):
    test_limits.test_a_hog_is_named_and_its_neighbour_plays_on(sandbox, hog)


@test_confinement.as_root
def test_every_protection_holds_for_the_bots_own_user(sandbox, monkeypatch):
    monkeypatch.setenv("REFEREE_BOT_USER", "nobody")
    if subprocess.call(["/bin/sh", "-c", "/usr/bin/python3 -c 'import tomllib'"]):
        pytest.skip("no Python 3.11 that every user can reach")
    assert all(try_protections(usable(sandbox), is_warm=True).values())
    bot = python("print([line for line in open('/proc/self/status') if line.startswith('Cap')])")
    bot = bot._replace(
        command=bot.command._replace(argv=("/usr/bin/python3", *bot.command.argv[1:]), readable=())
    )
    assert says(warm_only(bot), sandbox) == says(bot, sandbox)


def test_every_protection_holds_with_the_first_landlock(monkeypatch):
    older = "import referee.proxy.sandbox.isolation.landlock as l; l.version = lambda: 1"
    launching.in_supervisor(monkeypatch, older)
    assert all(try_protections(usable("landlock"), is_warm=True).values())


def test_a_fork_looks_like_a_cold_start(tier, tmp_path):
    code = """
import json, resource
kept = "Umask", "Uid", "Gid", "Groups", "SigBlk", "Cap", "NoNewPrivs", "Seccomp"
status = [line for line in open("/proc/self/status") if line.startswith(kept)]
kinds = "CORE", "FSIZE", "NOFILE", "NICE", "RTPRIO"
print(json.dumps([
    status, os.getcwd(), os.uname().nodename, len(os.sched_getaffinity(0)),
    {name: text.replace(os.environ["HOME"], "~") for name, text in os.environ.items()},
    [resource.getrlimit(getattr(resource, f"RLIMIT_{kind}")) for kind in kinds],
    [each.seekable() for each in (sys.stdout, sys.stderr)], open("/proc/self/oom_score_adj").read(),
]))
"""
    bot = python(code, folder=tmp_path)
    assert json.loads(says(warm_only(bot), tier)) == json.loads(says(bot, tier))


@pytest.mark.parametrize("ending", ["sys.exit(3)", "os.kill(os.getpid(), signal.SIGSEGV)", "pass"])
def test_a_fork_ends_in_the_same_words(tier, ending):
    bot = python(ending)
    assert foul_of(warm_only(bot), tier).message == foul_of(bot, tier).message


def test_a_fork_cannot_change_the_interpreter_that_it_runs(sandbox, tmp_path, own_supervisors):
    own = shutil.copy(PYTHON, tmp_path)
    bot = python("try: os.chmod('/proc/self/exe', 0o777)\nexcept OSError: print('stopped')")
    env = ("PYTHONHOME", sys.base_prefix), ("LD_LIBRARY_PATH", f"{sys.base_prefix}/lib")
    argv, readable = (own, *bot.command.argv[1:]), (*bot.command.readable, tmp_path)
    bot = bot._replace(command=bot.command._replace(argv=argv, readable=readable, env=env))
    assert says(warm_only(bot), sandbox) == "stopped"


def test_a_fork_cannot_reach_its_warm_process(sandbox, own_supervisors):
    mark = new_mark()
    assert says(warm(WHOSE_FORK, mark), sandbox) == mark
    (pid,) = marked(mark)
    code = f"""
import resource
def works(statement):
    try: exec(statement)
    except OSError: return False
    return True
tries = "os.kill({pid}, 0)", "open('/proc/{pid}/mem', 'rb')", "resource.prlimit({pid}, 0)"
shared = [line for line in open("/proc/self/maps") if line.split()[1][1::2] == "ws"]
print(list(filter(works, tries)), shared)
"""
    assert says(warm(code, mark), sandbox) == "[] []"


def test_a_warm_process_is_told_nothing_of_its_bots(tier, tmp_path, own_supervisors):
    mark, seed, secret = new_mark(), new_mark(), new_mark()
    bot = warm(f"print({secret!r}, file=sys.stderr); print(os.environ['REFEREE_BOT_SEED'])", mark)
    bot = bot._replace(command=bot.command._replace(folder=tmp_path))
    for _ in range(2):
        with running(bot, tier, env={"REFEREE_BOT_SEED": seed}) as channel:
            assert ask(channel) == seed
    (pid,) = marked(mark)
    memory = b""
    with open(f"/proc/{pid}/mem", "rb") as file:
        for span, rights, *_ in map(bytes.split, procfs.lines(f"/proc/{pid}/maps")):
            low, high = (int(address, 16) for address in span.split(b"-"))
            memory += os.pread(file.fileno(), high - low, low) if b"w" in rights else b""
    held = [text for text in (mark, seed, secret, tmp_path.name) if text.encode() in memory]
    assert held == [mark]
    assert sorted(procfs.numbers_in(f"/proc/{pid}/fd")) == [0, 1, 2, 3]


def test_memory_that_a_bot_did_not_ask_for_does_not_count(tier, own_supervisors):
    def bot(own):
        bot = warm(f"own = b'x' * ({own} << 20); time.sleep(0.1); print('fine')")
        program, flags, boot, *rest = bot.command.warm.argv
        boot = "spare = b'x' * (64 << 20)" + boot.replace("serve()", "serve(8 << 20)")
        start = bot.command.warm._replace(argv=(program, flags, boot, *rest))
        return bot._replace(command=bot.command._replace(warm=start))

    assert says(bot(16), tier, Limits(memory=32 * MIB)) == "fine"
    assert foul_of(bot(32), tier, Limits(memory=32 * MIB)).rule == "out-of-memory"


def test_the_first_bot_of_a_kind_starts_no_warm_process(tier, own_supervisors):
    bot = warm("print('warm')", mark := new_mark(), at_once=False)
    assert (says(bot, tier), marked(mark)) == ("cold", [])
    assert says(bot, tier) == "warm"


@pytest.mark.parametrize(
    "loading",
    [
        "raise SystemExit",
        "print('a warning')",
        "import _thread, time; _thread.start_new_thread(time.sleep, (9,))",
        "kept = open('/dev/null')",
        "import mmap; kept = mmap.mmap(-1, 1)",
        "import os; os.register_at_fork(after_in_child=os.abort)",
        "import sys, types; sys.modules['m'] = m = types.ModuleType('m'); m.__file__ = '/var/m.py'",
    ],
)
def test_an_unfit_warm_process_is_bypassed(sandbox, loading, own_supervisors):
    mark = new_mark()
    assert says(warm("print('warm')", mark, loading), sandbox) == "cold"
    assert not marked(mark)


def test_a_fork_that_keeps_a_power_is_never_let_run(own_supervisors):
    loading = """
import sys; sys.path.append(sys.argv[1])
from referee.proxy.sandbox.isolation import namespaces, syscalls
namespaces.drop_powers = syscalls.drop_capabilities
"""
    mark = new_mark()
    assert says(warm("print('warm')", mark, loading), usable("bwrap")) == "cold"
    assert not marked(mark)


def test_one_that_never_loads_is_tried_ever_more_seldom(tmp_path, own_supervisors):
    bot = warm("", loading=f"open({str(tmp_path / 'tries')!r}, 'a').write('.'); raise SystemExit")
    assert {says(bot, "none") for _ in range(6)} == {"cold"}
    assert (tmp_path / "tries").read_text() == ".."


def test_a_warm_process_that_dies_costs_no_bot_anything(tier, own_supervisors):
    bot = warm("while True: print(os.environ.get(input(), 'warm'))", mark := new_mark())
    with running(bot, tier) as channel:
        assert ask(channel, b"?\n") == "warm"
        (pid,) = set(marked(mark)) - {channel._process.meter.pids[0]}
        os.kill(pid, signal.SIGKILL)
        assert eventually(lambda: not procfs.stat(pid))
        assert ask(channel, b"?\n") == "warm"
    bot = warm("print('warm')", mark)
    assert says(bot, tier) == "warm"
    os.kill(*marked(mark), signal.SIGKILL)
    assert [says(bot, tier) for _ in range(2)] == ["cold", "warm"]


def test_the_loss_of_bubblewrap_is_no_foul_of_a_fork():
    with running(warm("print('up'); time.sleep(9)"), usable("bwrap")) as channel:
        ask(channel)
        supervisor = channel._process._supervisor.process.pid
        for pid in procfs.children(supervisor, supervisor):
            if b"--unshare-pid" in procfs.read(f"/proc/{pid}/cmdline"):
                os.kill(pid, signal.SIGKILL)
        with pytest.raises(RefereeError, match="bubblewrap was killed"):
            ask(channel)


def test_their_number_is_bounded_and_an_unused_one_makes_way(own_supervisors):
    mark = new_mark()
    *bots, last = (warm("print('warm')", f"{mark}{n}") for n in range(MOST + 1))
    assert [says(bot, "none") for bot in (*bots, last)] == ["warm"] * MOST + ["cold"]
    for _ in range(20):
        says(bots[-1], "none")
    assert says(last, "none") == "warm"
    assert len(marked(mark)) == MOST and not marked(f"{mark}0")


def extras_given(extras, loading=""):
    """Each is one letter."""
    code = "print('+' + open('/proc/self/cmdline').read().rpartition('|')[2].replace('\\0', ''))"
    return says(warm(code, "|", loading, extras=tuple(extras)), "none")


def test_extras_that_will_not_load_together_leave_the_bot_warm(tmp_path, own_supervisors):
    tries = tmp_path / "tries"
    loading = f"import sys\nif 'b' in sys.argv: open({str(tries)!r}, 'a').write('.'); sys.exit()"
    assert extras_given("ab", loading) == "+"
    assert extras_given("a", loading) == "+a"
    assert {extras_given("ab", loading) for _ in range(6)} == {"+a"}
    assert tries.read_text() == ".."


def test_many_sets_of_extras_do_not_take_turns(tmp_path, own_supervisors):
    starts = tmp_path / "starts"
    loading = f"open({str(starts)!r}, 'a').write('.')"
    asked = [*"abcdefghijklmnopqrstuvwx", "ax"]
    for _ in range(2):
        given = [extras_given(extras, loading) for extras in asked]
        assert given == ["+a", "+b", "+c", "+d", *["+"] * 20, "+a"]
    assert len(starts.read_text()) == MOST + 1
    assert [extras_given("x", loading) for _ in range(12)][-3:] == ["+", "+x", "+x"]


@pytest.mark.parametrize("loading", ["", "import time; time.sleep(30)"])
def test_none_outlives_a_referee_that_is_killed(tier, loading):
    code = """
import os
from tests.proxy.sandbox.test_warm import launch, warm, Limits
bot = warm("time.sleep(30)", *map(os.environ.get, ("MARK", "LOADING")))
channel = launch(bot, Limits(), os.environ["TIER"])
input()
"""
    env = os.environ | {"MARK": (mark := new_mark()), "LOADING": loading, "TIER": tier}
    with subprocess.Popen([sys.executable, "-c", code], stdin=-1, env=env, cwd=ROOT) as referee:
        assert eventually(lambda: len(marked(mark)) >= (1 if loading else 2), 60)
        referee.kill()
    assert eventually(lambda: not marked(mark))
