"""What the instructor provides to every bot, and what is the instructor's problem."""

import json
import pickle
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy
import pytest

from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.text import Source, read_source
from referee.engine.files.yaml_file import load_yaml
from referee.proxy.intake import BotBuilder, MissingToolchain, load_environment, read_environment
from referee.proxy.intake.toolchains.languages import built_in_languages
from tests.support import ROOT


def environment_of(keys, base):
    return read_environment(load_yaml(Source("environment.yml", json.dumps(keys))), (), base)


def test_requirements_are_installed_once_and_a_bot_imports_numpy(
    tier, write, says, tmp_path, capsys
):
    """To need no network, the wheel holds a `numpy` that forwards to the installed one."""
    site = Path(numpy.__file__).resolve().parent.parent
    forward = (
        f"import sys; sys.path.insert(0, {str(site)!r}); del sys.modules['numpy']; import numpy"
    )
    course = write(
        {"requirements.txt": "--no-index\r\n./numpy-9-py3-none-any.whl".encode("utf-16")}, "course"
    )
    with zipfile.ZipFile(course / "numpy-9-py3-none-any.whl", "w") as wheel:
        wheel.writestr("numpy.py", forward)
        wheel.writestr(
            "numpy-9.dist-info/METADATA", "Metadata-Version: 2.1\nName: numpy\nVersion: 9"
        )
        wheel.writestr("numpy-9.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("numpy-9.dist-info/RECORD", "")
    settings = {"requirements": "requirements.txt", "folders": str(site)}
    environment = pickle.loads(pickle.dumps(environment_of(settings, course)))
    ada = write({"bot.py": "import numpy; print(numpy.linalg.det(2 * numpy.eye(2)))"})
    bob = write({"run": "python -c 'import numpy; print(numpy.ones(3).sum())'"}, "bob")
    assert says(BotBuilder(tier, environment).prepare_folder(ada)) == "4.0"
    assert says(BotBuilder(tier, environment).prepare_folder(bob)) == "3.0"
    assert capsys.readouterr().err.count("installing") == 1
    assert "No module named 'numpy'" in says(BotBuilder(tier).prepare_folder(ada))


def test_bots_get_a_copy_of_an_editable_package(tier, write, says):
    """To need no network, the project has a build backend of its own."""
    backend = """
import zipfile

def wheel(folder, file, text):
    with zipfile.ZipFile(f"{folder}/kit-1-py3-none-any.whl", "w") as made:
        made.writestr(file, text)
        made.writestr("kit-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: kit\\nVersion: 1")
        made.writestr("kit-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        made.writestr("kit-1.dist-info/RECORD", "")
    return "kit-1-py3-none-any.whl"

build_wheel = lambda folder, *_, **__: wheel(folder, "uni/kit.py", "WORD = 'copied'")
build_editable = lambda folder, *_, **__: wheel(folder, "kit.pth", "src")
"""
    project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    files = {"our kit/backend.py": backend, "our kit/pyproject.toml": project}
    # This one is in the same namespace package.
    files |= {"other/backend.py": backend.replace("kit", "other"), "other/pyproject.toml": project}
    course = write(files | {"requirements.txt": "--no-index\n-e './our kit'\n./other"}, "course")
    builder = BotBuilder(tier, environment_of({"requirements": "requirements.txt"}, course))
    bot = builder.prepare_folder(write({"bot.py": "from uni import kit, other; print(kit.WORD)"}))
    assert says(bot) == "copied"


def test_requirements_that_do_not_install_are_the_instructors_error(tier, write):
    course = write({"requirements.txt": "--no-index\n./missing-1-py3-none-any.whl"}, "course")
    builder = BotBuilder(tier, environment_of({"requirements": "requirements.txt"}, course))
    with pytest.raises(InputError, match=r"requirements\.txt: error: pip could not"):
        builder.prepare_folder(write({"bot.py": "print(1)"}))


@pytest.mark.skipif(not shutil.which("javac"), reason="no Java")
def test_jars_and_folders_reach_every_bot(tier, write, says):
    library = 'public class Lib { public static String s = System.getenv("REFEREE_FOLDERS"); }'
    course = write({"Lib.java": library, "books/e4": "e5", "jars/notes.txt": ""}, "course")
    subprocess.run(
        ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "Lib.java"], cwd=course, check=True
    )
    with zipfile.ZipFile(course / "jars" / "lib.jar", "w") as jar:
        jar.write(course / "Lib.class", "Lib.class")
    bot = """import java.nio.file.*; class Bot { public static void main(String[] a)
        throws Exception { System.out.println(Files.readString(Path.of(Lib.s, "e4"))); } }"""
    builder = BotBuilder(tier, environment_of({"jars": "jars", "folders": ["books"]}, course))
    assert says(builder.prepare_folder(write({"Bot.java": bot}))) == "e5"


