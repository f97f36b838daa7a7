"""Decides how a submission is built and run. It only reads the files, and runs nothing."""

import os
import posixpath
import re
import shlex
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.proxy.intake.building.entry_point import NATIVE_STARTS, Sources, read_java
from referee.proxy.intake.building.manifest import Manifest
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import stem_of, suffix_of, words_of
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.unpacking.files import Files, find_path, folders_of

Words = tuple[str, ...]

_SHELL_SYNTAX = re.compile(r"[|&;<>$`*\n]|^(\w+=|cd |exec )")
_WINDOWS_LAUNCHER = re.compile(r"^py(\.exe)? +-3[.\d]*(?= )")
_COMPILERS = {"javac", "cc", "gcc", "clang", "c++", "g++", "clang++", "rustc", "cargo", "make"}
_IN_A_COPY = 'cp -R . "$TMPDIR/bot" && cd "$TMPDIR/bot" && exec "$@"'


class Recipe(NamedTuple):
    files: Files
    build: tuple[Words, ...]
    run: Words | None  # None for whichever program the build makes.
    needs: tuple[Language, ...]  # Their toolchains must work, or the fault is not the student's.
    uses: tuple[Language, ...]  # Their toolchains are shown to it, if this machine has them.
    notes: tuple[str, ...]
    build_is_a_guess: bool = False  # Then a script is run even if the build fails.
    wrapper: Words = ()  # Goes before `run`.


