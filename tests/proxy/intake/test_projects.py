"""A project that its own ecosystem's usual command builds plays with no bot.yml."""

import json

import pytest

from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder, Environment, Override, pack
from referee.proxy.intake.building.products import first_error
from referee.proxy.intake.errors import MissingLibrary, MissingToolchain, UnclearEntryPoint
from referee.proxy.intake.unpacking.files import read_files
from referee.proxy.kits import write_kit
from tests.proxy.intake.bots import c, java, line, needing, node, python
from tests.support import ROOT

NEEDS_DEPTH = c(before="int depth = DEPTH;")
RUST = f'fn main() {{ println!("{line()}"); }}'
CARGO = '[package]\nname = "ada"\nversion = "0.1.0"\nedition = "2021"\n'
GO = f'package main\nimport "os"\nfunc main() {{ os.Stdout.WriteString("{line()}") }}'
TOOLS = {".c": "cc", ".cpp": "c++", ".java": "javac", ".js": "node", ".rs": "cargo", ".go": "go"}

PROJECTS = {
    "a header named like the system's": {
        "main.c": c(before='#include <time.h>\n#include "time.h"', inside="own(time(0));"),
        "time.h": "static void own(time_t now) {}",
    },
    "its own header in angle brackets": {
        "main.c": c(before="#include <search.h>", inside="int x = OWN;"),
        "inc/search.h": "#define OWN 1",
    },
    "includes a source": {"main.c": c(before='#include "a.c"'), "a.c": "int depth = 1;"},
    "an old copy": {"main.c": c(), "a.c": "int x = 1;", "old/a.c": "int x = 2;"},
    "a Makefile in src, and data beside it": {
        ".gitignore": "",
        "src/Makefile": "ada: a.c\n\t$(CC) -DDEPTH=3 -o $@ $^",
        "src/a.c": c(before="int d = DEPTH;", inside='if (!fopen("book.dat", "r")) return 1;'),
        "src/book.dat": "",
        "plot.py": python("wrong"),
    },
    "a Makefile that serves only the tests": {
        ".gitignore": "",
        "src/Makefile": "check:\n\ttrue",
        "src/a.c": c(),
    },
    "a Makefile that first prints help": {
        "Makefile": "help:\n\t@echo make ada\nzip:\n\tfalse\nada:\n\t$(CC) -DDEPTH=3 -o ada a.c",
        "a.c": NEEDS_DEPTH,
    },
    "a Makefile whose default goal only cleans": {
        "Makefile": "BOT = ada\n.DEFAULT_GOAL := clean\n$(BOT): a.c\n\t$(CC) -DDEPTH=3 -o $@ $^\n"
        "clean:\n\trm -f $(BOT)",
        "a.c": NEEDS_DEPTH,
    },
    "a Makefile with two programs": {
        "Makefile": "all: perft-1.0 ada-1.0\n%-1.0: %.c\n\t$(CC) -o $@ $^",
        "ada.c": c(),
        "perft.c": "int main(void) { return 0; }",
    },
    "a Makefile with a rule for a folder that is there": {
        "Makefile": "DIR := obj\nada: $(DIR)/a.o\n\t$(CC) -o $@ $^\n$(DIR):\n\tmkdir $@\n"
        "$(DIR)/%.o: %.c | $(DIR)\n\t$(CC) -c -o $@ $<",
        "a.c": c(),
        "obj/a.o": "stale",
    },
    "a Makefile whose empty folder was lost": {
        "Makefile": "OUT = ./bin\n$(OUT)/ada: a.c\n\t$(CC) -o $@ $^",
        "a.c": c(),
    },
    "a Makefile below, which writes above": {
        "Makefile": "all:\n\t$(MAKE) -C src",
        "src/Makefile": "../bin/ada: a.c\n\t$(CC) -o $@ $^",
        "src/a.c": c(),
    },
    "a generated file that was handed in": {
        "Makefile": "ada: a.c table.h\n\t$(CC) -o $@ a.c\ntable.h: table.txt\n\tfalse",
        "a.c": c(),
        **dict.fromkeys(["table.h", "table.txt"], ""),
        "ada": b"\x7fELF from another machine",
    },
    "a header in another letter case": {"a.c": c(before='#include "Board.h"'), "board.h": ""},
    "data that is found from the program's folder": {
        "Makefile": "all:\n\tmkdir -p out; $(CC) -o out/ada a.c; cp data/w.dat out",
        "a.c": c(inside='if (!fopen("w.dat", "r")) return 1;'),
        "data/w.dat": "",
    },
    "a start script that calls another": {
        "package.json": json.dumps({"scripts": {"start": "npm run go -- 1", "go": "node a.js"}}),
        "a.js": node(before="if (process.argv[2] != '1') process.exit();"),
    },
    "a build script whose empty folder was lost": {"build.sh": "cc -o out/ada a.c", "a.c": c()},
    "a script whose Makefile builds its library": {
        "Makefile": "fast.so: fast.c\n\t$(CC) -shared -fPIC -o $@ $^",
        "fast.c": "int depth = 3;",
        "bot.py": python(before="import ctypes; ctypes.CDLL('./fast.so')"),
    },
    "a script that can do without its library": {
        "Makefile": "fast.so: fast.c\n\tno-such-cc -shared -o $@ $^",
        "fast.c": "",
        "bot.py": python(),
    },
    "CMake, with what it left on another machine": {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(a C)\n"
        "add_executable(ada src/a.c)\ntarget_compile_definitions(ada PRIVATE DEPTH=3)",
        "build/CMakeCache.txt": "CMAKE_CACHEFILE_DIR:INTERNAL=/Users/ada/build",
        "src/a.c": NEEDS_DEPTH,
    },
    "Maven": {
        "pom.xml": "<project><mainClass>hw.Agent</mainClass></project>",
        "src/main/java/module-info.java": "module hw { requires org.junit; }",
        "src/main/java/hw/Main.java": java("Main", "wrong", "package hw;"),
        "src/main/java/hw/Agent.java": java(
            "Agent",
            before="package hw;",
            inside='Agent.class.getResource("/a.dat").toString(); '
            'Agent.class.getResource("b.dat").toString();',
        ),
        "src/main/java/hw/b.dat": "",
        "src/main/resources/a.dat": "",
    },
    "a Java package alone, with a file that it does not use": {
        "hw/Bot.java": java("Bot", "right", "package hw;", 'Bot.class.getResource("a").getPath();'),
        "hw/Draft.java": "package hw; class Draft { oops }",
        "hw/a": "",
    },
    "Cargo in a folder, with libraries for its tests": {
        "notes.org": "",
        "ada/Cargo.toml": f'{CARGO}[dev-dependencies]\nno-such-crate = "1"\n',
        "ada/src/lib.rs": "pub fn f() {}",
        "ada/src/main.rs": RUST.replace("{ p", "{ ada::f(); p"),
    },
    "a Go module in a folder": {
        "notes.org": "",
        "ada/go.mod": "module ada\ngo 1.18",
        "ada/cmd/main.go": GO.replace('"os"', '"os"\nimport _ "ada/part"'),
        "ada/part/part.go": "package part",
    },
    "package.json's start script": {
        "package.json": json.dumps({"main": "index.js", "scripts": {"start": "node a.js right"}}),
        "index.js": node("wrong"),
        "a.js": node(before="if (process.argv[2] != 'right') process.exit();"),
    },
    "pyproject.toml's script": {
        "pyproject.toml": '[project]\ndependencies = ["pytest"]\n[project.scripts]\na = "p.cli:go"',
        "src/p/__init__.py": "",
        "src/p/cli.py": f'def go():\n    print("{line()}")',
    },
    "setup.py's script": {
        "setup.py": "setup(entry_points={'console_scripts': ['a = p.cli:go']})",
        "p/__init__.py": "",
        "p/cli.py": f'def go():\n    print("{line()}")',
    },
    "a package under src": {
        "setup.cfg": "",
        "src/p/main.py": python(before="from p import search"),
        "src/p/search.py": "",
    },
    "a script beside a package under src": {
        "pyproject.toml": "",
        "play.py": python(before="import p"),
        "src/p/__init__.py": "",
    },
    "imports its top folder": {"p/main.py": python(before="import p.x"), "p/x.py": ""},
    "imports relatively": {"p/main.py": python(before="from . import x"), "p/x.py": ""},
    "joins its top folder": {
        "hw/src/main.py": python(before="import os; open(os.path.join('src', 'w.dat'))"),
        "hw/src/w.dat": "",
    },
    "reaches up": {"src/main.py": python(before="open('../w.txt')"), "w.txt": ""},
    "main.py is not the bot": {"main.py": "print('Your move:'); input()", "agent.py": python()},
    "one of two registers": {"a.py": "print('training')", "b.py": python()},
    "the usual name, as ever": {"bot.py": python(), "old.py": python("wrong")},
    "a script that can do without a tool": {"run.sh": f'no-such-tool 2>&-; echo "{line()}"'},
}


