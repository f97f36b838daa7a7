"""What the instructor provides to every bot, since builds have no network."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import read_source
from referee.engine.files.units import parse_duration, parse_size
from referee.proxy.intake.cache import cache_root
from referee.proxy.intake.toolchains.languages import Language, built_in_languages
from referee.proxy.intake.unpacking.files import MAX_BYTES, Files
from referee.proxy.intake.unpacking.overlay import read_overlay

if TYPE_CHECKING:
    from referee.engine.files.yaml_file import KeyPath, YamlFile

_BUILD_SECONDS = 120.0


class Environment(NamedTuple):
    requirements: Path | None = None
    jars: tuple[Path, ...] = ()
    folders: tuple[Path, ...] = ()  # Read-only.
    tools: tuple[tuple[str, Path], ...] = ()  # Used in place of what is on the PATH.
    languages: tuple[Language, ...] = ()
    build_seconds: float = _BUILD_SECONDS
    max_size: int = MAX_BYTES  # Of a submission, unpacked.
    call: str = ""  # The function that the course has students write.
    share_rules: bool | None = None
    overlay: tuple[Path, ...] = ()  # Files, and folders of files, to lay over every submission.
    references: tuple[Path, ...] = ()  # Bots that are spared that.

    def language_table(self) -> dict[str, Language]:
        """The instructor's languages come first, and so win a suffix that two claim."""
        own = {language.name: language for language in self.languages}
        return own | built_in_languages() | own

    def suffixes(self) -> list[str]:
        return [suffix for each in self.language_table().values() for suffix in each.suffixes]

    def overlay_files(self) -> Files:
        return read_overlay(self.overlay, self.suffixes(), self.max_size) if self.overlay else {}

    def is_reference(self, bot: Path) -> bool:
        return any(bot.resolve().is_relative_to(path) for path in self.references)


def load_environment(path: Path) -> Environment:
    """Reads a file of its own, or the `environment:` of a contest or a rubric."""
    from referee.engine.files.config_file import keyword
    from referee.engine.files.yaml_file import load_yaml

    file = load_yaml(read_source(path))
    keys = file.data if isinstance(file.data, dict) else {}
    given = {keyword(key): key for key, value in keys.items() if value is not None}
    if key := given.get("environment"):
        return read_environment(file, (key,), path.parent)
    return Environment() if "game" in given else read_environment(file, (), path.parent)


def read_environment(file: YamlFile, at: KeyPath, base: Path) -> Environment:
    """The part of `file` that is at `at`. Its paths are relative to `base`."""
    from referee.engine.files.config_file import check_config
    from referee.proxy.intake.config_models import EnvironmentFile

    config = check_config(file, EnvironmentFile, base, at)
    keys, languages = config.value, []
    with config.at(*at, "requirements"):
        named = keys.requirements
        requirements = _file("requirements", base, named).resolve() if named else None
    with config.at(*at, "jars"):
        jars = tuple(jar for text in keys.jars for jar in _jars(base, text))
    with config.at(*at, "folders"):
        folders = tuple(_folder(base, text) for text in keys.folders)
    with config.at(*at, "tools"):
        tools = tuple((name, _file("tools", base, text)) for name, text in keys.tools.items())
    for name, entry in keys.languages.items():
        # An entry with the name of a built-in language changes only the keys that it gives.
        known = built_in_languages().get(name.lower(), Language(name.lower()))
        languages.append(language := known.changed(entry.model_dump(exclude_unset=True)))
        if not (language.suffixes and language.run):
            message = f"the language '{excerpt(language.name)}' needs 'suffixes' and 'run'"
            raise config.error((*at, "languages", name), message)
    with config.at(*at, "build-time"):
        seconds = parse_duration(keys.build_time) if keys.build_time else _BUILD_SECONDS
    with config.at(*at, "max-size"):
        max_size = parse_size(keys.max_size) if keys.max_size else MAX_BYTES
    with config.at(*at, "references"):
        references = tuple(_existing("references", base, t).resolve() for t in keys.references)
    with config.at(*at, "overlay"):
        environment = Environment(
            requirements,
            jars,
            folders,
            tools,
            tuple(languages),
            seconds,
            max_size,
            call=keys.call,
            share_rules=keys.share_rules,
            overlay=tuple(_existing("overlay", base, text) for text in keys.overlay),
            references=references,
        )
        environment.overlay_files()  # So that a mistake is told with its line.
    return environment


def holds_secrets(folder: Path, *working: Path) -> bool:
    """Whether `folder` holds all of home, the other bots, or one of the `working` folders."""
    private = (Path(os.path.expanduser("~")), cache_root(), *working)
    return any(path.resolve().is_relative_to(folder.resolve()) for path in private)


def absolute_path(base: Path, text: str) -> Path:
    return Path(os.path.abspath(base / os.path.expanduser(text)))


def _file(key: str, base: Path, text: str) -> Path:
    if not os.path.isfile(path := absolute_path(base, text)):
        raise InputError(f"'{key}' names '{excerpt(text)}', but {path} is not a file")
    return path


def _existing(key: str, base: Path, text: str) -> Path:
    """A file or a folder. A file keeps its name, though it be a link."""
    if not os.path.exists(path := absolute_path(base, text.replace("\\", "/"))):
        raise InputError(f"'{key}' names '{excerpt(text)}', but there is no {path}")
    if path.is_dir() and holds_secrets(path, base):
        raise InputError(
            f"'{key}' names {path}, which holds this file, your home or the cache of builds; "
            "name a folder further down, or single files"
        )
    return path


def _jars(base: Path, text: str) -> list[Path]:
    folder = absolute_path(base, text.removesuffix("*.jar"))
    if not os.path.isdir(folder):
        return [_file("jars", base, text).resolve()]
    jars = sorted(path.resolve() for path in folder.iterdir() if path.suffix.lower() == ".jar")
    if not jars:
        raise InputError(f"there is no .jar file in {folder}")
    return jars


def _folder(base: Path, text: str) -> Path:
    if not os.path.isdir(path := absolute_path(base, text)):
        raise InputError(f"'folders' names '{excerpt(text)}', but {path} is not one")
    if holds_secrets(path, base):
        raise InputError(
            f"every bot could read all of {path}, which holds this file, your home or the cache "
            "of builds; name a folder that holds only what bots may see"
        )
    return path.resolve()
