"""The table of languages: ours in `languages.yml`, and the instructor's on top of it."""

import shlex
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from referee.engine.files.text import read_shipped

Pairs = tuple[tuple[str, str], ...]


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...] = ()
    run: str = ""
    build: tuple[str, ...] = ()
    entry: str | None = None  # A pattern that a file must hold to be the entry point.
    project: Pairs = ()  # A file such as `Makefile`, and the command that then builds instead.
    tools: tuple[str, ...] = ()  # Programs that it uses, beside those that start its commands.
    flags: Pairs = ()  # By tool: put before its arguments.
    env: Pairs = ()
    script_env: Pairs = ()  # Does the work of `flags` when a script starts the tool.
    hello: Pairs = ()  # A file name and a program that prints "hello".

    @property
    def programs(self) -> tuple[str, ...]:
        """Every tool that it may call."""
        for_projects = _first_words(line for _, line in self.project)
        return tuple(dict.fromkeys((*self.usual_programs, *for_projects, *self.tools)))

    @property
    def usual_programs(self) -> tuple[str, ...]:
        """Those that build and run a program that has no project file."""
        return _first_words((*self.build, self.run))

    @property
    def compiled(self) -> bool:
        """Whether it runs something other than its source file."""
        return bool(self.build) and "{main}" not in self.run

    def changed(self, keys: Mapping[str, Any]) -> "Language":
        """With the keys of an entry in the table. `env` adds to ours, and `build` may be empty."""
        given: dict[str, Any] = {
            key.replace("-", "_"): tuple(value.items()) if isinstance(value, dict) else value
            for key, value in keys.items()
            if value or key == "build"
        }
        given |= {key: tuple(value) for key, value in given.items() if isinstance(value, list)}
        given["env"] = tuple(dict(self.env + given.get("env", ())).items())
        return self._replace(**given)


def _first_words(lines: Iterable[str]) -> tuple[str, ...]:
    first = (shlex.split(line)[0] for line in lines)
    return tuple(word for word in first if not word.startswith(("{", ".")))


@cache
def built_in_languages() -> dict[str, Language]:
    """Our table is written as `LanguageKeys` would leave it, so reading it needs no pydantic."""
    from referee.engine.files.yaml_file import load_yaml

    table = load_yaml(read_shipped(Path(__file__).with_name("languages.yml")), shipped=True).data
    return {name: Language(name).changed(keys) for name, keys in table.items()}