def with_tools(builder, files):
    tools = [tool for suffix, tool in TOOLS.items() if any(p.endswith(suffix) for p in files)]
    return needing(builder, *tools, *(["cmake"] if "CMakeLists.txt" in files else []))


@pytest.mark.parametrize("name", PROJECTS)
def test_the_project_plays(name, builder, write, says):
    assert says(with_tools(builder, PROJECTS[name]).prepare_folder(write(PROJECTS[name]))) == line()


@pytest.mark.parametrize(
    "code",
    [
        "# Run it with: python chess/bot.py\nopen('w.dat')",
        "USAGE = 'chess/bot.py'",
        "import chess, chess.engine",
        "try:\n    from . import engine\nexcept ImportError:\n    import engine",
        "play('chess', 'now')",
    ],
)
def test_a_wrapper_that_is_only_mentioned_is_still_removed(code, builder, write):
    files = {"bot.py": code.encode(), "engine.py": b"", "w.dat": b""}
    wrapped = builder.receive(write({f"chess/{path}": data for path, data in files.items()}))
    assert read_files(wrapped.folder) == files


def test_another_target_does_not_hide_a_compile_error(builder, write):
    needing(builder, "cc", "make")
    makefile = "default: ada\nperft:\n\t$(CC) -o $@ perft.c\nada:\n\t$(CC) -o $@ bot.c"
    files = {"Makefile": makefile, "bot.c": c() + "oops", "perft.c": "int main(void) { return 0; }"}
    assert "bot.c" in builder.build(builder.receive(write(files))).failure


