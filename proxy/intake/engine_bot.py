"""A `uci:` bot: a command or a submission, and the files that its options name."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from referee.engine.files.errors import InputError, excerpt
from referee.proxy.bot import Bot
from referee.proxy.intake.cache import key_of
from referee.proxy.intake.command_bot import digest_paths, split_command
from referee.proxy.intake.toolchains import executables
from referee.proxy.intake.toolchains.environment import holds_secrets
from referee.proxy.intake.toolchains.installed import Toolchains
from referee.proxy.players.uci.command import first_setting

_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_TAKES_PATHS = re.compile("path|file|dir|folder", re.IGNORECASE)


def submission_in(spec: str, toolchains: Toolchains, base: Path) -> Path | None:
    """The folder, archive or source file to build, unless the engine is a command."""
    words = split_command(spec.removeprefix("uci:"), base)
    path = base / os.path.expanduser(words[0])
    if not os.path.exists(path):
        return None
    if path.is_dir():  # An installed engine wins over a folder of its name, as in a shell.
        return None if "/" not in words[0] and executables.on_path(words[0]) else path
    compiled = [each for each in toolchains.languages.values() if not each.run.endswith(" {main}")]
    suffixes = [*_ARCHIVES, *(suffix for each in compiled for suffix in each.suffixes)]
    return path if path.suffix.lower() in suffixes and not os.access(path, os.X_OK) else None


def as_installed(engine: Bot, toolchains: Toolchains, base: Path) -> Bot:
    """An engine that is given as a command. A lone script may be a student's, like any source."""
    program = Path(split_command(engine.spec.removeprefix("uci:"), base)[0])
    is_source = program.suffix.lower() in toolchains.environment.suffixes()
    return with_option_files(engine._replace(is_installed=not is_source), base)


def as_engine(built: Bot, spec: str, base: Path) -> Bot:
    """A submission's bot, with the arguments and settings that end `spec`."""
    words = split_command(spec.removeprefix("uci:"), base)
    ended = ["--"] if first_setting(words) == 1 else []  # Its own last argument is no setting.
    command = built.command._replace(argv=(*built.command.argv, *ended, *words[1:]))
    bot = built._replace(spec=spec, digest=key_of(built.digest, words[1:]), command=command)
    return bot if bot.failure else with_option_files(bot, base)


def with_option_files(bot: Bot, base: Path) -> Bot:
    """An engine plays on, weaker, without a file that it cannot open. So each is shown to it."""
    argv, shown = list(bot.command.argv), list[Path]()
    for index in range(first_setting(argv), len(argv)):
        name, _, value = argv[index].partition("=")
        parts = [value] if os.path.exists(base / value) else value.split(os.pathsep)
        found = [_named(bot, name, part, base) for part in parts]
        if any(found):
            whole = (str(path or part) for path, part in zip(found, parts, strict=True))
            argv[index] = f"{name}={os.pathsep.join(whole)}"
            shown += [each for path in found if path for each in (path, *_linked_from(path))]
    if not (new := [path for path in dict.fromkeys(shown) if path not in bot.command.readable]):
        return bot._replace(command=bot.command._replace(argv=tuple(argv)))
    command = bot.command._replace(argv=tuple(argv), readable=(*bot.command.readable, *new))
    return bot._replace(command=command, digest=digest_paths(bot.digest, new))


def _named(bot: Bot, option: str, value: str, base: Path) -> Path | None:
    """The file or folder that this value names, outside the engine's own."""
    own, path = bot.command.folder, base / os.path.expanduser(value)
    if not value or (own and not os.path.isabs(value) and os.path.exists(own / value)):
        return None
    takes_paths, has_slash = _TAKES_PATHS.search(option), "/" in value or os.sep in value
    setting = f"'{excerpt(option)}={excerpt(value)}', in the bot '{excerpt(bot.spec)}'"
    if os.path.isdir(path) and (takes_paths or has_slash):
        if holds_secrets(path, base, Path.cwd()):
            problem = "holds the working folder, your home or other bots, which no bot may see"
            raise InputError(f"{setting}, {problem}; give the files a folder of their own")
    elif not os.path.isfile(path):
        if takes_paths and has_slash and "log" not in option.lower():  # A log is yet to be made.
            raise InputError(f"there is no such file or folder: {setting}")
        return None
    return path.resolve()


def _linked_from(path: Path) -> Iterator[Path]:
    """A folder of tablebases is often links to files on other disks."""
    for entry in sorted(path.iterdir()) if path.is_dir() else ():
        if entry.is_symlink() and entry.is_file():
            yield entry.resolve()
