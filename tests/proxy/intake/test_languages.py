"""Finding the entry point, building it and running it, with real toolchains in the sandbox."""

import io
import zipfile

import pytest

from referee.engine.files.errors import InputError
from referee.proxy.bot import MIB, Limits
from referee.proxy.intake import BotBuilder, MissingToolchain
from referee.proxy.intake.toolchains.languages import built_in_languages
from referee.proxy.sandbox import choose_tier

HELLO = {name: each.hello[0][1] for name, each in built_in_languages().items() if each.hello}
PY, C, JS = HELLO["python"], HELLO["c"], HELLO["javascript"]
WRONG = "print('wrong')"
GUARDED = f"if __name__ == '__main__':\n    {PY}\n"
C_PARTS = {
    "src/game.c": '#include "say.h"\nint main(void)\n{ say(); }',
    "src/say.c": '#include <stdio.h>\n/* int main() { } */\nvoid say(void) { puts("hello"); }',
    "include/say.h": "void say(void);",
}
JAVA = 'public static void main(String[] a) { System.out.println("hello"); }'


def prepared(builder, folder):
    try:
        return builder.prepare_folder(folder)
    except MissingToolchain as missing:
        pytest.skip(missing.message)


@pytest.mark.parametrize("tier", ["bwrap", "landlock"])
@pytest.mark.parametrize("language", HELLO)
def test_every_language_builds_and_runs_in_little_memory(language, tier, says):
    try:
        bot = BotBuilder(choose_tier(tier)).try_language(language)
    except InputError as lacking:
        pytest.skip(lacking.message)
    assert says(bot, Limits(memory=160 * MIB), tier) == "hello"