def test_a_folder_that_cmake_names_is_kept(builder, write):
    files = {"CMakeLists.txt": b"add_executable(a src/a.c)", "src/a.c": b""}
    assert read_files(builder.receive(write(files)).folder) == files


def test_a_leftover_starter_is_named_and_an_override_settles_it(builder, write, says):
    starter = (ROOT / "tests/fixtures/release-1/kits/python-board/bot.py").read_text()
    submission = builder.receive(write({"agent.py": python(), "bot.py": starter}))
    with pytest.raises(UnclearEntryPoint, match=r"could be the bot: agent\.py, bot\.py; name"):
        builder.build(submission)
    mended = builder.build(submission._replace(override=Override("hw1/Agent.py")))
    assert says(builder.unpack(pack(mended))) == line()
    assert mended.digest != submission.digest


def test_a_leftover_starter_does_not_stand_in_for_a_broken_project(builder, write, tmp_path):
    write_kit("python", tmp_path / "ada", find_game("chess"), "chess")
    folder = write({"Makefile": "a: a.c", "a.c": "int main() { oops }"})
    assert "a.c:1:14: error" in needing(builder, "cc").prepare_folder(folder).failure
    write_kit("python", tmp_path / "bob" / "starter", find_game("chess"), "chess")
    folder = write({"bot.py": "if __name__ == '__main__': ("}, "bob")
    assert "SyntaxError" in builder.prepare_folder(folder).failure


