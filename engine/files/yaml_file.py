"""YAML as plain data that remembers its lines, so that any mistake in it can be located."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import DEFAULT_LIMIT, Source

KeyPath = tuple[str | int, ...]

MAX_DEPTH = 40
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WORDS |= {"yes": True, "no": False, "on": True, "off": False}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_PASTED_SPACES = re.compile(r"(?:^|[-:,])[ \xa0]+", re.MULTILINE)  # Web pages have no-break ones.
_BRACKET_RUN = re.compile(r"(?:[\[{]\s*|- +){200}")
_KEY_LINE = re.compile(  # An underline makes a title even of `Contest: spring`.
    r"""^[ \t{-]*["']?[\w-]+(?: [A-Za-z]+)?["']? *:(?!\S)(?!.*\n *[-=~*_]{4,} *$)""", re.MULTILINE
)
_TITLE_LINE = re.compile(r"^(?!%[A-Z]|---\s*(?:#|$))[ \t]*([^\s#].*)", re.MULTILINE)


class YamlFile:
    """Keys are strings as typed. Dates, `007` and `1:30` stay strings too."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.data: Any = None
        self.lines: dict[KeyPath, int] = {}

    def line(self, path: KeyPath) -> int | None:
        """The line of the value at `path`, or of the nearest thing that holds it."""
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines.get(path)

    def error(self, path: KeyPath, message: str) -> InputError:
        return self.source.error(message, self.line(path))


class _Loader(yaml.SafeLoader):
    def compose_scalar_node(self, anchor: Any) -> yaml.ScalarNode:
        """JSON writes an emoji as two escapes, which PyYAML leaves as two halves."""
        node = super().compose_scalar_node(anchor)
        try:
            node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            problem, mark = "an escape is half a character", node.start_mark
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark) from None
        return node


def load_yaml(
    source: Source, limit: int = DEFAULT_LIMIT, *, verbatim: bool = False, shipped: bool = False
) -> YamlFile:
    """`limit` caps the size once aliases are expanded.

    With `verbatim`, every scalar stays text, and a list may be a key: `[a, b]` is the key `a,b`.
    A `shipped` file is our own, which the far quicker C parser may read if it is installed.
    """
    file = YamlFile(source)
    quick = shipped and yaml.__with_libyaml__
    if root := yaml.compose(source.text, yaml.CSafeLoader) if quick else _compose(source):
        file.lines[()] = _line_of(root)
        file.data = _Builder(file, limit, verbatim).value(root, ())
    return file


def dump_yaml(data: Any) -> str:
    return yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )


def unknown_key(key: str, known: Iterable[str], first_in_file: bool) -> str:
    """A title with a colon, such as `Homework 3: rubric`, is a key to YAML."""
    title = ". If this line is a title, start it with '#'" if first_in_file else ""
    hint = suggest(key, known)
    return f"unknown key '{excerpt(key)}'; {hint}{'' if hint.endswith('?') else title}"


def _compose(source: Source) -> yaml.Node | None:
    if run := _BRACKET_RUN.search(source.text):  # PyYAML is quadratic on these.
        line = source.text.count("\n", 0, run.start()) + 1
        raise source.error(f"nested more than {MAX_DEPTH} deep", line)
    text = _PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), source.text)
    try:
        node: yaml.Node | None = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise _title_error(source, text, error) or _syntax_error(source, error) from None
    except yaml.reader.ReaderError as error:
        line = source.text.count("\n", 0, error.position) + 1
        raise source.error("broken YAML: remove the control character here", line) from None
    except (ValueError, OverflowError):
        raise source.error("broken YAML: an escape or a number is out of range") from None
    except RecursionError:
        raise source.error(f"nested more than {MAX_DEPTH} deep") from None
    return node


def _line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _title_error(source: Source, text: str, error: yaml.MarkedYAMLError) -> InputError | None:
    """YAML trips over a title only at the first key below it, and blames that line."""
    key, mark = _KEY_LINE.search(text), error.problem_mark
    if not key or not mark or mark.line > text.count("\n", 0, key.start()):
        return None
    if not (title := _TITLE_LINE.search(text, 0, key.start())):
        return None
    message = (
        f"'{excerpt(title[1].strip(), 60)}' looks like a title above the first key; "
        "start each line of a title with '#', or write 'key: value' if it is a key"
    )
    if title[1].startswith("```"):
        message = "this line of backticks is Markdown, not YAML; delete it and the one at the end"
    return source.error(message, text.count("\n", 0, title.start()) + 1)


def _syntax_error(source: Source, error: yaml.MarkedYAMLError) -> InputError:
    lines = source.text.rstrip().split("\n")
    mark = error.problem_mark
    if error.context_mark and (not mark or mark.index >= len(source.text.rstrip())):
        mark = error.context_mark  # Something never closed: show where it opens.
    number = min(mark.line, len(lines) - 1) if mark else 0
    problem = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else error.problem
    message = f"broken YAML: {excerpt(str(problem))}, in: {excerpt(lines[number].strip(), 60)}"
    return source.error(message, number + 1)


class _Builder:
    def __init__(self, file: YamlFile, limit: int, verbatim: bool) -> None:
        self._file, self._limit, self._verbatim, self._size = file, limit, verbatim, 0

    def value(self, node: yaml.Node, path: KeyPath) -> Any:
        self._size += 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if self._size > self._limit:
            message = f"larger than {self._limit // 1024} KiB once its aliases are expanded"
            raise self._file.error(path, message)
        if len(path) > MAX_DEPTH:
            raise self._file.error(path, f"nested more than {MAX_DEPTH} deep")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self._file.lines[(*path, index)] = _line_of(item)
            return [self.value(item, (*path, index)) for index, item in enumerate(node.value)]
        if self._verbatim:
            return node.value or None
        return node.value if getattr(node, "style", None) else _plain_scalar(node.value)

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, item in node.value:
            name = self._key(key)
            if name in own:
                first = self._file.lines[(*path, name)]
                message = f"the key '{excerpt(name)}' is repeated (first on line {first})"
                raise self._file.source.error(message, _line_of(key))
            self._size += len(name)
            self._file.lines[(*path, name)] = _line_of(key)
            value = self.value(item, (*path, name))
            if self._verbatim or key.tag != "tag:yaml.org,2002:merge":
                own[name] = value
                continue
            for part in value if isinstance(value, list) else [value]:
                if not isinstance(part, dict):
                    raise self._file.source.error("'<<' takes a mapping", _line_of(key))
                merged = part | merged
        return merged | own

    def _key(self, key: yaml.Node) -> str:
        parts = key.value if self._verbatim and isinstance(key, yaml.SequenceNode) else [key]
        if not all(isinstance(part, yaml.ScalarNode) for part in parts):
            raise self._file.source.error("a key must be a plain word", _line_of(key))
        return ",".join(part.value for part in parts)


def _plain_scalar(text: str) -> str | int | float | bool | None:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else text
