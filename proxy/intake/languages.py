"""The table of languages: ours in `languages.yml`, and the instructor's on top of it."""

import re
import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.text import read_source
from referee.proxy.intake.fields import Fields, read_fields

Pairs = tuple[tuple[str, str], ...]

_PLACEHOLDERS = (
    *("main", "module", "program", "sources", "all-sources", "neighbours", "includes"),
    *("heap", "scratch", "host", "port"),  # Filled in at launch.
)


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
        lines = (*self.build, self.run, *(line for _, line in self.project))
        first = (shlex.split(line)[0] for line in lines)
        named = (word for word in first if not word.startswith(("{", ".")))
        return tuple(dict.fromkeys((*named, *self.tools)))

    @property
    def compiled(self) -> bool:
        """Whether it runs something other than its source file."""
        return bool(self.build) and "{main}" not in self.run


@cache
def built_in_languages() -> dict[str, Language]:
    table = read_fields(read_source(Path(__file__).with_name("languages.yml")))
    return {language.name: language for language in read_languages(table, {})}


def read_languages(table: Fields, known: dict[str, Language]) -> tuple[Language, ...]:
    """An entry with the name of a `known` language changes only the keys that it gives."""
    return tuple(
        _language(table.mapping(name), known.get(name.lower(), Language(name.lower())))
        for name in table.names()
    )


def _language(fields: Fields, old: Language) -> Language:
    fields.allow([key.replace("_", "-") for key in Language._fields[1:]])
    suffixes = tuple("." + suffix.lower().lstrip("*.") for suffix in fields.texts("suffixes"))
    language = Language(
        old.name,
        suffixes or old.suffixes,
        fields.text("run") or old.run,
        old.build if fields.value("build") is None else fields.texts("build"),
        fields.text("entry") or old.entry,
        fields.pairs("project") or old.project,
        fields.texts("tools") or old.tools,
        fields.pairs("flags") or old.flags,
        tuple(dict(old.env + fields.pairs("env")).items()),
        fields.pairs("script-env") or old.script_env,
        fields.pairs("hello") or old.hello,
    )
    if not (language.suffixes and language.run):
        raise fields.error(None, f"the language '{excerpt(old.name)}' needs 'suffixes' and 'run'")
    _check_commands(fields, "run", (language.run,))
    _check_commands(fields, "build", language.build)
    _check_commands(fields, "project", tuple(line for _, line in language.project))
    _check_commands(fields, "flags", tuple(line for _, line in language.flags))
    try:
        re.compile(language.entry or "")
    except re.error as error:
        raise fields.error("entry", f"'entry' is not a regular expression: {error}") from None
    return language


def _check_commands(fields: Fields, key: str, lines: tuple[str, ...]) -> None:
    for line in lines:
        try:
            if not shlex.split(line):
                raise ValueError("it is empty")
        except ValueError as error:
            raise fields.error(key, f"'{key}' is not a command: {str(error).lower()}") from None
        for word in re.findall(r"(?<!\$)\{([\w-]+)\}", line):
            if word not in _PLACEHOLDERS:
                hint = suggest(word, _PLACEHOLDERS)
                raise fields.error(key, f"unknown placeholder {{{excerpt(word)}}}; {hint}")
