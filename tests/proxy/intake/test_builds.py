"""The cache of builds, what a build can reach, and bots that travel."""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from referee.engine.files.errors import RefereeError
from referee.proxy.intake import BotBuilder, Environment, pack
from referee.proxy.intake.cache import cache_root, cached

STAMPED = {"bot.yml": "build: od -An -N8 -tx8 /dev/urandom > stamp; sleep 0.2\nrun: cat stamp"}


def test_threads_and_processes_share_one_build(builder, write, says):
    folder = write(STAMPED | {"shared": ""})
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).prepare('ada').command.folder)"

    def elsewhere():
        argv, sent = [sys.executable, "-c", code], pickle.dumps(builder)
        return subprocess.check_output(argv, input=sent).decode().strip()

    with ThreadPoolExecutor(5) as pool:
        others = [pool.submit(elsewhere) for _ in range(2)]
        bots = list(pool.map(builder.prepare_folder, [folder] * 3))
    built = bots[0].command.folder
    assert {bot.command.folder for bot in bots} | {Path(f.result()) for f in others} == {built}
    assert list(built.parent.glob("at-*")) == [built]
    assert says(builder.prepare_folder(write(STAMPED | {"shared": ""}, "copy"))) == says(bots[0])
    assert says(builder.prepare_folder(write({"shared": "edited"}))) != says(bots[0])
    assert sorted(path.name for path in folder.iterdir()) == ["bot.yml", "shared"]


def test_a_process_killed_in_mid_build_leaves_nothing_that_counts():
    code = """if True:
        import os
        from referee.proxy.intake.cache import cached
        cached("test", "killed", lambda at: ((at / "half").touch(), os.kill(os.getpid(), 9)))"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    entry = cached("test", "killed", lambda folder: (folder / "whole").touch())
    assert [path.name for path in entry.folder.parent.glob("at-*/*")] == ["whole"]


def test_a_slow_build_fails_and_is_tried_again_with_more_time(tier, write, says):
    folder = write({"bot.yml": "build: sleep 1\nrun: echo built"})
    hurried = BotBuilder(tier, Environment(build_seconds=0.2)).prepare_folder(folder)
    assert "the build did not finish within" in hurried.failure
    assert says(BotBuilder(tier).prepare_folder(folder)) == "built"


def test_a_cache_that_cannot_be_written_is_our_failure(builder, write, monkeypatch):
    folder = write({"bot.py": "print(1)"})
    monkeypatch.setenv("REFEREE_CACHE", str(folder / "bot.py" / "cache"))
    with pytest.raises(RefereeError, match="Set REFEREE_CACHE"):
        builder.prepare_folder(folder)


def test_nothing_that_a_submission_names_becomes_readable(sandboxed, builder, write, says):
    secret = write({"secret": "top secret", "tool": "#!/bin/sh\necho top secret"}, "staff")
    (secret / "tool").chmod(0o755)
    rival = builder.prepare_folder(write({"bot.py": "'top secret'"}, "bob")).command.folder
    reader = builder.prepare_folder(write({"bot.yml": f"run: cat {secret}/secret {rival}/bot.py"}))
    assert "secret:" in says(reader)
    assert "top secret" not in says(reader)
    nosy = builder.prepare_folder(write({"bot.yml": f"build: cat {secret}/secret\nrun: ls"}))
    assert "the build failed" in nosy.failure
    assert "top secret" not in nosy.build_output
    for files in (
        {"bot.yml": f"run: {secret}/tool"},
        {"bot.yml": f"run: {'../' * 20}{secret}/tool"},
        {"bot.yml": "run: ./start", "start": f"#!{secret}/tool"},
        {"bot.yml": f"build: ln -s {secret}/tool bot\nrun: ./bot"},
    ):
        assert "neither a file of the submission" in builder.prepare_folder(write(files)).failure


def test_links_that_a_build_leaves_are_removed_if_they_lead_out(builder, write, tmp_path):
    build = f"ln -s {tmp_path} out; ln -s bot.yml in; mkfifo pipe"
    bot = builder.prepare_folder(write({"bot.yml": f"build: {build}\nrun: ls"}))
    assert sorted(os.listdir(bot.command.folder)) == ["bot.yml", "in"]
    assert "out, pipe" in bot.notes[0]


def test_a_bot_travels_as_source_and_is_built_there(builder, write, says, tmp_path, monkeypatch):
    folder = write({"bot.py": "print('bot')\r\n", "tester": "echo tester"})
    bots = [
        builder.prepare("Zoë=ada"),
        builder.build(builder.receive(folder), run="./tester"),
        builder.prepare("python3 ada/bot.py"),
        builder.prepare("x=builtin:random"),
        builder.prepare_folder(write({"bot.py": "def ("}, "broken")),
    ]
    parcels = list(map(pack, bots))
    twin = bots[0]._replace(spec="".join(bots[0].name))  # An equal string, but another object.
    assert pack(twin) == pack(bots[0]._replace(spec=bots[0].name))
    monkeypatch.setenv("REFEREE_CACHE", str(tmp_path / "far"))
    there = BotBuilder(builder.tier, base=tmp_path)
    arrived = list(map(there.unpack, parcels))
    local = {"command": None, "controls": None}
    assert [bot._replace(**local) for bot in arrived] == [bot._replace(**local) for bot in bots]
    assert arrived[0].command.folder.is_relative_to(cache_root())
    assert list(map(says, arrived[:3])) == ["bot", "tester", "bot"]
    write({"bot.py": "print('changed')"})
    assert says(there.unpack(parcels[0])) == "bot"
    with pytest.raises(RefereeError, match="not the same on every machine"):
        there.unpack(parcels[2])
