"""A rule file's YAML as text, lists and tables that know their lines. Lists may be keys."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

import yaml

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import DEFAULT_LIMIT, Source

T = TypeVar("T")

_MAX_DEPTH = 12


class Node:
    """One value. Asking for it in the wrong shape is a located error; nothing is an empty one."""

    def __init__(self, source: Source, node: yaml.Node) -> None:
        self._source, self._node = source, node
        self.line = int(node.start_mark.line) + 1
        self.is_list = isinstance(node, yaml.SequenceNode)

    def error(self, message: str) -> InputError:
        return self._source.error(message, self.line)

    def text(self, what: str) -> str:
        self._expect(yaml.ScalarNode, f"{what} must be text (put quotes round any brackets)")
        return str(self._node.value)

    def parsed(self, what: str, parse: Callable[[str], T]) -> T:
        """The text as `parse` reads it. An `InputError` from there is given this line."""
        text = self.text(what)
        try:
            return parse(text)
        except InputError as error:
            raise self.error(error.message) from None

    def items(self, what: str) -> list["Node"]:
        self._expect(yaml.SequenceNode, f"{what} must be a list")
        return [Node(self._source, item) for item in self._node.value]

    def pairs(self, what: str) -> list[tuple["Node", "Node"]]:
        self._expect(yaml.MappingNode, f"{what} must be a table of 'key: value' lines")
        source = self._source
        return [(Node(source, key), Node(source, value)) for key, value in self._node.value]

    def table(self, what: str, keys: Collection[str] | None = None) -> dict[str, "Node"]:
        """The values by key. If `keys` is given, no other key is allowed."""
        table = {}
        for key, value in self.pairs(what):
            name = key.text(f"a key in {what}")
            if keys is not None and name not in keys:
                raise key.error(f"unknown key '{excerpt(name)}' in {what}; {suggest(name, keys)}")
            table[name] = value
        return table

    def _expect(self, shape: type[yaml.Node], complaint: str) -> None:
        if not isinstance(self._node, shape) and self._node.value != "":
            typed = self._source.text.split("\n")[self.line - 1].strip()
            raise self.error(f"{complaint}, in: {excerpt(typed)}")


def read_document(source: Source, trusted: bool) -> Node:
    """`trusted` text is our own, which the far quicker C parser may read if it is installed."""
    if trusted and yaml.__with_libyaml__ and (root := yaml.compose(source.text, yaml.CSafeLoader)):
        return Node(source, root)
    from referee.engine.files.yaml_file import compose

    root = compose(source)
    if root is None:
        raise source.error("the file is empty; `referee rules hexwar` prints one to start from")
    _check(source, root)
    return Node(source, root)


def _check(source: Source, root: yaml.Node) -> None:
    """Refuses repeated keys, and aliases that make the file huge or endless."""
    size, pending = 0, [(root, 0)]
    while pending:
        node, depth = pending.pop()
        size += len(node.value) or 1
        if size > DEFAULT_LIMIT:
            limit = DEFAULT_LIMIT // 1024
            raise source.error(f"the file is larger than {limit} KiB with its aliases expanded")
        if depth > _MAX_DEPTH:
            raise Node(source, node).error(f"nested more than {_MAX_DEPTH} deep")
        children: Sequence[yaml.Node] = ()
        if isinstance(node, yaml.MappingNode):
            _check_keys(source, [key for key, _ in node.value])
            children = [part for pair in node.value for part in pair]
        elif isinstance(node, yaml.SequenceNode):
            children = node.value
        pending += [(child, depth + 1) for child in reversed(children)]


def _check_keys(source: Source, keys: Sequence[yaml.Node]) -> None:
    lines: dict[tuple[str, ...], int] = {}
    for key in (Node(source, key) for key in keys):
        parts = key.items("a key") if key.is_list else [key]
        words = tuple(part.text("a key") for part in parts)
        if words in lines:
            shown = excerpt(",".join(words))
            raise key.error(f"duplicate key '{shown}' (first on line {lines[words]})")
        lines[words] = key.line