class Planner:
    def __init__(self, files: Files, manifest: Manifest, toolchains: Toolchains) -> None:
        self._files, self._manifest, self._toolchains = dict(files), manifest, toolchains
        self._sources = Sources(self._files, toolchains.languages)
        self._folders = folders_of(files)
        self._notes: list[str] = []
        self._restore_java_names()
        self._build = tuple(map(self._words, manifest.build)) or self._script("build")

    def plan(self, second_program: str | None = None) -> Recipe:
        """For the bot, or for the command of a second program in the same files."""
        line = second_program or self._manifest.run
        words = self._words(line) if line else next(iter(self._script("run")), None)
        main: str | None
        if words is None:
            main = self._sources.entry_point()
            if len(self._sources.code()) > 1:
                self._notes.append(f"took {excerpt(main)} as the entry point")
            words = (f"./{main}",)
        elif not (main := self._source_meant_by(words[0], anything=not second_program)):
            return self._as_written(words)
        if language := self._sources.language(main):
            return self._from_source(language, main, words, named=bool(line))
        return self._as_written((f"./{main}", *words[1:]))

    def _source_meant_by(self, word: str, anything: bool) -> str | None:
        """The file behind `./tester`: itself, or else a `tester.py` or `tester.c`."""
        path = find_path(self._files, word)
        if path and self._sources.language(path):
            return path
        if not word.startswith("./") or self._build:
            return None
        if path and not self._files[path].startswith(NATIVE_STARTS):
            return None
        if self._toolchains.tool_named(word):
            return None
        code = [p for p in sorted(self._files) if self._sources.language(p) or p.endswith(".sh")]
        alike = [p for p in code if stem_of(p).lower() == stem_of(word).lower()]
        if alike:
            return min(alike, key=lambda p: (p.count("/"), not self._sources.can_start(p)))
        if anything and not path and any(each.compiled for each in self._sources.present()):
            return self._sources.entry_point()
        return None

    def _from_source(self, language: Language, main: str, words: Words, named: bool) -> Recipe:
        main = self._with_lower_case_suffix(main)
        run: Words | None = (*self._fill(language.run, language, main), *words[1:])
        if package := self._python_package(main):
            run = ("python3", "-m", package, *words[1:])
        build = self._build or self._project(language)
        if build and language.run.startswith("{program}"):
            run = words if named and not self._sources.language(words[0]) else None
        if build:
            return self._recipe(build, run, language)
        build = tuple(self._fill(line, language, main) for line in language.build)
        return Recipe(self._files, build, run, (language,), (language,), tuple(self._notes))

    def _as_written(self, run: Words) -> Recipe:
        """A command or a script of the student's, built as well as can be guessed."""
        tool = self._toolchains.tool_named(run[0])
        direct = self._toolchains.languages_using(tool)
        if self._build or any(not language.compiled for language in direct):
            return self._recipe(self._build, run, *direct)
        if self._words_in(run) & _COMPILERS:
            self._notes.append(
                "it compiles as it starts, so it runs in a fresh copy in every match"
            )
            return self._recipe((), run, *direct)._replace(wrapper=("sh", "-c", _IN_A_COPY, "sh"))
        for language in direct or self._sources.present():
            if language.compiled and (build := self._usual_build(language, run)):
                return self._recipe(build, run, language)._replace(build_is_a_guess=not tool)
        return self._recipe((), run, *direct)

    def _usual_build(self, language: Language, run: Words) -> tuple[Words, ...]:
        if project := self._project(language):
            return project
        mains = list(filter(self._sources.can_start, self._sources.code(language)))
        mentioned = self._words_in(run)
        mains.sort(key=lambda path: stem_of(path) not in mentioned)
        return tuple(self._fill(line, language, mains[0]) for line in language.build if mains)

    def _recipe(self, build: tuple[Words, ...], run: Words | None, *needs: Language) -> Recipe:
        """The student's own commands may call any toolchain, so look at what they mention."""
        words = set().union(*map(self._words_in, (*build, run or ())))
        tools, mentioned = self._toolchains.tools_in(words), self._toolchains.languages_in(words)
        present = self._sources.present()
        for language in present:
            called = [tool for tool in tools if tool in language.programs]
            if called and not any(map(self._toolchains.find, called)):
                self._toolchains.require(called[0])
        needed = tuple(dict.fromkeys((*needs, *(each for each in mentioned if each in present))))
        uses = tuple(dict.fromkeys((*needed, *mentioned, *present)))
        return Recipe(self._files, build, run, needed, uses, tuple(self._notes))

    def _words_in(self, command: Words) -> set[str]:
        """The words of a command, and of the scripts of the submission that it names."""
        words = words_of(" ".join(command))
        for path, data in self._files.items():
            if posixpath.basename(path) in words and not data.startswith(NATIVE_STARTS):
                text = self._sources.text(path)[:65536]
                shebang = text.partition("\n")[0] if text.startswith("#!") else ""
                is_shell = not self._sources.language(path) and re.search(r"^$|sh\b", shebang)
                body = re.sub(r"#.*", "", text) if is_shell else ""
                words |= words_of(f"{shebang} {body}")
        return words

    def _words(self, line: str) -> Words:
        line = _WINDOWS_LAUNCHER.sub("python3", line)
        if _SHELL_SYNTAX.search(line):
            return ("sh", "-ec", line)
        try:
            words = shlex.split(re.sub(r"(?<=[\w.])\\(?=\w)", "/", line))
        except ValueError as error:
            raise Refusal(f"'{excerpt(line)}' is not a command: {str(error).lower()}") from None
        if not words:
            raise Refusal("the command is empty")
        return tuple(map(self._in_true_case, words))

    def _in_true_case(self, word: str) -> str:
        path = find_path(self._files, word) if "." in word else None
        if path is None or path == posixpath.normpath(word):
            return word
        self._notes.append(f"read {excerpt(word)} as {excerpt(path)}")
        return f"./{path}"

    def _script(self, name: str) -> tuple[Words, ...]:
        found = filter(None, (find_path(self._files, name + end) for end in ("", ".sh", ".bash")))
        return tuple((f"./{path}",) for path in found)[:1]

    def _project(self, language: Language) -> tuple[Words, ...]:
        for name, line in language.project:
            if path := find_path(self._files, name):
                self._files.setdefault(name, self._files[path])
                return (tuple(shlex.split(line)),)
        return ()

    def _restore_java_names(self) -> None:
        """Java insists that `Bot-1.java` or `bot.JAVA` be named after its public class."""
        for path in [path for path in self._files if suffix_of(path) == ".java"]:
            name = read_java(self._sources.text(path)).public_class or stem_of(path)
            self._rename(path, posixpath.join(posixpath.dirname(path), f"{name}.java"))

    def _with_lower_case_suffix(self, main: str) -> str:
        renamed = {
            path: self._rename(path, posixpath.splitext(path)[0] + suffix_of(path))
            for path in list(self._files)
            if self._sources.language(path)
        }
        return renamed[main]

    def _rename(self, old: str, new: str) -> str:
        if new in self._files or new in self._folders:
            return old
        self._files[new] = self._files.pop(old)
        self._notes.append(f"renamed {excerpt(old)} to {excerpt(new)}")
        return new

    def _python_package(self, main: str) -> str | None:
        """The module to run, if the entry point imports from the package that it is in."""
        top, slash, _ = main.partition("/")
        inside = rf"^ *(from +\.|(from|import) +{re.escape(top)}\b)"
        if slash and main.endswith(".py") and re.search(inside, self._sources.text(main), re.M):
            return self._sources.module(main)
        return None

    def _fill(self, line: str, language: Language, main: str) -> Words:
        """A line of the language table, for this entry point."""
        others = [path for path in self._sources.code(language) if path != main]
        helpers = [path for path in others if not self._sources.can_start(path)]
        folder, name = posixpath.split(main)
        headers = (p for p in self._files if suffix_of(p) in (".h", ".hh", ".hpp"))
        program = posixpath.splitext(main)[0]
        if os.name == "nt" or program in self._folders:
            program += ".exe"
        lists = {
            "{sources}": [main, *helpers],
            "{all-sources}": [main, *(p for p in others if posixpath.basename(p) != name)],
            "{neighbours}": [main, *(p for p in helpers if posixpath.dirname(p) == folder)],
        }
        words: list[str] = []
        for word in shlex.split(line):
            if word in lists:
                words += map(_not_a_flag, lists[word])
            elif word == "{includes}":
                words += sorted({f"-I./{posixpath.dirname(path)}" for path in headers} | {"-I./"})
            else:
                word = word.replace("{module}", self._sources.module(main) or "")
                word = word.replace("{program}", f"./{program}")
                words.append(word.replace("{main}", _not_a_flag(main)))
        return tuple(words)


def _not_a_flag(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path
