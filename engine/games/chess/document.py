"""A variant file as a tree whose every value knows its file and line, with `extends` applied."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import DEFAULT_LIMIT, Source, read_source
from referee.engine.files.yaml_file import KeyPath, YamlFile, load_yaml

VERSION = 1
MAX_ANCESTORS = 16
_SHIPPED = Path(__file__).with_name("variants")
# What is true of one variant only, and so is not handed down by `extends`.
_OWN = ("summary", "uci-variant", "pgn-variant", "dead-material")
MOVEMENT = ("betza", "parlett", "moves")
_QUOTED_NUMBER = re.compile(r"\s*-?[0-9]{1,99}(\.[0-9]{1,99})?\s*")


class Node(NamedTuple):
    """A value. A mapping's keys are in lower case, and a key set to null counts as absent."""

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

    def get(self, key: str) -> "Node":
        found: Node | None = self._mapping().get(key)
        return self._replace(value=None, path=(*self.path, key)) if found is None else found

    def entries(self) -> dict[str, "Node"]:
        return {key: node for key, node in self._mapping().items() if node.given}

    def only(self, *keys: str) -> "Node":
        for key, node in self._mapping().items():
            if key not in keys:
                message = f"unknown key '{excerpt(node.key)}'; {suggest(key, keys)}"
                raise node._replace(path=self.path).error(message)
        return self

    def items(self) -> list["Node"]:
        """A list's items. Any other value stands for a list of one."""
        return self.value if isinstance(self.value, list) else [self] if self.given else []

    def text(self, default: str | None = None) -> str:
        if self.value is None and default is not None:
            return default
        if type(self.value) not in (str, int):
            raise self._wrong("text")
        return str(self.value).strip()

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

    def map(self, change: Callable[["Node"], "Node"]) -> "Node":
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

    def _mapping(self) -> Mapping[str, "Node"]:
        if self.given and not isinstance(self.value, dict):
            raise self._wrong("a mapping of keys to values")
        return self.value or {}

    def _wrong(self, expected: str) -> InputError:
        if not self.given:
            return self.error(f"this is missing; give {expected}")
        found = {"dict": "a mapping", "list": "a list"}.get(type(self.value).__name__)
        return self.error(f"expected {expected}, not {found or repr(excerpt(str(self.value), 40))}")


@cache
def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.yml"))


def shipped(name: str) -> Source:
    return Source(f"chess/{name}", read_source(_SHIPPED / f"{name}.yml").text)


def read_document(source: Source, open_files: bool = False, seen: tuple[Path, ...] = ()) -> Node:
    """The file laid over those it extends. A user's file is opened only with `open_files`."""
    root = parse(source)
    version = root.get("version")
    if version.whole(1, 10**9, VERSION) > VERSION:
        raise version.error(f"this file needs a newer Referee; this one reads version {VERSION}")
    extends = root.get("extends")
    if not extends.given:
        return root
    name = extends.text()
    if not names_file(root):
        parent = _shipped_parent(extends)
    elif not open_files:
        raise extends.error("rules given as text can extend a built-in variant, but not a file")
    else:
        path, seen = Path(source.name).parent / name, (*seen, Path(source.name).resolve())
        try:
            inherited = read_source(path)
        except InputError as error:
            raise extends.error(f"'{excerpt(name)}': {error.message}") from None
        if path.resolve() in seen:
            raise extends.error(f"'{excerpt(name)}' leads back to this file in a circle")
        if len(seen) > MAX_ANCESTORS:
            raise extends.error(f"more than {MAX_ANCESTORS} files extend one another")
        parent = read_document(inherited, True, seen)
    merged = overlay(without(parent, *_OWN), root)
    return without(merged, "extends")


def names_file(root: Node) -> bool:
    return root.get("extends").text("").lower().endswith((".yml", ".yaml"))


def overlay(base: Node, over: Node) -> Node:
    """Mappings merge key by key. Anything else is replaced."""
    if not (isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    if any(key in over.value for key in MOVEMENT) and base.path[:1] != ("turn",):
        base = without(base, *MOVEMENT)  # New moves replace the old, whatever their notation.
    if "shape" in over.value:
        base = without(base, "files", "ranks", "size")
    merged = dict(base.value)
    for key, node in over.value.items():
        merged[key] = overlay(merged[key], node) if key in merged else node
    return over._replace(value=merged)


def without(node: Node, *keys: str) -> Node:
    return node._replace(value={key: item for key, item in node.value.items() if key not in keys})


def dump(name: str, data: Any) -> Source:
    import yaml

    text = yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )
    if len(text.encode()) > DEFAULT_LIMIT:
        raise InputError(f"with all it extends, it is over {DEFAULT_LIMIT // 1024} KiB", name, 1)
    return Source(name, text)


def parse(source: Source) -> Node:
    file = load_yaml(source)
    if not isinstance(file.data, dict):
        hint = "a variant file is a mapping with keys such as 'extends', 'pieces' and 'win'"
        raise source.error(hint, file.line(()) or 1)
    return _node(file, file.data, ())


def _shipped_parent(extends: Node) -> Node:
    name = extends.text().lower().removeprefix("chess/")
    if name not in shipped_names():
        hint = suggest(name, shipped_names())
        raise extends.error(f"no variant '{excerpt(name)}'; {hint} (a file's name ends in .yml)")
    # A clash with an inherited value is reported where the user can act on it.
    note = f" (inherited from {name})"
    return read_document(shipped(name)).map(
        lambda node: node._replace(file=extends.file, line=extends.line, note=note)
    )


def _node(file: YamlFile, data: Any, path: KeyPath) -> Node:
    node = Node(
        data, tuple(p for p in path if isinstance(p, str)), file.source.name, file.line(path)
    )
    if isinstance(data, list):
        return node._replace(value=[_node(file, item, (*path, n)) for n, item in enumerate(data)])
    if not isinstance(data, dict):
        return node
    children: dict[str, Node] = {}
    for typed, item in data.items():
        key, child = typed.strip().lower().replace("_", "-"), _node(file, item, (*path, typed))
        if key in children:
            raise child.error(f"this key is repeated (first on line {children[key].line})")
        children[key] = child
    return node._replace(value=children)
