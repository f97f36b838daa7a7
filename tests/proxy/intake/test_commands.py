"""Naming a bot, commands, and toolchains that live under home."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

import pytest

from referee.engine.files.errors import InputError
from referee.proxy.intake.command_bot import digest_paths
from referee.proxy.intake.names import split_name


@pytest.mark.parametrize(
    ("spec", "name", "rest"),
    [
        ("ada=bots/a", "ada", "bots/a"),
        ("O'Neil, J=builtin:random", "O'Neil, J", "builtin:random"),
        ("=1+1=a.py", "=1+1", "a.py"),
        ("a=./bot --depth=3", "a", "./bot --depth=3"),
        ("./bot depth=3", None, "./bot depth=3"),
        ("bot --depth=3", None, "bot --depth=3"),
        ("python3 bot.py depth=3", None, "python3 bot.py depth=3"),
        ("uci:stockfish Hash=16", None, "uci:stockfish Hash=16"),
    ],
)
def test_only_a_name_is_split_off(spec, name, rest):
    assert split_name(spec) == (name, rest)


def test_a_path_that_exists_is_never_split(builder, write):
    write({"bot.py": "print(1)"}, "a=b c")
    assert builder.prepare("a=b c").name == "a=b c"
    bot = builder.prepare("x=a=b c")
    assert (bot.name, bot.spec, bot.failure) == ("x", "a=b c", None)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("adda", "no file, folder or program called 'adda'; did you mean 'ada'?"),
        ("random", "did you mean 'builtin:random'?"),
        ("python3 missing.py", "missing.py: error: there is no such file"),
        ("python3 'ada", "no closing quotation"),
        ("python3 ada/bot.py > out", "no shell runs"),
        ("uci:", "a bot is a folder"),
        ("x=", "a bot is a folder"),
        ("ada/notes.txt --fast", "chmod"),
        ("builtin:nobody", "nobody"),
    ],
)
def test_a_spec_that_names_nothing_is_the_operators_error(spec, message, builder, write):
    write({"bot.py": "", "notes.txt": ""})
    with pytest.raises(InputError) as raised:
        builder.prepare(spec)
    assert message in str(raised.value)


def test_a_command_sees_what_it_names_and_not_the_working_folder(sandboxed, builder, write, says):
    program = """if True:
        import os, sys
        print(open(sys.argv[1].split("=")[1]).read(), sys.argv[2:4])
        try: print(open(os.path.join(sys.argv[4], "seed")).read())
        except OSError: print("hidden")"""
    write({"my bot.py": program, "weights": "0.5", "seed": "42", "fast/x": ""}, ".")
    bot = builder.prepare("python3 'my bot.py' --weights=weights fast '$HOME' .")
    assert says(bot) == "0.5 ['fast', '$HOME']\nhidden"
    assert (bot.name, bot.connect) == ("my bot", "stdio")
    assert "does not show it '.'" in bot.notes[0]


def test_a_command_may_be_a_script_and_its_digest_follows_its_files(builder, write, says):
    write({"a.py": "import sys; print(sys.argv[1])", "b": "#!/bin/sh\npython -c 'print(2)'"})
    first = builder.prepare("ada/a.py {port}")
    assert (first.name, first.connect) == ("a", "tcp")
    assert says(builder.prepare("ada/a.py 1")) == "1"
    assert says(builder.prepare("ada/b --go")) == "2"
    write({"a.py": "pass"})
    assert builder.prepare("ada/a.py {port}").digest != first.digest


def test_a_file_is_read_once_until_it_changes_even_if_its_size_and_date_stay(tmp_path, monkeypatch):
    reads, file_digest = [], hashlib.file_digest
    monkeypatch.setattr(
        hashlib, "file_digest", lambda *given: reads.append(1) or file_digest(*given)
    )
    (engine := tmp_path / "engine").write_text("one")
    first, before = digest_paths("", [engine]), engine.stat()
    monkeypatch.setattr("referee.proxy.intake.command_bot._SETTLED_AFTER", -60)
    assert digest_paths("", [engine]) == digest_paths("", [engine]) == first
    assert len(reads) == 2  # The first was too soon after the write to be kept.
    while engine.stat().st_ctime_ns == before.st_ctime_ns:
        engine.write_text("two")
        os.utime(engine, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert digest_paths("", [engine]) != first


def test_an_engine_keeps_its_words(builder, write):
    engine = write({}, "My Engines") / "fish"
    shutil.copy(shutil.which("cat"), engine)
    bot = builder.prepare("uci:'My Engines/fish' Hash=16 'Skill Level=3'")
    assert bot.command.argv == (str(engine), "Hash=16", "Skill Level=3")
    assert (bot.name, bot.speaks, bot.command.readable) == ("fish", "uci", (engine,))
    assert builder.prepare("uci:My Engines/fish").command.argv == (str(engine),)


def test_only_a_named_interpreter_brings_its_packages(builder, write, says):
    write({"bot.py": "import importlib.util as u; print(bool(u.find_spec('typer')))"})
    assert says(builder.prepare("ada")) == "False"
    assert says(builder.prepare(f"{sys.executable} ada/bot.py")) == "True"


NODE = '#!/bin/sh\n[ "$1" = --check ] || cat {prefix}/lib/greeting "{home}/diary" 2>/dev/null\n'
HOMES = {
    "on the path": (".nvm/versions/node/v20", ".nvm/versions/node/v20/bin"),
    "behind a shim": (".nodenv/versions/20", ".nodenv/shims"),
    "behind a link": ("apps/node", ".local/bin"),
    "installed into home": (".", "bin"),
    "installed into .local": (".local", ".local/bin"),
}


@pytest.mark.parametrize("kind", HOMES)
def test_a_toolchain_under_home_works_without_the_rest_of_home(
    kind, sandboxed, builder, write, says, tmp_path, monkeypatch
):
    home = tmp_path / "home"
    prefix, on_path = (Path(os.path.normpath(home / part)) for part in HOMES[kind])
    write({"bin/node": NODE.format(prefix=prefix, home=home), "lib/greeting": "hello"}, prefix)
    manager = f"#!/bin/sh\necho {prefix}/bin/$2"
    write({"diary": " and my secrets", ".nodenv/bin/nodenv": manager}, home)
    write({".nodenv/shims/node": "#!/bin/sh\nexit 9", ".local/share/keys": ""}, home)
    for program in home.rglob("node*"):
        program.chmod(0o755)
    if kind == "behind a link":
        (write({}, on_path) / "node").symlink_to(prefix / "bin" / "node")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{on_path}:{os.environ['PATH']}")
    bot = builder.prepare_folder(write({"bot.js": "1"}))
    assert says(bot) == "hello"
    assert not any(map((home / ".local/share/keys").is_relative_to, bot.command.readable))
