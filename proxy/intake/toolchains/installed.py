"""The toolchains of this machine, and the commands that use them."""

import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from referee.proxy.bot import Command
from referee.proxy.intake.errors import MissingToolchain
from referee.proxy.intake.toolchains import executables
from referee.proxy.intake.toolchains.environment import Environment
from referee.proxy.intake.toolchains.languages import Language
from referee.proxy.intake.toolchains.python import bare_python, install_requirements

_STAND_INS = {"cc": ("gcc", "clang"), "c++": ("g++", "clang++"), "node": ("nodejs",)}


class Toolchains:
    def __init__(self, environment: Environment, base: Path) -> None:
        self.environment, self.base = environment, base
        self.languages = environment.language_table()
        self._chosen = {_plain_name(name): path for name, path in environment.tools}
        known = (*self._chosen, *(p for each in self.languages.values() for p in each.programs))
        self._known = {_plain_name(tool): tool for tool in reversed(known)}  # The first one wins.
        self._found: dict[str, executables.Executable | None] = {}

    def tool_named(self, word: str) -> str | None:
        """The tool of ours that a word means, wherever its author's machine kept it."""
        return self._known.get(_plain_name(word))

    def languages_using(self, tool: str | None) -> list[Language]:
        """The first one only: `cc` is C's, though Rust links with it."""
        return [language for language in self.languages.values() if tool in language.programs][:1]

    def tools_in(self, words: Iterable[str]) -> list[str]:
        return sorted(set(filter(None, map(self.tool_named, words))))

    def languages_in(self, words: Iterable[str]) -> list[Language]:
        """Those whose tools are among the words."""
        return [each for tool in self.tools_in(words) for each in self.languages_using(tool)]

    def find(self, tool: str) -> executables.Executable | None:
        if tool not in self._found:
            path = self._locate(tool)
            self._found[tool] = executables.toolchain_program(path, self.base) if path else None
        return self._found[tool]

    def require(self, tool: str) -> executables.Executable:
        if found := self.find(tool):
            return found
        raise MissingToolchain.called(tool, *(each.name for each in self.languages_using(tool)))

    def start(self, tool: str, executable: executables.Executable | None = None) -> tuple[str, ...]:
        """The first words of a command: the tool, and the flags that suit it to the limits."""
        flags = (dict(each.flags).get(tool, "") for each in self.languages_using(tool))
        return (str((executable or self.require(tool)).path), *shlex.split("".join(flags)))

    def command(
        self,
        argv: Sequence[str],
        languages: Iterable[Language],
        folder: Path | None = None,
        class_path: Sequence[str] = (),
        *,
        scripted: bool,
    ) -> Command:
        """`argv` with all that these languages need. If `scripted`, it starts tools by name."""
        env: dict[str, str] = {}
        readable = list(self.environment.folders)
        search = []
        others = [tool for tool in self._chosen if not self.languages_using(self._known[tool])]
        for found in filter(None, map(self.find, others)):
            readable += found.readable
            search.append(str(found.path.parent))
        for language in languages:
            env |= dict(language.env + (language.script_env if scripted else ()))
            for found in filter(None, map(self.find, language.programs)):
                readable += found.readable
                search.append(str(found.path.parent))
            if "java" in language.programs:
                readable += self.environment.jars
                jars = map(str, (*class_path, *self.environment.jars))
                env["CLASSPATH"] = os.pathsep.join((".", *jars))
            if "python3" in language.programs and (packages := self._packages()):
                readable.append(packages)
                env["PYTHONPATH"] = str(packages)
        system = executables.SYSTEM_PATH.split(os.pathsep)
        own = [folder for folder in dict.fromkeys(search) if folder not in system]
        env["PATH"] = os.pathsep.join(own + system)
        if self.environment.folders:
            env["REFEREE_FOLDERS"] = os.pathsep.join(map(str, self.environment.folders))
        return Command(tuple(argv), folder, tuple(dict.fromkeys(readable)), tuple(env.items()))

    def fingerprint(self, languages: Sequence[Language]) -> object:
        """Changes whenever a build with these languages might come out differently."""
        tools = (self.find(tool) for language in languages for tool in language.programs)
        files = [*(tool.path for tool in tools if tool), *self.environment.jars]
        for folder in self.environment.folders:
            files += sorted(path for path in folder.rglob("*") if path.is_file())
        stamps = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return stamps, languages, self.command((), languages, scripted=True)

    def _locate(self, tool: str) -> Path | None:
        if chosen := self._chosen.get(_plain_name(tool)):
            return executables.behind_shim(chosen)
        if os.path.isabs(tool):
            return Path(tool) if os.path.isfile(tool) else None
        if executables.is_python(tool):
            return bare_python()
        names = (tool, *_STAND_INS.get(tool, ()))
        return next(filter(None, map(executables.on_path, names)), None)

    def _packages(self) -> Path | None:
        requirements = self.environment.requirements
        python = self.require("python3").path if "python3" in self._chosen else None
        return install_requirements(requirements, python) if requirements else None


def _plain_name(word: str) -> str:
    name = executables.program_name(word)
    return "python3" if executables.is_python(name) else "node" if name == "nodejs" else name