def test_a_script_is_not_blamed_for_the_compiler_that_its_library_lacks(builder, write):
    files = PROJECTS["a script whose Makefile builds its library"]
    with pytest.raises(MissingToolchain, match="no-such-cc"):
        builder.prepare_folder(write(files | {"Makefile": f"CC = no-such-cc\n{files['Makefile']}"}))


@pytest.mark.parametrize(
    "manifest",
    [
        {"setup.py": "setup(install_requires=['a>1',\n 'nosuchlib'])"},
        {"setup.cfg": "[options]\ninstall_requires =\n  a\n  nosuchlib>1\n"},
        {"Pipfile": '[packages]\r\na = "*"\r\nnosuchlib = "*"\r\n[dev-packages]'},
        {"environment.yml": "dependencies:\n- python=3\n- pip:\n  - nosuchlib==1"},
    ],
)
def test_any_python_manifest_can_list_a_library(manifest, builder, write):
    with pytest.raises(MissingLibrary, match="needs nosuchlib from"):
        builder.prepare_folder(write(manifest | {"bot.py": "import nosuchlib"}))


def test_syntax_is_not_blamed_on_a_project_that_asks_for_a_newer_python(builder, write):
    def project(version, files):
        return write({"pyproject.toml": f'[project]\nrequires-python = ">={version}"'} | files)

    assert "SyntaxError" in builder.prepare_folder(project("3.9", {"bot.py": "x ?= 1"})).failure
    for files in ({}, {"bot.py": "import part", "part.py": "x ?= 1"}):
        with pytest.raises(MissingToolchain, match=r"python3 3\.99"):
            builder.prepare_folder(project("3.99", files))


def test_an_old_object_does_not_stand_in_for_broken_source(builder, write):
    good = needing(builder, "cc").prepare_folder(write({"Makefile": "a: a.o", "a.c": c()}))
    files = {name: (good.command.folder / name).read_bytes() for name in ("Makefile", "a", "a.o")}
    assert "error" in builder.prepare_folder(write(files | {"a.c": "main() { x }"}, "bob")).failure


def test_a_leftover_does_not_hide_a_bot_that_is_sound(builder, write, tmp_path):
    needy = {"agent.py": python(before="import nosuchlib"), "requirements.txt": "nosuchlib"}
    for name in ("ada", "bob", "cy"):
        write_kit("python", tmp_path / name, find_game("chess"), "chess")
    for folder in (write(needy), write(needy | {"old.py": python("wrong")}, "dee")):
        with pytest.raises(MissingLibrary, match="nosuchlib"):
            builder.prepare_folder(folder)
    with pytest.raises(UnclearEntryPoint, match=r"agent\.py, bot\.py"):
        builder.prepare_folder(write({"agent.py": python()}, "bob"))
    notes = builder.prepare_folder(write({"draft.py": "def ("}, "cy")).notes
    assert "bot.py is the unchanged starter" in notes


def test_an_override_replaces_a_broken_bot_yml_and_a_bad_one_blames_nobody(builder, write, says):
    submission = builder.receive(write({"bot.yml": "run: [", "a.py": "print(open('x').read())"}))
    mended = submission._replace(override=Override("python a.py", "echo made > x"))
    assert says(builder.build(mended)) == "made"
    for wrong in (Override(connect="udp"), Override("python b.py"), Override("./b")):
        with pytest.raises(UnclearEntryPoint, match="the override cannot be used"):
            builder.build(submission._replace(override=wrong))