LAYOUTS = {
    "capitals": {"BOT.PY": PY, "Helper.py": WRONG},
    "imported by the other": {"play.py": f"import cards\n{PY}", "cards.py": "x = 1"},
    "a library called bot": {"start.py": f"from bot import x\n{PY}", "bot.py": "x = 1"},
    "a bot that a tool imports": {"bot.py": GUARDED, "tune.py": f"import bot\n{WRONG}"},
    "main imports bot": {"main.py": f"import bot\n{PY}", "bot.py": GUARDED.replace("he", "x")},
    "beside tests": {"a.py": PY, "test_a.py": WRONG, "tests/b.py": WRONG, "tester.py": WRONG},
    "a package": {"p/__init__.py": "", "p/__main__.py": f"from . import x\n{PY}", "p/x.py": ""},
    "named as a flag": {"-c.py": PY},
    "uses exit": {"bot.py": f"{PY}\nexit()"},
    "declared encoding": {
        "bot.py": b"# coding: latin-1\r\nassert '\xe9' == chr(233)\r\n" + PY.encode()
    },
    "script without #!": {"RUN": "python bot.py\r\n", "bot.py": PY, "main.py": WRONG},
    "#! of another machine": {"run": f"#!/Users/ada/env/bin/python3.9\r\n{PY}"},
    "lone script": {"play.sh": "echo hello"},
    "run line": {"bot.yml": "run: python b.py", "a.py": WRONG, "b.py": PY},
    "run line, other case": {"Bot.YAML": "\ufeffRun: py B.py\r\n", "a.py": WRONG, "b.py": PY},
    "run line, Windows path": {"bot.yml": r"run: python src\b.py", "src/b.py": PY},
    "run line, only a file": {"bot.yml": "run: b.py", "a.py": WRONG, "b.py": PY},
    "run line, pasted": {"bot.yml": "run: python\xa0b.py", "b.py": PY},
    "run line, a list": {"bot.yml": "run: [python3, a b.py]", "a b.py": PY},
    "run line, a shell": {"bot.yml": "run: cd src && python3 b.py", "src/b.py": PY},
    "build lines": {"bot.yml": "build: [echo hel > a, sed -i s/l/llo/ a]\nrun: cat a"},
    "node modules": {
        "index.js": "require('greet')",
        "node_modules/greet/index.js": JS,
    },
    "c in parts": C_PARTS | {"test_say.c": "int main() {}"},
    "c, run line only": C_PARTS | {"bot.yml": "run: ./bot"},
    "c, stale binary": {"bot.c": C, "bot": b"\xcf\xfa\xed\xfe\0", "bot.yml": "run: ./bot"},
    "c, makefile": {
        "x.c": C.replace('"hello"', "WORD"),
        "player": b"\xcf\xfa\xed\xfe\0",
        "makefile": "player: x.c\r\n\t$(CC) -DWORD='\"hello\"' -o player x.c\r\n",
    },
    "c, script runs it": {"bot.c": C, "run.sh": "./bot"},
    "c, script compiles it": {"bot.c": C, "run.sh": "gcc -o b bot.c && ./b"},
    "java, misnamed, in a package": {
        "src/Bot-1.JAVA": f"package a.b;\n/* class X */ public class Bot {{ Card c; {JAVA} }}",
        "src/Card.java": "package a.b; class Card { public class Inner {} }",
        "src/BotTest.java": "import org.junit.Test;",
    },
    "java, run line only": {
        "bot.yml": "run: java B",
        "A.java": f"class A {{{JAVA}}} class B extends A {{}}",
    },
    "cargo": {
        "Cargo.toml": '[package]\nname = "ada"\nversion = "0.1.0"\nedition = "2021"',
        "src/main.rs": HELLO["rust"],
    },
    "go module": {
        "go.mod": "module ada\ngo 1.18",
        "main.go": 'package main\nimport "ada/say"\nfunc main() { say.Hello() }',
        "say/say.go": 'package say\nfunc Hello() { println("hello") }',
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_bot_is_found_and_runs(layout, builder, write, says):
    assert says(prepared(builder, write(LAYOUTS[layout]))) == "hello"


def test_a_jar_runs_and_so_does_java_under_a_script(builder, write, says):
    files = {"Hello.java": HELLO["java"], "run.sh": "java Hello"}
    scripted = prepared(builder, write(files))
    assert says(scripted).endswith("hello")
    jar = io.BytesIO()
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("META-INF/MANIFEST.MF", "Main-Class: Hel\r\n lo\r\n")
        archive.write(scripted.command.folder / "Hello.class", "Hello.class")
    bot = builder.prepare_folder(write({"Bob.JAR": jar.getvalue()}, "jars") / "Bob.JAR")
    assert (bot.name, says(bot)) == ("Bob", "hello")


# In one file, so that they are compiled once.
JAVA_PROGRAMS = """
class Churn { public static void main(String[] a) {
    byte[][] kept = new byte[40][];
    for (int i = 0; i < 600; i++) kept[i % 40] = new byte[1 << 20];
    System.out.println(Runtime.getRuntime().maxMemory() >> 20); } }
class Temporary { public static void main(String[] a) throws Exception {
    System.out.println(java.io.File.createTempFile("bot", "").exists()); } }
"""


@pytest.fixture
def java_program(builder, write):
    submission = builder.receive(folder := write({"Churn.java": JAVA_PROGRAMS}))
    prepared(builder, folder)
    return lambda name: builder.build(submission, run=f"java {name}")


def test_the_jvm_collects_garbage_before_the_memory_limit(java_program, says):
    assert 100 < int(says(java_program("Churn"), Limits(memory=200 * MIB))) < 200


def test_java_can_make_a_temporary_file(java_program, says):
    assert says(java_program("Temporary")) == "true"


def test_a_compiled_program_runs_as_it_is(builder, write, says):
    binary = (prepared(builder, write({"a.c": C})).command.folder / "a").read_bytes()
    assert says(builder.prepare_folder(write({"ada": binary}, "built") / "ada")) == "hello"


FAILURES = {
    "empty": ({}, "the submission is empty"),
    "blank": ({"bot.py": "\n"}, "found no program"),
    "documents": ({"report.pdf": "%PDF"}, "found no program to start among report.pdf"),
    "two scripts": ({"a.py": PY, "b.py": PY}, "which file starts the bot: a.py, b.py"),
    "two languages": ({"bot.py": PY, "bot.js": JS}, "bot.js, bot.py"),
    "python syntax": ({"bot.py": "def ("}, "the build failed: SyntaxError"),
    "c syntax": ({"bot.c": "int main() { oops }"}, "the build failed: bot.c:1:14: error"),
    "no main": ({"bot.c": "int x;"}, "main"),
    "makes nothing": ({"bot.c": C, "Makefile": "all:\n\ttrue"}, "made no program"),
    "broken yaml": ({"bot.yml": "name: a\nrun: [", "bot.py": PY}, "bot.yml:2: error: broken YAML"),
    "open quote": ({"bot.yml": "run: python3 'a"}, "bot.yml:1: error: 'run' is not a command"),
    "connect": ({"bot.yml": "\nconnect: udp"}, "bot.yml:2: error: 'connect' is stdio or tcp"),
    "not a mapping": ({"bot.yml": "run:bot.py"}, "expected lines of `key: value`"),
    "null byte": ({"bot.yml": 'run: "a\\0"'}, "not text"),
    "newer": ({"bot.yml": "version: 2"}, "reads version 1"),
    "no such file": ({"bot.yml": "run: ./bot", "a.py": PY}, "'./bot' is neither a file"),
}


@pytest.mark.parametrize("kind", FAILURES)
def test_a_students_fault_is_the_bots_failure(kind, builder, write):
    files, cause = FAILURES[kind]
    assert cause in prepared(builder, write(files)).failure


def test_the_compilers_output_is_kept_without_our_paths(builder, write):
    bot = builder.prepare_folder(write({"bot.py": "x = 1\ndef ("}))
    assert 'File "bot.py", line 2' in bot.build_output
    assert builder.prepare_folder(write({})) == bot  # The same again, from the cache.


def test_bot_yml_gives_the_name_and_the_connection(builder, write, request):
    fixture = request.config.rootpath / "tests" / "fixtures" / "bot-v1.yml"
    folder = write({"bot.yml": fixture.read_text(), "bot.py": PY})
    bot = builder.prepare("ada")
    assert (bot.name, bot.connect, bot.notes) == ("Red Baron", "tcp", ())
    assert builder.prepare_folder(folder, "given").name == "given"
    write({"bot.yml": "run: python3 bot.py {port}\nconect: stdio"})
    bot = builder.prepare("ada")
    assert (bot.name, bot.connect) == ("ada", "tcp")
    assert "did you mean 'connect'?" in bot.notes[0]


@pytest.mark.parametrize(
    "files",
    [
        {"tester": "#!/bin/sh\r\necho hello\r\n", "bot.c": "int main() { oops }"},
        {"Tester.py": PY, "a.py": WRONG, "b.py": WRONG},
        {"tester.c": C, "bot.c": "int main() {}", "bot.yml": "connect: tcp"},
        {"t.c": C, "bot.yml": "build: cc -o tester t.c\nrun: ./bot {port}"},
    ],
)
def test_a_second_program_comes_from_the_same_submission(files, builder, write, says):
    tester = builder.build(builder.receive(write(files)), run="./tester")
    assert (says(tester), tester.connect) == ("hello", "stdio")


def test_a_missing_second_program_is_not_replaced_by_the_bot(builder, write):
    tester = builder.build(builder.receive(write({"bot.c": C})), run="./tester")
    assert "'./tester' is neither a file" in tester.failure
