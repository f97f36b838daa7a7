"""Turns the words of a recipe into a command for the sandbox."""

import os
import shutil
from pathlib import Path

from referee.engine.files.errors import excerpt
from referee.proxy.bot import Command
from referee.proxy.intake.building.entry_point import NATIVE_STARTS
from referee.proxy.intake.building.products import stays_inside
from referee.proxy.intake.building.recipe import Recipe, Words
from referee.proxy.intake.cache import check_programs_can_run
from referee.proxy.intake.errors import MissingToolchain, Refusal
from referee.proxy.intake.names import is_tool_name, suffix_of
from referee.proxy.intake.toolchains.executables import SYSTEM_PATH, program_name
from referee.proxy.intake.toolchains.installed import Toolchains

_IN_A_FOLDER = ("sh", "-c", 'cd "./$0" && exec "$@"')
_START_OTHER_TOOLS = ("make", "cmake")


def build_command(words: Words, recipe: Recipe, folder: Path, toolchains: Toolchains) -> Command:
    wrapper = (*_IN_A_FOLDER, recipe.build_in) if recipe.build_in else ()
    return _command(words, wrapper, _jars(recipe), recipe, folder, toolchains)


def run_command(words: Words, recipe: Recipe, folder: Path, toolchains: Toolchains) -> Command:
    wrapper, class_path = recipe.wrapper, [*recipe.class_path, *_jars(recipe)]
    if recipe.run_in:
        wrapper = (*_IN_A_FOLDER, recipe.run_in)
        class_path = [str(folder / path) for path in ("", *class_path)]
    command = _command(words, wrapper, class_path, recipe, folder, toolchains)
    if not recipe.python_path:
        return command
    env = dict(command.env)
    paths = (*(str(folder / path) for path in recipe.python_path), env.get("PYTHONPATH"))
    env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return command._replace(env=tuple(env.items()))


def _command(
    words: Words,
    wrapper: Words,
    class_path: list[str],
    recipe: Recipe,
    folder: Path,
    toolchains: Toolchains,
) -> Command:
    """What a submission says decides what is started, and never what may be read."""
    words = _through_interpreter(words, folder, recipe.run_in)
    own = _own_file(folder, words[0])
    tool = None if own else toolchains.tool_named(words[0])
    if tool:
        argv = (*toolchains.start(tool), *words[1:])
    else:
        argv = (str(own or _system_program(words[0], recipe)), *words[1:])
    if wrapper:
        argv = (_system_program(wrapper[0], recipe), *wrapper[1:], *argv)
    languages = dict.fromkeys((*recipe.uses, *toolchains.languages_using(tool)))
    scripted = not tool or tool in _START_OTHER_TOOLS
    return toolchains.command(argv, languages, folder, class_path, scripted=scripted)


def _jars(recipe: Recipe) -> list[str]:
    return sorted(path for path in recipe.files if suffix_of(path) == ".jar")


def _through_interpreter(words: Words, folder: Path, working: str) -> Words:
    """Reads a script's `#!` line for it, since that names a path on the student's machine."""
    if not (script := _own_file(folder, words[0])):
        return words
    path = f"./{script.relative_to(folder).as_posix()}"
    with script.open("rb") as file:
        head = file.readline(256)
    if head.startswith(NATIVE_STARTS):
        check_programs_can_run(folder)
        return (path, *words[1:])
    named = head[2:].decode(errors="replace").split() if head.startswith(b"#!") else []
    if named and program_name(named[0]) == "env":
        named = named[2:] if named[1:2] == ["-S"] else named[1:]
    if not named or "\0" in "".join(named):
        named = ["bash" if shutil.which("bash", path=SYSTEM_PATH) else "sh"]
    return (*named, str(script) if working else path, *words[1:])


def _own_file(folder: Path, word: str) -> Path | None:
    """The file of the submission that `word` names. A link may not lead out of the folder."""
    path = folder / word
    return path.resolve() if os.path.isfile(path) and stays_inside(path, folder) else None


def _system_program(word: str, recipe: Recipe) -> str:
    is_local = "/" in word and not word.startswith("/")
    if not is_local and (found := shutil.which(program_name(word), path=SYSTEM_PATH)):
        return found
    if is_tool_name(word, recipe.files):
        raise MissingToolchain.called(program_name(word))
    raise Refusal(f"'{excerpt(word)}' is neither a file of the submission nor an installed program")
