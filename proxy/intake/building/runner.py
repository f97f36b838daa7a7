"""Follows a recipe: builds once in the sandbox, and gives the command that runs the result."""

import os
import re
import shlex
import shutil
import stat
import time
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import RefereeError, excerpt
from referee.proxy.bot import MIB, Command, Limits, Tier
from referee.proxy.intake.building.entry_point import NATIVE_STARTS, choose, has_usual_name
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.building.recipe import Planner, Recipe, Words
from referee.proxy.intake.cache import Facts, cached, key_of
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import listing, suffix_of
from referee.proxy.intake.toolchains.executables import SYSTEM_PATH, program_name
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import WRITTEN_AT, digest_files, write_files

BUILD_LIMITS = Limits(memory=2048 * MIB, processes=256, scratch=1024 * MIB)

_MAX_OUTPUT = 32 * 1024
_NO_ROOM = re.compile("No space left on device|Disk quota exceeded")
_SHORT_OF_SOMETHING = re.compile(
    "Killed|Terminated|[Oo]ut of memory|Cannot allocate memory|Resource temporarily unavailable"
)


class Built(NamedTuple):
    command: Command
    output: str
    notes: tuple[str, ...]


class RecipeRunner:
    def __init__(self, toolchains: Toolchains, tier: Tier) -> None:
        self._toolchains, self._tier = toolchains, tier

    def build(self, recipe: Recipe, *, check_toolchain: bool = True) -> Built:
        tools = self._toolchains.fingerprint(recipe.uses) if recipe.build else None
        key = key_of(digest_files(recipe.files), recipe.build, tools, self._tier)
        folder, facts = cached("builds", key, lambda at: self._make(recipe, at, check_toolchain))
        output, failure = facts.get("output", ""), facts.get("failure")
        if failure and not recipe.build_is_a_guess:
            raise Refusal(failure, output)
        try:
            run = recipe.run or (f"./{_new_program(folder)}",)
            command = self._command(run, recipe, folder, recipe.wrapper)
        except Refusal as refusal:
            raise Refusal(failure or refusal.reason, output) from None
        return Built(command, output, tuple(filter(None, (failure, facts.get("note")))))

    def hello(self, language: Language) -> Built:
        """Builds a program that is known to be right, so that a failure is this machine's."""
        files = {name: f"{text}\n".encode() for name, text in language.hello}
        try:
            recipe = Planner(files, Manifest(), self._toolchains).plan()
            return self.build(recipe, check_toolchain=False)
        except Refusal as refusal:
            raise RefereeError(
                f"the {language.name} toolchain does not work here (sandbox: {self._tier}), since "
                f"even a program that prints hello fails ({refusal.reason}). Repair it, or name "
                "what it must read under `folders:` in the environment. `referee doctor` tries it."
            ) from None

    def _make(self, recipe: Recipe, folder: Path, check_toolchain: bool) -> Facts:
        write_files(recipe.files, folder)
        facts = self._run_steps(recipe, folder)
        failed = "failure" in facts
        if failed and _NO_ROOM.search(facts["output"]) and _is_nearly_full(folder):
            raise OSError("the disk is full")
        if check_toolchain and (failed or not recipe.build):  # A build that works is proof enough.
            for language in recipe.needs:
                if language.hello:
                    self.hello(language)
        if failed and ("passing" in facts or not check_toolchain):  # Not kept: it may work later.
            raise Refusal(facts["failure"], facts["output"])
        return facts

    def _run_steps(self, recipe: Recipe, folder: Path) -> Facts:
        from referee.proxy.sandbox.run import run_confined

        output, left = "", self._toolchains.environment.build_seconds
        facts: Facts = {}
        for words in recipe.build:
            command = self._command(words, recipe, folder)
            started = time.monotonic()
            done = run_confined(command, BUILD_LIMITS, self._tier, max(round(left, 1), 0.1))
            left -= time.monotonic() - started
            if removed := _remove_ways_out(folder):
                facts["note"] = f"removed the build's links out of its folder: {listing(removed)}"
            said = done.output.replace(f"{folder}{os.sep}", "")
            output = _capped(f"{output}$ {excerpt(shlex.join(words), 400)}\n{said}")
            if done.problem or done.status:
                cause = done.problem or f"failed: {_first_error(said, done.status)}"
                facts["failure"] = f"the build {cause}"
                ordinary = not done.problem and 0 < (done.status or 0) < 126
                if not ordinary or _SHORT_OF_SOMETHING.search(said) or _NO_ROOM.search(said):
                    facts["passing"] = "perhaps"
                break
        return facts | {"output": output}

    def _command(self, words: Words, recipe: Recipe, folder: Path, wrapper: Words = ()) -> Command:
        """What a submission says decides what is started, and never what may be read."""
        words = self._through_interpreter(words, folder)
        own = _own_file(folder, words[0])
        tool = None if own else self._toolchains.tool_named(words[0])
        if tool:
            argv = (*self._toolchains.start(tool), *words[1:])
        else:
            argv = (str(own or _system_program(words[0])), *words[1:])
        if wrapper:
            argv = (_system_program(wrapper[0]), *wrapper[1:], *argv)
        languages = dict.fromkeys((*recipe.uses, *self._toolchains.languages_using(tool)))
        jars = sorted(path for path in recipe.files if suffix_of(path) == ".jar")
        scripted = not tool or tool == "make"
        return self._toolchains.command(argv, languages, folder, jars, scripted=scripted)

    def _through_interpreter(self, words: Words, folder: Path) -> Words:
        """Reads a script's `#!` line for it, since that names a path on the student's machine."""
        if not (script := _own_file(folder, words[0])):
            return words
        path = f"./{script.relative_to(folder).as_posix()}"
        with script.open("rb") as file:
            head = file.readline(256)
        if head.startswith(NATIVE_STARTS):
            return (path, *words[1:])
        named = head[2:].decode(errors="replace").split() if head.startswith(b"#!") else []
        if named and program_name(named[0]) == "env":
            named = named[2:] if named[1:2] == ["-S"] else named[1:]
        if not named or "\0" in "".join(named):
            named = ["bash" if shutil.which("bash", path=SYSTEM_PATH) else "sh"]
        return (*named, path, *words[1:])


