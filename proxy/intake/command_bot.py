"""A bot that the operator gave as a command. It sees its program and the files that it names."""

import hashlib
import os
import re
import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.proxy.bot import Bot, Command, Tier
from referee.proxy.intake.cache import key_of
from referee.proxy.intake.names import is_junk, words_of
from referee.proxy.intake.toolchains import executables
from referee.proxy.intake.toolchains.environment import absolute_path, holds_secrets
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.intake.toolchains.languages import Language

_TAKES_FOLDERS = ("-cp", "-classpath", "--class-path", "-I")
_TAKES_TEXT = ("-m", "-c", "-e")
_SCRIPT_NAME = re.compile(r"[^-\s{]\S*\.(py|js|rb|rkt)")
_SHELL_OPERATORS = ("|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1")
_SETTLED_AFTER = 3.0  # Seconds. A file's times may be too coarse to tell two quick writes apart.


def command_bot(spec: str, name: str | None, toolchains: Toolchains, base: Path) -> Bot:
    is_engine = spec.startswith("uci:")
    first, *rest = split_command(spec.removeprefix("uci:"), base)
    arguments = _Arguments(base)
    program = _program(first, base, toolchains, is_alone=not rest)
    if interpreter := _interpreter(program, toolchains):
        first, *flags = interpreter
        rest = [*flags, str(program), *rest]
        program = _program(first, base, toolchains, is_alone=False)
    if tool := toolchains.tool_named(first):
        executable = executables.toolchain_program(program, base)
    else:
        executable = executables.lone_program(program)
    start = toolchains.start(tool, executable) if tool else (str(executable.path),)
    argv = (*start, *map(arguments.absolute, ["", *rest], rest))
    if tool and rest and _SCRIPT_NAME.fullmatch(rest[0]) and not arguments.paths:
        raise InputError(f"there is no such file, in the bot '{excerpt(spec)}'", rest[0])
    files = [path for path in arguments.paths if path.is_file()]
    is_shell = program.name in ("sh", "bash", "dash", "zsh", "env")
    languages = (
        _languages_in(rest, files, toolchains) if is_shell else toolchains.languages_using(tool)
    )
    command = toolchains.command(argv, languages, scripted=is_shell)
    readable = (*executable.readable, *arguments.paths, *command.readable)
    own_program = [] if tool or is_shell else [executable.path]
    return Bot(
        name or (files[0] if files and (tool or is_shell or interpreter) else Path(first)).stem,
        spec,
        digest_paths(spec, [*own_program, *arguments.paths]),
        command._replace(readable=tuple(dict.fromkeys(readable))),
        "tcp" if "{port}" in spec and not is_engine else "stdio",
        "uci" if is_engine else "xml",
        notes=tuple(arguments.notes),
    )


@dataclass(frozen=True)
class NoControls:
    """`Bot.controls` for a command in no language that we know. It only checks the files."""

    command: Command
    tier: Tier

    def __call__(self) -> Sequence[Bot]:
        from referee.proxy.intake.building.control import check_files

        check_files(self.command, self.tier)
        return ()


class _Arguments:
    """A command does not run in the working folder, so the paths in it are made absolute."""

    def __init__(self, base: Path) -> None:
        self._base = base
        self.paths: list[Path] = []
        self.notes: list[str] = []

    def absolute(self, before: str, word: str) -> str:
        if before in _TAKES_FOLDERS:
            parts = word.split(os.pathsep)
            return os.pathsep.join(self._path(part, folder=True) or part for part in parts)
        if before in _TAKES_TEXT:
            return word
        key, equals, value = word.partition("=")
        if whole := self._path(word):
            return whole
        return key + equals + (self._path(value) or value)

    def _path(self, word: str, folder: bool = False) -> str | None:
        path = self._base / os.path.expanduser(word)
        # A bare word such as `random` is not taken for the folder that happens to have its name.
        means_folder = folder or word == "." or "/" in word or os.sep in word
        if not word or not (os.path.isfile(path) or (means_folder and os.path.isdir(path))):
            return None
        path = path.resolve()
        if holds_secrets(path, self._base, Path.cwd()):
            self.notes.append(
                f"a sandbox does not show it '{excerpt(word)}', which holds the working folder, "
                "your home or other bots; put the bot in a folder of its own and name that"
            )
        else:
            self.paths.append(path)
        return str(path)


