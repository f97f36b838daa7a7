"""The values of a rule file. Asking for one in the wrong shape is an error that names its line."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.yaml_file import KeyPath, YamlFile, unknown_key

T = TypeVar("T")

_QUOTED_NUMBER = re.compile(r"\s*-?[0-9]{1,99}(\.[0-9]{1,99})?\s*")


class YamlNode(NamedTuple):
    """A value, with its file and line. A key set to null counts as absent."""

    value: Any  # None, a scalar, a list of nodes or a dict of nodes.
    path: tuple[str, ...]  # As typed.
    file: str
    line: int | None
    note: str = ""

    @property
    def given(self) -> bool:
        return self.value is not None

    @property
    def key(self) -> str:
        return self.path[-1]

    def error(self, message: str) -> InputError:
        where = f"{excerpt('.'.join(self.path), 80)}{self.note}: " if self.path else ""
        return InputError(where + message, self.file, self.line)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Gives this value's place to an `InputError` raised inside."""
        try:
            yield
        except InputError as error:
            raise self.error(error.message) from None

    def mapping(self) -> Mapping[str, "YamlNode"]:
        """Unlike `entries`, this has the keys that are set to null too."""
        if self.given and not isinstance(self.value, dict):
            raise self._wrong("a mapping of keys to values")
        return self.value or {}

    def get(self, key: str) -> "YamlNode":
        found: YamlNode | None = self.mapping().get(key)
        return self._replace(value=None, path=(*self.path, key)) if found is None else found

    def entries(self) -> dict[str, "YamlNode"]:
        return {key: node for key, node in self.mapping().items() if node.given}

    def only(self, *keys: str) -> "YamlNode":
        for key, node in self.mapping().items():
            if key not in keys:
                message = unknown_key(node.key, keys, not self.path and node.line == self.line)
                raise node._replace(path=self.path).error(message)
        return self

    def items(self) -> list["YamlNode"]:
        """A list's items. Any other value stands for a list of one."""
        return self.value if isinstance(self.value, list) else [self] if self.given else []

    def text(self, default: str | None = None) -> str:
        if self.value is None and default is not None:
            return default
        if type(self.value) not in (str, int):
            raise self._wrong("text", "; put quotes round it")
        return str(self.value).strip()

    def parsed(self, parse: Callable[[str], T]) -> T:
        """Text as `parse` reads it, with any spaces round it."""
        text = self.value if isinstance(self.value, str) else self.text("")
        with self.locating():
            return parse(text)

    def word(self, choices: Collection[str], default: str | None = None) -> str:
        if self.given and type(self.value) not in (str, int):
            raise self._wrong(f"one of {', '.join(choices)}")
        word = self.text(default).lower().replace("_", "-")
        if word not in choices:
            raise self.error(f"unknown word '{excerpt(word)}'; {suggest(word, choices)}")
        return word

    def flag(self, default: bool = False) -> bool:
        value = {"true": True, "false": False}.get(str(self.value).strip().lower())
        if self.given and value is None:
            raise self._wrong("true or false")
        return default if value is None else value

    def whole(self, low: int, high: int, default: int | None = None) -> int:
        if self.value is None and default is not None:
            return default
        number = self._number()
        if number is None or not low <= number <= high or number != int(number):
            raise self._wrong(f"a whole number from {low} to {high}")
        return int(number)

    def number(self, low: int, high: int, default: float) -> float:
        number = self._number() if self.given else default
        if number is None or not low <= number <= high:
            raise self._wrong(f"a number from {low} to {high}")
        return number

    def map(self, change: Callable[["YamlNode"], "YamlNode"]) -> "YamlNode":
        """The tree with `change` applied to every node, leaves first."""
        value = self.value
        if isinstance(value, dict):
            value = {key: node.map(change) for key, node in value.items()}
        elif isinstance(value, list):
            value = [node.map(change) for node in value]
        return change(self._replace(value=value))

    def data(self) -> Any:
        if isinstance(self.value, dict):
            return {node.key: node.data() for node in self.value.values()}
        return [node.data() for node in self.value] if isinstance(self.value, list) else self.value

    def _number(self) -> float | None:
        value = self.value
        if isinstance(value, str) and _QUOTED_NUMBER.fullmatch(value):
            return float(value) if "." in value else int(value)
        return value if type(value) in (int, float) else None

    def _wrong(self, expected: str, advice: str = "") -> InputError:
        if not self.given:
            return self.error(f"this is missing; give {expected}")
        found = {"dict": "a mapping", "list": "a list"}.get(type(self.value).__name__)
        found = found or repr(excerpt(str(self.value), 40))
        return self.error(f"expected {expected}, not {found}{advice}")


def root_node(file: YamlFile) -> YamlNode:
    def node(data: Any, at: KeyPath) -> YamlNode:
        if isinstance(data, dict):
            data = {key: node(item, (*at, key)) for key, item in data.items()}
        elif isinstance(data, list):
            data = [node(item, (*at, index)) for index, item in enumerate(data)]
        keys = tuple(step for step in at if isinstance(step, str))
        return YamlNode(data, keys, file.source.name, file.line(at))

    return node(file.data, ())
