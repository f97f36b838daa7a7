"""Reads the small YAML mappings of this package, with an error that names the line."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import DEFAULT_LIMIT, Source

if TYPE_CHECKING:
    from referee.engine.files.yaml_file import KeyPath, YamlFile

VERSION = 1


def split_words(line: str) -> list[str]:
    """Splits as a shell would. On Windows a backslash is part of a path, not an escape."""
    return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)


def read_fields(source: Source, limit: int = DEFAULT_LIMIT) -> Fields:
    from referee.engine.files.yaml_file import load_yaml

    file = load_yaml(source, limit)
    return Fields(file.data, file)


class Fields:
    """One mapping. Its keys are read in any letter case, and with `_` for `-`."""

    def __init__(self, data: Any, file: YamlFile | None, at: KeyPath = ()) -> None:
        self._file, self._at = file, at
        if data is not None and not isinstance(data, dict):
            raise self.error(None, f"expected lines of `key: value`, not '{excerpt(str(data))}'")
        self._data: dict[str, Any] = data or {}
        self._typed = {str(key).strip().lower().replace("_", "-"): key for key in self._data}

    def names(self) -> list[str]:
        """The keys as typed."""
        return list(self._data)

    def error(self, key: str | None, message: str) -> InputError:
        if not self._file:
            return InputError(message)
        at = self._at if key is None else (*self._at, self._typed.get(key, key))
        return self._file.error(at, message)

    def unknown(self, known: Collection[str]) -> list[str]:
        return [key for key in self._typed if key not in known]

    def allow(self, known: Collection[str]) -> None:
        for key in self.unknown(known):
            raise self.error(key, f"unknown key '{excerpt(key)}'; {suggest(key, known)}")

    def check_version(self) -> None:
        version = self.text("version") or str(VERSION)
        if not re.fullmatch(rf"{VERSION}(\.0)?", version):
            message = f"this Referee reads version {VERSION} of the file, not '{excerpt(version)}'"
            raise self.error("version", f"{message}; upgrade Referee or remove the line")

    def value(self, key: str) -> Any:
        return self._data.get(self._typed.get(key, key))

    def text(self, key: str) -> str | None:
        return None if self.value(key) is None else self._text(key, self.value(key)) or None

    def texts(self, key: str) -> tuple[str, ...]:
        """A list, or one item standing for a list of one."""
        value = self.value(key)
        items = value if isinstance(value, list) else [value]
        texts = (self._text(key, item) for item in items if item is not None)
        return tuple(filter(None, texts))

    def commands(self, key: str) -> tuple[str, ...]:
        for line in self.texts(key):
            try:
                shlex.split(line, comments=True)
            except ValueError as error:
                raise self.error(key, f"'{key}' is not a command: {str(error).lower()}") from None
        return self.texts(key)

    def mapping(self, key: str) -> Fields:
        return Fields(self.value(key), self._file, (*self._at, self._typed.get(key, key)))

    def pairs(self, key: str) -> tuple[tuple[str, str], ...]:
        inner = self.mapping(key)
        return tuple((name, inner.text(name) or "") for name in inner.names())

    def _text(self, key: str, value: Any) -> str:
        if isinstance(value, dict | list):
            raise self.error(key, f"'{excerpt(key)}' takes text; put the value in quotes")
        text = str(value).lower() if isinstance(value, bool) else str(value)
        text = text.replace("\N{NO-BREAK SPACE}", " ").strip()  # As pasted from a web page.
        if re.search("[\0\ud800-\udfff]", text):
            raise self.error(key, f"'{excerpt(key)}' holds a character that is not text")
        return text
