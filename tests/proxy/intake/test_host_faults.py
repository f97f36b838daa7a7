"""A broken host never costs an honest bot its verdict, and a broken bot cannot pass for one."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from referee.proxy import procfs
from referee.proxy.intake import BotBuilder, Environment, HostFailure, NoVerdict
from referee.proxy.intake.cache import cache_root, cached
from referee.proxy.sandbox import run
from tests.launching import eventually, foul_of, marked
from tests.proxy.intake.bots import c, line, needing, python
from tests.proxy.intake.test_packaging import zipped
from tests.support import referee, referee_json


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


def test_a_full_or_badly_mounted_disk_gives_no_verdict_until_it_is_mended(builder, write):
    if subprocess.run("unshare -m true", shell=True, capture_output=True).returncode:
        pytest.skip("this user cannot have a mount namespace")
    files = {"a.c": c(before="char table[3 << 20] = {1};"), "book.dat": "x" * 50_000}
    faults = {
        "unpack:size=16k": "No space left",
        "unpack:nr_inodes=5": "No space left",
        "unpack:ro": "Read-only",
        "build:size=80k": "No space left",
        "build:size=2m": "free",  # The control would fit, and the linker cleans up.
        "build:nr_inodes=16": "",
        "build:noexec": "mounted noexec",
    }
    script = Path(__file__).with_name("broken_mounts.py")
    argv = ["unshare", "-m", sys.executable, script, needing(builder, "cc").tier, write(files)]
    results = json.loads(subprocess.check_output([*argv, *faults]))
    for fault, (broken, mended) in results.items():
        assert broken.startswith("no verdict: "), fault
        assert faults[fault] in broken
        assert mended == "built"


def test_running_out_of_descriptors_at_any_point_gives_no_verdict(tier, write, says):
    BotBuilder(tier).prepare_folder(write({"w.zip": zipped({"a.py": "1", "b.py": "2"})}, "warm"))
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    outcomes = []
    while "built" not in outcomes:
        files = {"a.py": python(before=f"# {len(outcomes)}"), "b.py": "print(1)"}
        folder = write({"ada.zip": zipped(files)})
        free = [os.dup(0) for _ in range(len(outcomes) + 1)]
        for descriptor in free:
            os.close(descriptor)
        resource.setrlimit(resource.RLIMIT_NOFILE, (free[-1], hard))
        try:
            outcomes.append(BotBuilder(tier).prepare_folder(folder).failure or "built")
        except NoVerdict:
            outcomes.append("no verdict")
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        assert says(BotBuilder(tier).prepare_folder(folder)) == line()
    assert set(outcomes[:-1]) == {"no verdict"}


DAMAGE = {
    "removed": Path.unlink,
    "cut short": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "closed": lambda path: path.chmod(0),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_made_again(damage, builder, write, says, cache):
    folder = write({"bot.py": python(before="open('book.dat')"), "book.dat": "e4"})
    for damaged in ("v2/sources/*/*/book.dat", "v2/builds/*/*/book.dat", "v2/*/*/done.json"):
        builder.prepare_folder(folder)
        for path in cache.glob(damaged):
            DAMAGE[damage](path)
        assert says(BotBuilder(builder.tier).prepare_folder(folder)) == line()


@pytest.mark.parametrize("gone", ["engine", "big.nnue"])
def test_a_command_whose_file_has_gone_has_not_fouled(builder, write, gone):
    folder = write({"big.nnue": "weights"})
    shutil.copy(shutil.which("false"), folder / "engine")
    bot = builder.prepare(f"uci:{folder}/engine EvalFile={folder}/big.nnue")
    assert foul_of(bot, builder.tier).rule == "crashed"
    (folder / gone).unlink()
    with pytest.raises(HostFailure, match=f"{gone}, which has gone"):
        foul_of(bot, builder.tier)


def test_files_that_go_between_two_stages_give_no_verdict(builder, write, says):
    submission = builder.receive(folder := write({"bot.py": python(), "book.dat": ""}))
    bot = builder.build(submission)
    assert list(map(says, bot.controls())) == ["hello"]
    (bot.command.folder / "book.dat").unlink()
    with pytest.raises(HostFailure, match="were removed or changed"):
        bot.controls()
    (submission.folder / "bot.py").unlink()
    with pytest.raises(HostFailure, match="were removed or changed"):
        builder.build(submission)
    assert says(builder.prepare_folder(folder)) == line()


@pytest.fixture
def compiler(builder, write):
    """A builder whose `cc` is the real one, and a file of shell that is run before it."""
    tools = write({"lib/first": ""}, "tools")
    real = needing(builder, "cc")._toolchains.require("cc").path
    write({"bin/cc": f'#!/bin/sh\n. {tools}/lib/first\nexec {real} "$@"'}, "tools")
    (tools / "bin" / "cc").chmod(0o755)
    environment = Environment(tools=(("cc", tools / "bin" / "cc"),))
    return BotBuilder(builder.tier, environment), tools / "lib" / "first"


@pytest.mark.parametrize("fault", ["exec /no/such/cc1", "kill -9 $$", "exit 0"])
def test_a_toolchain_that_breaks_after_it_has_worked(fault, compiler, write, says):
    builder, first = compiler
    builder.try_language("c")
    folder = write({"a.c": c()})
    first.write_text(fault)
    with pytest.raises(HostFailure, match="the c toolchain does not work here"):
        builder.prepare_folder(folder)
    first.write_text("")
    assert says(builder.prepare_folder(folder)) == line()


def test_the_control_is_built_by_the_same_kind_of_project(compiler, write):
    builder, _ = compiler
    make = write({"make": "#!/bin/sh\nexit 2"}, "broken/bin") / "make"
    make.chmod(0o755)
    builder = BotBuilder(builder.tier, Environment(tools=(("make", make),)))
    with pytest.raises(HostFailure):
        builder.prepare_folder(write({"Makefile": "a: a.c", "a.c": c()}))


def test_a_remembered_failure_is_tried_again(compiler, write, says):
    builder, first = compiler
    first.write_text('case "$*" in *a.c*) exit 1;; esac')  # The control cannot see this fault.
    assert builder.prepare_folder(folder := write({"a.c": c()})).failure
    first.write_text("")
    assert says(builder.prepare_folder(folder)) == line()


def test_a_tool_that_goes_after_the_build_gives_no_verdict(tier, write):
    ruby = write({"ruby": "#!/bin/sh\necho hello"}, "tools/bin") / "ruby"
    ruby.chmod(0o755)
    builder = BotBuilder(tier, Environment(tools=(("ruby", ruby),)))
    bot = builder.prepare_folder(write({"bot.rb": "1"}))
    ruby.unlink()
    for step in (bot.controls, lambda: builder.prepare_folder(write({"bot.rb": "2"}))):
        with pytest.raises(NoVerdict):
            step()


@pytest.mark.skipif(not run.HAS_SUPERVISORS, reason="there are no supervisors here")
def test_a_killed_supervisor_gives_no_verdict(builder, write, says):
    mark = f"0.5{os.getpid()}"
    folder = write({"bot.yml": f"build: sleep {mark}\nrun: echo built"})

    def parent(pid):
        return int(procfs.read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[1])

    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(builder.prepare_folder, folder)
        supervisor = eventually(lambda: marked(f"sleep\0{mark}"))[0]
        while parent(supervisor) != os.getpid():  # So it is a child of this very test.
            supervisor = parent(supervisor)
        os.kill(supervisor, signal.SIGKILL)
        with pytest.raises(HostFailure):
            building.result()
    assert says(builder.prepare_folder(folder)) == "built"


@pytest.mark.parametrize(
    "imitation",
    [
        "exit 1",
        "echo No space left on device; exit 153",
        "echo Killed; kill -9 $$",
        "echo 'make: kotlinc: No such file or directory'; exit 127",
        "echo 'sh: 1: cat: not found'; cat /dev/null; exit 127",
        "echo 'no matching package: offline, EAI_AGAIN'; exit 1",
    ],
)
def test_imitating_a_host_fault_earns_nothing(imitation, builder, write, monkeypatch, cache):
    if shutil.disk_usage(cache).free < 2**30:
        pytest.skip("this disk really is nearly full")
    builds, real = [], run.run_confined
    monkeypatch.setattr(run, "run_confined", lambda *given: builds.append(given) or real(*given))
    folder = write({"build.sh": imitation, "run.sh": "echo bot"})
    for tries in (2, 3):  # Before and after the control; then once more in the next run.
        assert "the build failed" in builder.prepare_folder(folder).failure
        assert sum("./build.sh" in command.argv for command, *_ in builds) == tries


def test_the_cache_is_shown_and_pruned(cache):
    def entry(name):
        return cached(
            "builds", name * 32, lambda at: (at / "f").write_text("12345") and None
        ).folder

    fresh, old, damaged = map(entry, "abc")
    os.utime(old.parent / "done.json", (time.time() - 40 * 86400,) * 2)
    (damaged / "f").unlink()
    (released := cache / "v1" / "builds" / ("d" * 32)).mkdir(parents=True)
    (released / "done.json").write_text("{}")
    (foreign := cache / "v1" / "notes" / "mine").mkdir(parents=True)
    shown = referee_json("cache")
    assert shown["folder"] == str(cache_root())
    assert [tuple(each.values())[:3] for each in shown["kinds"]] == [
        ("builds", 3, 1),
        ("other versions", 1, 0),
    ]
    assert "Removed 2 entries" in referee("cache", "--prune").stdout
    assert [path.exists() for path in (fresh, old, damaged, released)] == [True, False, False, True]
    assert "It is empty" in referee("cache", "--prune", "--days", 0).stdout
    assert foreign.exists()
    assert "give both" in referee("cache", "--days", 1, status=2).stderr


def test_a_failed_build_is_no_damaged_entry(cache):
    with pytest.raises(ZeroDivisionError):
        cached("builds", "a" * 32, lambda at: 1 / 0)
    assert referee_json("cache")["kinds"] == []