def test_programs_that_are_too_slow_to_tell_apart_are_not_blamed(tier, write):
    folder = write(dict.fromkeys(["a.py", "b.py"], "import time; time.sleep(20)"))
    with pytest.raises(UnclearEntryPoint, match=r"a\.py, b\.py"):
        BotBuilder(tier, Environment(build_seconds=0.4)).prepare_folder(folder)


LACKING = {
    "run line": ({"bot.yml": "run: no-such-tool a"}, MissingToolchain, "'no-such-tool' is needed"),
    "script": ({"run.sh": "no-such-tool B.kt && exec ./b"}, MissingToolchain, "'no-such-tool'"),
    "#! line": ({"run": "#!/usr/bin/env no-such-tool\n"}, MissingToolchain, "'no-such-tool'"),
    "Makefile": ({"Makefile": "CC = no-such-cc\na: a.c", "a.c": c()}, MissingToolchain, "such-cc"),
    "Makefile, under a script": (
        {"Makefile": "CC = no-such-cc\na: a.c", "a.c": c(), "run.sh": "./a"},
        MissingToolchain,
        "such-cc",
    ),
    "language": (
        {"Bot.kt": "fun main() {}", "plot.py": "1"},
        MissingToolchain,
        "Bot.kt is in Kotlin",
    ),
    "Go version": (
        {"go.mod": "module a\ngo 1.999", "a.go": GO.replace('"os"', '"os"\nimport _ "new"')},
        MissingToolchain,
        "asks for go 1.999",
    ),
    "header": ({"a.c": c(before="#include <no-such/lib.h>")}, MissingLibrary, "no-such/lib.h"),
    "crate": (
        {"Cargo.toml": f'{CARGO}[dependencies]\nno-such-crate = "1"', "src/main.rs": RUST},
        MissingLibrary,
        "needs no-such-crate from the network",
    ),
    "pip": (
        {"requirements.txt": "python-nosuch==1\r\n".encode("utf-16"), "a.py": "import nosuch"},
        MissingLibrary,
        "python-nosuch",
    ),
    "pip, for the program that we did not guess": (
        {"requirements.txt": "nosuch", "main.py": "1", "a.py": python(before="import nosuch")},
        MissingLibrary,
        "nosuch",
    ),
    "npm": (
        {"package.json": '{"dependencies": {"no-such": "1"}}', "a.js": "require('no-such')"},
        MissingLibrary,
        "no-such",
    ),
}


@pytest.mark.parametrize("name", LACKING)
def test_what_the_host_lacks_is_named_and_nobody_is_blamed(name, builder, write):
    files, error, cause = LACKING[name]
    with pytest.raises(error, match=cause):
        with_tools(builder, files).prepare_folder(write(files))


def test_a_tool_that_the_instructor_adds_reaches_a_script(tier, write, says):
    tool = write({"mycc": f'#!/bin/sh\necho "{line()}"'}, "tools/bin") / "mycc"
    tool.chmod(0o755)
    builder = BotBuilder(tier, Environment(tools=(("mycc", tool),)))
    assert says(builder.prepare_folder(write({"run.sh": "mycc && true"}))) == line()


def test_a_misspelt_import_is_not_a_missing_library(builder, write, says):
    bot = builder.prepare_folder(write({"requirements.txt": "numpy", "a.py": "import radnom"}))
    assert "No module named 'radnom'" in says(bot)


@pytest.mark.parametrize(
    "error",
    [
        "a.c:(.text+0x0): multiple definition of `f'; b.o: first defined here",
        "a.c:3:1: error: expected ';'",
        "./a.go:3:2: declared and not used: x",
        "error[E0425]: cannot find value `x`",
        "make: clang: No such file or directory",
    ],
)
def test_a_failed_build_quotes_its_first_error(error):
    before = "cc -Werror -c a.c\na.c:1:1: warning: no error: yet"
    assert first_error(f"{before}\n{error}\ncollect2: error: ld returned 1", 1) == error