def split_command(line: str, base: Path) -> list[str]:
    if line and os.path.exists(base / line):  # The path of an engine, with spaces in it.
        return [line]
    try:
        words = _split_words(line)
    except ValueError as error:
        raise InputError(f"cannot read the bot '{excerpt(line)}': {str(error).lower()}") from None
    if not words or not words[0]:
        raise InputError("a bot is a folder, an archive, a file, a command or builtin:KIND")
    for word in words:
        if word in _SHELL_OPERATORS and f" {word} " in line:
            message = f"no shell runs the bot '{excerpt(line)}', so '{word}' would not work"
            raise InputError(f"{message}; put the line in a `run` script in the bot's folder")
    return words


def _split_words(line: str) -> list[str]:
    """Splits as a shell would. On Windows a backslash is part of a path, not an escape."""
    return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)


def _program(word: str, base: Path, toolchains: Toolchains, is_alone: bool) -> Path:
    local = absolute_path(base, word)
    if executables.program_name(word) == word.removesuffix(".exe"):
        chosen = dict(toolchains.environment.tools).get(word)
        if found := executables.behind_shim(chosen) if chosen else executables.on_path(word):
            return found
        if executables.is_python(word):
            return toolchains.require("python3").path
    if os.path.isfile(local):
        return executables.behind_shim(local) or local
    message = f"there is no file, folder or program called '{excerpt(word)}'"
    if is_alone and os.path.isdir(local.parent):
        hint = suggest(local.name, [*os.listdir(local.parent), "builtin:random", "builtin:greedy"])
        message += f"; {hint}" if hint.startswith("did you mean") else ""
    raise InputError(message)


def _interpreter(program: Path, toolchains: Toolchains) -> list[str]:
    """What runs the program, if it is a script: its `#!` line, or its language's interpreter."""
    try:
        with program.open("rb") as file:
            head = file.readline(256).decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read this program: {error.strerror}", str(program)) from None
    if toolchains.tool_named(program.name):
        return []
    if head.startswith("#!") and (words := head[2:].split()):
        through_env = executables.program_name(words[0]) == "env"
        return [word for word in words[1:] if word != "-S"] if through_env else words
    for language in toolchains.languages.values():
        if program.suffix.lower() in language.suffixes and language.run.endswith(" {main}"):
            return _split_words(language.run)[:-1]
    if not os.access(program, os.X_OK):
        raise InputError("this file may not be run; use chmod +x on it", str(program))
    return []


def _languages_in(words: list[str], files: list[Path], toolchains: Toolchains) -> list[Language]:
    """The languages whose tools a shell command, or the script that it runs, mentions."""
    text = " ".join(words)
    for script in files[:1]:
        with script.open(errors="replace") as file:
            text += " " + file.read(65536)
    mentioned = set(toolchains.languages_in(words_of(text)))
    return sorted(mentioned, key=lambda language: language.name)


def digest_paths(spec: str, paths: list[Path]) -> str:
    contents = []
    for path in paths:
        for each in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if each.is_symlink() or any(map(is_junk, each.relative_to(path).parts)):
                continue
            if each.is_file() and os.access(each, os.R_OK):
                contents.append(_digest(each))
    return key_of(spec, contents)


def _digest(path: Path) -> bytes:
    """An engine is large, and often entered twice. It is read again only if it may have changed."""
    now = path.stat()
    if time.time() - max(now.st_mtime, now.st_ctime) < _SETTLED_AFTER:
        return _read_digest.__wrapped__(path, ())
    return _read_digest(path, (now.st_ino, now.st_size, now.st_mtime_ns, now.st_ctime_ns))


@lru_cache(maxsize=256)
def _read_digest(path: Path, version: tuple[int, ...]) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