def _own_file(folder: Path, word: str) -> Path | None:
    """The file of the submission that `word` names. A link may not lead out of the folder."""
    path = folder / word
    return path.resolve() if os.path.isfile(path) and _stays_inside(path, folder) else None


def _stays_inside(path: Path, folder: Path) -> bool:
    return os.path.exists(path) and path.resolve().is_relative_to(folder)


def _system_program(word: str) -> str:
    is_local = "/" in word and not word.startswith("/")
    if not is_local and (found := shutil.which(program_name(word), path=SYSTEM_PATH)):
        return found
    raise Refusal(f"'{excerpt(word)}' is neither a file of the submission nor an installed program")


def _new_program(folder: Path) -> str:
    made = []
    for path in folder.rglob("*"):
        status = path.lstat()
        is_new = stat.S_ISREG(status.st_mode) and status.st_mtime != WRITTEN_AT
        if is_new and path.suffix in ("", ".out", ".exe") and os.access(path, os.X_OK):
            made.append(path.relative_to(folder).as_posix())
    if not made:
        raise Refusal("the build made no program; add a bot.yml with a `run:` line")
    return choose(sorted(made), has_usual_name, lambda path: "test" not in path.lower())


def _remove_ways_out(folder: Path) -> list[str]:
    """Leaves only folders, files that we can read, and links that stay inside."""
    removed, waiting = [], [folder]
    while waiting:
        parent = waiting.pop()
        if len(parent.parts) > len(folder.parts) + 60 or len(os.fsencode(parent)) > 3000:
            raise Refusal("the build made folders that are nested too deep")
        parent.chmod(0o755)
        for path in list(parent.iterdir()):
            mode = path.lstat().st_mode
            if stat.S_ISDIR(mode):
                waiting.append(path)
            elif stat.S_ISREG(mode):
                path.chmod(mode & 0o755 | 0o644)
            elif not (stat.S_ISLNK(mode) and _stays_inside(path, folder)):
                path.unlink()
                removed.append(path.relative_to(folder).as_posix())
    return removed


def _is_nearly_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < BUILD_LIMITS.scratch


def _first_error(output: str, status: int | None) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"(?i)error\b|undefined", line)]
    if not lines:
        return f"exit status {status}"
    return excerpt(errors[0] if errors else lines[-1], 200)


def _capped(output: str) -> str:
    if len(output) <= _MAX_OUTPUT:
        return output
    return f"{output[: _MAX_OUTPUT // 2]}\n[… cut …]\n{output[-_MAX_OUTPUT // 2 :]}"