def test_languages_can_be_added_and_changed(tier, write, says):
    environment = load_environment(ROOT / "tests" / "fixtures" / "environment-v1.yml")
    builder = BotBuilder(tier, environment)
    assert environment.build_seconds == 30
    assert says(builder.try_language("awk")) == "hello"
    folder = write({"a.c": '#include <stdio.h>\nint main() { printf("%d", WORD); }'})
    assert "WORD" in BotBuilder(tier).prepare_folder(folder).failure
    assert says(builder.prepare_folder(folder)) == "7"


@pytest.mark.parametrize(
    "files", [{}, {"bot.yml": "run: zzlang bot.zz"}, {"run.sh": "exec zzlang bot.zz"}]
)
def test_a_missing_toolchain_is_not_held_against_the_student(files, tier, write, says, tmp_path):
    settings = {"languages": {"zz": {"suffixes": "zz", "run": "zzlang {main}"}}}
    folder = write({"bot.zz": "hello"} | files)
    with pytest.raises(MissingToolchain, match="ada: error: 'zzlang' is needed for zz"):
        BotBuilder(tier, environment_of(settings, tmp_path)).prepare_folder(folder)
    (write({"zzlang": "#!/bin/sh\ncat $1"}, "zz/bin") / "zzlang").chmod(0o755)
    settings["tools"] = {"zzlang": "zz/bin/zzlang"}
    builder = BotBuilder(tier, environment_of(settings, tmp_path))
    assert says(builder.prepare_folder(folder)) == "hello"


def test_a_broken_toolchain_is_our_failure_and_is_not_remembered(tier, write, says, tmp_path):
    tools = write({"bin/ruby": f"#!/bin/sh\ncat {tmp_path}/ruby/lib/core"}, "ruby")
    (tools / "bin" / "ruby").chmod(0o755)
    builder = BotBuilder(tier, environment_of({"tools": {"ruby": "ruby/bin/ruby"}}, tmp_path))
    folder = write({"bot.rb": "puts 1"})
    with pytest.raises(RefereeError, match="the ruby toolchain does not work here"):
        builder.prepare_folder(folder)
    write({"lib/core": "repaired"}, "ruby")
    assert says(builder.prepare_folder(folder)) == "repaired"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nrequirments: a", ":2: error: unknown key 'requirments'; did you mean 'requirements'?"),
        ("requirements: a.txt", ":1: error: 'requirements' names 'a.txt'"),
        ("game: chess\nenvironment:\n  jars: [a.jar]", ":3: error: 'jars' names 'a.jar'"),
        ("folders: [.]", "every bot could read all of"),
        ("folders: ['~']", "every bot could read all of"),
        ("Build_Time: soon", ":1: error:"),
        ("version: 2", "reads version 1"),
        ("- a", "expected lines of `key: value`"),
        ("languages:\n  lua: {run: lua}", ":2: error: the language 'lua' needs 'suffixes'"),
        ("languages:\n  c:\n    run: a {mian}", ":3: error: unknown placeholder {mian}; did you"),
        ("languages:\n  c:\n    run: {program}", ":3: error: 'run' takes text; put the value in"),
        ("languages:\n  c:\n    entry: (", ":3: error: 'entry' is not a regular expression"),
    ],
)
def test_a_mistake_in_the_environment_is_located(text, message, write):
    with pytest.raises(InputError) as raised:
        load_environment(write({"environment.yml": text}) / "environment.yml")
    assert message in str(raised.value)


@pytest.mark.parametrize("place", ["course/bin", "downloads"])
def test_a_tool_does_not_bring_its_neighbours(place, tier, write, tmp_path):
    tool = write({"ruby": "#!/bin/sh"}, place) / "ruby"
    tool.chmod(0o755)
    course = write({}, "course/week1")
    builder = BotBuilder(tier, environment_of({"tools": {"ruby": str(tool)}}, course), course)
    assert builder.prepare_folder(write({"bot.rb": "1"})).command.readable == (tool,)


def test_our_own_table_is_as_an_instructors_would_be_read():
    table = load_yaml(read_source(ROOT / "proxy" / "intake" / "toolchains" / "languages.yml")).data
    copies = {f"copy of {name}": keys for name, keys in table.items()}
    read = environment_of({"languages": copies}, ROOT).languages
    assert [each[1:] for each in read] == [each[1:] for each in built_in_languages().values()]
