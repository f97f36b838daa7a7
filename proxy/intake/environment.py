"""What the instructor provides to every bot, since builds have no network."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.text import read_source
from referee.engine.files.units import parse_duration
from referee.proxy.intake.cache import cache_root
from referee.proxy.intake.fields import Fields, read_fields
from referee.proxy.intake.languages import Language, built_in_languages, read_languages

if TYPE_CHECKING:
    from referee.engine.files.yaml_file import KeyPath, YamlFile

_KEYS = ("version", "requirements", "jars", "folders", "tools", "languages", "build-time")


class Environment(NamedTuple):
    requirements: Path | None = None
    jars: tuple[Path, ...] = ()
    folders: tuple[Path, ...] = ()  # Read-only.
    tools: tuple[tuple[str, Path], ...] = ()  # Used in place of what is on the PATH.
    languages: tuple[Language, ...] = ()
    build_seconds: float = 120.0

    def language_table(self) -> dict[str, Language]:
        """The instructor's languages come first, and so win a suffix that two claim."""
        own = {language.name: language for language in self.languages}
        return own | built_in_languages() | own


def load_environment(path: Path) -> Environment:
    """Reads a file of its own, or the `environment:` of a contest or a rubric."""
    fields = read_fields(read_source(path))
    is_config = fields.value("environment") is not None or fields.value("game") is not None
    return _environment(fields.mapping("environment") if is_config else fields, path.parent)


def read_environment(
    mapping: Mapping[str, object] | None,
    base: Path,
    file: YamlFile | None = None,
    at: KeyPath = ("environment",),
) -> Environment:
    """Paths are relative to `base`. `file` and `at` say where the mapping is, for errors."""
    return _environment(Fields(mapping, file, at), base)


def _environment(fields: Fields, base: Path) -> Environment:
    fields.check_version()
    fields.allow(_KEYS)
    requirements = fields.text("requirements")
    return Environment(
        _file(fields, "requirements", base, requirements).resolve() if requirements else None,
        tuple(jar for text in fields.texts("jars") for jar in _jars(fields, base, text)),
        tuple(_folder(fields, base, text) for text in fields.texts("folders")),
        tuple((name, _file(fields, "tools", base, text)) for name, text in fields.pairs("tools")),
        read_languages(fields.mapping("languages"), built_in_languages()),
        _build_seconds(fields),
    )


def holds_secrets(folder: Path, *working: Path) -> bool:
    """Whether `folder` holds all of home, the other bots, or one of the `working` folders."""
    private = (Path(os.path.expanduser("~")), cache_root(), *working)
    return any(path.resolve().is_relative_to(folder.resolve()) for path in private)


def _absolute(base: Path, text: str) -> Path:
    return Path(os.path.abspath(base / os.path.expanduser(text)))


def _file(fields: Fields, key: str, base: Path, text: str) -> Path:
    if not os.path.isfile(path := _absolute(base, text)):
        raise fields.error(key, f"'{key}' names '{excerpt(text)}', but {path} is not a file")
    return path


def _jars(fields: Fields, base: Path, text: str) -> list[Path]:
    folder = _absolute(base, text.removesuffix("*.jar"))
    if not os.path.isdir(folder):
        return [_file(fields, "jars", base, text).resolve()]
    jars = sorted(path.resolve() for path in folder.iterdir() if path.suffix.lower() == ".jar")
    if not jars:
        raise fields.error("jars", f"there is no .jar file in {folder}")
    return jars


def _folder(fields: Fields, base: Path, text: str) -> Path:
    if not os.path.isdir(path := _absolute(base, text)):
        raise fields.error("folders", f"'folders' names '{excerpt(text)}', but {path} is not one")
    if holds_secrets(path, base):
        raise fields.error(
            "folders",
            f"every bot could read all of {path}, which holds this file, your home or the cache "
            "of builds; name a folder that holds only what bots may see",
        )
    return path.resolve()


def _build_seconds(fields: Fields) -> float:
    text = fields.text("build-time")
    try:
        return parse_duration(text) if text else Environment().build_seconds
    except InputError as error:
        raise fields.error("build-time", error.message) from None
